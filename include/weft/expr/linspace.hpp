// Evenly spaced values.
#pragma once

#include <weft/expr/cast.hpp>
#include <weft/expr/let.hpp>
#include <weft/expr/sources.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// By its bits, so that -ffast-math changes nothing.
WEFT_FUSED bool has_finite_bits(double value) { return (~__builtin_bit_cast(u64, value) >> 52 & 0x7ff) != 0; }

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <class First, class Last>
  requires(std::is_arithmetic_v<First> && std::is_arithmetic_v<Last>)
WEFT_FUSED auto linspace(First first, Last last, std::integral auto count) {
  using namespace detail;
  using F = std::conditional_t<std::same_as<std::common_type_t<First, Last>, float>, float, double>;
  if (Big(+count) < 0 || Big(+count) > Big(1) << 31) {
    refuse("linspace takes 0 to 2^31 values, not %d", static_cast<Index>(count));
  }
  if (!has_finite_bits(static_cast<double>(first)) || !has_finite_bits(static_cast<double>(last))) {
    refuse("linspace needs finite ends, but one is infinite or NaN");
  }
  const auto length = static_cast<i64>(count);
  const auto begin = static_cast<double>(first);
  const auto end = length > 1 ? static_cast<double>(last) : begin;
  // Halved, the distance between any two doubles is finite.
  const double scale = __builtin_fabs(end / 2 - begin / 2) < 0x1p1022 ? 1 : 2;
  const double step = (end / scale - begin / scale) / static_cast<double>(larger<i64>(length - 1, 1));
  // An only value is the last too, wherever it is broadcast.
  const auto last_position = static_cast<i32>(larger<i64>(length - 1, 0));
  auto values = let(index<-1>(), [&](auto i) WEFT_FUSED_LAMBDA {
    return select(i < last_position, cast<F>((i * step + begin / scale) * scale), static_cast<F>(end));
  });
  return expression(with_length(values.node, length));
}

}  // namespace WEFT_ISA
}  // namespace weft
