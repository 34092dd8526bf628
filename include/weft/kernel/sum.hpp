// The sink that adds integers up, exactly.
#pragma once

#include <weft/kernel/store.hpp>
#include <weft/plan/arithmetic.hpp>
#include <weft/simd/accumulate.hpp>

namespace weft::detail::inline WEFT_ISA {

// Sums takes one register from each of Operands, in lanes of L. Zeros there add nothing. The total goes to the Big
// at the first cursor.
template <class Sums, class L, class... Operands>
class SumSink {
  using Values = Call<void, Bundle, Operands...>;

 public:
  static constexpr Weight weight = Values::weight + Weight{.cost = 1};

  WEFT_FUSED explicit SumSink(const Param* params) : values_(params) {}

  template <Pace P, class Layout>
  WEFT_LEVEL void take_row(const Row<Layout>& row, Index length) const {
    // Two sums hide the latency of each.
    constexpr int ways = P.turn > simd::width<L> ? 2 : 1;
    constexpr int unit = larger(P.turn, P.step);
    constexpr Index block = Sums::capacity * smaller(P.step, simd::width<L>) / unit * unit;
    for (Index i = 0; i < length;) {
      const Index end = smaller(length, i + block);
      Sums sums[2];
      if constexpr (P.turn >= simd::width<L>) {
        for (; i + P.turn <= end; i += P.turn) {
          take<ways>(sums, values_.template eval<P.turn>(Place<Layout>{row, i}), all_lanes);
        }
      }
      for (; i < end; i += P.step) {
        const Index from = P.masked ? i : smaller(i, larger<Index>(length - P.step, 0));
        const Index count = smaller<Index>(end - from, P.step);
        take<1>(sums, values_.template eval<P.step>(Place<Layout, P.masked>{row, from, count}),
                lanes_between(i - from, count));
      }
      if constexpr (ways > 1) sums[0].merge(sums[1]);
      Big& total = *reinterpret_cast<Big*>(row.start[0]);
      total = total + sums[0].total();
    }
  }

  void explain(Notes& notes) const { values_.explain(notes); }

 private:
  static constexpr auto all_lanes = [](int /*register*/, auto x) WEFT_FUSED_LAMBDA { return x; };

  WEFT_FUSED static auto lanes_between(Index begin, Index end) {
    return [=](int at, simd::Reg<L> x) WEFT_FUSED_LAMBDA {
      if constexpr (std::same_as<L, Big>) {
        return x;
      } else {
        using M = simd::MaskLane<L>;
        const auto lanes = simd::tabulate<M>([](int i) { return i; }) + static_cast<M>(at * simd::width<L>);
        return x & simd::as<L>(~simd::less(lanes, simd::splat(static_cast<M>(begin))) &
                               simd::less(lanes, simd::splat(static_cast<M>(end))));
      }
    };
  }

  template <int Ways, std::size_t... I, class... Packs>
  WEFT_FUSED static void take(Sums* sums, const SlotsOf<std::index_sequence<I...>, Packs...>& packs, const auto& keep) {
    const auto take_one = [&](int at) WEFT_FUSED_LAMBDA { sums[at % Ways].take(keep(at, item<I>(packs).reg[at])...); };
    [&]<int... At>(std::integer_sequence<int, At...>)
        WEFT_FUSED_LAMBDA { (take_one(At), ...); }(simd::Upto<FirstTwo<Packs...>::First::count>());
  }

  Values values_;
};

template <class T>
concept ByteDistance = Is<T, Abs> && Is<typename T::First, Subtract> && Fits<typename T::First::First, u8> &&
                       Fits<typename T::First::Second, u8>;

template <class T>
consteval auto sum_sink() {
  if constexpr (simd::on_x86 && ByteDistance<T>) {
    using Difference = typename T::First;
    return use<SumSink<simd::DistanceSums, u8, Wrapped<u8, typename Difference::First>,
                       Wrapped<u8, typename Difference::Second>>>;
  } else if constexpr (simd::on_x86 && Fits<T, u8>) {
    return use<SumSink<simd::DistanceSums, u8, Wrapped<u8, T>, Splat<u8, Known<0>>>>;
  } else if constexpr (simd::on_x86 && ShortProduct<T>) {
    return use<SumSink<simd::ProductSums, i16, Wrapped<i16, typename T::First>, Wrapped<i16, typename T::Second>>>;
  } else {
    return use<SumSink<simd::Sums<LaneFor<T>>, LaneFor<T>, Natural<T>>>;
  }
}

struct ToTotal {
  static constexpr int outputs = 1;
  static constexpr int unlisted_outputs = 1;
  static constexpr Access output_access = Access::Total;

  template <class T>
  struct For {
    using Sink = typename decltype(sum_sink<T>())::type;
    using Lane = void;
  };
};

}  // namespace weft::detail::inline WEFT_ISA
