// From terms to plans. This file has the four ways to ask for a term's value, and what they do for leaves.
//
// An operation adds overloads of integer_rule, saturating_rule, mask_rule or floating_rule, which take its descriptor,
// its term and its operands' terms. They compute nothing: the type that they return is the plan.
#pragma once

#include <weft/plan/blocks.hpp>
#include <weft/plan/tier.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Plan>
inline constexpr std::type_identity<Plan> use;

// The lane wanted, and whether a value that it cannot hold saturates rather than wraps.
template <class L, bool Saturates = false>
struct Into {
  using Lane = L;
  static constexpr bool saturates = Saturates;
};

template <class T, class L>
concept Fits = within(T::range, values_of<L>);
template <class T>
concept NotNegative = (T::range.low >= 0);

template <class L, class T>
struct LowerWrapped : decltype(lower_integer(Into<L>{}, T{})){};
template <class L, class T>
struct LowerSaturated : decltype(lower_saturating(Into<L, true>{}, T{})){};
template <class L, Fits<L> T>
struct LowerSaturated<L, T> : LowerWrapped<L, T> {};
template <class T>
struct LowerMask : decltype(lower_mask(T{})){};
template <class T>
struct LowerFloating : decltype(lower_floating(T{})){};

// An integer or mask term in lanes of L: its low bits, or the nearest value that L has.
template <class L, class T>
using Wrapped = typename LowerWrapped<L, T>::type;
template <class L, class T>
using Saturated = typename LowerSaturated<L, T>::type;
// A mask term, with all bits of each lane set or clear, in the lane that suits it.
template <class T>
using Mask = typename LowerMask<T>::type;
// A floating or complex term, in its own type.
template <class T>
using Floating = typename LowerFloating<T>::type;

// Any term, in the lane that holds its value.
template <class T>
struct LowerNatural : LowerFloating<T> {};
template <class T>
  requires Exact<typename T::Value>
struct LowerNatural<T> : LowerWrapped<LaneFor<T>, T> {};
template <class T>
using Natural = typename LowerNatural<T>::type;

template <class Target, class T>
using Lowered = typename std::conditional_t<Target::saturates, LowerSaturated<typename Target::Lane, T>,
                                            LowerWrapped<typename Target::Lane, T>>::type;

// Conversions between lanes. Via reads the operand as signed or unsigned, whichever is cheaper and keeps its value.

template <class L, class Via, bool InRange>
struct Convert : OnPacks {
  static constexpr int cost = sizeof(L) == sizeof(Via) ? 0 : 1;
  static constexpr bool has_block_form = true;

  WEFT_FUSED static auto apply(const auto& x) {
    if constexpr (InRange) {
      return simd::convert_in_range<L>(simd::as<Via>(x));
    } else {
      return simd::convert<L>(simd::as<Via>(x));
    }
  }
  WEFT_FUSED static auto in_blocks(const auto& x) { return simd::convert_in_blocks<L, InRange>(simd::as<Via>(x)); }
};

template <class L, class Via>
struct Saturate : OnPacks {
  static constexpr const char* idiom = sizeof(L) < sizeof(Via) ? "saturating narrow" : "clamp";
  static constexpr bool has_block_form = sizeof(L) < sizeof(Via);

  WEFT_FUSED static auto apply(const auto& x) { return simd::saturate<L>(simd::as<Via>(x)); }
  WEFT_FUSED static auto in_blocks(const auto& x) { return simd::saturate_in_blocks<L>(simd::as<Via>(x)); }
};

// Brings a plan into the target's lane. It gives T's value, or if the target is no wider and wraps, its low bits.
template <class Target, class T, class Plan>
consteval auto finish() {
  using L = typename Target::Lane;
  using W = typename Plan::Lane;
  if constexpr (std::same_as<L, W>) {
    return use<Plan>;
  } else if constexpr (Target::saturates && !Fits<T, L>) {
    // T's range may be wider than the plan's lane, where the plan is one side of a Branch.
    constexpr bool as_signed = NotNegative<T> ? Fits<T, simd::MaskLane<W>> && sizeof(L) < sizeof(W)
                                              : Fits<T, simd::MaskLane<W>> || is_signed<W>;
    return use<ConvertedTo<L, Saturate<L, std::conditional_t<as_signed, simd::MaskLane<W>, simd::BitsLane<W>>>, Plan>>;
  } else {
    return use<ConvertedTo<L, Convert<L, std::conditional_t<NotNegative<T>, simd::BitsLane<W>, W>, Fits<T, L>>, Plan>>;
  }
}
template <class Target, class T, class Plan>
using Finished = typename decltype(finish<Target, T, Plan>())::type;

struct MaskValues {
  static constexpr Interval range = {-1, 0};
};
// A mask for lanes of L.
template <class L, class T>
using MaskFor = Finished<Into<simd::MaskLane<L>>, MaskValues, Mask<T>>;

// Matches any descriptor, less well than every other overload.
struct AnyOp {
  consteval AnyOp(auto /*op*/) {}
};

// Integers

