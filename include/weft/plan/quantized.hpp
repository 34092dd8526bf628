// Rules and idioms for quantized operands and destinations. No loop divides by a scalar scale.
#pragma once

#include <weft/plan/casts.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T>
struct Dequantized;
template <class Codes, class ZeroPoint, class S>
struct Dequantized<Term<Dequantize, float, no_limit, Codes, ZeroPoint, S>> {
  using Steps = std::conditional_t<ZeroPoint::known, Codes, Step<Subtract, Codes, ZeroPoint>>;
  using Scale = S;
};

template <class T, class Scale>
consteval auto floating_rule(Dequantize /*op*/, T /*term*/, auto /*codes*/, auto /*zero_point*/, Scale /*scale*/) {
  return use<Call<float, Multiply, AsReal<float, typename Dequantized<T>::Steps>, Floating<Scale>>>;
}

// Multiplies by the reciprocal. A scale so extreme that this is no normal float is first moved by a power of two.
template <class F, class Scale>
class ByReciprocal : public OnPacks {
 public:
  static constexpr const char* idiom = "folded scale";

  WEFT_FUSED explicit ByReciprocal(const Param* params) {
    const float scale = Scale::value(params);
    boost_ = scale < 0x1p-120F ? 0x1p32F : scale > 0x1p120F ? 0x1p-32F : 1.F;
    reciprocal_ = simd::splat(F{1} / static_cast<F>(scale * boost_));
    extreme_ = boost_ < 1 || boost_ > 1;
  }

  template <int N>
  WEFT_FUSED auto apply(simd::Pack<F, N> x) const {
    const auto by = [&](simd::Reg<F> factor) WEFT_FUSED_LAMBDA {
      return simd::map(WEFT_CALL(simd::multiply), x, simd::repeated<N>(factor));
    };
    if (extreme_) [[unlikely]]
      x = by(simd::splat(static_cast<F>(boost_)));
    return by(reciprocal_);
  }

 private:
  simd::Reg<F> reciprocal_;
  float boost_;
  bool extreme_;
};

template <class T, class X, class Scale>
consteval auto floating_rule(Unscale /*op*/, T /*term*/, X /*x*/, Scale /*scale*/) {
  using F = typename T::Value;
  if constexpr (Scale::uniform) {
    return use<Call<F, ByReciprocal<F, Scale>, Floating<X>>>;
  } else {
    return use<Call<F, FloatDivide, Floating<X>, Call<F, ToReal<F>, Floating<Scale>>>>;
  }
}

// The one multiplier that takes a product of steps to the destination's. It serves if no real value on the way would
// leave the normal floats, and the result stays within int32.
template <class A, class B, class Out, class Product>
struct FoldedScale {
  WEFT_FUSED static float value(const Param* params) {
    return A::value(params) * B::value(params) / Out::value(params);
  }
  WEFT_FUSED static bool holds(const Param* params) {
    constexpr float limit = 0x1p30F / static_cast<float>(largest_magnitude(Product::range));
    const auto moderate = [](float scale) WEFT_FUSED_LAMBDA { return scale > 0x1p-40F && scale < 0x1p40F; };
    return moderate(A::value(params)) && moderate(B::value(params)) && value(params) < limit;
  }
};

struct RescaleProduct {
  static constexpr const char* idiom = "folded quantized product";
  static constexpr int cost = 3;

  WEFT_FUSED static auto apply(auto product, auto scale) {
    constexpr simd::ModeTag<Mode::NearestEven> mode;
    const auto scaled = simd::multiply(simd::to_real(product), scale);
    if constexpr (simd::on_neon) {
      return simd::to_integer(simd::As<i32>{}, mode, scaled);
    } else {
      return simd::to_int32(mode, scaled);
    }
  }
};

template <class T>
concept PerTensor = Is<T, Dequantize> && Dequantized<T>::Scale::uniform;

template <class L, class T, PerTensor A, PerTensor B, class Scale, class Policy>
  requires Scale::uniform
consteval auto integer_rule(RoundTo<i16, ConvertPolicy::Saturate> /*op*/, Into<L> /*target*/, T /*term*/,
                            Term<Unscale, float, no_limit, Term<Multiply, float, no_limit, A, B>, Scale> x,
                            Policy /*policy*/) {
  using Product = Step<Multiply, typename Dequantized<A>::Steps, typename Dequantized<B>::Steps>;
  using Folded = FoldedScale<typename Dequantized<A>::Scale, typename Dequantized<B>::Scale, Scale, Product>;
  using Fast =
      Finished<Into<i16, true>, AllOf<i32>, Call<i32, RescaleProduct, Wrapped<i32, Product>, Splat<float, Folded>>>;
  return finish<Into<L>, T,
                Branch<Folded, Fast, RoundedTo<i16, ConvertPolicy::Saturate, Policy, Floating<decltype(x)>>>>();
}

}  // namespace weft::detail::inline WEFT_ISA
