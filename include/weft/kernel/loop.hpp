// The plans of a loop over axes. Its lanes lie along the row, its totals stay in registers, and its body is compiled
// once, whatever the counts.
#pragma once

#include <weft/kernel/foldings.hpp>
#include <weft/kernel/loop_place.hpp>

namespace weft::detail::inline WEFT_ISA {

template <LoopSite Site>
WEFT_FUSED Index count_of_axis(const auto& at, int axis) {
  return at.in_row().row.loops[Site.port].at[Site.depth + axis];
}

// The type of the elements that a plan only loads, or void.
template <class Plan>
struct OnlyLoaded : std::type_identity<void> {};
template <class L, int At, class T>
struct OnlyLoaded<Load<L, Input<At, T>, T>> : std::type_identity<T> {};

// The first axis is the innermost. No count is 0.
template <LoopSite Site, class Folding, class Body>
struct Fold {
  using Lane = typename Folding::Lane;
  // The more elements a turn takes, the less its branches count. A costly body needs the registers itself.
  static constexpr int registers =
      Body::weight.cost <= 12 && (simd::on_neon || (simd::register_bytes == 64 && sizeof(Lane) == 8)) ? 8 : 4;
  static constexpr Weight weight = Body::weight + weight_of<Lane>(2) + Weight{.loop_registers = registers};

  WEFT_FUSED explicit Fold(const Param* params) : body(params) {}

  template <int N>
  WEFT_LEVEL simd::Pack<Lane, N> eval(const auto& at) const {
    if constexpr (may_take_pairs) {
      if (lies_in_pairs(at)) {
        Totals<N> totals;
        take<Site.axes - 2, N, true>(totals, at);
        return totals.result();
      }
    }
    if constexpr (Site.has_partial_sums) {
      return in_partial_sums<N>(at);
    } else {
      Totals<N> totals;
      take<Site.axes - 1, N>(totals, at);
      return totals.result();
    }
  }
  void explain(Notes& notes) const {
    body.explain(notes);
    if constexpr (!Folding::takes_axes_apart) note_lane<Lane>(notes);
    if (Site.has_partial_sums && sizeof(typename Body::Lane) < sizeof(Lane))
      notes.add_slow_path("windows of floats are added in double; correlate and stencil stay in float");
  }

  Body body;

 protected:
  template <int N>
  using Totals = typename Folding::template Totals<N>;

  // A last axis of two adjacent elements, as in stereo frames and 2 x 2 pools, is loaded once and split in registers.
  using Element = typename OnlyLoaded<Body>::type;
  static constexpr bool may_take_pairs =
      Site.ends_with_last_axis && !std::is_void_v<Element> && (Site.axes == 1 || !Folding::takes_axes_apart);

  WEFT_FUSED static bool lies_in_pairs(const auto& at) {
    const auto& row = at.in_row().row;
    return row.moves[Site.port + 1] == 2 * sizeof(Element) && count_of_axis<Site>(at, Site.axes - 1) == 2 &&
           row.loops[Site.port + 1].at[Site.depth + Site.axes - 1] == sizeof(Element);
  }

  template <int N>
  WEFT_FUSED static auto pairs_at(const auto& at) {
    return at.template address<Element, Site.port + 1, 1>().elements.template pairs<N>();
  }

 private:
  template <int Axis, int N, bool InPairs = false>
    requires(Axis < 0)
  WEFT_LEVEL void take(Totals<N>& totals, const auto& at) const {
    if constexpr (InPairs) {
      const auto pairs = pairs_at<N>(at);
      totals.take(simd::of_each_pair<typename Body::Lane, 0>(pairs));
      totals.take(simd::of_each_pair<typename Body::Lane, 1>(pairs));
    } else {
      totals.take(body.template eval<N>(at));
    }
  }

  // Indices first, first + stride, ... of an axis.
  template <int Axis, int N, bool InPairs = false, class Outer>
    requires(Axis >= 0)
  WEFT_LEVEL void take(Totals<N>& totals, const Outer& outer, Index first = 0, Index stride = 1) const {
    LoopPlace<Site, Outer> at(outer);
    at.template advance<Site.depth + Axis>(first);
    Index left = count_of_axis<Site>(outer, Axis) - first;
    do {
      if constexpr (Axis > 0 && Folding::takes_axes_apart) {
        Totals<N> inner;
        take<Axis - 1, N>(inner, at);
        totals.take(inner.result());
      } else {
        take<Axis - 1, N, InPairs>(totals, at);
      }
      at.template advance<Site.depth + Axis>(stride);
    } while (Site.has_partial_sums ? (left -= stride) > 0 : --left != 0);
  }

