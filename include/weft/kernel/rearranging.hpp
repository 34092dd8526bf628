// One more kernel for a light expression, which moves elements of a small step or period into place in registers.
#pragma once

#include <weft/kernel/variants.hpp>
#include <weft/simd/permute.hpp>

namespace weft::detail::inline WEFT_ISA {

// `FullRank` has a bit for each port, as in a Rearranger.
template <unsigned FullRank, bool MayPermute>
struct FedPlace {
  const Feed* feeds;
  Index phase;
  Index position;

  [[nodiscard]] WEFT_FUSED const FedPlace& in_row() const { return *this; }
  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    constexpr bool has_full_rank = (FullRank >> At & 1U) != 0;
    const simd::Fed<T, has_full_rank> fed = {feeds[At], feeds[At].phases[phase], position};
    if constexpr (At == 0 || !(has_full_rank ? MayPermute : simd::copies_registers_freely)) {
      return fed.first();
    } else {
      return fed;
    }
  }
};

// The two loops of a Rearranger. Values gives a Bundle of one pack.
template <class Values, class Stored, int N, unsigned FullRank>
[[gnu::noinline, gnu::flatten]] void permuting_loop(const Feed* feeds, Index phases, Index length,
                                                    const Param* params) {
  const Values values(params);
  simd::cover(length, N, [&](Index position) WEFT_FUSED_LAMBDA {
    Index phase = 0;
    do {
      const FedPlace<FullRank, true> at = {feeds, phase, position};
      auto packs = values.template eval<N>(at);
      simd::store(at.template address<Stored, 0, 1>(), item<0>(packs));
    } while (++phase != phases);
  });
}

template <class Values, class Stored, int N, unsigned FullRank>
[[gnu::noinline, gnu::flatten]] void interleaving_loop(const Feed* feeds, Index phases, Index length,
                                                       const Param* params) {
  using Bits = simd::MovedLane<Stored>;
  const Values values(params);
  auto* const pixels = simd::recast<simd::Moved<Stored>>(feeds->phases[0].first);
  // Not an array, which an index would keep out of registers.
  simd::Pack<Bits, N> first = {}, second = {}, third = {};
  simd::cover(length, N, [&](Index position) WEFT_FUSED_LAMBDA {
    for (Index phase = 0;; ++phase) {
      auto channel =
          simd::as<Bits>(item<0>(values.template eval<N>(FedPlace<FullRank, false>{feeds, phase, position})));
      if (phase == 0) {
        first = channel;
      } else if (phases == 2) {
        return simd::store_pixels(pixels + 2 * position, first, channel);
      } else if (phase == 1) {
        second = channel;
      } else if (phases == 3) {
        return simd::store_pixels(pixels + 3 * position, first, second, channel);
      } else if (phase == 2) {
        third = channel;
      } else {
        return simd::store_pixels(pixels + 4 * position, first, second, third, channel);
      }
    }
  });
}

// Whether all that a plan reads is scalars, and real elements of its first `Ports` ports at its own position.
template <class Plan, int Ports>
inline constexpr bool can_be_fed = false;
template <class L, int At, class T, class Stored, int Ports>
inline constexpr bool can_be_fed<Load<L, Input<At, T>, Stored>, Ports> = At < Ports && !ComplexElement<L>;
template <class L, class Source, bool Hidden, int Ports>
inline constexpr bool can_be_fed<Splat<L, Source, Hidden>, Ports> = true;
template <class L, class Tag, int Ports>
inline constexpr bool can_be_fed<Recall<L, Tag>, Ports> = true;
template <class L, class Primitive, class Indices, class... Args, int Ports>
inline constexpr bool can_be_fed<CallOf<L, Primitive, Indices, Args...>, Ports> = (can_be_fed<Args, Ports> && ...);
template <class If, class A, class B, int Ports>
inline constexpr bool can_be_fed<Branch<If, A, B>, Ports> = can_be_fed<A, Ports> && can_be_fed<B, Ports>;
template <class Tag, class X, class Body, int Ports>
inline constexpr bool can_be_fed<Share<Tag, X, Body>, Ports> = can_be_fed<X, Ports> && can_be_fed<Body, Ports>;

// Beside a heavier plan, a tile costs little.
inline constexpr int most_rearranged_cost = 24;

// A plan's weight, with the lanes in which its ports' elements are moved.
template <class Values, u8... Bytes>
inline constexpr Weight fed_weight = (Values::weight + ... + Weight{Bytes == 3 ? 4 : Bytes, Bytes == 3 ? 4 : Bytes, 0});

// A step is whole registers of every lane, and so many of the widest if that takes no more.
consteval int fed_step(Weight weight, int registers) {
  return smaller(larger(simd::register_bytes / weight.narrowest, registers * simd::register_bytes / weight.widest),
                 max_step);
}