template <class L, class Op, int Limit, class... Args>
consteval auto lower_integer(Into<L> target, Term<Op, Whole, Limit, Args...> term) {
  return integer_rule(Op{}, target, term, Args{}...);
}
template <class L, class Op, int Limit, class... Args>
consteval auto lower_integer(Into<L> /*target*/, Term<Op, bool, Limit, Args...> term) {
  if constexpr (requires { Op::fixed_range; }) {
    return integer_rule(Op{}, Into<L>{}, term, Args{}...);
  } else {
    using Bits = MaskFor<L, decltype(term)>;
    return finish<Into<L>, decltype(term), Call<typename Bits::Lane, Negate, Bits>>();
  }
}
template <class L, auto At, class T, int Count, int K>
consteval auto lower_integer(Into<L> /*target*/, Input<At, T, Count, K> input) {
  return use<Load<L, decltype(input)>>;
}
template <class L, class T>
  requires T::uniform
consteval auto lower_integer(Into<L> /*target*/, T /*scalar*/) {
  return use<Splat<L, T>>;
}
template <class L, class Tag, class X>
consteval auto lower_integer(Into<L> /*target*/, Shared<Tag, X> /*variable*/) {
  return finish<Into<L>, X, Recall<LaneFor<X>, Tag>>();
}
template <class L, class Policy, class Saturating, class Wrapping>
consteval auto lower_integer(Into<L> /*target*/, Either<Policy, Saturating, Wrapping> either) {
  if constexpr (std::same_as<Saturating, Wrapping>) {
    return use<Wrapped<L, Saturating>>;
  } else {
    return use<Branch<decltype(either), Wrapped<L, Saturating>, Wrapped<L, Wrapping>>>;
  }
}

template <class L, class T>
consteval auto lower_saturating(Into<L, true> /*target*/, T /*term*/) {
  return finish<Into<L, true>, T, Natural<T>>();
}
template <class L, class Op, int Limit, class... Args>
consteval auto lower_saturating(Into<L, true> target, Term<Op, Whole, Limit, Args...> term) {
  return saturating_rule(Op{}, target, term, Args{}...);
}
template <class Target, class T>
consteval auto saturating_rule(AnyOp /*op*/, Target /*target*/, T /*term*/, auto... /*operands*/) {
  return finish<Target, T, Natural<T>>();
}

// Floats

template <class Op, class V, int Limit, class... Args>
consteval auto lower_floating(Term<Op, V, Limit, Args...> term) {
  return floating_rule(Op{}, term, Args{}...);
}
template <auto At, class T, int Count, int K>
consteval auto lower_floating(Input<At, T, Count, K> input) {
  return use<Load<LoadedAs<T>, decltype(input)>>;
}
template <class Tag, class X>
consteval auto lower_floating(Shared<Tag, X> /*variable*/) {
  return use<Recall<typename X::Value, Tag>>;
}

// One part of a complex scalar.
template <class Scalar, int K>
struct PartOf {
  WEFT_FUSED static float value(const Param* params) {
    return __builtin_bit_cast(PartsOf<float>, Scalar::value(params)).part[K];
  }
};
template <int At, class T>
consteval auto lower_floating(Parameter<At, T> scalar) {
  using Scalar = decltype(scalar);
  if constexpr (Real<T>) {
    return use<Splat<T, Scalar>>;
  } else {
    return use<Call<c32, MakeComplex, Splat<float, PartOf<Scalar, 0>>, Splat<float, PartOf<Scalar, 1>>>>;
  }
}

template <int K>
struct TakePart : OnPacks {
  WEFT_FUSED static auto apply(const auto& z) { return K == 0 ? z.real : z.imaginary; }
};
template <int K, class T, class Z>
consteval auto floating_rule(Part<K> /*op*/, T /*term*/, Z /*z*/) {
  return use<Call<typename T::Value, TakePart<K>, Floating<Z>>>;
}
template <class T, class Re, class Im>
consteval auto floating_rule(Twin /*op*/, T /*term*/, Re /*real*/, Im /*imaginary*/) {
  return use<Call<typename T::Value, MakeComplex, Floating<Re>, Floating<Im>>>;
}

template <class T, class... Args>
consteval auto floating_rule(AnyOp /*op*/, T /*term*/, Args... /*operands*/) {
  return use<Call<typename T::Value, typename T::Op, Floating<Args>...>>;
}

// The body of a let is lowered as the let would be.

template <class L, class Tag, class X, class Body>
struct LowerWrapped<L, Sharing<Tag, X, Body>> : std::type_identity<Share<Tag, Natural<X>, Wrapped<L, Body>>> {};
template <class L, class Tag, class X, class Body>
consteval auto lower_saturating(Into<L, true> /*target*/, Sharing<Tag, X, Body> /*let*/) {
  return use<Share<Tag, Natural<X>, Saturated<L, Body>>>;
}
template <class Tag, class X, class Body>
struct LowerMask<Sharing<Tag, X, Body>> : std::type_identity<Share<Tag, Natural<X>, Mask<Body>>> {};
template <class Tag, class X, class Body>
struct LowerFloating<Sharing<Tag, X, Body>> : std::type_identity<Share<Tag, Natural<X>, Floating<Body>>> {};

}  // namespace weft::detail::inline WEFT_ISA
