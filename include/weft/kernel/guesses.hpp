// What a kernel may guess about its operands, so that it loads and computes less. Assignment checks each guess, and
// takes a kernel that does without it where it fails.
#pragma once

#include <weft/kernel/uses.hpp>

namespace weft::detail::inline WEFT_ISA {

// Bits, for the guesses that a kernel makes.
inline constexpr int no_guesses = 0;
inline constexpr int shared_pixels = 1;
inline constexpr int equal_parts = 2;

// How each port would be used if every channel were read with its own pixels.
template <class Node, class Purpose>
struct UsesAlone {
  struct EachAlone : SeparateChannels {
    static constexpr int leader(int port) { return port; }
  };
  static constexpr int first = Purpose::unlisted_outputs;
  WEFT_LOCAL static constexpr auto uses =
      uses_in<Bound<Node, Context<widest_tier, EachAlone>, first>, first + Node::needs.ports>();
};

// Guesses that channels of one type and count belong to the same pixels, which are then loaded once. Destinations are
// stored together if they are all the channels of a pixel.
template <class Node, class Purpose>
class SharedChannels : public SeparateChannels, UsesAlone<Node, Purpose> {
  using UsesAlone<Node, Purpose>::uses;

  static constexpr bool alike(int a, int b) {
    return uses[a].lane == uses[b].lane && uses[a].channels == uses[b].channels;
  }

 public:
  static constexpr int leader(int port) {
    if (uses[port].channels == 1 || uses[port].lane == LaneType::C32) return -1;
    if (port >= Purpose::outputs) {
      int other = Purpose::outputs;
      while (!alike(other, port)) ++other;
      return other;
    }
    unsigned present = 0;
    for (int other = 0; other < Purpose::outputs; ++other)
      present |= alike(other, port) ? 1U << uses[other].channel : 1U << 4;
    return uses[port].channels == Purpose::outputs && present + 1 == 1U << Purpose::outputs ? 0 : -1;
  }
};

template <int Ports>
struct PortNumbers {
  int at[static_cast<std::size_t>(Ports)];
};

template <class Node, class Purpose, int Ports = Purpose::unlisted_outputs + Node::needs.ports>
WEFT_LOCAL inline constexpr PortNumbers<Ports> pixel_leaders = [] {
  PortNumbers<Ports> leaders = {};
  for (int port = 0; port < Ports; ++port)
    leaders.at[port] = port < Purpose::unlisted_outputs ? -1 : SharedChannels<Node, Purpose>::leader(port);
  return leaders;
}();

// A stencil's operand or a costly operation, and its first port and param.
template <class Node, int AtPort, int AtParam>
struct Repeatable {};

consteval int repeatables(Needs needs) { return needs.halos + needs.costly; }

template <class Node, int AtPort, int AtParam>
struct Repeatables : std::type_identity<List<>> {};
template <class Node, int AtPort, int AtParam>
using RepeatablesIn =
    typename std::conditional_t<(repeatables(Node::needs) > 0 && Node::needs.ports + Node::needs.params > 0),
                                Repeatables<Node, AtPort, AtParam>, std::type_identity<List<>>>::type;

template <bool Wanted, class Node, int AtPort, int AtParam>
using RepeatableIf = std::conditional_t<Wanted, List<Repeatable<Node, AtPort, AtParam>>, List<>>;

template <class Node, class Extra, int AtPort, int AtParam>
struct Repeatables<With<Node, Extra>, AtPort, AtParam> : Repeatables<Node, AtPort, AtParam> {};

template <class Tag, class X, class Body, int AtPort, int AtParam>
struct Repeatables<Let<Tag, X, Body>, AtPort, AtParam> {
  using type = decltype(RepeatableIf<(mentions<Body, Tag>.mapped > 1), X, AtPort, AtParam>{} +
                        RepeatablesIn<X, AtPort, AtParam>{} +
                        RepeatablesIn<Body, AtPort + X::needs.ports, AtParam + X::needs.params>{});
};

template <class Op, class V, class... Args, int AtPort, int AtParam>
struct Repeatables<Apply<Op, V, Args...>, AtPort, AtParam> {
  using Own = std::conditional_t<Maps<Op>, typename FirstTwo<Args...>::First, Apply<Op, V, Args...>>;