template <class Values, class Stored, unsigned FullRank, u8... Bytes>
struct Rearranging {
 private:
  static constexpr Weight weight = fed_weight<Values, Bytes...>;
  static constexpr int ports = sizeof...(Bytes);
  // NEON has the registers for longer steps, and needs them, since each holds so little.
  static constexpr int scale = simd::on_neon ? 2 : 1;
  static constexpr int permuting_step = fed_step(weight, 2 * weight.cost <= most_rearranged_cost ? 4 * scale : 2);
  static constexpr int interleaving_step = fed_step(weight, 2 * scale);

 public:
  WEFT_LOCAL static constexpr Rearranger rearranger = {
      permuting_loop<Values, Stored, permuting_step, FullRank>,
      interleaving_loop<Values, Stored, interleaving_step, FullRank>,
      permuting_step,
      interleaving_step,
      simd::copies_registers_freely ? simd::register_bytes / weight.widest : 0,
      ports,
      FullRank,
      {Bytes...},
      {simd::permute_for(Bytes)...}};

  static bool kernel(const Cursor* cursors, const Param* params, Index length, Index rows) {
    return rearrange(cursors, params, length, rows, rearranger);
  }
};

template <class T>
struct PlanarLeaf;

template <class Node>
inline constexpr bool has_planes = false;
template <template <class...> class Node, class... Parts>
inline constexpr bool has_planes<Node<Parts...>> = (has_planes<Parts> || ...);
template <class T>
inline constexpr bool has_planes<PlanarLeaf<T>> = true;

consteval bool are_real_elements(const PortUse* uses, int ports) {
  for (int port = 0; port < ports; ++port) {
    if (uses[port].access != Access::Elements || uses[port].lane == LaneType::C32 || uses[port].bytes > 8) return false;
  }
  return true;
}

// A bit for each port of a node that may have the rank of the result.
template <class Node, int Rank>
inline constexpr unsigned full_rank_ports = Node::needs.rank < Rank ? 0 : (1U << Node::needs.ports) - 1;
template <class Op, class V, class... Args, int Rank>
inline constexpr unsigned full_rank_ports<Apply<Op, V, Args...>, Rank> = [] {
  unsigned bits = 0;
  int port = 0;
  ((bits |= full_rank_ports<Args, Rank> << port, port += Args::needs.ports), ...);
  return bits;
}();

// The Rearranging of a term, or void.
template <class Term, class Sink, unsigned FullRank, class Ports>
struct RearrangingFor : std::type_identity<void> {};
template <class Term, class Values, class Output, unsigned FullRank, int... At>
  requires can_be_fed<Values, sizeof...(At)>
struct RearrangingFor<Term, StoreSink<Values, Output>, FullRank, std::integer_sequence<int, At...>> {
  static constexpr auto& uses = uses_of<Term, sizeof...(At)>;
  static constexpr Weight weight = fed_weight<Values, uses[At].bytes...>;
  using type = std::conditional_t<are_real_elements(uses.at, sizeof...(At)) && weight.cost <= most_rearranged_cost &&
                                      weight.widest <= smaller(8, 4 * weight.narrowest),
                                  Rearranging<Values, typename Output::Stored, FullRank, uses[At].bytes...>, void>;
};

// The limits are there for the sake of compile time.
template <class Node>
concept PlainOperands = (Node::needs.ports > 1) && (Node::needs.ports <= most_rearranged_ports) &&
                        (Node::needs.sources + Node::needs.positions + Node::needs.channels + Node::needs.maps == 0);

template <class Term, class... Later>
Term first_of(List<Term, Later...> tiers);
template <class Root>
using FirstTier = decltype(first_of(LadderOf<Root, ToDestinations<1>, no_guesses>{}));

// Whether an assignment to one destination only copies.
template <class Root>
concept PlainCopy = PlainOperands<Root> && std::is_void_v<typename ToDestinations<1>::For<FirstTier<Root>>::Sink>;

template <class Root>
consteval auto rearranging_of() {
  if constexpr (!simd::has_permutes || !PlainOperands<Root> || Root::needs.rank < 2) {
    return std::type_identity<void>{};
  } else {
    using Chosen = ToDestinations<1>::For<FirstTier<Root>>;
    if constexpr (!PlainCopy<Root>) {
      return RearrangingFor<FirstTier<Root>, typename Chosen::Sink, full_rank_ports<Root, Root::needs.rank>,
                            simd::Upto<Root::needs.ports>>{};
    } else if constexpr (constexpr u8 bytes = sizeof(typename Chosen::Lane); has_planes<Root> && bytes <= 8) {
      // The library's copies take only evenly spaced rows.
      using Element = simd::Moved<typename Chosen::Lane>;
      using Copy = Call<void, Bundle, Load<LoadedAs<Element>, Input<1, Element>>>;
      return std::type_identity<Rearranging<Copy, Element, 0b11, bytes, bytes>>{};
    } else {
      return std::type_identity<void>{};
    }
  }
}
// For the first tier of an assignment to one destination.
template <class Root>
using RearrangingOf = typename decltype(rearranging_of<Root>())::type;

}  // namespace weft::detail::inline WEFT_ISA
