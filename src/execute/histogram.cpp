#include "histogram.hpp"

#include <algorithm>
#include <cstring>
#include <functional>

namespace weft::detail::runtime {

void Histogram::add(const std::byte* values, Index count) {
  constexpr Index between_flushes = highest<u32>;
  while (count > 0) {
    if (unflushed_ == between_flushes) flush();
    const Index run = std::min(count, between_flushes - unflushed_);
    visit_lane(lane_, [&]<class T>(T) {
      if constexpr (std::same_as<T, u8>) {
        add_bytes(values, run);
      } else if constexpr (Integer<T>) {
        add_integers<T>(values, run);
      }
    });
    unflushed_ += run;
    values += run * bytes_of(lane_);
    count -= run;
  }
}

void Histogram::add_bytes(const std::byte* values, Index count) {
  Index i = 0;
  for (; i + ways <= count; i += ways) {
    const auto eight = value_at<u64>(values + i);
    WEFT_UNROLL
    for (int k = 0; k < ways; ++k) ++tables_[k][static_cast<u8>(eight >> 8 * k)];
  }
  for (; i < count; ++i) ++tables_[0][value_at<u8>(values + i)];
}

template <class T>
void Histogram::add_integers(const std::byte* values, Index count) {
  // A negative value becomes one past any bin.
  const auto bin_at = [values](Index i) { return static_cast<u64>(value_at<T>(values + i * Index{sizeof(T)})); };
  const auto bins = static_cast<u64>(bins_);
  if (bins_ <= small_bins) {
    for (Index i = 0; i < count; ++i) ++tables_[i & (ways - 1)][std::min(bin_at(i), bins)];
    return;
  }
  u64* const totals = totals_;
  for (Index i = 0; i < count; ++i) {
    if (bin_at(i) < bins) ++totals[bin_at(i)];
  }
}

void Histogram::flush() {
  u32 counts[small_bins] = {};
  for (const auto& table : tables_) {
    for (Index bin = 0; bin < small_bins; ++bin) counts[bin] += table[bin];
  }
  std::transform(counts, counts + std::min(bins_, small_bins), totals_, totals_, std::plus<u64>());
  std::memset(tables_, 0, sizeof tables_);
  unflushed_ = 0;
}

Result Histogram::finish(u64 most) {
  flush();
  const u64* const largest = std::max_element(totals_, totals_ + bins_);
  if (bins_ == 0 || *largest <= most) return {};
  return failure(ErrorCode::TooWide, "the count %d, of the value %d, is too large for the histogram's element type",
                 static_cast<Index>(*largest), largest - totals_);
}

}  // namespace weft::detail::runtime
