// From nodes to terms: numbers ports and params from left to right, and applies a tier's assumptions.
#pragma once

#include <weft/expr/let.hpp>
#include <weft/plan/tier.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class... T>
struct List {};

template <class... T>
consteval int length_of(List<T...> /*list*/) {
  return sizeof...(T);
}

template <class... A, class... B>
consteval List<A..., B...> operator+(List<A...> /*first*/, List<B...> /*second*/) {
  return {};
}

template <class T, class... Listed>
consteval int place_in(List<Listed...> /*list*/) {
  int place = 0;
  return ((__is_same(T, Listed) || (++place, false)) || ...) ? place : -1;
}

// A grouping says through which port's pixels a channel is reached, or -1 if it is an operand like any other; and which
// port or param is read in the place of each.
struct SeparateChannels {
  static constexpr int leader(int /*port*/) { return -1; }
  static constexpr int port(int own) { return own; }
  static constexpr int param(int own) { return own; }
};

template <class Outer, class Inner>
struct Composed : std::type_identity<Mapping<composed(Outer::map, Inner::map)>> {};
template <class Inner>
struct Composed<void, Inner> : std::type_identity<Inner> {};

// Lifted is true beneath a wrapping cast, where only low bits count. Scope lists the enclosing shared values. Through
// is the Mapping by which ports are read, or void.
template <Tier Rung, class Grouping, bool Lifted = false, class Scope = List<>, class Through = void>
struct Context {
  static constexpr Tier tier = Rung;
  static constexpr bool lifted = Lifted;
  using Groups = Grouping;
  using Variables = Scope;
  using Mapped = Through;

  template <bool Lifts>
  using Lifting = Context<Rung, Grouping, Lifts, Scope, Through>;
  template <class Variable>
  using Knowing = Context<Rung, Grouping, Lifted, List<Variable, Scope>, Through>;
  template <class Inner>
  using Reading = Context<Rung, Grouping, Lifted, Scope, typename Composed<Through, Inner>::type>;
};

template <class Through, int Port>
struct Reached {
  static constexpr MappedPort at = {Port, Through::map};

  // Registers separate up to four channels, and repeat those of a pixel that is as wide as the repeats.
  static constexpr bool takes_pixels(int channels, std::size_t bytes) {
    const AxisMap map = along_row(at);
    return map.repeat == 1 ? channels * map.step <= 4
                           : channels == map.repeat && channels * static_cast<int>(bytes) <= 8;
  }
};
template <int Port>
struct Reached<void, Port> {
  static constexpr int at = Port;

  static constexpr bool takes_pixels(int /*channels*/, std::size_t /*bytes*/) { return true; }
};

template <class C, int Port>
using PortIn = Reached<typename C::Mapped, C::Groups::port(Port)>;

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
  static constexpr int leader = Count > 1 && !ComplexElement<T> && PortIn<C, AtPort>::takes_pixels(Count, sizeof(T))
                                    ? C::Groups::leader(AtPort)
                                    : -1;
  using type = std::conditional_t<(leader < 0), Input<PortIn<C, AtPort>::at, T>,
                                  Input<Reached<typename C::Mapped, leader>::at, T, Count, K>>;
};

template <class T, class C, int AtPort, int AtParam>
struct Bind<Table<T>, C, AtPort, AtParam> {
  using type = Entries<AtPort, AtParam, T>;
};

template <class T, class C, int AtPort, int AtParam>
struct Bind<Given<T>, C, AtPort, AtParam> {
  using type = Parameter<C::Groups::param(AtParam), T>;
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
  using type = Tile<PortIn<C, AtPort>::at, LaneFor<Assumed>, Bounds>;
};

