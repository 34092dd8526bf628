// The term of a reduction that its reader's kernel may compute in a loop.
#pragma once

#include <weft/expr/reducing.hpp>
#include <weft/plan/bind.hpp>
#include <weft/plan/lower.hpp>

namespace weft::detail::inline WEFT_ISA {

struct LoopSite {
  int port;        // the reduction's own, which those of its body follow
  int body_ports;  // with those of the loops inside it
  int depth;       // of its first axis
  int axes;
  u32 likely_repeated;  // a bit for each of the body's ports
  bool ends_with_last_axis;
  bool has_partial_sums;
  bool keeps_axes;
  bool seeks_least;  // in an ArgMax
  bool is_filter;    // its body's ports are adjacent samples and one tap, and it always loops
};

// Finished is the term that reads results which the library has computed.
template <Reduction R, LoopSite Site, class Finished, class Body>
struct Loop : Plain {
  using Value = typename Finished::Value;
  static constexpr Interval range = Finished::range;
  static constexpr Interval likely = Finished::likely;
  static constexpr bool varies = Finished::varies;
  static constexpr bool guesses = Finished::guesses || Body::guesses;
  static constexpr bool checked = Finished::checked || Body::checked;
  static constexpr bool small = Finished::small;
  static constexpr Scaling scaling = scaling_in<Finished, Body>();

  static constexpr void note(Uses& uses) {
    Finished::note(uses);
    Body::note(uses);
    if (Site.is_filter) uses[Site.port].access = Access::Shared;
    for (int port = Site.port + 1; port <= Site.port + Site.body_ports; ++port) {
      if (uses[port].access == Access::Elements) uses[port].access = Access::Looped;
    }
  }

  WEFT_FUSED static bool verify(const Facts& facts) {
    if constexpr (Finished::checked) return verify_by_measuring<Loop>(facts);
    return Body::verify(facts);
  }
  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    if constexpr (varies) {
      if (facts.ports != nullptr) return Body::verify(facts) && Finished::measure(facts, actual);
      constexpr bool stays_small = Body::small && is_small(product_of(Body::range, {0, most_looped_elements}));
      using Bound = std::conditional_t<stays_small && small, i64, Big>;
      Between<Bound> found;
      if (!measure_term<Body>(facts, found)) return false;
      found = over(found, facts.loops[Site.port]);
      actual = {static_cast<B>(found.low), static_cast<B>(found.high)};
      return within(found, bounds_as<Bound>(range));
    }
    return verify(facts);
  }

 private:
  template <class B>
  WEFT_FUSED static Between<B> over(Between<B> body, const LoopSteps& counts) {
    // A filter's count is followed by the largest sum that its taps allow.
    if constexpr (Site.is_filter) return {-counts.at[1], counts.at[1]};
    Index elements = 1;
    for (int k = 0; k < Site.axes; ++k) elements *= counts.at[Site.depth + k];
    if constexpr (R == Reduction::ArgMax) return {0, elements - 1};
    return R == Reduction::Sum ? product_of(body, Between<B>{elements, elements}) : body;
  }
};

// A Loop within another whose index it does not depend on. It is computed before that one starts.
template <class X>
struct Hoisted : Plain {
  using Value = typename X::Value;
  static constexpr Interval range = X::range;
  static constexpr Interval likely = X::likely;
  static constexpr bool varies = X::varies;
  static constexpr bool guesses = X::guesses;
  static constexpr bool checked = X::checked;
  static constexpr bool small = X::small;
  static constexpr Scaling scaling = X::scaling;

  static constexpr void note(Uses& uses) { X::note(uses); }
  WEFT_FUSED static bool verify(const Facts& facts) { return X::verify(facts); }
  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    return X::measure(facts, actual);
  }
};

// Adds to a List the hoisted loops in some terms, each once.
template <class Found, class... Terms>
struct HoistedIn : std::type_identity<Found> {};
template <class Found, class T, class... Rest>
struct HoistedIn<Found, T, Rest...> : HoistedIn<Found, Rest...> {};
template <class... Found, class X, class... Rest>
struct HoistedIn<List<Found...>, Hoisted<X>, Rest...>
    : HoistedIn<std::conditional_t<OneOf<X, Found...>, List<Found...>, List<Found..., X>>, Rest...> {};
template <class Found, class Op, class V, int Limit, class... Args, class... Rest>
struct HoistedIn<Found, Term<Op, V, Limit, Args...>, Rest...> : HoistedIn<Found, Args..., Rest...> {};
template <class Found, class Tag, class X, class Body, class... Rest>
struct HoistedIn<Found, Sharing<Tag, X, Body>, Rest...> : HoistedIn<Found, X, Body, Rest...> {};
template <class Found, class Policy, class Saturating, class Wrapping, class... Rest>
struct HoistedIn<Found, Either<Policy, Saturating, Wrapping>, Rest...>
    : HoistedIn<Found, Saturating, Wrapping, Rest...> {};

