// Rules for the tests for NaN and infinity, and for powers of a scalar.
#pragma once

#include <weft/expr/analysis.hpp>
#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T, class X>
consteval auto mask_rule(Classification /*op*/, T /*term*/, X /*x*/) {
  return use<Call<simd::MaskLane<typename X::Value>, typename T::Op, Floating<X>>>;
}

// Takes the base's logarithm once, and gives the bits that Pow would.
template <class F, class Base>
class PowerOfScalar {
  using V = simd::Reg<F>;

 public:
  static constexpr const char* idiom = "power of a scalar";
  static constexpr int cost = 40;

  WEFT_FUSED explicit PowerOfScalar(const Param* params) : base_(Base::value(params)) {
    const V logarithm = simd::function_of<Function::LogarithmOfBase>(simd::splat(base_));
    high_ = simd::splat(logarithm[0]);
    low_ = simd::splat(logarithm[1]);
    const auto bits = __builtin_bit_cast(UnsignedOf<F>, base_);
    usual_ = bits >= simd::bits_in<V>(std::numeric_limits<F>::min()) &&
             bits <= simd::bits_in<V>(std::numeric_limits<F>::max()) && bits != simd::bits_in<V>(1);
  }

  [[nodiscard]] WEFT_FUSED V apply(V y) const {
    const V size = simd::function_of<Function::PowerFromLogarithm>(y, high_, low_);
    return __builtin_expect(usual_, true) ? size : simd::with_rules_of_power(size, simd::splat(base_), y);
  }

 private:
  V high_, low_;
  F base_;
  bool usual_;
};

template <class T, class Base, class Y>
  requires Base::uniform
consteval auto floating_rule(Pow /*op*/, T /*term*/, Base /*base*/, Y /*y*/) {
  using F = typename T::Value;
  return use<Call<F, PowerOfScalar<F, Base>, Floating<Y>>>;
}

}  // namespace weft::detail::inline WEFT_ISA
