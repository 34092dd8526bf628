// Complex numbers, by their parts.
#include <algorithm>
#include <cmath>

#include "support/exact/arithmetic.hpp"

namespace exact {
namespace {

// Arithmetic with the digits of F, in the far wider exponent range of long double.
template <class F>
struct Unlimited {
  using Wide = long double;

  static int exponent_of(Wide x) { return std::isfinite(x) && x != 0 ? std::ilogb(x) : 0; }
  static F scaled(Wide x, int exponent) { return static_cast<F>(std::ldexp(x, -exponent)); }

  static Wide product(Wide a, Wide b) {
    const F digits = scaled(a, exponent_of(a)) * scaled(b, exponent_of(b));
    return std::ldexp(Wide{digits}, exponent_of(a) + exponent_of(b));
  }
  static Wide sum(Wide a, Wide b) {
    if (!std::isfinite(a + b)) return a + b;
    const int exponent = exponent_of(std::max(std::abs(a), std::abs(b)));
    return std::ldexp(Wide{scaled(a, exponent) + scaled(b, exponent)}, exponent);
  }
  static Wide norm(const Number& z) { return sum(product(z.real, z.real), product(z.imag, z.imag)); }
  static F quotient(Wide a, Wide b) {
    if (!std::isnormal(a) || !std::isnormal(b)) return static_cast<F>(a / b);
    const int exponent = (exponent_of(a) + exponent_of(b)) / 2;
    return scaled(a, exponent) / scaled(b, exponent);
  }

  static Number magnitude(const Number& z) {
    const int half = exponent_of(norm(z)) / 2;
    return {.real = std::ldexp(std::sqrt(scaled(norm(z), 2 * half)), half)};
  }
  static Number quotient(const Number& x, const Number& y, bool x_is_real) {
    const Wide re = product(x.real, y.real);
    const Wide im = product(x.real, -y.imag);
    return {.real = quotient(x_is_real ? re : sum(re, product(x.imag, y.imag)), norm(y)),
            .imag = quotient(x_is_real ? im : sum(im, product(x.imag, y.real)), norm(y))};
  }
};

}  // namespace

Array from_parts(const Array& re, const Array& im) {
  const Dims shape = common_shape(re.shape, im.shape);
  Array z = promote(broadcast(re, shape), complex_kind(re.kind));
  const Array second = broadcast(im, shape);
  z.zero_has_sign = re.zero_has_sign && im.zero_has_sign;
  for (Index i = 0; i < z.size(); ++i) {
    z[i].imag = second[i].real;
    z[i].whole_imag = second[i].whole;
  }
  return z;
}

Array complex(const Array& re, const Array& im) {
  const Kind kind = common_kind({&re, &im});
  return from_parts(promote(re, kind), promote(im, kind));
}

Array real(const Array& z) { return promote(z, part_kind(z.kind)); }

Array imag(const Array& z) {
  Array swapped = promote(z, complex_kind(z.kind));
  for (Number& value : swapped.values) value = {value.whole_imag, value.imag};
  return real(swapped);
}

Array conj(const Array& z) { return from_parts(real(z), -imag(z)); }
Array norm(const Array& z) { return real(z) * real(z) + imag(z) * imag(z); }

Array complex_abs(const Array& z) {
  if (z.kind == Kind::WholeComplex) return sqrt(norm(z));
  Array result = real(z);
  for (Index i = 0; i < z.size(); ++i)
    result[i] = z.kind == Kind::Complex ? Unlimited<float>::magnitude(z[i]) : Unlimited<double>::magnitude(z[i]);
  return result;
}

Array complex_product(const Array& x, const Array& y, Kind kind) {
  if (!is_complex(x.kind)) return complex_product(y, x, kind);
  const Array a = promote(x, kind);
  const Array b = promote(y, kind);
  if (!is_complex(y.kind)) return from_parts(real(a) * real(b), imag(a) * real(b));
  return from_parts(real(a) * real(b) - imag(a) * imag(b), real(a) * imag(b) + imag(a) * real(b));
}

Array complex_quotient(const Array& x, const Array& y, Kind kind) {
  const Dims shape = common_shape(x.shape, y.shape);
  Array a = broadcast(promote(x, kind), shape);
  const Array b = broadcast(promote(y, kind), shape);
  if (!is_complex(y.kind)) return from_parts(real(a) / real(b), imag(a) / real(b));
  a.zero_has_sign = x.zero_has_sign && y.zero_has_sign;
  for (Index i = 0; i < a.size(); ++i) {
    a[i] = kind == Kind::Complex ? Unlimited<float>::quotient(a[i], b[i], !is_complex(x.kind))
                                 : Unlimited<double>::quotient(a[i], b[i], !is_complex(x.kind));
  }
  return a;
}

}  // namespace exact