  template <std::size_t... I>
  static consteval auto all(std::index_sequence<I...> /*args*/) {
    return (RepeatableIf<(repeatables(needs_of_op<Op>) > 0), Own, AtPort, AtParam>{} + ... +
            RepeatablesIn<Args, AtPort + sum_before(I, Args::needs.ports...),
                          AtParam + sum_before(I, Args::needs.params...)>{});
  }
  using type = decltype(all(std::index_sequence_for<Args...>()));
};

// Both factors of each square of a computed value in the bodies of a node's loops, as in a sum of squared differences.
template <class Node, int AtPort, int AtParam, bool InBody = false>
struct LoopedSquares : std::type_identity<List<>> {};
template <class Node, class Extra, int AtPort, int AtParam, bool InBody>
struct LoopedSquares<With<Node, Extra>, AtPort, AtParam, InBody> : LoopedSquares<Node, AtPort, AtParam, InBody> {};
template <class Settings, class V, class X, int AtPort, int AtParam, bool InBody>
  requires(Sourced<Settings, V, X>::may_loop)
struct LoopedSquares<Sourced<Settings, V, X>, AtPort, AtParam, InBody> : LoopedSquares<X, AtPort + 1, AtParam, true> {};
template <class Op, class V, class... Args, int AtPort, int AtParam, bool InBody>
  requires(InBody || Apply<Op, V, Args...>::needs.loop_depth > 0)
struct LoopedSquares<Apply<Op, V, Args...>, AtPort, AtParam, InBody> {
  using X = typename FirstTwo<Args...>::First;

  template <std::size_t... I>
  static consteval auto all(std::index_sequence<I...> /*args*/) {
    if constexpr (std::same_as<List<Op, Args...>, List<Multiply, X, X>> && X::needs.ports > 1 &&
                  X::needs.loop_depth == 0) {
      return List<Repeatable<X, AtPort, AtParam>, Repeatable<X, AtPort + X::needs.ports, AtParam + X::needs.params>>{};
    } else {
      return (typename LoopedSquares<Args, AtPort + sum_before(I, Args::needs.ports...),
                                     AtParam + sum_before(I, Args::needs.params...), InBody>::type{} +
              ...);
    }
  }
  using type = decltype(all(std::index_sequence_for<Args...>()));
};

// Several outputs of a kernel with Reads often share some steps on one plain operand, as colours share their luma.
template <class Node, class Purpose>
concept SharesPlainSteps = Node::needs.maps > 0 && Purpose::outputs > 1 && Purpose::unlisted_outputs == 0;

template <class Node, int AtPort, int AtParam>
struct PlainSteps : std::type_identity<List<>> {};
template <class Op, class V, class... Args, int AtPort, int AtParam>
  requires(!Maps<Op>)
struct PlainSteps<Apply<Op, V, Args...>, AtPort, AtParam> {
  using Own = Apply<Op, V, Args...>;

  template <std::size_t... I>
  static consteval auto all(std::index_sequence<I...> /*args*/) {
    if constexpr (Own::needs.ports == 1 && Own::needs.maps == 0) {
      return RepeatableIf<(chain_of<Own>.cost > 2), Own, AtPort, AtParam>{};
    } else {
      return (typename PlainSteps<Args, AtPort + sum_before(I, Args::needs.ports...),
                                  AtParam + sum_before(I, Args::needs.params...)>::type{} +
              ...);
    }
  }
  using type = decltype(all(std::index_sequence_for<Args...>()));
};

// Guesses that repeatable parts of one type have the operands and scalars of the first. Their terms are then equal, and
// the compiler computes them once.
template <class Node, class Purpose>
class EqualParts {
  static constexpr int first = Purpose::unlisted_outputs;

