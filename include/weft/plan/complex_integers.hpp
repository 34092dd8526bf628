// Complex integers become pairs of integer terms as they are bound. Both parts read the same ports and params, and
// every integer range and idiom applies to them.
#pragma once

#include <weft/expr/lookup.hpp>
#include <weft/plan/casts.hpp>
#include <weft/plan/comparisons.hpp>
#include <weft/plan/variables.hpp>

namespace weft::detail::inline WEFT_ISA {

// A node that keeps the numbers of its ports and params, wherever and however often a formula uses it.
template <class Node, int AtPort, int AtParam>
struct Pinned {
  using Value = typename Node::Value;
  static constexpr Needs needs = {};
};
template <class Node, int AtPort, int AtParam, class C, int Port, int Param>
struct Bind<Pinned<Node, AtPort, AtParam>, C, Port, Param> : Bind<Node, C, AtPort, AtParam> {};

// Formulas drop zeros and move signs outward, so that x * conj(y) is still made of products of int16.

template <class Op, class... Args>
using Formula = Apply<Op, Whole, Args...>;
using Zero = Fixed<0>;

template <class X>
struct Sign {
  static constexpr bool negative = false;
  using Size = X;
  using Negation = std::conditional_t<std::same_as<X, Zero>, Zero, Formula<Negate, X>>;
};
template <class X>
struct Sign<Formula<Negate, X>> {
  static constexpr bool negative = true;
  using Size = X;
  using Negation = X;
};
template <class X>
using Negation = typename Sign<X>::Negation;

template <class A, class B, class Size = Formula<Multiply, typename Sign<A>::Size, typename Sign<B>::Size>>
using Times = std::conditional_t<OneOf<Zero, A, B>, Zero,
                                 std::conditional_t<Sign<A>::negative == Sign<B>::negative, Size, Negation<Size>>>;

template <class A, class B>
consteval auto sum_formula() {
  if constexpr (OneOf<Zero, A, B>) {
    return use<std::conditional_t<std::same_as<A, Zero>, B, A>>;
  } else if constexpr (Sign<B>::negative) {
    return use<Formula<Subtract, A, Negation<B>>>;
  } else {
    return use<std::conditional_t<Sign<A>::negative, Formula<Subtract, B, Negation<A>>, Formula<Add, A, B>>>;
  }
}
template <class A, class B>
using Plus = typename decltype(sum_formula<A, B>())::type;

// The parts of a node, as formulas

template <class RealPart, class ImaginaryPart>
struct Pair {
  using Re = RealPart;
  using Im = ImaginaryPart;
};

template <class Node>
struct StoredIn : std::type_identity<typename Node::Stored> {};
template <class T, class... Args>
struct StoredIn<Apply<Lookup<T>, WholeComplex, Args...>> : std::type_identity<T> {};

template <class Node, int AtPort, int AtParam>
consteval auto parts_of_leaf() {
  using Z = Pinned<Node, AtPort, AtParam>;
  if constexpr (WholeComplexNode<Node>) {
    using T = typename StoredIn<Node>::type::value_type;
    return Pair<Formula<StoredPart<T, 0>, Z>, Formula<StoredPart<T, 1>, Z>>{};
  } else if constexpr (ComplexNode<Node>) {
    using F = PartValue<typename Node::Value>;
    return Pair<Apply<Part<0>, F, Z>, Apply<Part<1>, F, Z>>{};
  } else {
    return Pair<Z, Zero>{};
  }
}

template <class Node, int AtPort, int AtParam>
struct Parts : decltype(parts_of_leaf<Node, AtPort, AtParam>()) {};

template <class Node, int AtPort, int AtParam, int Port, int Param>
struct Parts<Pinned<Node, AtPort, AtParam>, Port, Param> : Parts<Node, AtPort, AtParam> {};
template <class Node, class Extra, int AtPort, int AtParam>
struct Parts<With<Node, Extra>, AtPort, AtParam> : Parts<Node, AtPort, AtParam> {};

template <class Op, class... Operands>
struct PartsRule;

template <class Z>
struct PartsRule<Promote, Z> : Z {};
template <class Z>
struct PartsRule<Conjugate, Z> : Pair<typename Z::Re, Negation<typename Z::Im>> {};
template <class Z>
struct PartsRule<ComplexNegate, Z> : Pair<Negation<typename Z::Re>, Negation<typename Z::Im>> {};
template <OneOf<MakeComplex, Twin> Op, class A, class B>
struct PartsRule<Op, A, B> : Pair<typename A::Re, typename B::Re> {};
template <class A, class B>
struct PartsRule<ComplexAdd, A, B> : Pair<Plus<typename A::Re, typename B::Re>, Plus<typename A::Im, typename B::Im>> {
};
template <class A, class B>
struct PartsRule<ComplexSubtract, A, B> : PartsRule<ComplexAdd, A, PartsRule<ComplexNegate, B>> {};
template <class A, class B>
struct PartsRule<ComplexMultiply, A, B>
    : Pair<Plus<Times<typename A::Re, typename B::Re>, Negation<Times<typename A::Im, typename B::Im>>>,
           Plus<Times<typename A::Re, typename B::Im>, Times<typename A::Im, typename B::Re>>> {};
template <class M, class A, class B>
struct PartsRule<Select, M, A, B> : Pair<Formula<Select, typename M::Re, typename A::Re, typename B::Re>,
                                         Formula<Select, typename M::Re, typename A::Im, typename B::Im>> {};

template <class Op, int AtPort, int AtParam, class Indices, class... Args>
struct PartsOfApply;
template <class Op, int AtPort, int AtParam, std::size_t... I, class... Args>
struct PartsOfApply<Op, AtPort, AtParam, std::index_sequence<I...>, Args...>
    : PartsRule<Op, Parts<Args, AtPort + sum_before(I, Args::needs.ports...),
                          AtParam + sum_before(I, Args::needs.params...)>...> {};

template <class Op, class... Args, int AtPort, int AtParam>
  requires(!std::is_void_v<typename FirstTwo<Args...>::First::Value> && !std::same_as<Op, EachPart>)
struct Parts<Apply<Op, WholeComplex, Args...>, AtPort, AtParam>
    : PartsOfApply<Op, AtPort, AtParam, std::index_sequence_for<Args...>, Args...> {};

template <class WithHole, class X>
struct Filled : std::type_identity<X> {};
template <class Op, class V, class First, class... Rest, class X>
struct Filled<Apply<Op, V, First, Rest...>, X>
    : std::type_identity<Apply<Op, V, typename Filled<First, X>::type, Rest...>> {};

template <class Z, class WithHole, int AtPort, int AtParam>
struct Parts<Apply<EachPart, WholeComplex, Z, WithHole>, AtPort, AtParam> {
  template <class X>
  using Of = Pinned<typename Filled<WithHole, X>::type, AtPort + Z::needs.ports, AtParam + Z::needs.params>;
  using Re = Of<typename Parts<Z, AtPort, AtParam>::Re>;
  using Im = Of<typename Parts<Z, AtPort, AtParam>::Im>;
};

// A shared complex integer is two shared integers.

template <class Tag, int K>
struct PartTag {};

template <class Tag, int Rank, int AtPort, int AtParam>
struct Parts<Variable<Tag, WholeComplex, Rank>, AtPort, AtParam>
    : Pair<Variable<PartTag<Tag, 0>, Whole, 0>, Variable<PartTag<Tag, 1>, Whole, 0>> {};

template <class Tag, class X, WholeComplexNode Body, int AtPort, int AtParam>
struct Parts<Let<Tag, X, Body>, AtPort, AtParam> {
  using Inner = Parts<Body, AtPort + X::needs.ports, AtParam + X::needs.params>;
  template <class Part>
  using Around = std::conditional_t<WholeComplexNode<X>, Let<Tag, Pinned<X, AtPort, AtParam>, Part>,
                                    LetOfUse<Tag, Pinned<X, AtPort, AtParam>, Part, is_only_mapped<Tag, Body>()>>;
  using Re = Around<typename Inner::Re>;
  using Im = Around<typename Inner::Im>;
};

template <class Tag, WholeComplexNode X, class Body, class C, int AtPort, int AtParam>
struct Bind<Let<Tag, X, Body>, C, AtPort, AtParam> {
  using Z = Parts<X, AtPort, AtParam>;
  using Rest = Pinned<Body, AtPort + X::needs.ports, AtParam + X::needs.params>;
  using type = Bound<Let<PartTag<Tag, 0>, typename Z::Re, Let<PartTag<Tag, 1>, typename Z::Im, Rest>>, C>;
};

// The operations that take complex integers and give something else

// Whether T alone describes every port that Other does.
template <class T, class Other, int Ports>
consteval bool covers_ports() {
  PortUse own[Ports + 1];
  PortUse others[Ports + 1];
  Uses own_uses = {own};
  Uses other_uses = {others};
  T::note(own_uses);
  Other::note(other_uses);
  for (int port = 0; port < Ports; ++port) {
    if (own[port].bytes < others[port].bytes) return false;
  }
  return true;
}

template <int K, WholeComplexNode Z, class C, int AtPort, int AtParam>
struct Bind<Apply<Part<K>, Whole, Z>, C, AtPort, AtParam> {
  using Re = Bound<typename Parts<Z, AtPort, AtParam>::Re, C>;
  using Im = Bound<typename Parts<Z, AtPort, AtParam>::Im, C>;
  using Wanted = std::conditional_t<K == 0, Re, Im>;
  using Other = std::conditional_t<K == 0, Im, Re>;
  using type = std::conditional_t<covers_ports<Wanted, Other, AtPort + Z::needs.ports>(), Wanted,
                                  Sharing<Part<K>, Other, Wanted>>;
};

// The range of a wide product has both signs, and that of two would pass 128 bits.
template <class X, class C,
          class Size = std::conditional_t<C::lifted || is_small(Bound<X, C>::range), X, Formula<Abs, X>>>
using Square = Times<Size, Size>;

template <WholeComplexNode Z, class C, int AtPort, int AtParam>
struct Bind<Apply<Norm, Whole, Z>, C, AtPort, AtParam> {
  using Both = Parts<Z, AtPort, AtParam>;
  using type = Bound<Plus<Square<typename Both::Re, C>, Square<typename Both::Im, C>>, C>;
};

template <class X, class Y, class C, int AtPort, int AtParam>
  requires(WholeComplexNode<X> || WholeComplexNode<Y>)
struct Bind<Apply<ComplexEqual, bool, X, Y>, C, AtPort, AtParam> {
  using A = Parts<X, AtPort, AtParam>;
  using B = Parts<Y, AtPort + X::needs.ports, AtParam + X::needs.params>;
  using type = Bound<Apply<And, bool, Apply<Equal, bool, typename A::Re, typename B::Re>,
                           Apply<Equal, bool, typename A::Im, typename B::Im>>,
                     C>;
};

template <OneOf<c32, ComplexDouble> V, WholeComplexNode Z, class C, int AtPort, int AtParam>
struct Bind<Apply<Promote, V, Z>, C, AtPort, AtParam> {
  using Both = Parts<Z, AtPort, AtParam>;
  using type = Bound<Apply<MakeComplex, V, Apply<ToFloating, PartValue<V>, typename Both::Re>,
                           Apply<ToFloating, PartValue<V>, typename Both::Im>>,
                     C>;
};

// The elements to store for a complex integer. Each part saturates.
template <class T>
struct JoinParts {};

template <class T, class V, class Z, class C, int AtPort, int AtParam>
struct Bind<Apply<JoinParts<T>, V, Z>, C, AtPort, AtParam> {
  using Both = Parts<Z, AtPort, AtParam>;
  using type = Bound<Apply<JoinParts<T>, V, typename Both::Re, typename Both::Im>, C>;
};

// x86 interleaves within blocks before it packs, so that nothing has to cross them.
struct PackPairs {
  static constexpr const char* idiom = "saturating narrow";
  static constexpr int cost = 3;

