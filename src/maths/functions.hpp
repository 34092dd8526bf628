// The table from each Function to its code, and the list of those that the library holds.
#pragma once

#include <weft/simd/maths.hpp>

#include "emulated_multiply_add.hpp"
#include "logarithm.hpp"
#include "near_one.hpp"
#include "power.hpp"
#include "remainder.hpp"
#include "sigmoids.hpp"
#include "trigonometry.hpp"

namespace weft::detail::inline WEFT_ISA::simd {

template <Function F, class V, class... Second>
WEFT_FUSED V computed(V x, Second... y) {
  using enum Function;
  if constexpr (F == Exp) return exponential<BaseE>(x);
  if constexpr (F == Exp2) return exponential<BaseTwo>(x);
  if constexpr (F == Exp10) return exponential<BaseTen>(x);
  if constexpr (F == Expm1) return exponential_less_one(x);
  if constexpr (F == Log) return logarithm<natural_logarithm<V>>(x);
  if constexpr (F == Log2) return logarithm<binary_logarithm<V>>(x);
  if constexpr (F == Log10) return logarithm<decimal_logarithm<V>>(x);
  if constexpr (F == Log1p) return logarithm_of_one_plus(x);
  if constexpr (F == Tanh) return hyperbolic_tangent(x);
  if constexpr (F == Sigmoid) return sigmoid(x);
  if constexpr (F == Erf) return error_function(x);
  if constexpr (F == Sin) return sine<false>(x);
  if constexpr (F == Cos) return sine<true>(x);
  if constexpr (F == Tan) return tangent(x);
  if constexpr (F == Sinc) return cardinal_sine(x);
  if constexpr (F == Atan2) return angle(x, y...);
  if constexpr (F == Hypot) return hypotenuse(x, y...);
  if constexpr (F == Fmod) return truncated_remainder(x, y...);
  if constexpr (F == Pow) return power(x, y...);
  if constexpr (F == LogarithmOfBase) return logarithm_of_scalar_base(x);
  if constexpr (F == PowerFromLogarithm) return power_from_logarithm(x, y...);
}

}  // namespace weft::detail::inline WEFT_ISA::simd

#define WEFT_INSTANTIATE_FOR(entry, V)                     \
  template V entry<Function::Exp>(V) noexcept;             \
  template V entry<Function::Exp2>(V) noexcept;            \
  template V entry<Function::Exp10>(V) noexcept;           \
  template V entry<Function::Expm1>(V) noexcept;           \
  template V entry<Function::Log>(V) noexcept;             \
  template V entry<Function::Log2>(V) noexcept;            \
  template V entry<Function::Log10>(V) noexcept;           \
  template V entry<Function::Log1p>(V) noexcept;           \
  template V entry<Function::Tanh>(V) noexcept;            \
  template V entry<Function::Sigmoid>(V) noexcept;         \
  template V entry<Function::Erf>(V) noexcept;             \
  template V entry<Function::Sin>(V) noexcept;             \
  template V entry<Function::Cos>(V) noexcept;             \
  template V entry<Function::Tan>(V) noexcept;             \
  template V entry<Function::Sinc>(V) noexcept;            \
  template V entry<Function::Atan2>(V, V) noexcept;        \
  template V entry<Function::Hypot>(V, V) noexcept;        \
  template V entry<Function::Fmod>(V, V) noexcept;         \
  template V entry<Function::Pow>(V, V) noexcept;          \
  template V entry<Function::LogarithmOfBase>(V) noexcept; \
  template V entry<Function::PowerFromLogarithm>(V, V, V) noexcept;

#define WEFT_INSTANTIATE(entry)                 \
  WEFT_INSTANTIATE_FOR(entry, simd::Reg<float>) \
  WEFT_INSTANTIATE_FOR(entry, simd::Reg<double>)
