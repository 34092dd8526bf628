// The rule for noise: a keyed hash of the position's low 64 bits.
#pragma once

#include <weft/expr/noise.hpp>
#include <weft/plan/shifts.hpp>

namespace weft::detail::inline WEFT_ISA {

// The rounds are those of Wellons's triple32. Half of the key goes in after the first, so that no seed gives a shifted
// copy of another's sequence.
template <class Key>
struct HashToUnit {
  static constexpr const char* idiom = "counter hash";
  static constexpr int cost = 14;
  using V = simd::Reg<u32>;

  WEFT_FUSED explicit HashToUnit(const Param* params)
      : first(simd::splat(static_cast<u32>(Key::value(params)))),
        second(simd::splat(static_cast<u32>(Key::value(params) >> 32))) {}

  WEFT_FUSED simd::Reg<float> apply(V low, V high = V{}) const {
    V x = low + first;
    x = (x ^ x >> 17) * 0xed5ad4bbU + second + high * 0x9e3779b9U;
    x = (x ^ x >> 11) * 0xac4c1b51U;
    x = (x ^ x >> 15) * 0x31848babU;
    return simd::multiply(simd::to_real(simd::as<i32>((x ^ x >> 14) >> 8)), simd::splat(0x1p-24F));
  }

  V first, second;
};

template <class T, class Key, class X>
consteval auto floating_rule(Noise /*op*/, T /*term*/, Key /*key*/, X /*x*/) {
  if constexpr (Fits<X, u32>) {
    return use<Call<float, HashToUnit<Key>, Wrapped<u32, X>>>;
  } else {
    return use<Call<float, HashToUnit<Key>, Wrapped<u32, X>, Wrapped<u32, Step<ShiftRight, X, Known<32>>>>>;
  }
}

}  // namespace weft::detail::inline WEFT_ISA
