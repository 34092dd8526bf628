// index<k>: positions are counted in registers.
#pragma once

#include <weft/plan/bind.hpp>
#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

template <int At, int K>
struct Counter : Plain {
  using Value = Whole;
  static constexpr Interval range = {0, highest<i32>};
  static constexpr Interval likely = {0, 1 << 20};
  static constexpr bool varies = true;

  static constexpr void note(Uses& uses) { uses[At] = {Access::Position, LaneType::S32, 1}; }

  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    actual = {0, larger<Index>(facts.shape->length[K < 0 ? facts.shape->rank + K : K] - 1, 0)};
    return true;
  }
};

template <int K, class C, int AtPort, int AtParam>
struct Bind<Position<K>, C, AtPort, AtParam> {
  using type = Counter<AtPort, K>;
};

// The positions at one place in a row.
struct Positions {
  u32 first;
  u32 step;
  const std::byte* row;  // if not null, short rows are packed together, and their positions lie here
  Index column;
};

template <int At>
struct CountUp {
  using Lane = i32;
  static constexpr Weight weight = weight_of<i32>(1);

  WEFT_FUSED explicit CountUp(const Param* /*params*/) {}

  template <int N>
  WEFT_FUSED simd::Pack<i32, N> eval(const auto& at) const {
    const Positions from = at.template address<Positions, At, 1>();
    if (__builtin_expect(from.row != nullptr, false)) {
      return simd::load<i32, N>(reinterpret_cast<const i32*>(from.row) + from.column);
    }
    return simd::generate<N>([&](int i) WEFT_FUSED_LAMBDA {
      const auto lanes = simd::tabulate<u32>([](int lane) { return lane; }) + static_cast<u32>(i * simd::width<u32>);
      return simd::as<i32>(lanes * from.step + from.first);
    });
  }
  void explain(Notes& notes) const { notes.add_idiom("positions in registers"); }
};

template <class L, int At, int K>
consteval auto lower_integer(Into<L> /*target*/, Counter<At, K> /*term*/) {
  return finish<Into<L>, Counter<At, K>, CountUp<At>>();
}

}  // namespace weft::detail::inline WEFT_ISA
