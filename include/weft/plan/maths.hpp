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
template <class Base>
class PowerOfScalar {
  using V = simd::Reg<float>;

 public:
  static constexpr const char* idiom = "power of a scalar";
  static constexpr int cost = 40;

  WEFT_FUSED explicit PowerOfScalar(const Param* params)
      : base_(Base::value(params)),
        logarithm_(simd::function_of<Function::LogarithmOfBase>(simd::splat<double>(base_))) {
    const auto bits = __builtin_bit_cast(u32, base_);
    usual_ = bits >= simd::bits_in<V>(std::numeric_limits<float>::min()) &&
             bits <= simd::bits_in<V>(std::numeric_limits<float>::max()) && bits != simd::bits_in<V>(1);
  }

  [[nodiscard]] WEFT_FUSED V apply(V y) const {
    const V size = simd::function_of<Function::PowerFromLogarithm>(y, logarithm_);
    return __builtin_expect(usual_, true) ? size : simd::with_rules_of_power(size, simd::splat(base_), y);
  }

 private:
  float base_;
  simd::Reg<double> logarithm_;
  bool usual_;
};

template <class T, class Base, class Y>
  requires(Base::uniform && std::same_as<typename T::Value, float>)
consteval auto floating_rule(Pow /*op*/, T /*term*/, Base /*base*/, Y /*y*/) {
  return use<Call<float, PowerOfScalar<Base>, Floating<Y>>>;
}

}  // namespace weft::detail::inline WEFT_ISA
