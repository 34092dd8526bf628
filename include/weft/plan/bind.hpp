// From nodes to terms: numbers ports and params from left to right, and applies a tier's assumptions.
#pragma once

#include <weft/expr/let.hpp>
#include <weft/plan/tier.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class... T>
struct List {};

// Says through which port's pixels a channel is reached, or -1 if it is an operand like any other.
struct SeparateChannels {
  static constexpr int leader(int /*port*/) { return -1; }
};

// Lifted is true beneath a wrapping cast, where only low bits count. Scope lists the enclosing shared values.
template <Tier Rung, class Grouping, bool Lifted = false, class Scope = List<>>
struct Context {
  static constexpr Tier tier = Rung;
  static constexpr bool lifted = Lifted;
  using Groups = Grouping;
  using Variables = Scope;

  template <bool Lifts>
  using Lifting = Context<Rung, Grouping, Lifts, Scope>;
  template <class Variable>
  using Knowing = Context<Rung, Grouping, Lifted, List<Variable, Scope>>;
};

template <class Node, class C, int AtPort, int AtParam>
struct Bind;
template <class Node, class C, int AtPort = 0, int AtParam = 0>
using Bound = typename Bind<Node, C, AtPort, AtParam>::type;

template <class Node>
using LikelyTerm = Bound<Node, Context<tier_at(0, Scaling::Absent), SeparateChannels>>;
template <class Node>
using WidestTerm = Bound<Node, Context<widest_tier, SeparateChannels>>;

template <class T, int Rank, int Count, int K, class C, int AtPort, int AtParam>
struct Bind<Leaf<T, Rank, Count, K>, C, AtPort, AtParam> {
  static constexpr int leader = Count > 1 && !ComplexElement<T> ? C::Groups::leader(AtPort) : -1;
  using type = std::conditional_t<(leader < 0), Input<AtPort, T>, Input<leader, T, Count, K>>;
};

template <class T, class C, int AtPort, int AtParam>
struct Bind<Table<T>, C, AtPort, AtParam> {
  using type = Entries<AtPort, AtParam, T>;
};

template <class T, class C, int AtPort, int AtParam>
struct Bind<Given<T>, C, AtPort, AtParam> {
  using type = Parameter<AtParam, T>;
};

template <auto V, class C, int AtPort, int AtParam>
struct Bind<Fixed<V>, C, AtPort, AtParam> {
  using type = Known<V>;
};

template <class Node, class Extra, class C, int AtPort, int AtParam>
struct Bind<With<Node, Extra>, C, AtPort, AtParam> : Bind<Node, C, AtPort, AtParam> {};

// Sources

template <class Bounds, class C, int AtPort>
struct BindSource {
  struct Assumed {
    static constexpr Interval range = source_guess(C::tier, Bounds::widest, Bounds::likely);
  };
  using type = Tile<AtPort, LaneFor<Assumed>, Bounds>;
};

template <class Settings, class Operand>
struct SourceBounds {
  static constexpr Interval widest = Settings::widest(WidestTerm<Operand>::range);
  static constexpr Interval likely = clamped(Settings::likely(WidestTerm<Operand>::likely), widest);
};
template <class Settings, class... Each>
struct SourceBounds<Settings, Apply<Several, Several, Each...>> {
  static constexpr Interval widest = Settings::widest(WidestTerm<Each>::range...);
  static constexpr Interval likely = clamped(Settings::likely(WidestTerm<Each>::likely...), widest);
};

template <class Settings, class V, class Operand, class C, int AtPort, int AtParam>
struct Bind<Sourced<Settings, V, Operand>, C, AtPort, AtParam> {
  using type = Input<AtPort, V>;
};
template <class Settings, class Operand, class C, int AtPort, int AtParam>
struct Bind<Sourced<Settings, Whole, Operand>, C, AtPort, AtParam>
    : BindSource<SourceBounds<Settings, Operand>, C, AtPort> {};

// Shared values

template <class Tag, class Scope>
struct FindShared {
  static_assert(never<Tag>, "weft: a let variable has a value only inside the expression that its function returns");
};
template <class Tag, class Other, class Outer>
struct FindShared<Tag, List<Other, Outer>> : FindShared<Tag, Outer> {};
template <class Tag, class X, class Outer>
struct FindShared<Tag, List<Shared<Tag, X>, Outer>> {
  using type = Shared<Tag, X>;
};

template <class Tag, class V, int Rank, class C, int AtPort, int AtParam>
struct Bind<Variable<Tag, V, Rank>, C, AtPort, AtParam> : FindShared<Tag, typename C::Variables> {};