  // The partial sums come in the order in which they are folded, so only one waits for each round of folding.
  template <int N>
  WEFT_LEVEL simd::Pack<Lane, N> in_partial_sums(const auto& at) const {
    constexpr int rounds = __builtin_ctz(partial_sums);
    const int partials = count_of_axis<Site>(at, Site.axes - 1) > partial_sums ? partial_sums : 1;
    double waiting[rounds][N];
    for (int turn = 0, partial = 0;; ++turn) {
      Totals<N> totals;
      take<Site.axes - 1, N>(totals, at, partial, partials);
      int round = 0;
      for (; (turn >> round & 1) != 0; ++round) {
        totals.take(simd::load<double, N>(waiting[round]));
        partial -= partial_sums / 2 >> round;
      }
      if (turn + 1 == partials) return totals.result();
      simd::store(waiting[round], totals.result());
      partial += partial_sums / 2 >> round;
    }
  }
};

// A total over its count.
template <LoopSite Site, class F, int N>
WEFT_FUSED simd::Pack<F, N> averaged(const simd::Pack<F, N>& totals, const auto& at) {
  Index count = 1;
  for (int axis = 0; axis < Site.axes; ++axis) count *= count_of_axis<Site>(at, axis);
  const auto divisor = static_cast<F>(count);
  // The inverse of a power of two is exact.
  if ((count & (count - 1)) == 0)
    return simd::map(WEFT_CALL(simd::multiply), totals, simd::repeated<N>(simd::splat(1 / divisor)));
  return simd::map(WEFT_CALL(FloatDivide::apply), totals, simd::repeated<N>(simd::splat(divisor)));
}

template <LoopSite Site, class Total, class F = double>
struct Averaged {
  using Lane = F;
  static constexpr Weight weight = Total::weight + weight_of<F>(1);

  WEFT_FUSED explicit Averaged(const Param* params) : total(params) {}

  template <int N>
  WEFT_LEVEL simd::Pack<F, N> eval(const auto& at) const {
    return averaged<Site>(simd::convert<F>(total.template eval<N>(at)), at);
  }
  void explain(Notes& notes) const { total.explain(notes); }

  Total total;
};

// A sum or mean of floats along one axis, as floats. Rounding a sum of two to double first changes nothing, so those
// stay in float.
template <LoopSite Site, class Body, bool IsMean>
struct FloatTotal : Fold<Site, Combining<Add, double, true>, Body> {
  using InDouble = Fold<Site, Combining<Add, double, true>, Body>;
  using Lane = float;
  using InDouble::InDouble;

  template <int N, class Outer>
  WEFT_LEVEL simd::Pack<float, N> eval(const Outer& outer) const {
    if constexpr (InDouble::may_take_pairs) {
      if (InDouble::lies_in_pairs(outer)) {
        const auto pairs = InDouble::template pairs_at<N>(outer);
        return of_two(simd::of_each_pair<float, 0>(pairs), simd::of_each_pair<float, 1>(pairs));
      }
    }
    LoopPlace<Site, Outer> at(outer);
    Index left = count_of_axis<Site>(outer, 0);
    const bool are_two = left == 2;
    simd::Pack<double, N> totals = {};
    simd::Pack<float, N> first = {};
    do {
      const simd::Pack<float, N> values = this->body.template eval<N>(at);
      if (__builtin_expect(!are_two, true)) {
        totals = plus_in_double(totals, values);
      } else if (left == 2) {
        first = values;
      } else {
        return of_two(first, values);
      }
      at.template advance<Site.depth>(1);
    } while (--left != 0);
    return simd::convert<float>(IsMean ? averaged<Site>(totals, outer) : totals);
  }

