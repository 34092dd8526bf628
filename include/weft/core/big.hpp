// An integer wide enough for every step that weft accepts.
#pragma once

#include <weft/core/config.hpp>
#include <weft/core/element.hpp>

namespace weft::detail {

// 192 bits in two's complement: it holds both signed and unsigned 128-bit values. Arithmetic wraps.
struct Big {
  u128 low;
  i64 high;

  Big() = default;
  template <Integer T>
  WEFT_INLINE constexpr Big(T value) : low(static_cast<u128>(value)), high(value < T{1} && value != T{0} ? -1 : 0) {}
  WEFT_INLINE constexpr Big(u128 low_bits, u64 high_bits) : low(low_bits), high(static_cast<i64>(high_bits)) {}

  template <Integer T>
  WEFT_INLINE explicit constexpr operator T() const {
    return static_cast<T>(low);
  }
  // Rounds once, for magnitudes below 2^128.
  template <Real T>
  WEFT_INLINE explicit constexpr operator T() const {
    return high < 0 ? -static_cast<T>(-low) : static_cast<T>(low);
  }

  WEFT_INLINE friend constexpr bool operator==(Big a, Big b) { return a.low == b.low && a.high == b.high; }
  WEFT_INLINE friend constexpr bool operator<(Big a, Big b) {
    return a.high != b.high ? a.high < b.high : a.low < b.low;
  }
  WEFT_INLINE friend constexpr bool operator>(Big a, Big b) { return b < a; }
  WEFT_INLINE friend constexpr bool operator<=(Big a, Big b) { return !(b < a); }
  WEFT_INLINE friend constexpr bool operator>=(Big a, Big b) { return !(a < b); }

  WEFT_INLINE friend constexpr Big operator~(Big a) { return {~a.low, ~a.top()}; }
  WEFT_INLINE friend constexpr Big operator&(Big a, Big b) { return {a.low & b.low, a.top() & b.top()}; }
  WEFT_INLINE friend constexpr Big operator|(Big a, Big b) { return {a.low | b.low, a.top() | b.top()}; }
  WEFT_INLINE friend constexpr Big operator^(Big a, Big b) { return {a.low ^ b.low, a.top() ^ b.top()}; }

  WEFT_INLINE friend constexpr Big operator+(Big a, Big b) {
    return {a.low + b.low, a.top() + b.top() + (a.low + b.low < a.low ? 1 : 0)};
  }
  WEFT_INLINE friend constexpr Big operator-(Big a, Big b) {
    return {a.low - b.low, a.top() - b.top() - (a.low < b.low ? 1 : 0)};
  }
  WEFT_INLINE friend constexpr Big operator-(Big a) { return Big(0) - a; }

  WEFT_INLINE friend constexpr Big operator*(Big a, Big b) {
    const u128 a0 = static_cast<u64>(a.low);
    const u128 b0 = static_cast<u64>(b.low);
    const u128 a1 = a.low >> 64;
    const u128 b1 = b.low >> 64;
    const u128 middle = (a0 * b0 >> 64) + a0 * b1 + a1 * b0;
    return {a.low * b.low, static_cast<u64>((middle >> 64) + a1 * b1 + a0 * b.top() + b0 * a.top())};
  }
  // Truncates, for magnitudes below 2^128.
  WEFT_INLINE friend constexpr Big operator/(Big a, Big b) {
    const Big quotient = (a.high < 0 ? -a.low : a.low) / (b.high < 0 ? -b.low : b.low);
    return (a.high < 0) != (b.high < 0) ? -quotient : quotient;
  }

  // Any count that is not negative.
  WEFT_INLINE friend constexpr Big operator<<(Big a, int count) {
    if (count == 0) return a;
    if (count >= 128) return {0, count >= 192 ? 0 : static_cast<u64>(a.low) << (count - 128)};
    return {a.low << count, static_cast<u64>(u128{a.top()} << count | a.low >> (128 - count))};
  }
  WEFT_INLINE friend constexpr Big operator>>(Big a, int count) {
    if (count == 0) return a;
    if (count >= 128) return a.high >> (count >= 192 ? 63 : count - 128);
    const i128 upper = a.high;
    return {a.low >> count | static_cast<u128>(upper) << (128 - count), static_cast<u64>(upper >> count)};
  }

  [[nodiscard]] WEFT_INLINE constexpr u64 top() const { return static_cast<u64>(high); }
};

template <>
inline constexpr bool is_signed<Big> = true;

}  // namespace weft::detail