  WEFT_FUSED static auto apply(auto real, auto imaginary) {
    return simd::as<i32>(simd::pack_in_blocks(simd::As<i16>{}, simd::as<i32>(simd::zip_in_blocks<0>(real, imaginary)),
                                              simd::as<i32>(simd::zip_in_blocks<1>(real, imaginary))));
  }
};

template <class To, class T, class Re, class Im>
consteval auto floating_rule(JoinParts<To> /*op*/, T /*term*/, Re /*real*/, Im /*imaginary*/) {
  if constexpr (simd::on_x86 && sizeof(To) == 2) {
    return use<Call<i32, PackPairs, Saturated<i32, Re>, Saturated<i32, Im>>>;
  } else {
    return use<Call<std::complex<To>, MakeComplex, Saturated<To, Re>, Saturated<To, Im>>>;
  }
}

template <class From, int K, class L, class T, class Z>
consteval auto integer_rule(StoredPart<From, K> /*op*/, Into<L> /*target*/, T /*term*/, Z /*z*/) {
  if constexpr (Is<Z, Lookup<std::complex<From>>>) {
    return finish<Into<L>, T, Call<From, TakePart<K>, Floating<Z>>>();
  } else {
    return use<Load<L, Input<Z::port, From, 2, K>>>;
  }
}

}  // namespace weft::detail::inline WEFT_ISA
