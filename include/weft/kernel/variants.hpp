// The kernels that one expression compiles to, and the choice among them.
#pragma once

#include <weft/kernel/guesses.hpp>
#include <weft/kernel/ordinary.hpp>
#include <weft/plan/bind.hpp>
#include <weft/plan/bytecode.hpp>
#include <weft/plan/complex_integers.hpp>
#include <weft/plan/division.hpp>
#include <weft/plan/equal_terms.hpp>
#include <weft/plan/left_shifts.hpp>
#include <weft/plan/lookup.hpp>
#include <weft/plan/noise.hpp>
#include <weft/plan/quantized.hpp>
#include <weft/plan/scalar_division.hpp>
#include <weft/plan/shaped.hpp>
#include <weft/plan/weighted_sums.hpp>

namespace weft::detail::inline WEFT_ISA {

// A root's destinations are the interpreter's to store to, if they are plain integers.
template <int... At, std::integral... T, class Values>
struct Assemble<Term<Store, void, no_limit, Term<Together, Together, no_limit, Input<At, T>...>, Values>, List<>>
    : Assemble<Values, List<>> {};

template <class Outputs, class Values>
struct WithEqualTermsShared<Term<Store, void, no_limit, Outputs, Values>>
    : std::type_identity<Term<Store, void, no_limit, Outputs, typename WithEqualTermsShared<Values>::type>> {};

// What a purpose makes of one of a node's terms.
template <class Node, class Purpose, class T>
using Fulfilled = typename Purpose::template For<
    typename std::conditional_t<(Node::needs.costly > 1), WithEqualTermsShared<T>, std::type_identity<T>>::type>;

template <class Node>
using BytecodeOf = Bytecode<WidestTerm<Node>>;

// Whether the interpreter takes over where the usual tiers fail, so that the rarer ones need no compiling.
template <class Node>
consteval bool leaves_tiers_to_library() {
  if constexpr (LikelyTerm<Node>::guesses) return BytecodeOf<Node>::exists;
  return false;
}

inline constexpr int all_tiers = 9;

// The distinct terms of the tiers, up to the first that guesses nothing. Short of all_tiers, they are the first `Most`,
// and leave out the widest.
template <class Node, class Groups, int First, int Most, int Rung = 0, Scaling Scaled = Scaling::Absent, class... Found>
consteval auto ladder() {
  constexpr Tier tier = tier_at(Rung, Scaled);
  if constexpr (Most < all_tiers && tier.cap == widest_tier.cap) {
    return List<Found...>{};
  } else if constexpr (tier.cap == 0 || (tier.unsigned_sums && Node::needs.sources == 0) ||
                       (tier.long_products && !LikelyTerm<Node>::rescales)) {
    return ladder<Node, Groups, First, Most, Rung + 1, Scaled, Found...>();
  } else {
    using T = Bound<Node, Context<tier, Groups>, First>;
    if constexpr (OneOf<T, Found...>) {
      return ladder<Node, Groups, First, Most, Rung + 1, Scaled, Found...>();
    } else if constexpr (!T::guesses || sizeof...(Found) + 1 == Most) {
      return List<Found..., T>{};
    } else {
      return ladder<Node, Groups, First, Most, Rung + 1, scaling_in<T>(Scaled), Found..., T>();
    }
  }
}

// How many tiers are worth compiling for speed.
template <class Node>
consteval int usual_tiers() {
  if constexpr (Node::needs.sources > 0) {
    return std::same_as<LikelyTerm<Node>, Bound<Node, Context<tier_at(1, Scaling::Absent), SeparateChannels>>> ? 2 : 3;
  }
  return 2;
}

// Whether a kernel heeds a step of 0 in those of its ports that read plain elements.
template <int Ports>
consteval bool heeds_broadcasts(const PortUses<Ports>& uses, int outputs, bool has_rows) {
  int inputs = 0;
  for (int port = outputs; port < Ports; ++port) inputs += uses[port].access == Access::Elements ? 1 : 0;
  return kernel_takes_broadcasts(has_rows, inputs);
}

// Only what the loop nest asks about, so that many kernels share one Layout and the code that depends on it.
template <int Ports>
consteval PortUses<Ports> as_the_loop_sees(PortUses<Ports> uses, int unlisted_outputs, bool takes_broadcasts) {
  for (int port = 1; port < unlisted_outputs; ++port) uses.at[port].access = Access::Elements;
  for (PortUse& use : uses.at) {
    use = {use.access, use.lane == LaneType::C32 ? use.lane : LaneType::Other, takes_broadcasts ? use.bytes : u8{0}};
  }
  return uses;
}

template <int Ports, PortUses<Ports> Used, int Outputs, bool Rows, class Reading = NoReads>
struct KernelLayout {
  using Mapped = Reading;
  static constexpr int ports = Ports;
  static constexpr int cursors = Ports + Mapped::count;
  static constexpr int outputs = Outputs;
  static constexpr bool has_rows = Rows;
  static constexpr bool takes_broadcasts = heeds_broadcasts(Used, Outputs, Rows);
  WEFT_LOCAL static constexpr PortUses<Ports> uses = Used;
};

template <class Node, class Purpose, int Guesses, class Terms, class Indices>
struct VariantsOf;
template <class Node, class Purpose, int Guesses, class... T, int... Tiers>
struct VariantsOf<Node, Purpose, Guesses, List<T...>, std::integer_sequence<int, Tiers...>> {
  static constexpr int count = sizeof...(T);

