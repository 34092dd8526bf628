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

// Elements begin, begin + step, ... below end.
Array slice(const Array& x, Axis axis, Index begin, Index end, Index step = 1);
// One index of an axis, which is dropped.
Array pick(const Array& x, Axis axis, Index at);
// What index<k>() is in a destination of this shape.
Array positions(const Dims& shape, Axis axis);

Array correlate(const Array& x, const Array& taps);
Array correlate(const Array& x, const Array& taps, Axis axis);
Array pad(const Array& x, Index before, Index after, const Array& border, Axis axis = {});
Array pad_replicating(const Array& x, Index before, Index after, Axis axis);
Array pad_reflecting(const Array& x, Index before, Index after, Axis axis);
Array pad_symmetric(const Array& x, Index before, Index after, Axis axis);
Array pad_periodic(const Array& x, Index before, Index after, Axis axis);
Array decimate(const Array& x, Index factor, Axis axis = {});
Array repeat(const Array& x, Index factor, Axis axis = {});
Array lookup(const Array& table, const Array& i);

Array flip(const Array& x, Axis axis);
Array windows(const Array& x, Index size, Index step = 1, Axis axis = {});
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

// Over the first two axes, as axes<0, 1> asks.
using FirstTwoAxes = decltype(weft::axes<0, 1>);
Array sum(const Array& x, FirstTwoAxes axes);
Array mean(const Array& x, FirstTwoAxes axes);

}  // namespace exact
