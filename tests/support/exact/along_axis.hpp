// The filters, sources and reductions of docs/arrays.md on Arrays.
#pragma once

#include <array>
#include <weft/expr/axes.hpp>

#include "support/exact/arithmetic.hpp"

namespace exact {

// weft::axis<k> as a run-time value.
struct Axis {
  int number = -1;

  Axis() = default;
  explicit Axis(int k) : number(k) {}
  template <int K>
  Axis(weft::detail::Axis<K> /*axis*/) : number(K) {}
};

// The same for weft::axes<...>.
struct Axes {
  std::vector<int> numbers;

  template <int... K>
  Axes(weft::detail::AxisSet<K...> /*axes*/) : numbers{K...} {}
};

using Drop = weft::detail::DropAxes;

// Elements begin, begin + step, ... below end.
Array slice(const Array& x, Axis axis, Index begin, Index end, Index step = 1);
// One index of an axis, which is dropped.
Array pick(const Array& x, Axis axis, Index at);
// What index<k>() is in a destination of this shape.
Array positions(const Dims& shape, Axis axis);

// x as seen from each place of a box of one or two lengths, in row-major order. The box's first axis is `axis`.
std::vector<Array> neighbours(const Array& x, const Dims& box, Axis axis);

Array correlate(const Array& x, const Array& taps);
Array correlate(const Array& x, const Array& taps, Axis axis);
Array correlate_without_zeros(const Array& x, const Array& taps, Axis axis);
Array pad(const Array& x, Index before, Index after, const Array& border, Axis axis = {});
Array pad_replicating(const Array& x, Index before, Index after, Axis axis);
Array pad_reflecting(const Array& x, Index before, Index after, Axis axis);
Array pad_symmetric(const Array& x, Index before, Index after, Axis axis);
Array pad_periodic(const Array& x, Index before, Index after, Axis axis);
Array decimate(const Array& x, Index factor, Axis axis = {});
Array repeat(const Array& x, Index factor, Axis axis = {});
Array decimate(const Array& x, Index factor, const Axes& axes);
Array repeat(const Array& x, Index factor, const Axes& axes);
Array lookup(const Array& table, const Array& i);

Array flip(const Array& x, Axis axis);
Array windows(const Array& x, Index size, Index step = 1, Axis axis = {});
Array windows(const Array& x, Index size, Index step, const Axes& axes);
Array take(const Array& x, const Array& positions, Axis axis = {});
Array joined(Axis axis, const std::vector<Array>& parts);
Array cumsum(const Array& x, Axis axis = {});
Array resize_nearest(const Array& x, Index length, Axis axis);

template <class... Rest>
Array concat(Axis axis, const Array& first, const Rest&... rest) {
  return joined(axis, {first, rest...});
}

template <int Count>
auto channels(const Array& x) {
  return [&]<int... Channel>(std::integer_sequence<int, Channel...>) {
    return std::array{pick(x, {}, Channel)...};
  }(std::make_integer_sequence<int, Count>());
}

// The opposite of channels.
Array interleave(const std::vector<Array>& planes);

Array sum(const Array& x);
Array mean(const Array& x);
Array reduce_min(const Array& x);
Array reduce_max(const Array& x);
Array argmax(const Array& x);
Array argmin(const Array& x);
Array variance(const Array& x);
Array any_of(const Array& x);
Array all_of(const Array& x);

Array sum(const Array& x, Axis axis);
Array mean(const Array& x, Axis axis);
Array reduce_min(const Array& x, Axis axis);
Array reduce_max(const Array& x, Axis axis);
Array argmax(const Array& x, Axis axis);
Array any_of(const Array& x, Axis axis);
Array all_of(const Array& x, Axis axis);
Array argmin(const Array& x, Axis axis);
Array variance(const Array& x, Axis axis);

Array sum(const Array& x, const Axes& axes);
Array mean(const Array& x, const Axes& axes);
Array reduce_min(const Array& x, const Axes& axes);
Array reduce_max(const Array& x, const Axes& axes);
Array any_of(const Array& x, const Axes& axes);
Array all_of(const Array& x, const Axes& axes);

// Without these axes, each of length 1.
Array dropped(const Array& x, Axis axis);
Array dropped(const Array& x, const Axes& axes);

Array sum(const Array& x, auto along, Drop /*drop*/) { return dropped(sum(x, along), along); }
Array mean(const Array& x, auto along, Drop /*drop*/) { return dropped(mean(x, along), along); }
Array variance(const Array& x, auto along, Drop /*drop*/) { return dropped(variance(x, along), along); }
Array reduce_min(const Array& x, auto along, Drop /*drop*/) { return dropped(reduce_min(x, along), along); }
Array reduce_max(const Array& x, auto along, Drop /*drop*/) { return dropped(reduce_max(x, along), along); }
Array argmin(const Array& x, auto along, Drop /*drop*/) { return dropped(argmin(x, along), along); }
Array argmax(const Array& x, auto along, Drop /*drop*/) { return dropped(argmax(x, along), along); }
Array any_of(const Array& x, auto along, Drop /*drop*/) { return dropped(any_of(x, along), along); }
Array all_of(const Array& x, auto along, Drop /*drop*/) { return dropped(all_of(x, along), along); }

}  // namespace exact
