// Left shifts that go straight into a cast. They need no lane for the exact value, so any count will do.
#pragma once

#include <weft/plan/casts.hpp>
#include <weft/plan/complex_integers.hpp>

namespace weft::detail::inline WEFT_ISA {

// A count, or `Most` if that is less.
template <class Count, int Most>
struct Capped {
  using Value = Whole;
  static constexpr Needs needs = Count::needs;
};
template <class Count, int Most, class C, int AtPort, int AtParam>
struct Bind<Capped<Count, Most>, C, AtPort, AtParam> : Bind<Formula<Min, Count, Fixed<Most>>, C, AtPort, AtParam> {};

template <class Count>
inline constexpr bool may_be_any_count = !is_uniform<Count>;
template <class Count, int Most>
inline constexpr bool may_be_any_count<Capped<Count, Most>> = false;

// A node whose value is a left shift by an expression, with Rule<X, Count> in the place of that.
template <class Node, template <class, class> class Rule>
struct ShiftReplaced {};
template <class X, class Count, template <class, class> class Rule>
  requires may_be_any_count<Count>
struct ShiftReplaced<Formula<ShiftLeft, X, Count>, Rule> : std::type_identity<Rule<X, Count>> {};

template <class Node>
concept EndsInShift = requires { typename ShiftReplaced<Node, Pair>::type; };

template <EndsInShift Node, class Extra, template <class, class> class Rule>
struct ShiftReplaced<With<Node, Extra>, Rule> : ShiftReplaced<Node, Rule> {};
template <class Tag, class X, class Body, template <class, class> class Rule>
  requires EndsInShift<Body>
struct ShiftReplaced<Let<Tag, X, Body>, Rule>
    : std::type_identity<Let<Tag, X, typename ShiftReplaced<Body, Rule>::type>> {};
template <EndsInShift Node, int AtPort, int AtParam, template <class, class> class Rule>
struct ShiftReplaced<Pinned<Node, AtPort, AtParam>, Rule>
    : std::type_identity<Pinned<typename ShiftReplaced<Node, Rule>::type, AtPort, AtParam>> {};

// To integers. Whatever saturates T before the shift does so after it, and all but 0 does by the bits of T.

template <class T, class X>
using Saturation = Formula<SaturateTo<T>, X, Fixed<RoundingPolicy::ToZero>>;

template <class T, EndsInShift Node, class Rounds, class C, int AtPort, int AtParam>
struct Bind<Formula<SaturateTo<T>, Node, Rounds>, C, AtPort, AtParam> {
  template <class X, class Count>
  using Bounded = Formula<ShiftLeft, Saturation<T, X>, Capped<Count, bits_of<T>>>;
  using type = Bound<Formula<SaturateTo<T>, typename ShiftReplaced<Node, Bounded>::type, Rounds>, C, AtPort, AtParam>;
};
template <EndsInShift Node, class C, int AtPort, int AtParam>
struct Bind<Apply<Equal, bool, Node, Zero>, C, AtPort, AtParam>
    : Bind<Apply<Equal, bool, Saturation<i8, Node>, Zero>, C, AtPort, AtParam> {};

template <class T, class V, EndsInShift Re, class Im, class C, int AtPort, int AtParam>
struct Bind<Apply<JoinParts<T>, V, Re, Im>, C, AtPort, AtParam>
    : Bind<Apply<JoinParts<T>, V, Saturation<T, Re>, Saturation<T, Im>>, C, AtPort, AtParam> {};

// For counts up to the bits of the lane.
struct SaturatingShift {
  static constexpr const char* idiom = "saturating shift";
  static constexpr int cost = 5;

  WEFT_FUSED static auto apply(auto x, auto counts) { return simd::shift_left_saturated(x, counts); }
};

template <Integer L, class T, class X, class Count,
          class H = IntegerOf<larger(bits_of<L>, simd::on_neon ? 8 : 32), is_signed<L>>>
  requires(sizeof(LaneFor<T>) > sizeof(H) && (!Count::uniform || simd::on_neon || simd::shifts_each_far<H>))
consteval auto saturating_rule(ShiftLeft /*op*/, Into<L, true> /*target*/, T /*term*/, X /*x*/, Count /*count*/) {
  using Short = std::conditional_t<(Count::range.high > bits_of<H>), Step<Min, Count, Known<bits_of<H>>>, Count>;
  return finish<Into<L, true>, AllOf<H>, Call<H, SaturatingShift, Saturated<H, X>, EachCount<H, Short>>>();
}

// To floats. Scaling a whole number by a power of two is exact until it overflows, so it may round first.

// (x, count), for a count up to one past the largest exponent.
struct ScaleUp {
  static constexpr int cost = 6;

  template <class V>
  WEFT_FUSED static V apply(V x, auto count) {
    using Format = std::numeric_limits<simd::LaneOf<V>>;
    const auto power = [](auto exponent) WEFT_FUSED_LAMBDA {
      return (V)((exponent + (Format::max_exponent - 1)) << (Format::digits - 1));
    };
    return simd::multiply(simd::multiply(x, power(count >> 1)), power(count - (count >> 1)));
  }
};

template <class T, class X, class Count>
consteval auto floating_rule(ScaleUp /*op*/, T /*term*/, X /*x*/, Count /*count*/) {
  using F = typename T::Value;
  return use<Call<F, ScaleUp, Floating<X>, Saturated<simd::BitsLane<F>, Count>>>;
}

// T is the type to round to.
template <class T, class F = std::conditional_t<ShortFloat<T>, float, T>>
struct ShiftingReals {
  template <class X>
  static consteval auto rounded() {
    if constexpr (ShortFloat<T>) {
      return use<Apply<Decode<T>, float, Formula<Encode<T>, X>>>;
    } else {
      return use<Apply<ToFloating, F, X>>;
    }
  }
  template <class X, class Count>
  using Scaled =
      Apply<ScaleUp, F, typename decltype(rounded<X>())::type, Capped<Count, std::numeric_limits<F>::max_exponent>>;
};
template <class T, class Node>
using ShiftedReal = typename ShiftReplaced<Node, ShiftingReals<T>::template Scaled>::type;

template <Real F, EndsInShift Node, class C, int AtPort, int AtParam>
struct Bind<Apply<ToFloating, F, Node>, C, AtPort, AtParam> : Bind<ShiftedReal<F, Node>, C, AtPort, AtParam> {};
template <class H, EndsInShift Node, class C, int AtPort, int AtParam>
struct Bind<Formula<Encode<H>, Node>, C, AtPort, AtParam>
    : Bind<Formula<Encode<H>, ShiftedReal<H, Node>>, C, AtPort, AtParam> {};
template <class F, EndsInShift Node, class Scale, class C, int AtPort, int AtParam>
struct Bind<Apply<Unscale, F, Apply<Promote, F, Node>, Scale>, C, AtPort, AtParam>
    : Bind<Apply<Unscale, F, ShiftedReal<F, Node>, Scale>, C, AtPort, AtParam> {};
template <OneOf<c32, ComplexDouble> V, class F, EndsInShift Node, class C, int AtPort, int AtParam>
struct Bind<Apply<Promote, V, Apply<Promote, F, Node>>, C, AtPort, AtParam>
    : Bind<Apply<Promote, V, ShiftedReal<F, Node>>, C, AtPort, AtParam> {};

}  // namespace weft::detail::inline WEFT_ISA
