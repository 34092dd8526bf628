#include "support/exact/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <functional>
#include <utility>

#include "fused.hpp"

namespace exact {
namespace {

using weft::ErrorCode;

Form joint_form(const Array& x, const Array& y) {
  return {x.form.is_mask && y.form.is_mask, x.form.is_bitwise && y.form.is_bitwise,
          std::max(x.form.width, y.form.width), x.form.inverts || y.form.inverts};
}

Array with_form(Array x, Form form) {
  x.form = form;
  return x;
}

Array as_mask(const Array& x) { return with_form(x, form_of(type_of<bool>)); }

Array shifted_like(const Array& result, const Array& x) {
  return with_form(result, {false, x.form.is_bitwise, x.form.width, x.form.inverts});
}

Array conform(const Array& x, Kind kind, const Dims& shape) {
  return x.shape == shape ? promote(x, kind) : broadcast(promote(x, kind), shape);
}

template <class Function>
Array map(Array x, Function function) {
  x.form = {};
  x.unscaled = nullptr;
  for (Number& value : x.values) value = function(value);
  return x;
}

template <class Function>
Array zip(const Array& x, const Array& y, Function function) {
  const Kind kind = common_kind({&x, &y});
  const Dims shape = common_shape(x.shape, y.shape);
  Array result = conform(x, kind, shape);
  const Array right = y.is_scalar() ? promote(y, kind) : conform(y, kind, shape);
  result.zero_has_sign = x.zero_has_sign && y.zero_has_sign;
  for (Index i = 0; i < result.size(); ++i) result[i] = function(kind, result[i], right[y.is_scalar() ? 0 : i]);
  return result;
}

// Applies a generic function in the operands' own precision.
template <class Function>
Array arithmetic(const Array& x, const Array& y, Function function) {
  return zip(x, y, [&](Kind kind, const Number& a, const Number& b) -> Number {
    if (part_kind(kind) == Kind::Whole)
      return {.whole = function(a.whole, b.whole), .whole_imag = function(a.whole_imag, b.whole_imag)};
    if (part_kind(kind) == Kind::Double) return {.real = function(a.real, b.real), .imag = function(a.imag, b.imag)};
    return {.real = function(float(a.real), float(b.real)), .imag = function(float(a.imag), float(b.imag))};
  });
}

template <class Function>
Array on_integers(const Array& x, const Array& y, Function function) {
  if (is_complex(x.kind)) return from_parts(on_integers(real(x), y, function), on_integers(imag(x), y, function));
  return zip(x, y, [&](Kind, const Number& a, const Number& b) { return Number{.whole = function(a.whole, b.whole)}; });
}

std::partial_ordering order(Integer a, double b) {
  if (std::isnan(b) || std::abs(b) >= 0x1p128) return 0 <=> b;
  const double whole = std::trunc(b);
  const Integer exactly = Integer::from_magnitude(static_cast<Integer::Bits>(std::abs(whole)), whole < 0);
  return a == exactly ? whole <=> b : std::partial_ordering(a <=> exactly);
}

std::partial_ordering order(bool a_is_whole, const Number& a, bool b_is_whole, const Number& b) {
  if (a_is_whole && b_is_whole) return a.whole <=> b.whole;
  if (a_is_whole) return order(a.whole, b.real);
  return b_is_whole ? 0 <=> order(b.whole, a.real) : a.real <=> b.real;
}

// Integers keep their values.
template <class Test>
Array compare(const Array& x, const Array& y, Test test) {
  const Kind kind = common_kind({&x, &y});
  const Dims shape = common_shape(x.shape, y.shape);
  const bool x_is_whole = part_kind(x.kind) == Kind::Whole;
  const bool y_is_whole = part_kind(y.kind) == Kind::Whole;
  const Array a = conform(x, x_is_whole ? x.kind : kind, shape);
  const Array b = conform(y, y_is_whole ? y.kind : kind, shape);
  Array mask(Kind::Whole, shape);
  for (Index i = 0; i < mask.size(); ++i) {
    const bool in_line = !is_complex(kind) || std::is_eq(order(x_is_whole, {a[i].whole_imag, a[i].imag}, y_is_whole,
                                                               {b[i].whole_imag, b[i].imag}));
    mask[i].whole = in_line && test(order(x_is_whole, a[i], y_is_whole, b[i]));
  }
  mask.form = form_of(type_of<bool>);
  return mask;
}

Array extreme(const Array& x, const Array& y, std::partial_ordering wanted) {
  Array result = zip(x, y, [&](Kind kind, const Number& a, const Number& b) {
    return std::isnan(a.real) || order(kind == Kind::Whole, a, kind == Kind::Whole, b) == wanted ? a : b;
  });
  if (const Form both = joint_form(x, y); !both.inverts) result.form = {false, both.is_bitwise, both.width};
  result.zero_has_sign = false;
  return result;
}

// Whether a value strictly between two integers goes to the upper one.
bool rounds_up(RoundingPolicy rounding, std::partial_ordering against_half, bool negative, bool lower_is_odd) {
  if (rounding == RoundingPolicy::Down) return false;
  if (rounding == RoundingPolicy::ToZero) return negative;
  if (std::is_neq(against_half)) return std::is_gt(against_half);
  if (rounding == RoundingPolicy::NearestEven) return lower_is_odd;
  return rounding == RoundingPolicy::NearestUp || !negative;
}

Integer rounded_quotient(Integer a, Integer b, RoundingPolicy rounding) {
  if (b == 0) return 0;
  if (b < 0) return rounded_quotient(-a, -b, rounding);
  const Integer remainder = a % b;
  const Integer lower = a / b - (remainder < 0 ? 1 : 0);
  const Integer rest = remainder < 0 ? remainder + b : remainder;
  return lower + (rest != 0 && rounds_up(rounding, rest <=> b - rest, a < 0, (lower & 1) != 0) ? 1 : 0);
}

double rounded(double x, RoundingPolicy rounding) {
  const double lower = std::floor(x);
  if (lower == x || std::isnan(x)) return x;
  const bool up = rounds_up(rounding, x <=> lower + 0.5, x < 0, std::fmod(lower, 2) != 0);
  return std::copysign(up ? lower + 1 : lower, x);
}

Integer fit(Integer x, const Type& type, ConvertPolicy overflow) {
  if (overflow == ConvertPolicy::Saturate) return std::clamp(x, type.lowest, type.highest);
  const Integer low_bits = x & (type.highest - type.lowest);
  return low_bits > type.highest ? low_bits + 2 * type.lowest : low_bits;
}

Integer fit(double whole, const Type& type, ConvertPolicy overflow) {
  const bool saturates = overflow == ConvertPolicy::Saturate;
  if (std::isnan(whole) || (std::isinf(whole) && !saturates)) return 0;
  const double magnitude = saturates ? std::min(std::abs(whole), 0x1p65) : std::fmod(std::abs(whole), 0x1p64);
  return fit(Integer::from_magnitude(static_cast<Integer::Bits>(magnitude), whole < 0), type, overflow);
}

int shift_count(Integer count) { return std::clamp<Integer>(count, 0, 128).low_bits<int>(); }

// Rounds x * 2^-shift. Bits that lie far below the point matter only in whether any is set.
Integer scaled_down(Integer x, int shift, RoundingPolicy rounding) {
  const int far_below = std::max(shift - 2, 0);
  const bool inexact = (x & ((Integer(1) << far_below) - 1)) != 0;
  return rounded_quotient(x >> far_below | inexact, 1 << (shift - far_below), rounding);
}

void require_nonzero_scalar(const Array& divisor) {
  if (divisor.is_scalar() && divisor[0].whole == 0) throw Refusal{ErrorCode::DivisionByZero};
}

void require_nonnegative_scalar(const Array& count) {
  if (count.is_scalar() && count[0].whole < 0) throw Refusal{ErrorCode::BadArgument};
}

void note_exact_scaling(Array& product, const Array& x, const Array& scale) {
  if (x.kind != Kind::Whole || x.is_scalar() || !scale.is_scalar() || scale.kind == Kind::Whole) return;
  int exponent = 0;
  if (std::frexp(scale[0].real, &exponent) != 0.5 || exponent > 1) return;
  Array unscaled = promote(x, Kind::WholeComplex);
  for (Number& value : unscaled.values) value.whole_imag = 2 - exponent;
  product.unscaled = std::make_shared<Array>(std::move(unscaled));
}

}  // namespace

// Scalars give way to any floating expression among the operands.
Kind common_kind(std::initializer_list<const Array*> operands) {
  Kind of_all = Kind::Whole;
  Kind of_expressions = Kind::Whole;
  bool any_complex = false;
  for (const Array* x : operands) {
    any_complex = any_complex || is_complex(x->kind);
    of_all = std::max(of_all, part_kind(x->kind));
    if (!x->is_scalar()) of_expressions = std::max(of_expressions, part_kind(x->kind));
  }
  const Kind of_parts = of_expressions == Kind::Whole ? of_all : of_expressions;
  return any_complex ? complex_kind(of_parts) : of_parts;
}

Array operator+(const Array& x, const Array& y) { return arithmetic(x, y, std::plus<>()); }
Array operator-(const Array& x, const Array& y) { return arithmetic(x, y, std::minus<>()); }

Array operator*(const Array& x, const Array& y) {
  if (const Kind kind = common_kind({&x, &y}); is_complex(kind)) return complex_product(x, y, kind);
  Array product = arithmetic(x, y, std::multiplies<>());
  note_exact_scaling(product, x, y);
  note_exact_scaling(product, y, x);
  return product;
}

Array operator/(const Array& x, const Array& y) {
  const Kind common = common_kind({&x, &y});
  if (part_kind(common) == Kind::Whole) return divide(x, y, RoundingPolicy::ToZero);
  if (is_complex(common)) return complex_quotient(x, y, common);
  return zip(x, y, [](Kind kind, const Number& a, const Number& b) {
    return Number{.real = kind == Kind::Double ? a.real / b.real : float(a.real) / float(b.real)};
  });
}

Array operator%(const Array& x, const Array& y) {
  require_nonzero_scalar(y);
  return on_integers(x, y, [](Integer a, Integer b) { return b == 0 ? Integer(0) : a % b; });
}

Array operator-(const Array& x) {
  return map(x, [](const Number& a) { return Number{-a.whole, -a.real, -a.imag, -a.whole_imag}; });
}

Array divide(const Array& x, const Array& y, RoundingPolicy rounding) {
  if (is_complex(y.kind)) return divide(x * conj(y), norm(y), rounding);
  require_nonzero_scalar(y);
  return on_integers(x, y, [&](Integer a, Integer b) { return rounded_quotient(a, b, rounding); });
}

static double fused_as(Kind kind, double a, double b, double c) {
  return kind == Kind::Double ? fused(a, b, c) : fused(float(a), float(b), float(c));
}

Array fma(const Array& a, const Array& b, const Array& c) {
  const Kind kind = common_kind({&a, &b, &c});
  if (kind == Kind::Whole) return a * b + c;
  const Dims shape = common_shape(common_shape(a.shape, b.shape), c.shape);
  const Array x = conform(a, kind, shape);
  const Array y = conform(b, kind, shape);
  Array z = conform(c, kind, shape);
  z.zero_has_sign = a.zero_has_sign && b.zero_has_sign && c.zero_has_sign;
  for (Index i = 0; i < z.size(); ++i) z[i].real = fused_as(kind, x[i].real, y[i].real, z[i].real);
  return z;
}

Array operator<<(const Array& x, const Array& count) {
  require_nonnegative_scalar(count);
  return shifted_like(on_integers(x, count, [](Integer a, Integer n) { return a << shift_count(n); }), x);
}

Array operator>>(const Array& x, const Array& count) {
  require_nonnegative_scalar(count);
  return shifted_like(on_integers(x, count, [](Integer a, Integer n) { return a >> shift_count(n); }), x);
}

Array shift_right(const Array& x, const Array& count, RoundingPolicy rounding) {
  require_nonnegative_scalar(count);
  return on_integers(x, count, [&](Integer a, Integer n) {
    return scaled_down(a, std::clamp<Integer>(n, 0, 2000).low_bits<int>(), rounding);
  });
}

Array operator&(const Array& x, const Array& y) {
  return with_form(on_integers(x, y, std::bit_and<>()), joint_form(x, y));
}
Array operator|(const Array& x, const Array& y) {
  return with_form(on_integers(x, y, std::bit_or<>()), joint_form(x, y));
}
Array operator^(const Array& x, const Array& y) {
  return with_form(on_integers(x, y, std::bit_xor<>()), joint_form(x, y));
}
Array operator~(const Array& x) {
  return x.form.is_mask ? !x : with_form(-1 - x, {false, x.form.is_bitwise, x.form.width, true});
}

Array operator==(const Array& x, const Array& y) {
  return compare(x, y, [](std::partial_ordering found) { return std::is_eq(found); });
}
Array operator<(const Array& x, const Array& y) {
  return compare(x, y, [](std::partial_ordering found) { return std::is_lt(found); });
}
Array operator!=(const Array& x, const Array& y) { return as_mask(1 - (x == y)); }
Array operator<=(const Array& x, const Array& y) { return (x < y) | (x == y); }
Array operator>(const Array& x, const Array& y) { return y < x; }
Array operator>=(const Array& x, const Array& y) { return y <= x; }
Array operator&&(const Array& x, const Array& y) { return (x != 0) & (y != 0); }
Array operator||(const Array& x, const Array& y) { return (x != 0) | (y != 0); }
Array operator!(const Array& x) { return x == 0; }

Array select(const Array& mask, const Array& x, const Array& y) {
  const Kind kind = common_kind({&x, &y});
  const Dims shape = common_shape(mask.shape, common_shape(x.shape, y.shape));
  const Array chosen = broadcast(mask != 0, shape);
  const Array if_true = conform(x, kind, shape);
  Array result = conform(y, kind, shape);
  result.zero_has_sign = x.zero_has_sign && y.zero_has_sign;
  for (Index i = 0; i < result.size(); ++i) {
    if (chosen[i].whole != 0) result[i] = if_true[i];
  }
  result.form = joint_form(x, y);
  return result;
}

Array spliced(const Array& mask, const Array& x, const Array& y) {
  Array result = select(mask, x, y);
  const auto unscaled = [&](const Array& side) {
    return side.unscaled && side.kind == result.kind ? *side.unscaled : Array(Kind::WholeComplex, side.shape);
  };
  if (x.unscaled || y.unscaled) result.unscaled = std::make_shared<Array>(select(mask, unscaled(x), unscaled(y)));
  return result;
}

Array abs(const Array& x) {
  if (is_complex(x.kind)) return complex_abs(x);
  return map(x, [](const Number& a) { return Number{a.whole < 0 ? -a.whole : a.whole, std::abs(a.real)}; });
}

Array min(const Array& x, const Array& y) { return extreme(x, y, std::partial_ordering::less); }
Array max(const Array& x, const Array& y) { return extreme(x, y, std::partial_ordering::greater); }
Array clamp(const Array& x, const Array& low, const Array& high) { return min(max(x, low), high); }
Array floor(const Array& x) { return round(x, RoundingPolicy::Down); }
Array ceil(const Array& x) { return -floor(-x); }

Array round(const Array& x, RoundingPolicy rounding) {
  return map(x, [&](const Number& a) { return Number{a.whole, rounded(a.real, rounding)}; });
}

Array sqrt(const Array& x) {
  return map(promote(x, std::max(x.kind, Kind::Float)), [&](const Number& a) {
    return Number{.real = x.kind == Kind::Double ? std::sqrt(a.real) : std::sqrt(float(a.real))};
  });
}

Array isnan(const Array& x) { return x != x; }
Array isinf(const Array& x) {
  if (is_complex(x.kind)) return isinf(real(x)) || isinf(imag(x));
  return !isnan(x) && isnan(x - x);
}
Array isfinite(const Array& x) { return !isnan(x) && !isinf(x); }

Array noise(Integer seed, const Array& position) {
  u64 key = seed.low_bits<u64>() + 0x9e3779b97f4a7c15;
  key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
  key = (key ^ key >> 27) * 0x94d049bb133111eb;
  key ^= key >> 31;
  Array result = map(position, [&](const Number& i) {
    u32 x = i.whole.low_bits<u32>() + static_cast<u32>(key);
    x = (x ^ x >> 17) * 0xed5ad4bb + static_cast<u32>(key >> 32) + (i.whole >> 32).low_bits<u32>() * 0x9e3779b9;
    x = (x ^ x >> 11) * 0xac4c1b51;
    x = (x ^ x >> 15) * 0x31848bab;
    return Number{.real = std::ldexp((x ^ x >> 14) >> 8, -24)};
  });
  result.kind = Kind::Float;
  return result;
}

Array convert(const Array& x, const Type& type, ConvertPolicy overflow, RoundingPolicy rounding) {
  if (type.is_bool()) return x != 0;
  if (type.kind == Kind::WholeComplex) {
    const auto part = [&](const Array& value) { return convert(value, *type.part, overflow, rounding); };
    return is_complex(x.kind) ? from_parts(part(real(x)), part(imag(x))) : promote(part(x), type.kind);
  }
  if (is_complex(type.kind)) return promote(x, type.kind);
  if (type.kind == x.kind && type.kind != Kind::Whole && type.bytes > 2) return x;
  const bool from_whole = x.kind == Kind::Whole;
  Array result = map(x, [&](const Number& a) -> Number {
    if (type.kind != Kind::Whole) return {.real = from_whole ? nearest(type, a.whole) : nearest(type, a.real)};
    return {.whole = from_whole ? fit(a.whole, type, overflow) : fit(rounded(a.real, rounding), type, overflow)};
  });
  for (Index i = 0; type.kind == Kind::Whole && x.unscaled && i < x.size(); ++i) {
    const Number& exactly = (*x.unscaled)[i];
    const int shift = exactly.whole_imag.low_bits<int>() - 1;
    if (shift >= 0) result[i].whole = fit(scaled_down(exactly.whole, shift, rounding), type, overflow);
  }
  result.kind = type.kind;
  result.form = form_of(type);
  return result;
}

Stored Stored::broadcast(const Dims& shape) const {
  return {exact::broadcast(low, shape), high ? std::optional(exact::broadcast(*high, shape)) : std::nullopt};
}

Stored assigned(const Array& x, const Type& type, weft::Quantization quantization) {
  if (type.quantized) return quantized(x, type, quantization.scale, quantization.zero_point);
  const Form wanted = form_of(type);
  const bool keeps_low_bits = x.form.inverts && x.form.is_bitwise && wanted.is_bitwise && x.form.width == wanted.width;
  return {
      convert(x, type, keeps_low_bits ? ConvertPolicy::Wrap : ConvertPolicy::Saturate, RoundingPolicy::NearestEven)};
}

Stored quantized(const Array& x, const Type& type, const Array& scale, const Array& zero_point) {
  const Array steps = promote(x, Kind::Double) / promote(scale, Kind::Double);
  const auto code = [&](double error) {
    const Array whole = cast<i32>(steps * (1 + error), RoundingPolicy::NearestEven);
    return convert(whole + zero_point, type, ConvertPolicy::Saturate, RoundingPolicy::NearestEven);
  };
  return {code(-0x1p-21), code(0x1p-21)};
}

}  // namespace exact
