// The node of a reduction along axes. It is a source, which the kernel above it may also compute itself, in a loop.
#pragma once

#include <weft/expr/exact_scaling.hpp>
#include <weft/expr/sources/reindex.hpp>
#include <weft/runtime/reduction.hpp>

namespace weft::detail::inline WEFT_ISA {

// The most elements that a loop takes for one result.
inline constexpr Index most_looped_elements = floats_between_flushes;

struct ReducedAxes {
  int rank;       // of the operand
  unsigned bits;  // one for each axis, from the front
  bool drops;

  [[nodiscard]] constexpr int count() const { return __builtin_popcount(bits); }
  [[nodiscard]] constexpr bool has_slot(int slot) const { return slot < rank && (bits >> (rank - 1 - slot) & 1U) != 0; }
  [[nodiscard]] constexpr bool is_last_alone() const { return count() == 1 && has_slot(0); }

  // Whether the result is the same all along the axes of a reduction above it, as the mean within a variance is.
  [[nodiscard]] constexpr bool is_constant_along(ReducedAxes above) const {
    bool constant = !drops && above.bits != 0;
    for (int slot = 0; slot < rank; ++slot) constant = constant && (has_slot(slot) || !above.has_slot(slot));
    return constant;
  }
};

// What the user wrote. A Correlate is a Sum that stays in its operand's type, and that only the dense path makes.
enum class Spelling : u8 { AsNamed, ArgMin, Correlate };

template <Reduction R, ReducedAxes Axes, Spelling S = Spelling::AsNamed>
struct Reducing {
  static constexpr Reduction reduction = R;
  static constexpr Spelling spelling = S;
  static constexpr int axis_count = Axes.count();
  static constexpr int rank = Axes.rank - (Axes.drops ? axis_count : 0);
  static constexpr bool keeps_axes = !Axes.drops;

  static constexpr Interval over(Interval operand, Big elements) {
    if (R == Reduction::ArgMax) return {0, elements};
    return R == Reduction::Sum ? product_of(operand, Interval{0, elements}) : operand;
  }
  static constexpr Interval widest(Interval operand) {
    if (S == Spelling::Correlate) return values_of<i32>;
    for (int k = 0; k < axis_count; ++k) operand = over(operand, highest<Index>);
    return operand;
  }
  // So few that bytes add up in 16 bits, and that their places are bytes. A filter's gain is up to 1.5 in Q15.
  static constexpr Interval likely(Interval operand) {
    if (R == Reduction::ArgMax && operand.high > 1 && fits_bits(operand, 8)) return values_of<u8>;
    return S == Spelling::Correlate ? Interval{-(3 << 29), 3 << 29} : over(operand, R == Reduction::Sum ? 128 : 4096);
  }
};

// Whether a loop can read a node's operands and compute it.
template <class Node>
inline constexpr bool suits_a_loop = is_uniform<Node> && !ComplexNode<Node>;
template <class T, int Rank, int Count, int K>
inline constexpr bool suits_a_loop<Leaf<T, Rank, Count, K>> = std::integral<T> || Real<T>;
template <class T>
inline constexpr bool suits_a_loop<Table<T>> = true;
template <class Tag, class V, int Rank>
inline constexpr bool suits_a_loop<Variable<Tag, V, Rank>> = true;
template <class Op, class V, class... Args>
inline constexpr bool suits_a_loop<Apply<Op, V, Args...>> = !ComplexValue<V> && (suits_a_loop<Args> && ...);
template <class Node, class Extra>
inline constexpr bool suits_a_loop<With<Node, Extra>> = suits_a_loop<Node>;
template <class Tag, class X, class Body>
inline constexpr bool suits_a_loop<Let<Tag, X, Body>> = suits_a_loop<X> && suits_a_loop<Body>;
template <class Settings, class V, class Operand>
inline constexpr bool suits_a_loop<Sourced<Settings, V, Operand>> = !ComplexValue<V>;

// Whether there are windows in a node, other than those that it reduces.
template <class Node>
inline constexpr bool holds_windows = false;
template <template <class...> class Node, class... Parts>
inline constexpr bool holds_windows<Node<Parts...>> = (holds_windows<Parts> || ...);
template <int Rank, int Axis, Index Size, Index Step>
inline constexpr bool holds_windows<Windowing<Rank, Axis, Size, Step>> = true;
template <Reduction R, ReducedAxes Axes, Spelling S, class V, class Operand>
inline constexpr bool holds_windows<Sourced<Reducing<R, Axes, S>, V, Operand>> = false;

template <int Rank, int Axis, Index Size, Index Step>
inline constexpr bool rearranges<Windowing<Rank, Axis, Size, Step>> = true;

// If it may loop, its port is followed by one for each of its operand's, and it has the operand's params too.
template <Reduction R, ReducedAxes Axes, Spelling S, class V, class Operand>
struct Sourced<Reducing<R, Axes, S>, V, Operand> {
  using Value = V;
  static constexpr Needs inner = Operand::needs;
  static constexpr bool may_loop = suits_a_loop<Operand> && inner.maps == 0 && inner.ports > 0 && inner.ports <= 32 &&
                                   inner.loop_depth + Axes.count() <= most_loop_depth;
  // A floating sum along a long last axis has an order of its own, which only a loop over windows is worth having.
  static constexpr bool has_partial_sums_when_long =
      R <= Reduction::Mean && Real<typename Operand::Value> && Axes.has_slot(0) && S != Spelling::Correlate;
  static constexpr bool loops_over_partial_sums = may_loop && has_partial_sums_when_long && holds_windows<Operand>;

  static constexpr Needs needs = [] {
    Needs all = Sourced<Reindexing<Reducing<R, Axes, S>::rank>, V, Operand>::needs;
    all.sources += Axes.count() - (Axes.drops ? 0 : 1);
    if (may_loop) {
      all.ports += inner.ports;
      all.params += inner.params;
      all.loop_depth = inner.loop_depth + Axes.count();
    }
    return all;
  }();

  [[no_unique_address]] Reducing<R, Axes, S> settings;
  Operand operand;
};

template <class Node>
concept MayLoop = Node::may_loop;

}  // namespace weft::detail::inline WEFT_ISA