// A bit for each port of a node whose operand has less than some rank. Such an operand is likely to be weights or the
// like, of which one element serves a whole row.
template <class Node, int Rank>
inline constexpr u32 below_rank = Node::needs.ports > 0 && Node::needs.rank < Rank ? 1 : 0;
template <int Rank, class... Parts>
consteval u32 parts_below_rank() {
  u64 bits = 0;
  int port = 0;
  ((bits |= u64{below_rank<Parts, Rank>} << port, port += Parts::needs.ports), ...);
  return static_cast<u32>(bits);
}
template <class Op, class V, class... Args, int Rank>
inline constexpr u32 below_rank<Apply<Op, V, Args...>, Rank> = parts_below_rank<Rank, Args...>();
template <class Node, class Extra, int Rank>
inline constexpr u32 below_rank<With<Node, Extra>, Rank> = below_rank<Node, Rank>;
template <class Tag, class X, class Body, int Rank>
inline constexpr u32 below_rank<Let<Tag, X, Body>, Rank> = parts_below_rank<Rank, X, Body>();

// How the ports of a loop's body are grouped: as outside it, but for channels. Depth is the next that is free.
template <int Depth, ReducedAxes Axes, class Outside>
struct InLoop : Outside {
  static constexpr int leader(int /*port*/) { return -1; }
};

struct Enclosure {
  int depth = 0;
  ReducedAxes axes = {};
};
template <class Groups>
consteval Enclosure enclosure_of(Groups /*groups*/) {
  return {};
}
template <int Depth, ReducedAxes Axes, class Outside>
consteval Enclosure enclosure_of(InLoop<Depth, Axes, Outside> /*groups*/) {
  return {Depth, Axes};
}

// The values that a loop's total may take.
template <class Body, Reduction R = Reduction::Sum>
struct LoopTotal {
  static constexpr Interval range = Reducing<R, ReducedAxes{}>::over(Body::range, most_looped_elements);
};

// An integer mean is added up exactly in doubles.
template <Reduction R, class Body>
concept LoopsInRegisters =
    Natural<Body>::weight.widest <= 8 &&
    (!Exact<typename Body::Value> ||
     fits_bits(LoopTotal < Body, R == Reduction::Mean ? Reduction::Sum : R > ::range, R == Reduction::Mean ? 53 : 64));

// A tier's lane for an integer result may be wider than any loop needs. With the narrower one, tiers share a kernel.
template <Reduction R, LoopSite Site, class Bounds, class Staged, class Body>
consteval auto loop_or_source() {
  if constexpr (!LoopsInRegisters<R, Body>) {
    return use<Staged>;
  } else if constexpr (!std::same_as<typename Staged::Value, Whole> || Site.is_filter) {
    return use<Loop<R, Site, Staged, Body>>;
  } else if constexpr (sizeof(typename Staged::Stored) <= sizeof(LaneFor<LoopTotal<Body, R>>)) {
    return use<Loop<R, Site, Staged, Body>>;
  } else {
    return use<Loop<R, Site, Tile<Site.port, LaneFor<LoopTotal<Body, R>>, Bounds>, Body>>;
  }
}

template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X, class C, int AtPort, int AtParam>
struct BindReduction {
  using Node = Sourced<Reducing<R, Axes, S>, V, X>;
  using Bounds = SourceBounds<Reducing<R, Axes, S>, X>;
  // A reduction that is taken to equal an earlier one has that one's term.
  static constexpr int port = C::Groups::port(AtPort);
  static constexpr int param = port == AtPort ? AtParam : C::Groups::param(AtParam);
  using Staged = typename std::conditional_t<std::same_as<V, Whole>, BindSource<Bounds, C, AtPort>,
                                             std::type_identity<Input<port, V>>>::type;
  static constexpr Enclosure around = enclosure_of(typename C::Groups{});
  static constexpr LoopSite site = {port,
                                    X::needs.ports,
                                    around.depth,
                                    Axes.count(),
                                    below_rank<X, Axes.rank>,
                                    Axes.has_slot(0),
                                    Node::loops_over_partial_sums,
                                    !Axes.drops,
                                    S == Spelling::ArgMin,
                                    S == Spelling::Correlate};
  using Body =
      Bound<X, Context<C::tier, InLoop<around.depth + Axes.count(), Axes, typename C::Groups>>, port + 1, param>;
  using Found = typename decltype(loop_or_source<R, site, Bounds, Staged, Body>())::type;
  using type =
      std::conditional_t<Axes.is_constant_along(around.axes) && !std::same_as<Found, Staged>, Hoisted<Found>, Found>;
};

// The rare tiers read a reduction as they do any source, and so does the interpreter. Only an integer result needs more
// than the likely one, for longer axes.
template <class Node, class C>
concept LoopsInTier = MayLoop<Node> && std::is_void_v<typename C::Mapped> &&
                      (std::same_as<typename Node::Value, Whole> ? C::tier.cap < 64 : C::tier.guess == Guess::SameLane);

template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X, class C, int AtPort, int AtParam>
  requires LoopsInTier<Sourced<Reducing<R, Axes, S>, V, X>, C>
struct Bind<Sourced<Reducing<R, Axes, S>, V, X>, C, AtPort, AtParam>
    : BindReduction<R, Axes, S, V, X, C, AtPort, AtParam> {};
template <Reduction R, ReducedAxes Axes, Spelling S, class X, class C, int AtPort, int AtParam>
  requires LoopsInTier<Sourced<Reducing<R, Axes, S>, Whole, X>, C>
struct Bind<Sourced<Reducing<R, Axes, S>, Whole, X>, C, AtPort, AtParam>
    : BindReduction<R, Axes, S, Whole, X, C, AtPort, AtParam> {};

}  // namespace weft::detail::inline WEFT_ISA
