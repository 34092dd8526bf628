// A costly term that occurs twice in a kernel is computed once, at its root. The compiler shares equal terms too, but
// not across the branches that such functions have.
#pragma once

#include <weft/plan/bind.hpp>
#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

// Its costly terms that recall no shared value, each after those that it holds.
template <class T>
struct CostlyTerms {
  static constexpr bool recalls = false;
  using type = List<>;
};
template <class Tag, class X>
struct CostlyTerms<Shared<Tag, X>> {
  static constexpr bool recalls = true;
  using type = List<>;
};
template <class Policy, class Saturating, class Wrapping>
struct CostlyTerms<Either<Policy, Saturating, Wrapping>> {
  static constexpr bool recalls = CostlyTerms<Saturating>::recalls;
  using type = List<>;
};
template <class Tag, class X, class Body>
struct CostlyTerms<Sharing<Tag, X, Body>> {
  static constexpr bool recalls = true;
  using type = decltype(typename CostlyTerms<X>::type{} + typename CostlyTerms<Body>::type{});
};
template <class Op, class V, int Limit, class... Args>
struct CostlyTerms<Term<Op, V, Limit, Args...>> {
  static constexpr bool recalls = (CostlyTerms<Args>::recalls || ...);
  using Own = std::conditional_t<is_costly<Op> && Real<V> && !recalls, List<Term<Op, V, Limit, Args...>>, List<>>;
  using type = decltype((typename CostlyTerms<Args>::type{} + ... + Own{}));
};

// Those that occur more than once, in the order of their first places.
template <class... T, int... Places>
consteval auto recurring(List<T...> /*terms*/, std::integer_sequence<int, Places...> /*places*/) {
  using All = List<T...>;
  [[maybe_unused]] constexpr auto is_first_of_several = [](int place) {
    const int firsts[] = {place_in<T>(All{})..., -1};
    int count = 0;
    for (const int first : firsts) count += first == place ? 1 : 0;
    return count > 1;
  };
  return (List<>{} + ... + std::conditional_t<is_first_of_several(Places), List<T>, List<>>{});
}

template <int Place>
struct EqualTerm {};

// T, recalling each of the terms `Known` that it holds.
template <class T, class Known>
struct Recalling;
template <class T, class Known>
struct RecallingWithin : std::type_identity<T> {};
template <class Op, class V, int Limit, class... Args, class Known>
struct RecallingWithin<Term<Op, V, Limit, Args...>, Known>
    : std::type_identity<Term<Op, V, Limit, typename Recalling<Args, Known>::type...>> {};
template <class Tag, class X, class Body, class Known>
  requires Real<typename X::Value>
struct RecallingWithin<Sharing<Tag, X, Body>, Known>
    : std::type_identity<Sharing<Tag, typename Recalling<X, Known>::type, typename Recalling<Body, Known>::type>> {};

template <class T, class Known>
struct Recalling : RecallingWithin<T, Known> {};
template <class T, class Known>
  requires(is_costly<typename T::Op> && place_in<T>(Known{}) >= 0)
struct Recalling<T, Known> : std::type_identity<Shared<EqualTerm<place_in<T>(Known{})>, T>> {};

template <class Body, class Known, class Left = Known>
struct SharingEach : Recalling<Body, Known> {};
template <class Body, class Known, class Next, class... Rest>
struct SharingEach<Body, Known, List<Next, Rest...>>
    : std::type_identity<Sharing<EqualTerm<place_in<Next>(Known{})>, typename RecallingWithin<Next, Known>::type,
                                 typename SharingEach<Body, Known, List<Rest...>>::type>> {};

template <class T>
struct WithEqualTermsShared {
  using Costly = typename CostlyTerms<T>::type;
  using Equal = decltype(recurring(Costly{}, simd::Upto<length_of(Costly{})>()));
  using type = typename std::conditional_t<length_of(Equal{}) == 0, std::type_identity<T>, SharingEach<T, Equal>>::type;
};

struct TimesItself {
  WEFT_FUSED static auto apply(auto a) { return simd::multiply(a, a); }
};

// The compiler does not see that equal loads in a loop are one, since each branches.
template <class T, class X>
  requires Real<typename T::Value>
consteval auto floating_rule(Multiply /*op*/, T /*term*/, X /*a*/, X /*b*/) {
  return use<Call<typename T::Value, TimesItself, Floating<X>>>;
}

}  // namespace weft::detail::inline WEFT_ISA
