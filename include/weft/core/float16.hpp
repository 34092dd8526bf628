// half and bfloat16: two-byte storage formats for floats.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <weft/core/config.hpp>

namespace weft {
namespace detail {

// It may alias, since views lay it over other libraries' two-byte floats.
template <class Self, int FractionBits>
class [[gnu::may_alias]] Float16 {
 public:
  static constexpr int fraction_bits = FractionBits;
  static constexpr int exponent_bias = (1 << (14 - FractionBits)) - 1;
  static constexpr unsigned sign_bit = 0x8000;
  static constexpr unsigned infinity_bits = 0x7fffU >> FractionBits << FractionBits;
  static constexpr unsigned quiet_bit = 1U << (FractionBits - 1);

  Float16() = default;

  template <std::floating_point F>
  WEFT_INLINE explicit constexpr Float16(F value) {
    const auto bits = __builtin_bit_cast(std::uint64_t, static_cast<double>(value));
    const auto exponent = static_cast<int>(bits >> 52 & 0x7ff);
    const std::uint64_t fraction = bits << 12 >> 12;
    unsigned magnitude = 0;
    if (exponent == 0x7ff) {
      magnitude = infinity_bits | (fraction != 0 ? quiet_bit : 0);
    } else if (exponent != 0) {
      magnitude = nearest(fraction | std::uint64_t{1} << 52, exponent - 1075);
    }
    bits_ = static_cast<std::uint16_t>(magnitude | (bits >> 48 & sign_bit));
  }

  template <std::integral Integer>
  WEFT_INLINE explicit constexpr Float16(Integer value) {
    const auto bits = static_cast<std::uint64_t>(+value);
    const bool negative = std::is_signed_v<Integer> && bits >> 63 != 0;
    bits_ = static_cast<std::uint16_t>(bits == 0 ? 0 : negative ? sign_bit | nearest(-bits, 0) : nearest(bits, 0));
  }

  // Implicit, since float holds every value exactly.
  WEFT_INLINE constexpr operator float() const {
    const unsigned magnitude = bits_ & 0x7fffU;
    unsigned wide = magnitude << (23 - FractionBits);
    if constexpr (exponent_bias != 127) {
      if (magnitude >> FractionBits == 0) {
        constexpr float smallest = 1.F / (1 << (exponent_bias - 1 + FractionBits));
        wide = __builtin_bit_cast(unsigned, static_cast<float>(magnitude) * smallest);
      } else {
        wide = magnitude >= infinity_bits ? wide | 0x7f800000U : wide + ((127U - exponent_bias) << 23);
      }
    }
    return __builtin_bit_cast(float, wide | (bits_ & sign_bit) << 16);
  }

  WEFT_INLINE static constexpr Self from_bits(std::uint16_t bits) { return __builtin_bit_cast(Self, bits); }
  [[nodiscard]] WEFT_INLINE constexpr std::uint16_t bits() const { return bits_; }

 private:
  // The encoding nearest to significand * 2^exponent, ties to even.
  WEFT_INLINE static constexpr unsigned nearest(std::uint64_t significand, int exponent) {
    const int spare = __builtin_clzll(significand);
    const int field = 63 - spare + exponent + exponent_bias;
    const int dropped = 63 - FractionBits + (field < 1 ? 1 - field : 0);
    if (dropped > 64) return 0;
    if (field > 2 * exponent_bias) return infinity_bits;
    const __uint128_t aligned = significand << spare;
    const __uint128_t bias = (__uint128_t{1} << (dropped - 1)) - 1 + (aligned >> dropped & 1);
    // The leading bit, and any carry from rounding, add to the exponent field.
    return static_cast<unsigned>((aligned + bias) >> dropped) +
           (static_cast<unsigned>(field < 1 ? 0 : field - 1) << FractionBits);
  }

  std::uint16_t bits_;
};

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

template <class T>
struct Float16Limits : std::numeric_limits<float> {
  static constexpr bool is_iec559 = T::fraction_bits == 10;
  static constexpr int digits = T::fraction_bits + 1;
  static constexpr int digits10 = T::fraction_bits * 301 / 1000;
  static constexpr int max_digits10 = 2 + digits * 301 / 1000;
  static constexpr int min_exponent = 2 - T::exponent_bias;
  static constexpr int max_exponent = T::exponent_bias + 1;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;

  WEFT_INLINE static constexpr T min() noexcept { return T::from_bits(1U << T::fraction_bits); }
  WEFT_INLINE static constexpr T max() noexcept { return T::from_bits(T::infinity_bits - 1); }
  WEFT_INLINE static constexpr T lowest() noexcept { return T::from_bits(T::sign_bit | (T::infinity_bits - 1)); }
  WEFT_INLINE static constexpr T epsilon() noexcept { return T(1.0 / (1 << T::fraction_bits)); }
  WEFT_INLINE static constexpr T round_error() noexcept { return T(0.5); }
  WEFT_INLINE static constexpr T infinity() noexcept { return T::from_bits(T::infinity_bits); }
  WEFT_INLINE static constexpr T quiet_NaN() noexcept { return T::from_bits(T::infinity_bits | T::quiet_bit); }
  WEFT_INLINE static constexpr T signaling_NaN() noexcept { return T::from_bits(T::infinity_bits | 1); }
  WEFT_INLINE static constexpr T denorm_min() noexcept { return T::from_bits(1); }
};

}  // namespace detail

// IEEE 754 binary16.
struct [[gnu::may_alias]] half : detail::Float16<half, 10> {
  half() = default;
  WEFT_INLINE explicit constexpr half(detail::Arithmetic auto value) : Float16(value) {}
};

// The upper half of a float.
struct [[gnu::may_alias]] bfloat16 : detail::Float16<bfloat16, 7> {
  bfloat16() = default;
  WEFT_INLINE explicit constexpr bfloat16(detail::Arithmetic auto value) : Float16(value) {}
};

}  // namespace weft

template <>
struct std::numeric_limits<weft::half> : weft::detail::Float16Limits<weft::half> {};
template <>
struct std::numeric_limits<weft::bfloat16> : weft::detail::Float16Limits<weft::bfloat16> {};