 private:
  template <int N>
  WEFT_FUSED static simd::Pack<float, N> of_two(const simd::Pack<float, N>& first, const simd::Pack<float, N>& second) {
    const auto total = [](simd::Reg<float> a, simd::Reg<float> b) WEFT_FUSED_LAMBDA {
      // A sum starts from +0, so it is never -0.
      const auto sum = simd::add(simd::add(a, b), simd::opaque(simd::Reg<float>{}));
      if constexpr (!IsMean) return sum;
      // A sum that was rounded is large enough to be halved exactly, and so are the terms of one that overflowed.
      const auto half = [](auto x) WEFT_FUSED_LAMBDA { return simd::multiply(x, simd::splat(0.5F)); };
      return simd::select(simd::less(simd::absolute(sum), simd::splat(starting_value<Min, float>())), half(sum),
                          simd::add(half(a), half(b)));
    };
    return simd::map(total, first, second);
  }
};

// Runs the loop, unless the library has computed the results.
template <LoopSite Site, class Loaded, class Looped>
struct LoopOrLoad {
  using Lane = typename Looped::Lane;
  static constexpr Weight weight = Looped::weight + Weight{Loaded::weight.narrowest, Loaded::weight.widest, 0};

  WEFT_FUSED explicit LoopOrLoad(const Param* params) : loaded(params), looped(params) {}

  template <int N, class At>
  WEFT_LEVEL simd::Pack<Lane, N> eval(const At& at) const {
    if constexpr (!Site.is_filter) {
      if (__builtin_expect(count_of_axis<Site>(at, 0) == 0, false)) return loaded.template eval<N>(at);
    }
    if constexpr (Site.depth == 0) {
      return looped.template eval<N>(LoopPlace<Site, At, true>(at));
    } else {
      return looped.template eval<N>(at);
    }
  }
  void explain(Notes& notes) const { looped.explain(notes); }

