// Leaves the lanes between a widening and its narrowing in block order, which saves x86 the moves between blocks.
//
// A step that keeps its lane width does not care about order. One that changes it needs a form called `in_blocks`.
#pragma once

#include <weft/plan/plan.hpp>
#include <weft/simd/blocks.hpp>

namespace weft::detail::inline WEFT_ISA {

// A primitive in block order, above lanes of Base bytes. Blocks need those lanes to fill a register.
template <int Base, class Primitive>
struct Blocked : Primitive {
  template <int N, class... T>
  WEFT_FUSED static auto apply(const simd::Pack<T, N>&... operands) {
    if constexpr (N * Base >= simd::register_bytes) {
      return Primitive::in_blocks(operands...);
    } else {
      return Primitive::apply(operands...);
    }
  }
};

template <class Primitive>
concept HasBlockForm = Primitive::has_block_form;

struct NoPlan {};

// The plan with its lanes wider than Base bytes in block order, or NoPlan if that is impossible or would not pay.
template <int Base, class Plan>
struct Reorder : std::type_identity<NoPlan> {};

template <int Base, class Plan>
using Reordered = typename std::conditional_t<
    sizeof(typename Plan::Lane) == Base, std::type_identity<Plan>,
    std::conditional_t<(sizeof(typename Plan::Lane) > Base && sizeof(typename Plan::Lane) <= 4), Reorder<Base, Plan>,
                       std::type_identity<NoPlan>>>::type;

template <class Plan, class... Parts>
struct IfAll : std::conditional<OneOf<NoPlan, Parts...>, NoPlan, Plan> {};

template <int Base, class L, class Source, bool Hidden>
struct Reorder<Base, Splat<L, Source, Hidden>> : std::type_identity<Splat<L, Source, Hidden>> {};

template <class L>
struct Widen : OnPacks {
  static constexpr int cost = 0;

  WEFT_FUSED static auto apply(const auto& x) { return simd::convert<L>(x); }
  WEFT_FUSED static auto in_blocks(const auto& x) { return simd::widen_in_blocks<L>(x); }
};

// Signed elements widen faster as they load, and so do channels that fill the lane or can be permuted into it.
template <int Base, class L, class Source, std::unsigned_integral Stored>
  requires(sizeof(Stored) <= Base && (Source::spacing == 1 || (Source::spacing == 3 && !simd::permutes_bytes)))
struct Reorder<Base, Load<L, Source, Stored>>
    : std::type_identity<Call<L, Blocked<Base, Widen<L>>, Load<IntegerOf<8 * Base, false>, Source, Stored>>> {};

template <int Base, class Condition, class Then, class Else>
struct Reorder<Base, Branch<Condition, Then, Else>>
    : IfAll<Branch<Condition, Reordered<Base, Then>, Reordered<Base, Else>>, Reordered<Base, Then>,
            Reordered<Base, Else>> {};

template <int Base, class Tag, class Definition, class Body>
struct Reorder<Base, Share<Tag, Definition, Body>>
    : IfAll<Share<Tag, Definition, Reordered<Base, Body>>, Reordered<Base, Body>> {};

template <class Primitive>
inline constexpr bool is_blocked = false;
template <int Base, class Primitive>
inline constexpr bool is_blocked<Blocked<Base, Primitive>> = true;

template <int Base, class L, class Primitive, class... Args>
consteval auto reorder_call() {
  if constexpr (((sizeof(typename Args::Lane) == sizeof(L)) && ...) || is_blocked<Primitive>) {
    return IfAll<Call<L, Primitive, Reordered<Base, Args>...>, Reordered<Base, Args>...>{};
  } else if constexpr (HasBlockForm<Primitive>) {
    return IfAll<Call<L, Blocked<Base, Primitive>, Reordered<Base, Args>...>, Reordered<Base, Args>...>{};
  } else {
    return std::type_identity<NoPlan>{};
  }
}

// A load of unsigned bytes, times a `weight` that is known at compile time.
template <class Plan>
struct WeightedBytes {};
template <class L, auto At>
struct WeightedBytes<Load<L, Input<At, u8>>> {
  using Bytes = Load<u8, Input<At, u8>>;
  static constexpr int weight = 1;
};
template <class L, auto At, auto V, bool Hidden>
  requires(Big(V) >= -127 && Big(V) <= 127)
struct WeightedBytes<Call<L, Multiply, Load<L, Input<At, u8>>, Splat<L, Known<V>, Hidden>>> {
  using Bytes = Load<u8, Input<At, u8>>;
  static constexpr int weight = V;
};
template <class L, auto At, auto V, bool Hidden>
struct WeightedBytes<Call<L, Multiply, Splat<L, Known<V>, Hidden>, Load<L, Input<At, u8>>>>
    : WeightedBytes<Call<L, Multiply, Load<L, Input<At, u8>>, Splat<L, Known<V>, Hidden>>> {};

template <class L, int First, int Second>
struct WeighBytePairs : OnPacks {
  static constexpr const char* idiom = "pairwise multiply-add";

