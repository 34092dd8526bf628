// int24: the packed samples of 24-bit audio.
#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <weft/core/config.hpp>

namespace weft {

// Three little-endian bytes with no alignment. It may alias, since views lay it over the caller's bytes.
class [[gnu::may_alias]] int24 {
 public:
  int24() = default;

  // Keeps the low 24 bits, as conversions between built-in integers do.
  template <std::integral T>
  WEFT_INLINE constexpr int24(T value) : bytes_{byte_of(value, 0), byte_of(value, 1), byte_of(value, 2)} {}

  WEFT_INLINE constexpr operator std::int32_t() const {
    return bytes_[0] + bytes_[1] * 0x100 + static_cast<std::int8_t>(bytes_[2]) * 0x10000;
  }

 private:
  WEFT_INLINE static constexpr std::uint8_t byte_of(auto value, int k) {
    return static_cast<std::uint8_t>(static_cast<std::uint32_t>(+value) >> 8 * k);
  }

  std::uint8_t bytes_[3];
};

}  // namespace weft

template <>
class std::numeric_limits<weft::int24> : public std::numeric_limits<std::int32_t> {
 public:
  static constexpr int digits = 23;
  static constexpr int digits10 = 6;

  WEFT_INLINE static constexpr weft::int24 min() noexcept { return -0x800000; }
  WEFT_INLINE static constexpr weft::int24 lowest() noexcept { return min(); }
  WEFT_INLINE static constexpr weft::int24 max() noexcept { return 0x7fffff; }
};
