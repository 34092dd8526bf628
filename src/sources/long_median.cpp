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

  // The key that has so many before it. It can be asked only once.
  Key at(Index rank, Index count) {
    while (count > most_candidates && low_ != high_) narrow(rank, count);
    if (low_ == high_) return low_;
    Key candidates[most_candidates + 1];
    Index found = 0;
    for_each_key([&, low = low_, high = high_](Key key) {
      candidates[found] = key;
      found = std::min(found + (Index{key >= low} & Index{key <= high}), most_candidates);
    });
    place_nth(candidates, candidates + rank, candidates + count);
    return candidates[rank];
  }

  // The key before the one that has `rank` before it.
  [[nodiscard]] Key before(Key upper, Index rank) const {
    Index smaller = 0;
    Key nearest = 0;
    for_each_key([&](Key key) {
      smaller += key < upper ? 1 : 0;
      nearest = std::max(nearest, key < upper ? key : Key{0});
    });
    return smaller == rank ? nearest : upper;
  }

 private:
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
    for_each_key([&, low = low_, high = high_](Key key) {
      if (key >= low && key <= high) ++counts[static_cast<Index>((key - low) >> shift)];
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
  if (lane == LaneType::Wide) return put(to, Selection<Big>(values).at(count / 2, count));
  Selection<u64> selection(values);
  if (is_key_of_nan(selection.largest(), lane)) return put_value_of_key(to, selection.largest(), lane);
  const u64 upper = selection.at(count / 2, count);
  if (count % 2 == 1) return put_value_of_key(to, upper, lane);
  const u64 lower = selection.before(upper, count / 2);
  lane == LaneType::F32 ? put(to, midpoint_of<float>(lower, upper)) : put(to, midpoint_of<double>(lower, upper));
}

}  // namespace weft::detail::runtime
