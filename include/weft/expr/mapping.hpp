// Reading an operand at fixed offsets or at another rate, inside the kernel. A map is pushed down to the loads, which
// is sound for a chain: a tree of one operand, all of whose loads have one geometry. Anything else becomes a stage.
#pragma once

#include <weft/expr/sourced.hpp>

namespace weft::detail::inline WEFT_ISA {

// Slots count axes from the last.
struct Map {
  // GCC 12 may give zeros for the elements of a constant array that only their defaults have set.
  constexpr Map() {
    for (AxisMap& slot : on) slot = {0, 0, 0, 1, 1};
  }

  AxisMap on[max_rank];

  constexpr bool operator==(const Map&) const = default;

  [[nodiscard]] constexpr bool has_halo() const {
    bool found = false;
    for (const AxisMap& slot : on) found = found || slot.halo > 0;
    return found;
  }
  [[nodiscard]] constexpr bool repeats() const {
    bool found = false;
    for (const AxisMap& slot : on) found = found || slot.repeat > 1;
    return found;
  }
  // What decides the result's shape.
  [[nodiscard]] constexpr Map geometry() const {
    Map kept = *this;
    for (AxisMap& slot : kept.on) slot.offset = 0;
    return kept;
  }
};

// The most that any field of an AxisMap may be.
inline constexpr int most_reach = 0xfff;

// A Map as a template argument. Most of it is zeros, which keeps symbols short, and so compiling quick.
struct PackedMap {
  constexpr PackedMap(const Map& map) {
    for (int slot = 0; slot < max_rank; ++slot) {
      const AxisMap& axis = map.on[slot];
      for (const int field : {axis.repeat - 1, axis.step - 1, +axis.least, +axis.halo, +axis.offset})
        fields[slot] = fields[slot] * (most_reach + 1) + field;
    }
  }

  [[nodiscard]] constexpr AxisMap on(int slot) const {
    const auto field = [&](int k, int bias) { return static_cast<i16>((fields[slot] >> 12 * k & most_reach) + bias); };
    return {field(0, 0), field(1, 0), field(2, 0), field(3, 1), field(4, 1)};
  }
  [[nodiscard]] constexpr Map unpacked() const {
    Map map;
    for (int slot = 0; slot < max_rank; ++slot) map.on[slot] = on(slot);
    return map;
  }

  i64 fields[max_rank] = {};
};

// Whether `composed` can express the one map over the other.
constexpr bool composes(const Map& outer, const Map& inner) {
  bool can = true;
  for (int slot = 0; slot < max_rank; ++slot) {
    const AxisMap a = outer.on[slot];
    const AxisMap b = inner.on[slot];
    const int span = b.halo + (a.halo + 1) * b.step;
    const int repeat = a.repeat * b.repeat;
    can = can && span < most_reach && a.step * b.step < most_reach && repeat < most_reach &&
          (repeat == 1 || (span == 1 && a.step == 1));
  }
  return can;
}

// For a result that reads, through `outer`, values that read an operand through `inner`.
constexpr Map composed(const Map& outer, const Map& inner) {
  Map both;
  for (int slot = 0; slot < max_rank; ++slot) {
    const AxisMap a = outer.on[slot];
    const AxisMap b = inner.on[slot];
    const int least = a.least == 0 ? 0 : b.halo + (a.least - 1) * b.step + 1;
    both.on[slot] = {.offset = static_cast<i16>(b.offset + a.offset * b.step),
                     .halo = static_cast<i16>(b.halo + a.halo * b.step),
                     .least = static_cast<i16>(larger<int>(b.least, least)),
                     .step = static_cast<i16>(a.step * b.step),
                     .repeat = static_cast<i16>(a.repeat * b.repeat)};
  }
  return both;
}

// Neighbours on the slot `last` and the one before it, numbered in row-major order.
struct Neighbourhood {
  int rows;
  int columns;
  int last;