template <class Tag, class X, class Body, class C, int AtPort, int AtParam>
struct Bind<Let<Tag, X, Body>, C, AtPort, AtParam> {
  using Definition = Bound<X, typename C::template Lifting<false>, AtPort, AtParam>;
  using Inner = typename C::template Knowing<Shared<Tag, Definition>>;
  using type = Sharing<Tag, Definition, Bound<Body, Inner, AtPort + X::needs.ports, AtParam + X::needs.params>>;
};

// Operations

template <class Op>
inline constexpr bool wraps = false;
template <class T>
inline constexpr bool wraps<WrapTo<T>> = true;

template <class Op>
inline constexpr bool keeps_low_bits = std::derived_from<Op, Modular> || std::same_as<Op, ShiftLeft>;

// A cast that can change nothing leaves no term.
template <class Op, class... Args>
inline constexpr bool changes_nothing = false;
template <class T, class X, class Policy>
inline constexpr bool changes_nothing<SaturateTo<T>, X, Policy> = within(X::range, values_of<T>);
template <class T, class X, class Policy>
inline constexpr bool changes_nothing<WrapTo<T>, X, Policy> = within(X::range, values_of<T>);

template <class Op, class V, class C, class... Args>
struct Combine {
  static constexpr int limit = C::lifted && keeps_low_bits<Op> ? no_limit : limit_for<Op, V, Args...>(C::tier);
  using type =
      std::conditional_t<changes_nothing<Op, Args...>, typename FirstTwo<Args...>::First, Term<Op, V, limit, Args...>>;
};

template <class Op, Tier Rung, std::size_t I, class Others, class Arg>
struct Guessed {
  using type = Arg;
};
template <class Op, Tier Rung, std::size_t I, class Others, int At, Integer T, i128 Low, i128 High>
struct Guessed<Op, Rung, I, Others, Parameter<At, T, Low, High>> {
  static constexpr Interval range = clamped(scalar_guess<Op>(Rung, I, Others::range), values_of<T>);
  using type = Parameter<At, T, static_cast<i128>(range.low), static_cast<i128>(range.high)>;
};

template <class... Args>
struct NotScalars {
  static constexpr Interval range = [] {
    Interval all = {0, 0};
    ((all = Args::uniform && !Args::known ? all : hull(all, Args::range)), ...);
    return all;
  }();
};

template <class Op, class V, class C, class Indices, class... Args>
struct CombineGuessed;
template <class Op, class V, class C, std::size_t... I, class... Args>
struct CombineGuessed<Op, V, C, std::index_sequence<I...>, Args...>
    : Combine<Op, V, C, typename Guessed<Op, C::tier, I, NotScalars<Args...>, Args>::type...> {};

template <class... Args>
consteval Needs needs_before(std::size_t position) {
  const Needs each[] = {Args::needs...};
  Needs total;
  for (std::size_t i = 0; i < position; ++i) total = total + each[i];
  return total;
}

template <class Op>
consteval bool lifts_operand(bool lifted, std::size_t position) {
  return wraps<Op> || (lifted && keeps_low_bits<Op> && (position == 0 || !std::same_as<Op, ShiftLeft>));
}

template <class Op, class V, class C, int AtPort, int AtParam, class Indices, class... Args>
struct BindApply;
template <class Op, class V, class C, int AtPort, int AtParam, std::size_t... I, class... Args>
struct BindApply<Op, V, C, AtPort, AtParam, std::index_sequence<I...>, Args...>
    : CombineGuessed<Op, V, C, std::index_sequence<I...>,
                     Bound<Args, typename C::template Lifting<lifts_operand<Op>(C::lifted, I)>,
                           AtPort + needs_before<Args...>(I).ports, AtParam + needs_before<Args...>(I).params>...> {};

template <class Op, class V, class... Args, class C, int AtPort, int AtParam>
struct Bind<Apply<Op, V, Args...>, C, AtPort, AtParam>
    : BindApply<Op, V, C, AtPort, AtParam, std::index_sequence_for<Args...>, Args...> {};

template <class Saturating, class Wrapping, class X, class Rounds, class C, int AtPort, int AtParam>
struct Bind<Apply<EitherCast<Saturating, Wrapping>, Whole, X, Rounds, Given<ConvertPolicy>>, C, AtPort, AtParam> {
  using type = Either<Parameter<AtParam + X::needs.params + Rounds::needs.params, ConvertPolicy>,
                      Bound<Apply<Saturating, Whole, X, Rounds>, C, AtPort, AtParam>,
                      Bound<Apply<Wrapping, Whole, X, Rounds>, C, AtPort, AtParam>>;
};

}  // namespace weft::detail::inline WEFT_ISA
