// What the arguments of slice mean, and the layouts that slice and flip give.
#pragma once

#include <concepts>
#include <weft/tensor/layout.hpp>

namespace weft::detail {

// An argument of slice that picks one index, and so drops its axis.
template <class T>
concept IndexSlicer = std::integral<T> || std::same_as<T, FromEnd>;
template <class T>
concept Slicer = IndexSlicer<T> || OneOf<T, Range, RelativeRange, WholeAxis, NewAxis>;

// The indices first, first + step, ... of one axis. `first` is 0 if there are none.
struct Progression {
  Index first;
  Index count;
  Index step;
};

inline namespace WEFT_ISA {

struct Throwing {
  [[noreturn]] WEFT_FUSED void operator()(const char* text, auto... facts) const { refuse(text, facts...); }
};

// resolved(slicer, length) is what an argument keeps of an axis of that length. A bad argument goes to `complain`.
WEFT_FUSED Progression resolved(WholeAxis /*all*/, Index length) { return {0, length, 1}; }

// Apart, so that a user's function that slices stays small enough to be inlined.
[[gnu::cold, gnu::noinline]] void complain_of_range(Index begin, Index end, Index step, Index length, auto complain) {
  if (step < 1) return complain("a slice's step must be at least 1, not %d", step);
  complain("the range %s does not lie within an axis of length %d", Extents{2, {begin, end}}, Extents{1, {length}});
}

template <class Complain = Throwing>
WEFT_FUSED Progression resolved(Range range, Index length, Complain complain = {}) {
  if (range.step < 1 || range.begin < 0 || range.begin > range.end || range.end > length) {
    complain_of_range(range.begin, range.end, range.step, length, complain);
    if constexpr (std::same_as<Complain, Throwing>) __builtin_unreachable();
    return {};
  }
  const Index span = range.end - range.begin;
  return {span > 0 ? range.begin : 0, span / range.step + (span % range.step != 0 ? 1 : 0),
          range.step > span ? 1 : range.step};
}

template <class Complain = Throwing>
WEFT_FUSED Progression resolved(std::integral auto position, Index length, Complain complain = {}) {
  const auto index = static_cast<Index>(position);
  if (index < 0 || index >= length) complain("the index %d is outside an axis of length %d", index, length);
  return {index, 1, 1};
}

// `least` is 1 for an index, and 0 for the end of a range.
WEFT_FUSED Index counted_back(Index distance, Index length, Index least, auto complain) {
  if (distance >= least && distance <= length) return length - distance;
  complain("from_end(%d) is outside an axis of length %d", distance, length);
  return 0;
}

template <class Complain = Throwing>
WEFT_FUSED Progression resolved(FromEnd position, Index length, Complain complain = {}) {
  return {counted_back(position.distance, length, 1, complain), 1, 1};
}

template <class Complain = Throwing>
WEFT_FUSED Progression resolved(RelativeRange range, Index length, Complain complain = {}) {
  const auto place = [&](RelativeRange::Limit limit) WEFT_FUSED_LAMBDA {
    return limit.from_end ? counted_back(limit.distance, length, 0, complain) : limit.distance;
  };
  return resolved(Range{place(range.begin), place(range.end), range.step}, length, complain);
}

// Whether a range asks for just one index out of several. That may broadcast, though its axis was rigid.
WEFT_FUSED bool picks_one(Index count, Index step, Index length) { return count == 1 && step == 1 && length > 1; }

// How many axes of the operand the arguments name.
template <Slicer... Slicers>
inline constexpr int axes_named = (0 + ... + int{!std::same_as<Slicers, NewAxis>});

template <int Rank, Slicer... Slicers>
consteval int sliced_rank() {
  constexpr int rank = Rank + (0 + ... + (int{std::same_as<Slicers, NewAxis>} - int{IndexSlicer<Slicers>}));
  static_assert(axes_named<Slicers...> <= Rank, "weft: slice takes at most one argument for each axis");
  static_assert(rank >= 1, "weft: a slice keeps at least one axis; use t(i, j) for an element");
  return rank;
}

// Fills the result's axes from To on, out of the operand's from From on. They are template arguments because GCC keeps
// in memory whatever is indexed by a variable, however briefly.
template <int From, int To, int Rank, int NewRank>
WEFT_FUSED void take_axes(Layout<NewRank>& result, const Layout<Rank>& whole) {
  if constexpr (From < Rank) take_axes<From, To>(result, whole, all);
}
template <int From, int To, int Rank, int NewRank, Slicer S, Slicer... Rest>
WEFT_FUSED void take_axes(Layout<NewRank>& result, const Layout<Rank>& whole, S slicer, Rest... rest) {
  if constexpr (std::same_as<S, NewAxis>) {
    result.shape[To] = 1;
    result.strides[To] = 1;
  } else {
    Progression kept = resolved(slicer, whole.shape[From]);
    result.offset += kept.first * whole.strides[From];
    if constexpr (!IndexSlicer<S>) {
      bool stays_rigid = (whole.rigid_axes & bit_of_axis(From, Rank)) != 0;
      if constexpr (!std::same_as<S, WholeAxis>)
        stays_rigid = stays_rigid && !picks_one(kept.count, slicer.step, whole.shape[From]);
      if (stays_rigid) result.rigid_axes |= bit_of_axis(To, NewRank);
      result.shape[To] = kept.count;
      result.strides[To] = whole.strides[From] * kept.step;
    }
  }
  take_axes<From + axes_named<S>, To + int{!IndexSlicer<S>}>(result, whole, rest...);
}

template <int Rank, Slicer... Slicers>
WEFT_FUSED auto sliced(const Shape<Rank>& shape, const Strides<Rank>& strides, AxisBits rigid_axes,
                       Slicers... slicers) {
  Layout<sliced_rank<Rank, Slicers...>()> result;
  take_axes<0, 0>(result, Layout<Rank>{0, shape, strides, rigid_axes}, slicers...);
  return result;
}

template <int Rank>
WEFT_FUSED Layout<Rank> flipped(const Shape<Rank>& shape, const Strides<Rank>& strides, AxisBits rigid_axes,
                                int along) {
  Layout<Rank> result{0, shape, strides, rigid_axes};
  if (shape[along] > 1 && shape.size() > 0) {
    result.offset = (shape[along] - 1) * strides[along];
    result.strides[along] = -strides[along];
  }
  return result;
}

}  // namespace WEFT_ISA
}  // namespace weft::detail
