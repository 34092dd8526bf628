// Idioms that divide floats by a scalar without the divider, and give the bits that it would.
#pragma once

#include <weft/plan/casts.hpp>
#include <weft/plan/maths.hpp>

namespace weft::detail::inline WEFT_ISA {

// SmallWhole says that the dividends are whole numbers of at most 16 bits.
template <class F, class Divisor, bool SmallWhole>
class DivideFloats : public OnPacks {
  using V = simd::Reg<F>;
  static constexpr bool corrects = SmallWhole && simd::has_fused_multiply_add && std::same_as<F, float>;

 public:
  static constexpr int cost = 3;

  WEFT_FUSED explicit DivideFloats(const Param* params) {
    using Bits = UnsignedOf<F>;
    const F divisor = Divisor::value(params);
    // Far from where a reciprocal, a quotient or a remainder would stop being a normal float.
    const bool moderate = __builtin_fabs(divisor) > 0x1p-60 && __builtin_fabs(divisor) < 0x1p60;
    const Bits fraction = __builtin_bit_cast(Bits, divisor) << (bits_of<F> - std::numeric_limits<F>::digits + 1);
    exact_ = moderate && fraction == 0;
    corrected_ = moderate && corrects;
    divisor_ = simd::splat(divisor);
    reciprocal_ = simd::splat(F{1} / (moderate ? divisor : F{1}));
  }

  template <int N>
  WEFT_FUSED auto apply(const simd::Pack<F, N>& x) const {
    if (exact_) return simd::map(WEFT_CALL(simd::multiply), x, simd::repeated<N>(reciprocal_));
    if constexpr (corrects) {
      if (corrected_) return simd::map([this](V v) WEFT_FUSED_LAMBDA { return corrected(v); }, x);
    }
    return simd::map(WEFT_CALL(FloatDivide::apply), x, simd::repeated<N>(divisor_));
  }

  void explain(Notes& notes) const {
    if (exact_ || corrected_) notes.add_idiom("division by multiplying");
  }

 private:
  // Markstein's correction by the remainder. The long run checks it for every such dividend and every divisor's digits.
  WEFT_FUSED V corrected(V x) const {
    const V guess = simd::multiply(x, reciprocal_);
    const V remainder = simd::fused_multiply_add(guess, -divisor_, x);
    return simd::fused_multiply_add(simd::opaque(remainder), reciprocal_, guess);
  }

  V divisor_, reciprocal_;
  bool exact_, corrected_;
};

template <class X>
concept SmallWhole = OneOf<typename X::Op, Promote, ToFloating> && Exact<typename X::First::Value> &&
                     within(X::First::range, Interval{-65536, 65536});

template <class T, class X, class Divisor>
  requires Divisor::uniform
consteval auto floating_rule(FloatDivide /*op*/, T /*term*/, X /*x*/, Divisor /*divisor*/) {
  using F = typename T::Value;
  return use<Call<F, DivideFloats<F, Divisor, SmallWhole<X>>, Floating<X>>>;
}

}  // namespace weft::detail::inline WEFT_ISA