  // Calls visit(reads) with the type that lists a tier's Reads.
  WEFT_FUSED static void with_reads(int tier, const auto& visit) {
    static_cast<void>(((tier == Tiers && (visit(ReadsOf<Node, Purpose, T>{}), true)) || ...));
  }

  static constexpr bool is_checked = (T::checked || ...);

  // The first tier whose guesses hold, or `count`. For literal scalars the compiler works the first two out.
  WEFT_INLINE static int choose([[maybe_unused]] const Facts& facts) {
    if constexpr (is_checked) {
      if (ChecksOf<typename FirstTwo<T...>::First>::verify(facts)) return 0;
      if constexpr (count > 1) {
        if (ChecksOf<typename FirstTwo<T...>::Second>::verify(facts)) return 1;
      }
      if constexpr (count > 2) return choose_from(Facts(facts), 2);
    }
    return is_checked ? count : 0;
  }
  [[gnu::noinline]] static int choose_from(const Facts& facts, int first) {
    int tier = count;
    static_cast<void>(((Tiers >= first && ChecksOf<T>::verify(facts) && (tier = Tiers, true)) || ...));
    return tier;
  }

  template <class Term>
  using SinkOf = typename Fulfilled<Node, Purpose, Term>::Sink;

  // The DataGuess that a tier makes, or void. Lanes that only a rare scalar widens are not worth one.
  template <class Term, int Tier>
  static consteval auto guess_about_data() {
    if constexpr (Term::wide && Node::needs.loop_depth == 0) {
      if constexpr ((LikelyTerm<Node>::wide || (Node::needs.sources > 0 && Tier < usual_tiers<Node>())) &&
                    store_alike<SinkOf<Term>, SinkOf<Term>>) {
        return best_guess<Term, SinkOf, small_ports<Node, Node::needs.rank> << Purpose::unlisted_outputs>();
      } else {
        return use<void>;
      }
    } else {
      return use<void>;
    }
  }

  template <class Term, int Tier, class Sink = SinkOf<Term>>
  static consteval Pace pace() {
    constexpr bool usual = (Guesses & shared_pixels) != 0 || Node::needs.channels == 0;
    constexpr bool fallback = Tier > 0 && !Term::guesses;
    if constexpr (requires { Sink::pace; }) return Sink::pace;
    return pace_for(Sink::weight, usual && Tier < usual_tiers<Node>() && !fallback, fallback);
  }

