// Rules for comparisons, logic and select.
#pragma once

#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

// A mask that is held as 0 or 1.
template <class T>
consteval auto mask_from_number() {
  return use<Call<i8, Negate, Wrapped<i8, T>>>;
}

template <class T>
consteval auto lower_mask(T /*term*/) {
  return mask_from_number<T>();
}
template <class Op, int Limit, class... Args>
consteval auto lower_mask(Term<Op, bool, Limit, Args...> term) {
  return mask_rule(Op{}, term, Args{}...);
}
template <class T>
consteval auto mask_rule(AnyOp /*op*/, T /*term*/, auto... /*operands*/) {
  return mask_from_number<T>();
}

// No lane holds both int64 and uint64, but a negative operand decides the comparison by itself.
template <class Op>
struct CompareMixed {
  template <class A, class B>
  WEFT_FUSED static auto apply(A a, B b) {
    const auto negative = simd::is_negative(a) | simd::is_negative(b);
    return simd::select(negative, Op::apply(simd::is_negative(a), simd::is_negative(b)),
                        Op::apply(simd::bits(a), simd::bits(b)));
  }
};

template <class T, class A, class B>
consteval auto mask_rule(Comparison /*op*/, T /*term*/, A /*a*/, B /*b*/) {
  using Op = typename T::Op;
  if constexpr (!Exact<typename A::Value>) {
    return use<Call<simd::MaskLane<typename A::Value>, Op, Floating<A>, Floating<B>>>;
  } else if constexpr (std::same_as<LaneFor<A, B>, Big> && sizeof(LaneFor<A>) <= 8 && sizeof(LaneFor<B>) <= 8) {
    return use<Call<i64, CompareMixed<Op>, Wrapped<typename LaneHolding<64, A>::type, A>,
                    Wrapped<typename LaneHolding<64, B>::type, B>>>;
  } else {
    using W = LaneFor<A, B>;
    return use<Call<simd::MaskLane<W>, Op, Wrapped<W, A>, Wrapped<W, B>>>;
  }
}

template <class T, class A, class B>
consteval auto mask_rule(ComplexEqual /*op*/, T /*term*/, A /*a*/, B /*b*/) {
  return use<Call<simd::MaskLane<PartValue<typename A::Value>>, ComplexEqual, Floating<A>, Floating<B>>>;
}

// Logic, in the wider lane of its operands: narrowing the result once is cheaper than narrowing each.
template <class T, class... Args>
consteval auto mask_rule(Modular /*op*/, T /*term*/, Args... /*operands*/) {
  constexpr int bits = 8 * (weight_of<typename Mask<Args>::Lane>(0) + ...).widest;
  using W = typename LaneWith<smaller(bits, 128), true>::type;
  return use<Call<W, typename T::Op, MaskFor<W, Args>...>>;
}

struct Blend {
  WEFT_FUSED static auto apply(auto mask, auto a, auto b) { return simd::select(mask, a, b); }
};

struct BlendComplex : OnPacks {
  WEFT_FUSED static auto apply(const auto& mask, const auto& a, const auto& b) {
    return MakeComplex::apply(simd::map(WEFT_CALL(simd::select), mask, a.real, b.real),
                              simd::map(WEFT_CALL(simd::select), mask, a.imaginary, b.imaginary));
  }
};

template <class T, class M, class A, class B>
consteval auto mask_rule(Select /*op*/, T /*term*/, M /*mask*/, A /*a*/, B /*b*/) {
  using W = typename Mask<M>::Lane;
  return use<Call<W, Blend, Mask<M>, MaskFor<W, A>, MaskFor<W, B>>>;
}

template <class L, class T, class M, class A, class B>
consteval auto integer_rule(Select /*op*/, Into<L> /*target*/, T /*term*/, M /*mask*/, A /*a*/, B /*b*/) {
  using W =
      std::conditional_t<sizeof(L) <= sizeof(LaneFor<T>) || sizeof(L) <= sizeof(typename Mask<M>::Lane), L, LaneFor<T>>;
  return finish<Into<L>, T, Call<W, Blend, MaskFor<W, M>, Wrapped<W, A>, Wrapped<W, B>>>();
}

template <class L, class T, class M, class A, class B>
consteval auto saturating_rule(Select /*op*/, Into<L, true> /*target*/, T /*term*/, M /*mask*/, A /*a*/, B /*b*/) {
  if constexpr (sizeof(typename Mask<M>::Lane) < sizeof(LaneFor<T>)) {
    return use<Call<L, Blend, MaskFor<L, M>, Saturated<L, A>, Saturated<L, B>>>;
  } else {
    return finish<Into<L, true>, T, Natural<T>>();
  }
}

template <class T, class M, class A, class B>
consteval auto floating_rule(Select /*op*/, T /*term*/, M /*mask*/, A /*a*/, B /*b*/) {
  using V = typename T::Value;
  if constexpr (Real<V>) {
    return use<Call<V, Blend, MaskFor<V, M>, Floating<A>, Floating<B>>>;
  } else {
    return use<Call<V, BlendComplex, MaskFor<PartValue<V>, M>, Floating<A>, Floating<B>>>;
  }
}

}  // namespace weft::detail::inline WEFT_ISA
