// Scalar maths for the designs. The C library's functions, and std::complex's division, differ between systems.
#pragma once

#include <cmath>
#include <numbers>

namespace weft::detail::designing {

using std::numbers::pi;

// Of so many half turns. Both are exact at the multiples of a half.
double sin_pi(double x) noexcept;
double cos_pi(double x) noexcept;

double exp(double x) noexcept;
double exp10(double x) noexcept;
double expm1(double x) noexcept;
double log(double x) noexcept;
double asinh(double x) noexcept;

inline double sinh(double x) { return (expm1(x) - expm1(-x)) / 2; }
inline double cosh(double x) { return (exp(x) + exp(-x)) / 2; }

struct Complex {
  double re = 0;
  double im = 0;

  [[nodiscard]] double norm() const { return re * re + im * im; }

  friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend Complex operator*(double a, Complex b) { return {a * b.re, a * b.im}; }
  friend Complex operator/(Complex a, Complex b) { return (1 / b.norm()) * (a * Complex{b.re, -b.im}); }
  friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - kept(a.im * b.im), a.re * b.im + kept(a.im * b.re)};
  }

 private:
  // GCC's vectoriser fuses a complex product even when told to contract nothing.
  static double kept(double product) {
    const volatile double rounded = product;
    return rounded;
  }
};

// The root whose real part is not negative.
Complex sqrt(Complex z) noexcept;

// The sum of coefficient(k) * z^k, for k below count.
Complex polynomial_at(Complex z, std::ptrdiff_t count, const auto& coefficient) {
  Complex sum;
  for (std::ptrdiff_t k = count - 1; k >= 0; --k) sum = sum * z + coefficient(k);
  return sum;
}

}  // namespace weft::detail::designing
