// Roots, and the way to the functions of analysis. Those are defined with fused multiply-adds, in src/maths.
#pragma once

#include <weft/simd/maths/power.hpp>

namespace weft::detail {

// The last two are the halves of Pow, for a base that is the same in every lane.
enum class Function : u8 {
  Exp,
  Exp2,
  Exp10,
  Expm1,
  Log,
  Log2,
  Log10,
  Log1p,
  Tanh,
  Sigmoid,
  Erf,
  Sin,
  Cos,
  Tan,
  Sinc,
  Atan2,
  Hypot,
  Fmod,
  Pow,
  LogarithmOfBase,
  PowerFromLogarithm
};

// The library has these for each width of V, and all give the same bits. On x86-64 the first needs a CPU with FMA, the
// second does not, and the third is whichever suits the CPU that is running. Being const, equal calls are made once.
template <Function F, class V, class... Second>
[[gnu::const]] V compiled_function(V x, Second... y) noexcept;
template <Function F, class V, class... Second>
[[gnu::const]] V emulated_function(V x, Second... y) noexcept;
template <Function F, class V, class... Second>
[[gnu::const]] V dispatched_function(V x, Second... y) noexcept;

}  // namespace weft::detail

namespace weft::detail::inline WEFT_ISA::simd {

#if defined(__OPTIMIZE__) && !defined(__FAST_MATH__) && !defined(__ASSOCIATIVE_MATH__)
inline constexpr bool inlines_maths = has_fused_multiply_add;
#else
inline constexpr bool inlines_maths = false;
#endif

// Only two of them, of floats, are short enough to gain from being inside a loop.
template <Function F, class V, class... Second>
WEFT_FUSED V function_of(V x, Second... y) {
  constexpr bool inlined = inlines_maths && std::same_as<LaneOf<V>, float>;
  if constexpr (inlined && F == Function::Exp) {
    return exponential<BaseE>(x);
  } else if constexpr (inlined && F == Function::PowerFromLogarithm) {
    return power_from_logarithm(x, y...);
  } else {
#ifdef __x86_64__
    if constexpr (!has_fused_multiply_add) return dispatched_function<F>(x, y...);
#endif
    return compiled_function<F>(x, y...);
  }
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
