// The reference's integers: every value of both int128 and uint128, as 129 bits of two's complement.
#pragma once

#include <compare>
#include <concepts>
#include <utility>

namespace exact {

// Past its range, a sum, product or left shift is right modulo 2^128. That is all that weft accepts there, beneath a
// wrap cast.
class Integer {
 public:
  using Bits = __uint128_t;

  constexpr Integer() = default;
  template <std::integral T>
  constexpr Integer(T value) : low_(static_cast<Bits>(value)), negative_(std::cmp_less(+value, 0)) {}

  static constexpr Integer from_magnitude(Bits magnitude, bool negative) {
    return negative ? -Integer(magnitude, false) : Integer(magnitude, false);
  }

  [[nodiscard]] constexpr Bits magnitude() const { return negative_ ? -low_ : low_; }
  template <std::integral T>
  [[nodiscard]] constexpr T low_bits() const {
    return static_cast<T>(low_);
  }

  constexpr Integer operator~() const { return {~low_, !negative_}; }
  constexpr Integer operator-() const { return {-low_, negative_ != (low_ != 0)}; }
  friend constexpr Integer operator&(Integer a, Integer b) { return {a.low_ & b.low_, a.negative_ && b.negative_}; }
  friend constexpr Integer operator|(Integer a, Integer b) { return {a.low_ | b.low_, a.negative_ || b.negative_}; }
  friend constexpr Integer operator^(Integer a, Integer b) { return {a.low_ ^ b.low_, a.negative_ != b.negative_}; }

  friend constexpr Integer operator+(Integer a, Integer b) {
    const Bits low = a.low_ + b.low_;
    return {low, (a.negative_ != b.negative_) != (low < a.low_)};
  }
  friend constexpr Integer operator-(Integer a, Integer b) { return a + -b; }
  friend constexpr Integer operator*(Integer a, Integer b) {
    return from_magnitude(a.magnitude() * b.magnitude(), a.negative_ != b.negative_);
  }
  friend constexpr Integer operator/(Integer a, Integer b) {
    return from_magnitude(a.magnitude() / b.magnitude(), a.negative_ != b.negative_);
  }
  friend constexpr Integer operator%(Integer a, Integer b) {
    return from_magnitude(a.magnitude() % b.magnitude(), a.negative_);
  }

  constexpr Integer operator<<(int count) const { return count < 128 ? Integer(low_ << count, negative_) : 0; }
  constexpr Integer operator>>(int count) const {
    if (negative_) return ~(~*this >> count);
    return {count < 128 ? low_ >> count : 0, false};
  }

  friend constexpr bool operator==(Integer a, Integer b) = default;
  friend constexpr std::strong_ordering operator<=>(Integer a, Integer b) {
    return a.negative_ == b.negative_ ? a.low_ <=> b.low_ : b.negative_ <=> a.negative_;
  }

 private:
  constexpr Integer(Bits low, bool negative) : low_(low), negative_(negative) {}

  using PackedBits [[gnu::aligned(8)]] = Bits;  // the tests spend much of their time copying these

  PackedBits low_ = 0;
  bool negative_ = false;  // weighs -2^128
};

}  // namespace exact
