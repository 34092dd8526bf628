// A scalar fused multiply-add that rounds once on every CPU and C library.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include <weft/core/element.hpp>
#include <weft/simd/scalar_fma.hpp>

#include "../cpu.hpp"

namespace weft::detail {
namespace {

constexpr int fraction_bits = 52;
constexpr int least_exponent = -1074;
constexpr u64 infinite_bits = u64{0x7ff} << fraction_bits;

// size * 2^exponent
struct Scaled {
  u128 size;
  int exponent;
  bool negative;
};

int top_bit(u128 x) {
  const auto high = static_cast<u64>(x >> 64);
  return high != 0 ? 127 - std::countl_zero(high) : 63 - std::countl_zero(static_cast<u64>(x));
}

// With its top bit at 125, so that a sum fits. A product's low 20 bits are then zero, which leaves room to round.
Scaled normalised(Scaled x) {
  const int shift = 125 - top_bit(x.size);
  return {x.size << shift, x.exponent - shift, x.negative};
}

Scaled split(double x) {
  const auto bits = std::bit_cast<u64>(x);
  const auto biased = static_cast<int>(bits >> fraction_bits & 0x7ff);
  const u64 leading = u64{1} << fraction_bits;
  return {(bits & (leading - 1)) | (biased != 0 ? leading : 0), std::max(biased - 1, 0) + least_exponent,
          bits >> 63 != 0};
}

// The lowest bit is set if any was lost.
u128 shifted_to_odd(u128 x, int shift) {
  if (shift >= 128) return 1;
  return x >> shift | static_cast<u128>(x >> shift << shift != x);
}

double rounded(Scaled x) {
  const int unit = std::max(x.exponent + top_bit(x.size) - fraction_bits, least_exponent);
  const int shift = unit - 2 - x.exponent;
  const auto quarters = static_cast<u64>(shift < 0 ? x.size << -shift : shifted_to_odd(x.size, shift));
  const u64 units = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
  // The leading bit, and any carry out of it, add to the exponent's field.
  const u64 field = static_cast<u64>(std::min(unit - least_exponent, 0x7ff)) << fraction_bits;
  return std::bit_cast<double>(std::min(field + units, infinite_bits) | u64{x.negative} << 63);
}

#if defined(__x86_64__)
[[gnu::target("fma")]]
#endif
double fma_in_hardware(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}

}  // namespace

double fma_in_integers(double a, double b, double c) noexcept {
  if (a == 0 || b == 0 || !std::isfinite(a) || !std::isfinite(b)) return a * b + c;
  if (!std::isfinite(c)) return c + c;
  if (c == 0) return a * b;

  const Scaled x = split(a);
  const Scaled y = split(b);
  Scaled large = normalised({x.size * y.size, x.exponent + y.exponent, x.negative != y.negative});
  Scaled lesser = normalised(split(c));
  if (std::pair(large.exponent, large.size) < std::pair(lesser.exponent, lesser.size)) std::swap(large, lesser);
  const u128 aligned = shifted_to_odd(lesser.size, large.exponent - lesser.exponent);
  large.size = large.negative == lesser.negative ? large.size + aligned : large.size - aligned;
  if (large.size == 0) return 0;
  const volatile double one = 1;  // a real multiplication honours flush-to-zero
  return rounded(large) * one;
}

double scalar_fma(double a, double b, double c) noexcept {
  return cpu_has_fma() ? fma_in_hardware(a, b, c) : fma_in_integers(a, b, c);
}

}  // namespace weft::detail
