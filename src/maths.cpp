// xsimd's functions, with C's results at the edges where xsimd gives others. Compiled once for each register width.
#include <weft/simd/maths.hpp>

namespace weft::detail {
inline namespace WEFT_ISA {
namespace simd {
namespace {

// xsimd misreads subnormal doubles, so they are first multiplied by 2^64.
template <bool Decimal = false, class V>
WEFT_FUSED V logarithm(V x) {
  const auto of_normal = [](V normal) WEFT_FUSED_LAMBDA {
    return from_batch(Decimal ? xsimd::log10(to_batch(normal)) : xsimd::log(to_batch(normal)));
  };
  if constexpr (std::same_as<LaneOf<V>, float>) {
    return of_normal(x);
  } else {
    const auto tiny = less(x, splat(std::numeric_limits<double>::min()));
    const V excess = splat(Decimal ? 19.265919722494797 : 44.3614195558365);
    return opaque(of_normal(select(tiny, x * 0x1p64, x))) - where(tiny, excess);
  }
}

// xsimd divides y by x, which fails for two zeros or two infinities, and ignores the sign of a zero.
template <class V>
WEFT_FUSED V angle(V y, V x) {
  using F = LaneOf<V>;
  const V one = splat(F{1});
  const V rise = absolute(y);
  const V run = absolute(x);
  const V slope = select(equal(rise, run), where(~equal(rise, V{}), one), rise / run);
  const V acute = opaque(from_batch(xsimd::atan(to_batch(slope))));
  return with_sign_of(select(is_negative((MaskOf<V>)x), F(3.141592653589793) - acute, acute), y);
}

template <class V>
V power(V x, V y)
  requires std::same_as<LaneOf<V>, double>
{
  constexpr ModeTag<Mode::Down> floor;
  const V size = absolute(x);
  const V one = splat(1.0);
  const V result = select(equal(size, one) | equal(y, V{}), one, exponential(multiply(y, logarithm(size))));
  const auto whole = equal(round(floor, y), y);
  const auto odd = whole & ~equal(round(floor, y * 0.5), y * 0.5);
  const auto undefined = ~whole & is_negative(x) & less(size, splat(std::numeric_limits<double>::infinity()));
  return as<double>(as<i64>(with_sign_of(result, where(odd, x))) | undefined);
}

// In double, since exp(y * log x) multiplies the logarithm's error.
template <class V>
WEFT_FUSED V power(V x, V y) {
  return to_float(power(to_double_low(x), to_double_low(y)), power(to_double_high(x), to_double_high(y)));
}

}  // namespace
}  // namespace simd
}  // namespace WEFT_ISA

template <Function F, class V>
[[gnu::flatten]] V compiled_function(V x, V y) noexcept {
  using namespace simd;
  if constexpr (F == Function::Exp) return exponential(x);
  if constexpr (F == Function::Log) return logarithm(x);
  if constexpr (F == Function::Log10) return logarithm<true>(x);
  if constexpr (F == Function::Tanh) return from_batch(xsimd::tanh(to_batch(x)));
  if constexpr (F == Function::Sin) return from_batch(xsimd::sin(to_batch(x)));
  if constexpr (F == Function::Cos) return from_batch(xsimd::cos(to_batch(x)));
  if constexpr (F == Function::Atan2) return angle(x, y);
  if constexpr (F == Function::Pow) return power(x, y);
}

#define WEFT_COMPILE(F)                                                                                  \
  template simd::Reg<float> compiled_function<Function::F>(simd::Reg<float>, simd::Reg<float>) noexcept; \
  template simd::Reg<double> compiled_function<Function::F>(simd::Reg<double>, simd::Reg<double>) noexcept;

WEFT_COMPILE(Exp)
WEFT_COMPILE(Log)
WEFT_COMPILE(Log10)
WEFT_COMPILE(Tanh)
WEFT_COMPILE(Sin)
WEFT_COMPILE(Cos)
WEFT_COMPILE(Atan2)
WEFT_COMPILE(Pow)

}  // namespace weft::detail
