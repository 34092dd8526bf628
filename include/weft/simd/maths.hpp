// Roots, and the functions of analysis.
#pragma once

#include <weft/simd/floating.hpp>

namespace weft::detail {

enum class Function : u8 { Exp, Log, Log10, Tanh, Sin, Cos, Atan2, Pow };

// In the library, for each width of V. xsimd's scalar helpers have one name for every instruction set, so in users'
// files the linker could swap them. A function of one argument ignores y.
template <Function F, class V>
V compiled_function(V x, V y) noexcept;

}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA::simd {

// xsimd overflows early and has no subnormal results, so extreme arguments are moved inward by 64.
template <class V>
WEFT_FUSED V exponential(V x) {
  using F = LaneOf<V>;
  const V edge = splat(F{sizeof(F) == 4 ? 80 : 700});
  const auto extreme = less(edge, absolute(x));
  const V factor = select(is_negative(x), splat(F(1.603810890548638e-28)), splat(F(6.235149080811617e27)));
  const V moved = opaque(x - where(extreme, with_sign_of(splat(F{64}), x)));
  return multiply(from_batch(xsimd::exp(to_batch(moved))), select(extreme, factor, splat(F{1})));
}

// Only float's exp is short enough to gain from being inside a loop.
template <Function F, class V>
WEFT_FUSED V function_of(V x, V y = V{}) {
#ifdef __OPTIMIZE__
  if constexpr (F == Function::Exp && std::same_as<LaneOf<V>, float>) return exponential(x);
#endif
  return compiled_function<F>(x, y);
}

// xsimd 8.1 only estimates a float's root on Arm. A double's root rounds to the right float.
template <class V>
WEFT_FUSED V square_root(V x) {
  if constexpr (std::same_as<LaneOf<V>, float> && !on_x86) {
    return to_float(square_root(to_double_low(x)), square_root(to_double_high(x)));
  } else {
    return from_batch(xsimd::sqrt(to_batch(x)));
  }
}

}  // namespace weft::detail::inline WEFT_ISA::simd