  template <class Term, int Tier>
  static consteval Variant variant() {
    constexpr int ports = Purpose::unlisted_outputs + Node::needs.ports;
    constexpr bool has_rows = Node::needs.rank > 1;
    constexpr auto& uses = uses_of<Term, ports>;
    constexpr bool broadcasts = heeds_broadcasts(uses, Purpose::outputs, has_rows);
    using Mapped = ReadsOf<Node, Purpose, Term>;
    using Layout = KernelLayout<ports, as_the_loop_sees(uses, Purpose::unlisted_outputs, broadcasts), Purpose::outputs,
                                has_rows, Mapped>;
    using Sink = SinkOf<Term>;
    using Guessed = typename decltype(guess_about_data<Term, Tier>())::type;
    constexpr LaneType lane = lane_type_of<typename Fulfilled<Node, Purpose, Term>::Lane>();
    if constexpr (std::is_void_v<Sink>) {
      return {nullptr, 0, 1, 1, lane, uses.at, Mapped::all, broadcasts};
    } else {
      using Usual = typename std::conditional_t<std::is_void_v<Guessed>, Fulfilled<Node, Purpose, Term>, Guessed>::Sink;
      constexpr int cost = Usual::weight.cost * Usual::weight.widest * 64 / simd::register_bytes;
      constexpr Pace chosen = pace<Term, std::is_void_v<Guessed> ? Tier : 0, Usual>();
      constexpr int shortest_row = chosen.masked ? smaller(chosen.step, larger(chosen.step / 4, 8)) : chosen.step;
      Kernel run = nullptr;
      if constexpr (std::is_void_v<Guessed>) {
        run = kernel<Sink, Layout, chosen>;
      } else {
        run = guessing_kernel<Guessed, Sink, Layout, chosen, pace<Term, Tier>(), uses_of<Term, ports>>;
      }
      return {run, chosen.step, shortest_row, cost, lane, uses.at, Mapped::all, broadcasts};
    }
  }

  // Returns the step.
  static int explain(int tier, const Param* params, Notes& notes) {
    const auto note = [&]<class Chosen, class Guessed>(Chosen /*for*/, std::type_identity<Guessed> /*guess*/) {
      if constexpr (!std::is_void_v<Guessed>) {
        typename Guessed::Sink(params).explain(notes);
        notes.add_idiom("lanes for ordinary values");
      } else if constexpr (std::is_void_v<typename Chosen::Sink>) {
        notes.add_lane(lane_type_of<typename Chosen::Lane>());
      } else {
        typename Chosen::Sink(params).explain(notes);
      }
    };
    ((tier == Tiers ? note(Fulfilled<Node, Purpose, T>{}, guess_about_data<T, Tiers>()) : void()), ...);
    return table[tier].step;
  }

  WEFT_LOCAL static constexpr Variant table[sizeof...(T)] = {variant<T, Tiers>()...};
};

// How many tiers are compiled at most. Variants that guess exist for the usual ones only. A product with a scalar gets
// one more, since a Q16 factor is common and is ten times slower when interpreted; and a requantisation
// another.
template <class Node, int Guesses>
consteval int compiled_tiers() {
  if constexpr (Guesses != no_guesses) {
    return usual_tiers<Node>();
  } else if constexpr (leaves_tiers_to_library<Node>()) {
    return usual_tiers<Node>() + (LikelyTerm<Node>::scaling == Scaling::Absent ? 0 : 1) + LikelyTerm<Node>::rescales;
  } else {
    return all_tiers;
  }
}

template <class Node, class Purpose, int Guesses>
using LadderOf = decltype(ladder<Node, typename GroupingFor<Node, Purpose, Guesses>::type, Purpose::unlisted_outputs,
                                 compiled_tiers<Node, Guesses>()>());

template <class Node, class Purpose, int Guesses>
using Variants = VariantsOf<Node, Purpose, Guesses, LadderOf<Node, Purpose, Guesses>,
                            simd::Upto<length_of(LadderOf<Node, Purpose, Guesses>{})>>;

}  // namespace weft::detail::inline WEFT_ISA
