// Quantized element types. A code stands for (code - zero_point) * scale.
#pragma once

#include <cstdint>

namespace weft {

struct Quantization {
  float scale = 1;
  std::int32_t zero_point = 0;

  friend bool operator==(const Quantization&, const Quantization&) = default;
};

// They may alias, since views lay them over the caller's integers.
struct [[gnu::may_alias]] qasymm8 {
  std::uint8_t code;
};
struct [[gnu::may_alias]] qasymm8_signed {
  std::int8_t code;
};
struct [[gnu::may_alias]] qasymm16 {
  std::uint16_t code;
};
struct [[gnu::may_alias]] qsymm16 {
  std::int16_t code;
};

}  // namespace weft