  WEFT_FUSED static auto apply(const auto& a, const auto& b) { return weigh(simd::zip(a, b)); }
  WEFT_FUSED static auto in_blocks(const auto& a, const auto& b) { return weigh(simd::zip_in_blocks(a, b)); }

  WEFT_FUSED static auto weigh(const auto& pairs) {
    const auto weights = simd::tabulate<i8>([](int i) { return i % 2 == 0 ? First : Second; });
    return simd::map(
        [&](auto x) WEFT_FUSED_LAMBDA { return simd::as<L>(simd::multiply_add_byte_pairs(simd::as<u8>(x), weights)); },
        pairs);
  }
};

template <class Op, class Plan>
inline constexpr int signed_weight = (std::same_as<Op, Subtract> ? -1 : 1) * WeightedBytes<Plan>::weight;

// The instruction saturates, so the sum of the pair must fit int16.
template <class L, class OpA, class A, class OpB, class B>
concept BytePair = sizeof(L) == 2 && OneOf<OpA, Add, Subtract> && OneOf<OpB, Add, Subtract> && requires {
  typename WeightedBytes<A>::Bytes;
  typename WeightedBytes<B>::Bytes;
} && signed_weight<OpA, A> + signed_weight<OpB, B> <= 128 && signed_weight<OpA, A> + signed_weight<OpB, B> >= -128;

template <class L, class OpA, class A, class OpB, class B>
using BytePairSum = Call<L, Blocked<1, WeighBytePairs<L, signed_weight<OpA, A>, signed_weight<OpB, B>>>,
                         typename WeightedBytes<A>::Bytes, typename WeightedBytes<B>::Bytes>;

template <int Base, class L, class Primitive, class... Args>
struct ReorderCall : decltype(reorder_call<Base, L, Primitive, Args...>()) {};
template <class L, class Op, class A, class B>
  requires BytePair<L, Add, A, Op, B>
struct ReorderCall<1, L, Op, A, B> : std::type_identity<BytePairSum<L, Add, A, Op, B>> {};
// The last two terms of a longer sum.
template <class L, class OpA, class OpB, class Rest, class A, class B>
  requires BytePair<L, OpA, A, OpB, B>
struct ReorderCall<1, L, OpB, Call<L, OpA, Rest, A>, B>
    : IfAll<Call<L, Add, Reordered<1, Rest>, BytePairSum<L, OpA, A, OpB, B>>, Reordered<1, Rest>> {};

template <int Base, class L, class Primitive, class Indices, class... Args>
struct Reorder<Base, CallOf<L, Primitive, Indices, Args...>> : ReorderCall<Base, L, Primitive, Args...> {};

template <class L, class Primitive, class Plan>
consteval auto convert_lane() {
  if constexpr (simd::has_blocks && sizeof(L) < sizeof(typename Plan::Lane)) {
    using Operand = Reordered<sizeof(L), Plan>;
    return std::conditional<std::same_as<Operand, NoPlan>, Call<L, Primitive, Plan>,
                            Call<L, Blocked<sizeof(L), Primitive>, Operand>>{};
  } else {
    return std::type_identity<Call<L, Primitive, Plan>>{};
  }
}

// A primitive that brings a plan into the lane L. If that narrows it, both are in block order where they can be.
template <class L, class Primitive, class Plan>
using ConvertedTo = typename decltype(convert_lane<L, Primitive, Plan>())::type;

}  // namespace weft::detail::inline WEFT_ISA
