#include "numbers.hpp"

#include <weft/simd/maths.hpp>

namespace weft::detail::designing {
namespace {

template <Function F>
double scalar(double x) {
  return simd::function_of<F>(simd::splat(x))[0];
}

// In [-1, 1], and exact.
double within_a_turn(double half_turns) { return half_turns - 2 * std::round(half_turns / 2); }

}  // namespace

double sin_pi(double x) noexcept {
  const double turned = within_a_turn(x);
  const double size = std::fmin(std::abs(turned), 1 - std::abs(turned));
  const double sine = size <= 0.25 ? scalar<Function::Sin>(pi * size) : scalar<Function::Cos>(pi * (0.5 - size));
  return std::copysign(sine, turned);
}

double cos_pi(double x) noexcept {
  const double size = std::abs(within_a_turn(x));
  return size < 0.25 ? scalar<Function::Cos>(pi * size) : sin_pi(0.5 - size);
}

double exp(double x) noexcept { return scalar<Function::Exp>(x); }
double exp10(double x) noexcept { return scalar<Function::Exp10>(x); }
double log(double x) noexcept { return scalar<Function::Log>(x); }
double expm1(double x) noexcept { return scalar<Function::Expm1>(x); }
double asinh(double x) noexcept { return scalar<Function::Log1p>(x + x * (x / (1 + std::sqrt(1 + x * x)))); }

Complex sqrt(Complex z) noexcept {
  const double larger = std::sqrt((std::sqrt(z.norm()) + std::abs(z.re)) / 2);
  const double smaller = larger == 0 ? 0 : std::abs(z.im) / (2 * larger);
  return z.re >= 0 ? Complex{larger, std::copysign(smaller, z.im)} : Complex{smaller, std::copysign(larger, z.im)};
}

}  // namespace weft::detail::designing