  struct Numbers {
    int port[first + Node::needs.ports + 1];
    int param[Node::needs.params + 1];
    bool differ;  // from the ports' and params' own
  };

  static constexpr bool are_read_alike(const PortUse& a, const PortUse& b) {
    // The widest tier has no loops, and so does not read their bodies.
    if (Node::needs.loop_depth > 0 && a.access == Access::Shared && a.bytes == 0 && b.bytes == 0) return true;
    return a.access == b.access && (a.access == Access::Elements || a.access == Access::Shared) && a.bytes > 0 &&
           b.bytes > 0 && a.channels == 1 && b.channels == 1;
  }

  template <class... Part, int... AtPort, int... AtParam>
  static consteval Numbers renumbered(List<Repeatable<Part, AtPort, AtParam>...> /*parts*/) {
    Numbers found = {};
    for (int i = 0; i < first + Node::needs.ports; ++i) found.port[i] = i;
    for (int i = 0; i < Node::needs.params; ++i) found.param[i] = i;
    if constexpr (sizeof...(Part) > 1) {
      const auto& uses = UsesAlone<Node, Purpose>::uses;
      const int ports[] = {AtPort...};
      const int params[] = {AtParam...};
      const auto equate = [&](int earlier, int port, int param, Needs needs) {
        for (int i = 0; i < needs.ports && ports[earlier] != port; ++i) {
          if (!are_read_alike(uses[port + i], uses[ports[earlier] + i])) continue;
          found.port[port + i] = found.port[ports[earlier] + i];
          found.differ = true;
        }
        for (int i = 0; i < needs.params && params[earlier] != param; ++i) {
          found.param[param + i] = found.param[params[earlier] + i];
          found.differ = true;
        }
      };
      using Types = List<Part...>;
      (equate(place_in<Part>(Types{}), AtPort, AtParam, Part::needs), ...);
    }
    return found;
  }

 public:
  WEFT_LOCAL static constexpr Numbers numbers = renumbered(
      RepeatablesIn<Node, first, 0>{} + typename LoopedSquares<Node, first, 0>::type{} +
      typename PlainSteps<std::conditional_t<SharesPlainSteps<Node, Purpose>, Node, void>, first, 0>::type{});

  WEFT_FUSED static bool have_equal_params(const Param* params) {
    return [params]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      return ((numbers.param[I] == I || params[I] == params[numbers.param[I]]) && ...);
    }(simd::Upto<Node::needs.params>());
  }
};

template <class Node, class Purpose, int Guesses>
struct GroupingFor : std::conditional<Guesses == shared_pixels, SharedChannels<Node, Purpose>, SeparateChannels> {};
template <class Node, class Purpose, int Guesses>
  requires((Guesses & equal_parts) != 0)
struct GroupingFor<Node, Purpose, Guesses> {
  struct type : GroupingFor<Node, Purpose, Guesses & ~equal_parts>::type {
    static constexpr int port(int own) { return EqualParts<Node, Purpose>::numbers.port[own]; }
    static constexpr int param(int own) { return EqualParts<Node, Purpose>::numbers.param[own]; }
  };
};

// All the guesses that would change a kernel.
template <class Node, class Purpose>
consteval int guesses_for() {
  int guesses = no_guesses;
  if constexpr (Node::needs.channels > 0) {
    for (int port = 0; port < Node::needs.ports; ++port) {
      if (SharedChannels<Node, Purpose>::leader(Purpose::unlisted_outputs + port) >= 0) guesses = shared_pixels;
    }
  }
  if constexpr (repeatables(Node::needs) > 1 || SharesPlainSteps<Node, Purpose> || Node::needs.loop_depth > 0) {
    if (EqualParts<Node, Purpose>::numbers.differ) guesses |= equal_parts;
  }
  return guesses;
}

// The guesses to try when these fail.
consteval int fewer_guesses(int guesses) { return (guesses & equal_parts) != 0 ? guesses & ~equal_parts : no_guesses; }

}  // namespace weft::detail::inline WEFT_ISA