  [[nodiscard]] constexpr Map of(int neighbour) const {
    const auto along = [](int offset, int size) {
      return AxisMap{static_cast<i16>(offset), static_cast<i16>(size - 1), static_cast<i16>(size - 1)};
    };
    Map map;
    map.on[last] = along(neighbour % columns, columns);
    if (rows > 1) map.on[last + 1] = along(neighbour / columns, rows);
    return map;
  }
};

// The base of a descriptor that reads its one operand through maps. It has their `geometry`, and counts its `loads`.
struct ReadsThroughMaps {};

template <class Op>
concept Maps = std::is_base_of_v<ReadsThroughMaps, Op>;

template <Maps Op>
inline constexpr Needs needs_of_op<Op> = {.maps = 1, .halos = Op::geometry.has_halo() ? 1 : 0};

template <PackedMap M>
struct Mapping : ReadsThroughMaps {
  static constexpr Map map = M.unpacked();
  static constexpr Map geometry = map.geometry();
  static constexpr int loads = 1;
  static constexpr int cost = 0;
};

template <PackedMap M, class Node>
WEFT_FUSED auto mapped(const Node& node) {
  return apply_node<Mapping<M>, typename Node::Value>(node);
}

// Chains

struct Chain {
  bool holds = true;
  int cost = 0;                 // of its loads and operations
  bool has_plain_lanes = true;  // whether registers can thin out or repeat the elements that it loads
  Map geometry = {};            // from its Origin
  Map from_memory = {};         // ... and from the port beneath that
};

// A chain's Origin is the Tag of the variable that it reads, or this, or void if it reads only scalars.
struct FromPort {};

template <class Node>
struct ChainOf {
  using Origin = std::conditional_t<is_uniform<Node>, void, FromPort>;
  static constexpr Chain value = [] {
    if constexpr (requires { typename Node::Stored; }) {
      return Chain{!OneOf<typename Node::Value, WholeComplex, ComplexDouble>, 1,
                   !OneOf<typename Node::Stored, c32, int24>};
    } else {
      return Chain{is_uniform<Node>};
    }
  }();
};

template <class Node>
inline constexpr Chain chain_of = ChainOf<Node>::value;

template <class T>
struct ChainOf<Table<T>> : ChainOf<Fixed<0>> {};
template <class Node, class Extra>
struct ChainOf<With<Node, Extra>> : ChainOf<Node> {};

template <class Settings, class V, class Operand>
struct ChainOf<Sourced<Settings, V, Operand>> {
  using Origin = FromPort;
  // A source with more ports may be computed in the kernel.
  static constexpr Chain value = {Sourced<Settings, V, Operand>::needs.ports == 1, 1, !ComplexValue<V>};
};

template <class Function, class Definition, class V, int Rank>
struct ChainOf<Variable<LetTag<Function, Definition>, V, Rank>> {
  using Origin = LetTag<Function, Definition>;
  static constexpr Chain defined = chain_of<Definition>;
  static constexpr Chain value = {defined.holds, defined.cost, defined.has_plain_lanes, {}, defined.from_memory};
};

template <class Tag, class X, class Body>
struct ChainOf<Let<Tag, X, Body>> {
  using Origin = typename ChainOf<X>::Origin;
  static constexpr Chain value = [] {
    Chain chain = chain_of<Body>;
    chain.holds = chain.holds && chain_of<X>.holds && std::same_as<typename ChainOf<Body>::Origin, Tag>;
    if (chain.holds) chain.geometry = composed(chain.geometry, chain_of<X>.geometry);
    return chain;
  }();
};

template <class... Origins>
struct FirstOrigin : std::type_identity<void> {};
template <class First, class... Rest>
struct FirstOrigin<First, Rest...> : std::type_identity<First> {};
template <class... Rest>
struct FirstOrigin<void, Rest...> : FirstOrigin<Rest...> {};

template <class Op, class V, class... Args>
struct ChainOf<Apply<Op, V, Args...>> {
  using Origin = typename FirstOrigin<typename ChainOf<Args>::Origin...>::type;
  static constexpr Chain value = [] {
    Chain chain = {!OneOf<V, WholeComplex, ComplexDouble> &&
                   (OneOf<typename ChainOf<Args>::Origin, Origin, void> && ...)};
    int operands = 0;
    const auto join = [&](const Chain& part, bool is_scalar) {
      chain.holds = chain.holds && part.holds;
      if (is_scalar) return;
      if (operands++ > 0)
        chain.holds = chain.holds && !std::same_as<Origin, FromPort> && chain.geometry == part.geometry;
      chain = {chain.holds, smaller(chain.cost + part.cost, 1 << 20), part.has_plain_lanes, part.geometry,
               part.from_memory};
    };
    (join(chain_of<Args>, std::is_void_v<typename ChainOf<Args>::Origin>), ...);
    if constexpr (Maps<Op>) {
      chain.cost *= Op::loads;
      chain.geometry = composed(Op::geometry, chain.geometry);
      chain.from_memory = composed(Op::geometry, chain.from_memory);
    }
    chain.cost += cost_of<Op>;
    return chain;
  }();
};

// Past this, storing values and loading them again is quicker than computing them for each neighbour.
inline constexpr int most_recomputed_cost = 18;

// Whether the kernel can read a chain so many times through a map, and gains by it.
consteval bool takes_map(const Chain& chain, const Map& map, int loads) {
  if (!chain.holds || !composes(map, chain.from_memory)) return false;
  const AxisMap along_row = composed(map, chain.from_memory).on[0];
  if (along_row.step > 4 || along_row.repeat > 4 || along_row.repeat == 3) return false;
  if (along_row.step * along_row.repeat > 1 && !chain.has_plain_lanes) return false;
  if (map.repeats()) return chain.cost <= 1 && !chain.from_memory.has_halo();
  return !chain.from_memory.repeats() && (loads == 1 || chain.cost <= 1 || chain.cost * loads <= most_recomputed_cost);
}

template <class Node>
WEFT_FUSED Sourced<OwnStage, typename Node::Value, Node> staged(const Node& node) {
  return {{}, node};
}

// The node, or a stage of it, ready to be read through maps of a geometry.
template <PackedMap Geometry, int Loads, class Node>
WEFT_FUSED auto mappable(const Node& node) {
  if constexpr (takes_map(chain_of<Node>, Geometry.unpacked(), Loads)) {
    return node;
  } else {
    return staged(node);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