  Loaded loaded;
  Looped looped;
};

template <class Plan, class Loops>
struct AfterHoisted : std::type_identity<Plan> {};
template <class Plan, class X, class... Rest>
struct AfterHoisted<Plan, List<X, Rest...>> : AfterHoisted<Share<Hoisted<X>, Natural<X>, Plan>, List<Rest...>> {};

template <LoopSite Site, class Body, class Loaded, class Looped>
using ReductionPlan =
    LoopOrLoad<Site, Loaded, typename AfterHoisted<Looped, typename HoistedIn<List<>, Body>::type>::type>;

template <Reduction R>
using FoldedBy = std::conditional_t<R == Reduction::Min, Min, std::conditional_t<R == Reduction::Max, Max, Add>>;

// The loop for an integer or mask result, in the lane that suits it. Own holds every result.
template <Reduction R, LoopSite Site, class Own, class Body>
consteval auto integer_fold() {
  if constexpr (R == Reduction::Any || R == Reduction::All) {
    using W = typename Mask<Body>::Lane;
    return use<Call<W, Negate, Fold<Site, Combining<std::conditional_t<R == Reduction::Any, Or, And>, W>, Mask<Body>>>>;
  } else if constexpr (R != Reduction::ArgMax) {
    return use<Fold<Site, Combining<FoldedBy<R>, Own>, Wrapped<Own, Body>>>;
  } else if constexpr (Exact<typename Body::Value>) {
    // Indices are as wide as the values.
    using W = typename LaneHolding<sizeof(Own) == 1 ? 8 : 16, Body>::type;
    return use<Fold<Site, Ranking<W, Site.seeks_least>, Wrapped<W, Body>>>;
  } else {
    return use<Fold<Site, Ranking<typename Body::Value, Site.seeks_least>, Floating<Body>>>;
  }
}

template <class L, Reduction R, LoopSite Site, class Staged, class Body>
consteval auto lower_integer(Into<L> /*target*/, Loop<R, Site, Staged, Body> /*loop*/) {
  using Looped = typename decltype(integer_fold<R, Site, typename Staged::Stored, Body>())::type;
  return use<ReductionPlan<Site, Body, Wrapped<L, Staged>, Finished<Into<L>, Staged, Looped>>>;
}

template <class Body>
concept OfBytes = Exact<typename Body::Value> && within(Body::range, {-highest<u8>, highest<u8>});

// The loop for a floating result, before it is rounded to its type.
template <Reduction R, LoopSite Site, class Body>
consteval auto floating_fold() {
  using V = typename Body::Value;
  if constexpr (R == Reduction::Mean) {
    return use<Averaged<Site, typename decltype(floating_fold<Reduction::Sum, Site, Body>())::type>>;
  } else if constexpr (OfBytes<Body>) {
    return use<Fold<Site, AddingBytes, Wrapped<i16, Body>>>;
  } else if constexpr (Exact<V> && Fits<LoopTotal<Body>, i32>) {
    return use<Fold<Site, Combining<Add, i32>, Wrapped<i32, Body>>>;
  } else if constexpr (Exact<V>) {
    return use<Fold<Site, Combining<Add, double>, Floating<Term<Promote, double, no_limit, Body>>>>;
  } else if constexpr (R == Reduction::Sum && !Site.is_filter) {
    return use<Fold<Site, Combining<Add, double, true>, Floating<Body>>>;
  } else {
    return use<Fold<Site, Combining<FoldedBy<R>, V, false, Site.is_filter>, Floating<Body>>>;
  }
}

template <Reduction R, LoopSite Site, class Staged, class Body>
consteval auto lower_floating(Loop<R, Site, Staged, Body> /*loop*/) {
  using V = typename Staged::Value;
  using Looped =
      typename std::conditional_t<R <= Reduction::Mean && Site.axes == 1 && !Site.is_filter && !Site.has_partial_sums &&
                                      std::same_as<List<V, typename Body::Value>, List<float, float>>,
                                  std::type_identity<FloatTotal<Site, Natural<Body>, R == Reduction::Mean>>,
                                  std::remove_const_t<decltype(floating_fold<R, Site, Body>())>>::type;
  using W = typename Looped::Lane;
  return use<ReductionPlan<Site, Body, Floating<Staged>,
                           std::conditional_t<std::same_as<V, W>, Looped, Call<V, Convert<V, W, false>, Looped>>>>;
}

// A mean of bytes is a fraction of two short integers. Its float is the nearest one to its double, and it is too far
// from any half that it does not equal to round another way.
template <LoopSite Site, class Body>
using MeanInFloat = Averaged<Site, Fold<Site, AddingBytes, Wrapped<i16, Body>>, float>;

template <OneOf<Promote, ToFloating> Op, class T, LoopSite Site, class Staged, OfBytes Body>
  requires std::same_as<typename T::Value, float>
consteval auto floating_rule(Op /*op*/, T /*term*/, Loop<Reduction::Mean, Site, Staged, Body> /*mean*/) {
  return use<ReductionPlan<Site, Body, AsReal<float, Staged>, MeanInFloat<Site, Body>>>;
}
template <class To, ConvertPolicy Overflows, class L, class T, LoopSite Site, class Staged, OfBytes Body, class Policy>
consteval auto integer_rule(RoundTo<To, Overflows> /*op*/, Into<L> /*target*/, T /*term*/,
                            Loop<Reduction::Mean, Site, Staged, Body> /*mean*/, Policy /*policy*/) {
  return finish<Into<L>, T,
                ReductionPlan<Site, Body, RoundedTo<To, Overflows, Policy, Floating<Staged>>,
                              RoundedTo<To, Overflows, Policy, MeanInFloat<Site, Body>>>>();
}

template <class L, class X>
consteval auto lower_integer(Into<L> /*target*/, Hoisted<X> /*loop*/) {
  return use<Wrapped<L, Shared<Hoisted<X>, X>>>;
}
template <class X>
consteval auto lower_floating(Hoisted<X> /*loop*/) {
  return use<Recall<typename X::Value, Hoisted<X>>>;
}

// A kernel that only stores a loop's results has the lane of a copy, which it becomes if the library computes them.
template <class T, Reduction R, LoopSite Site, class Staged, class Body>
  requires(std::same_as<Staged, Input<1, T>> || (std::integral<T> && std::same_as<typename Staged::Value, Whole>))
struct Storing<Term<Store, void, no_limit, Term<Together, Together, no_limit, Input<0, T>>,
                    Term<Together, Together, no_limit, Loop<R, Site, Staged, Body>>>> {
  using Sink = typename SinkFor<Term<Together, Together, no_limit, Loop<R, Site, Staged, Body>>, Input<0, T>>::type;
  using Lane = T;
};

}  // namespace weft::detail::inline WEFT_ISA
