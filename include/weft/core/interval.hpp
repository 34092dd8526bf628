// The values that an integer step may take, and the lane that holds them.
#pragma once

#include <concepts>
#include <weft/core/big.hpp>

namespace weft::detail {

// Bound is Big, or i64 or i128 where that is known to be enough.
template <class Bound>
struct Between {
  Bound low;
  Bound high;
};
using Interval = Between<Big>;

// A storage type, for code that learns it at run time. Wide is a Big.
enum class LaneType : u8 { U8, S8, U16, S16, U32, S32, U64, S64, Wide, F32, F64, C32, C64, Other };

template <class T>
consteval LaneType lane_type_of() {
  if constexpr (Integer<T>) return static_cast<LaneType>(2 * __builtin_ctz(sizeof(T)) + is_signed<T>);
  if constexpr (std::same_as<T, bool>) return LaneType::U8;
  if constexpr (std::same_as<T, Big>) return LaneType::Wide;
  if constexpr (Real<T>) return sizeof(T) == 4 ? LaneType::F32 : LaneType::F64;
  if constexpr (std::same_as<T, ComplexDouble>) return LaneType::C64;
  return std::same_as<T, c32> ? LaneType::C32 : LaneType::Other;
}

inline namespace WEFT_ISA {

constexpr Interval interval_of(int bits, bool with_sign) {
  return with_sign ? Interval{-(Big(1) << (bits - 1)), (Big(1) << (bits - 1)) - 1} : Interval{0, (Big(1) << bits) - 1};
}

// Stands for any interval that does not fit 128 bits. Sums of it are still far from the end of a Big.
WEFT_LOCAL inline constexpr Interval unbounded = interval_of(160, true);

template <class T>
inline constexpr Interval values_of = interval_of(bits_of<T>, is_signed<T>);
template <>
inline constexpr Interval values_of<bool> = {0, 1};
template <>
inline constexpr Interval values_of<int24> = interval_of(24, true);
template <>
inline constexpr Interval values_of<Big> = unbounded;

template <class Bound>
constexpr Bound smaller(Bound a, Bound b) {
  return b < a ? b : a;
}
template <class Bound>
constexpr Bound larger(Bound a, Bound b) {
  return a < b ? b : a;
}
template <class Bound>
constexpr Bound largest_magnitude(Between<Bound> a) {
  return larger<Bound>(-a.low, a.high);
}

template <class Bound>
constexpr bool within(Between<Bound> inner, Between<Bound> outer) {
  return outer.low <= inner.low && inner.high <= outer.high;
}
template <class Bound>
constexpr Between<Bound> hull(Between<Bound> a, Between<Bound> b) {
  return {smaller(a.low, b.low), larger(a.high, b.high)};
}
template <class Bound>
constexpr Between<Bound> clamped(Between<Bound> a, Between<Bound> limit) {
  return {smaller(larger(a.low, limit.low), limit.high), smaller(larger(a.high, limit.low), limit.high)};
}

// An end in the outer half of an i64 or i128 stops there: no value that is measured in one comes near it.
template <class Bound>
consteval Between<Bound> bounds_as(Interval a) {
  if constexpr (std::same_as<Bound, Big>) {
    return a;
  } else {
    const Interval kept = clamped(a, interval_of(bits_of<Bound> - 1, true));
    return {static_cast<Bound>(kept.low), static_cast<Bound>(kept.high)};
  }
}

constexpr bool fits_bits(Interval a, int bits) { return within(a, interval_of(bits, a.low < 0)); }

// 8, 16, 32, 64, or 128 for anything wider.
constexpr int lane_bits(Interval a) {
  int bits = 8;
  while (bits < 128 && !fits_bits(a, bits)) bits *= 2;
  return bits;
}

constexpr i64 bounded_product(i64 a, i64 b) { return a * b; }
constexpr i128 bounded_product(i128 a, i128 b) { return a * b; }
// A product of 2^128 or more gives an end of `unbounded`.
constexpr Big bounded_product(Big a, Big b) {
  if (a == 0 || b == 0) return 0;
  const Big x = a < 0 ? -a : a;
  const Big y = b < 0 ? -b : b;
  u128 product = 0;
  const bool overflows = x.high != 0 || y.high != 0 || __builtin_mul_overflow(x.low, y.low, &product);
  const Big magnitude = overflows ? unbounded.high : Big(product);
  return (a < 0) != (b < 0) ? -magnitude : magnitude;
}

template <class Bound>
constexpr Between<Bound> product_of(Between<Bound> a, Between<Bound> b) {
  const Bound p = bounded_product(a.low, b.low);
  const Bound q = bounded_product(a.low, b.high);
  const Bound r = bounded_product(a.high, b.low);
  const Bound s = bounded_product(a.high, b.high);
  return {smaller(smaller(p, q), smaller(r, s)), larger(larger(p, q), larger(r, s))};
}

}  // namespace WEFT_ISA
}  // namespace weft::detail
