// The sinks that reduce floats to the doubles at the first cursor, one for each row.
#pragma once

#include <weft/kernel/variants.hpp>
#include <weft/runtime/reduction.hpp>
#include <weft/simd/fold.hpp>

namespace weft::detail::inline WEFT_ISA {

template <Real T, int N>
WEFT_FUSED simd::Pack<double, N> plus_in_double(const simd::Pack<double, N>& sums, const simd::Pack<T, N>& values) {
  if constexpr (simd::on_x86 && simd::has_fused_multiply_add && std::same_as<T, float>) {
    // AMD converts in the units that add, so those that multiply do the adding.
    const auto ones = simd::repeated<N>(simd::opaque(simd::splat(1.0)));
    return simd::map(WEFT_CALL(simd::fused_multiply_add), simd::convert<double>(values), ones, sums);
  } else {
    return simd::map(WEFT_CALL(simd::add), sums, simd::convert<double>(values));
  }
}

// Adds in the documented order.
template <class Values>
class FloatSumSink {
  using T = typename Values::Lane;
  using Partials = simd::Pack<double, partial_sums>;

 public:
  static constexpr Weight weight = Values::weight + weight_of<double>(2);
  static constexpr Pace pace = {partial_sums, 0, false};

  WEFT_FUSED explicit FloatSumSink(const Param* params) : values_(params) {}

  template <Pace P, class Layout>
  WEFT_FUSED void take_row(const Row<Layout>& row, Index length) const {
    const Partials zeros = simd::repeated<partial_sums>(simd::Reg<double>{});
    double totals[partial_sums];
    for (Index i = 0;;) {
      Partials sums = zeros;
      const bool first = i == 0;
      const Index end = smaller(length, i + floats_between_flushes);
      for (; i + partial_sums <= end; i += partial_sums) sums = plus_in_double(sums, values_at(row, i));
      if (i < end) {
        // The last step overlaps the one before. Its new values move to the front, and zeros follow them.
        T rest[2 * partial_sums];
        simd::store(rest, values_at(row, length - partial_sums));
        simd::store(rest + partial_sums, simd::repeated<partial_sums>(simd::Reg<T>{}));
        sums = plus_in_double(sums, simd::load<T, partial_sums>(rest + partial_sums - (end - i)));
      }
      if (!first) sums = plus_in_double(sums, simd::load<double, partial_sums>(totals));
      if (end == length) {
        const simd::Reg<double> pair = simd::fold_to_pair(sums);
        *reinterpret_cast<double*>(row.start[0]) = pair[0] + pair[1];
        return;
      }
      simd::store(totals, sums);
    }
  }

 private:
  template <class Layout>
  WEFT_FUSED auto values_at(const Row<Layout>& row, Index i) const {
    return values_.template eval<partial_sums>(Place<Layout>{row, i});
  }

  Values values_;
};

template <class Op, class Values>
class ExtremeSink {
  using T = typename Values::Lane;
  static constexpr int step = larger(
      simd::width<T>,
      smaller(4 * simd::width<T>,
              Real<T> ? int{partial_sums} : smaller(4 * simd::register_bytes / Values::weight.widest, max_step)));

 public:
  static constexpr Weight weight = Values::weight + Weight{.cost = 2};
  static constexpr Pace pace = {step, 0, false};

  WEFT_FUSED explicit ExtremeSink(const Param* params) : values_(params) {}

  template <Pace P, class Layout>
  WEFT_FUSED void take_row(const Row<Layout>& row, Index length) const {
    // Taking a value twice changes nothing.
    auto best = values_.template eval<step>(Place<Layout>{row, length - step});
    for (Index i = 0; i < length - step; i += step) {
      best = simd::map(WEFT_CALL(Op::apply), best, values_.template eval<step>(Place<Layout>{row, i}));
    }
    const T extreme = simd::fold_lanes(simd::fold_registers(best, WEFT_CALL(Op::apply)), WEFT_CALL(Op::apply));
    *reinterpret_cast<double*>(row.start[0]) = static_cast<double>(extreme);
  }

 private:
  Values values_;
};

// Magnitudes are in the order of their bits, with NaN last, and x86 needs no test for NaN among integers.
struct MaxOfMagnitudes {
  template <class V>
  WEFT_FUSED static V apply(V a, V b) {
    return (V)simd::maximum((simd::MaskOf<V>)a, (simd::MaskOf<V>)b);
  }
};
template <class T>
using MaxFor = std::conditional_t<simd::on_x86 && Is<T, Abs> && simd::register_bytes >= 8 * sizeof(typename T::Value),
                                  MaxOfMagnitudes, Max>;

// R is Sum, Min or Max. A long plan gains little from a sink of its own, and has none.
template <Reduction R>
struct ToFloatTotal {
  static constexpr int outputs = 1;
  static constexpr int unlisted_outputs = 1;
  static constexpr bool takes_one_row = true;

  template <class T>
  struct For {
    using Values = Floating<T>;
    using Folding = std::conditional_t<R == Reduction::Sum, FloatSumSink<Values>,
                                       ExtremeSink<std::conditional_t<R == Reduction::Min, Min, MaxFor<T>>, Values>>;
    using Sink = std::conditional_t<(Values::weight.cost <= 12 && Values::weight.widest <= 8), Folding, void>;
    using Lane = void;
  };
};

// The same for integers that a double holds, and for masks, whose lanes are -1 or 0. R is Min, Max, Any or All.
template <Reduction R>
struct ToWholeExtreme {
  static constexpr int outputs = 1;
  static constexpr int unlisted_outputs = 1;
  static constexpr bool takes_one_row = true;
  static constexpr bool of_masks = R == Reduction::Any || R == Reduction::All;
  // The library stops at the first element that decides a mask's answer.
  static constexpr Index most_elements = of_masks ? Index{1} << 15 : highest<Index>;

  template <class T>
  struct For {
    using Values = typename std::conditional_t<of_masks, LowerMask<T>, LowerNatural<T>>::type;
    using Op = std::conditional_t<R == Reduction::Min || R == Reduction::Any, Min, Max>;
    static constexpr bool suits =
        Values::weight.cost <= 12 && Values::weight.widest <= 8 && (of_masks || sizeof(typename Values::Lane) <= 4);
    using Sink = std::conditional_t<suits, ExtremeSink<Op, Values>, void>;
    using Lane = void;
  };
};

// The kernel that reduces each row of a floating node as it computes it, or null. It has a cursor for every port.
template <Reduction R, class Node>
WEFT_FUSED Kernel row_reducing_kernel() {
  if constexpr (R <= Reduction::Max && Real<typename Node::Value> && Node::needs.channels == 0 &&
                Node::needs.positions == 0 && Node::needs.maps == 0) {
    using Purpose = ToFloatTotal<R == Reduction::Mean ? Reduction::Sum : R>;
    if constexpr (length_of(LadderOf<Node, Purpose, no_guesses>{}) == 1)
      return Variants<Node, Purpose, no_guesses>::table[0].kernel;
  }
  return nullptr;
}

}  // namespace weft::detail::inline WEFT_ISA
