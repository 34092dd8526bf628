// Histograms narrow down the keys among which the median lies, until the standard library can be given a copy of those.
// So the time is linear whatever the values, and the memory is fixed.
#include "long_median.hpp"

#include "order_keys.hpp"

namespace weft::detail::runtime {
namespace {

constexpr Index bins = 1024;
constexpr Index most_candidates = 128;
constexpr Index keys_at_once = 128;

template <class Key>
class Selection {
 public:
  explicit Selection(const Nest& values) : values_(values), lane_(values.regions[0].lane) {
    find_keys(&low_, values.regions[0].data, 0, 1, lane_);
    Key low = low_;
    Key high = low_;
    for_each_key([&](Key key) {
      low = std::min(low, key);
      high = std::max(high, key);
    });
    low_ = low;
    high_ = high;
  }

  [[nodiscard]] Key largest() const { return high_; }

  // The key that has `rank` before it, and if asked the one before that. It can be called only once.
  std::pair<Key, Key> around(Index rank, Index count, bool wants_lower) {
    while (count > most_candidates && low_ != high_) narrow(rank, count);
    Key candidates[most_candidates + 1];
    if (low_ != high_) {
      Index found = 0;
      for_each_key([&, low = low_, span = high_ - low_](Key key) {
        candidates[found] = key;
        found += is_within(key - low, span) && found < most_candidates ? 1 : 0;
      });
      place_nth(candidates, candidates + rank, candidates + count);
    }
    const Key upper = low_ == high_ ? low_ : candidates[rank];
    if (!wants_lower || (rank > 0 && low_ == high_)) return {upper, upper};
    if (rank > 0) return {*std::max_element(candidates, candidates + rank), upper};
    Key lower = 0;
    for_each_key([&](Key key) { lower = std::max(lower, key < upper ? key : Key{0}); });
    return {lower, upper};
  }

 private:
  static bool is_within(Key distance, Key span) { return !(distance < Key{0}) && distance <= span; }

  void for_each_key(const auto& visit) const {
    values_.for_each_index(1, [&] {
      const Cursor row = values_.cursor(0);
      for (Index done = 0; done < values_.length[0]; done += keys_at_once) {
        Key keys[keys_at_once];
        const Index count = std::min(keys_at_once, values_.length[0] - done);
        find_keys(keys, row.data + done * row.step, row.step, count, lane_);
        for (Index i = 0; i < count; ++i) visit(keys[i]);
      }
    });
  }

  void narrow(Index& rank, Index& count) {
    int shift = 0;
    while ((high_ - low_) >> shift >= Key{bins}) ++shift;
    Index counts[bins] = {};
    for_each_key([&counts, shift, low = low_, span = high_ - low_](Key key) {
      if (is_within(key - low, span)) ++counts[static_cast<Index>((key - low) >> shift)];
    });
    Index bin = 0;
    while (rank >= counts[bin]) rank -= counts[bin++];
    count = counts[bin];
    low_ = low_ + (static_cast<Key>(bin) << shift);
    high_ = low_ + std::min<Key>(high_ - low_, (Key{1} << shift) - 1);
  }

  const Nest& values_;
  const LaneType lane_;
  Key low_;
  Key high_;
};

// As the vector routines have it.
template <class T>
T midpoint_of(u64 lower, u64 upper) {
  const T a = value_of_key<T>(lower);
  const T b = value_of_key<T>(upper);
  return (__builtin_isfinite(a + b) ? (a + b) / 2 : a / 2 + b / 2) + T{0};
}

}  // namespace

void put_long_median(std::byte* to, const Nest& values, Index count) {
  const LaneType lane = values.regions[0].lane;
  if (lane == LaneType::Wide) return put(to, Selection<Big>(values).around(count / 2, count, false).second);
  Selection<u64> selection(values);
  if (is_key_of_nan(selection.largest(), lane)) return put_value_of_key(to, selection.largest(), lane);
  const auto [lower, upper] = selection.around(count / 2, count, count % 2 == 0);
  if (count % 2 == 1) return put_value_of_key(to, upper, lane);
  lane == LaneType::F32 ? put(to, midpoint_of<float>(lower, upper)) : put(to, midpoint_of<double>(lower, upper));
}

}  // namespace weft::detail::runtime