template <class Settings, class Operand>
struct SourceBounds {
  static constexpr Interval widest = Settings::widest(WidestTerm<Operand>::range);
  static constexpr Interval likely = clamped(Settings::likely(WidestTerm<Operand>::likely), widest);
  static constexpr bool varies = !std::derived_from<Settings, KeepsRange> || WidestTerm<Operand>::varies ||
                                 !within(widest, WidestTerm<Operand>::range) || !fits_bits(widest, 64);
};
template <class Settings, class... Each>
struct SourceBounds<Settings, Apply<Several, Several, Each...>> {
  static constexpr Interval widest = Settings::widest(WidestTerm<Each>::range...);
  static constexpr Interval likely = clamped(Settings::likely(WidestTerm<Each>::likely...), widest);
  static constexpr bool varies = true;
};

template <class Settings, class V, class Operand, class C, int AtPort, int AtParam>
struct Bind<Sourced<Settings, V, Operand>, C, AtPort, AtParam> {
  using type = Input<PortIn<C, AtPort>::at, V>;
};
template <class Settings, class Operand, class C, int AtPort, int AtParam>
struct Bind<Sourced<Settings, Whole, Operand>, C, AtPort, AtParam>
    : BindSource<SourceBounds<Settings, Operand>, C, AtPort> {};

// Operations

template <class Op>
inline constexpr bool wraps = false;
template <class T>
inline constexpr bool wraps<WrapTo<T>> = true;

template <class Op>
inline constexpr bool saturates = false;
template <class T>
inline constexpr bool saturates<SaturateTo<T>> = true;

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

template <Tier Rung, std::size_t I, class Others, class Op, int Limit, class... Args>
  requires(Rung.long_products && Term<Op, Whole, Limit, Args...>::varies &&
           !fits_bits(Term<Op, Whole, Limit, Args...>::range, 32) &&
           fits_bits(Term<Op, Whole, Limit, Args...>::likely, 32))
struct Guessed<Multiply, Rung, I, Others, Term<Op, Whole, Limit, Args...>> {
  using type = Term<Op, Whole, 32, Args...>;
};

template <class... Args>
struct NotScalars {
  static constexpr Interval range =
      hull_of(Interval{0, 0}, (Args::uniform && !Args::known ? Interval{0, 0} : Args::range)...);
};

template <class Op, class V, class C, class Indices, class... Args>
struct CombineGuessed;
template <class Op, class V, class C, std::size_t... I, class... Args>
struct CombineGuessed<Op, V, C, std::index_sequence<I...>, Args...>
    : Combine<Op, V, C, typename Guessed<Op, C::tier, I, NotScalars<Args...>, Args>::type...> {};

consteval int sum_before(std::size_t position, auto... each) {
  int total = 0;
  std::size_t place = 0;
  ((total += place++ < position ? each : 0), ...);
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
    : CombineGuessed<
          Op, V, C, std::index_sequence<I...>,
          Bound<Args, typename C::template Lifting<lifts_operand<Op>(C::lifted, I)>,
                AtPort + sum_before(I, Args::needs.ports...), AtParam + sum_before(I, Args::needs.params...)>...> {};

template <class Op, class V, class... Args, class C, int AtPort, int AtParam>
struct Bind<Apply<Op, V, Args...>, C, AtPort, AtParam>
    : BindApply<Op, V, C, AtPort, AtParam, std::index_sequence_for<Args...>, Args...> {};

template <PackedMap M, class V, class X, class C, int AtPort, int AtParam>
struct Bind<Apply<Mapping<M>, V, X>, C, AtPort, AtParam>
    : Bind<X, typename C::template Reading<Mapping<M>>, AtPort, AtParam> {};

template <class Saturating, class Wrapping, class X, class Rounds, class C, int AtPort, int AtParam>
struct Bind<Apply<EitherCast<Saturating, Wrapping>, Whole, X, Rounds, Given<ConvertPolicy>>, C, AtPort, AtParam> {
  using type = Either<Parameter<C::Groups::param(AtParam + X::needs.params + Rounds::needs.params), ConvertPolicy>,
                      Bound<Apply<Saturating, Whole, X, Rounds>, C, AtPort, AtParam>,
                      Bound<Apply<Wrapping, Whole, X, Rounds>, C, AtPort, AtParam>>;
};

}  // namespace weft::detail::inline WEFT_ISA
