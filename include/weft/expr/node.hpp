// The nodes of an expression tree. They hold their operands by value and compute nothing.
//
// GCC keeps a tree in memory if it is copied as a block or declared const, so nodes copy one field at a time.
#pragma once

#include <utility>
#include <weft/core/result.hpp>
#include <weft/runtime/pass.hpp>
#include <weft/tensor/buffer.hpp>

namespace weft::detail::inline WEFT_ISA {

// A node's Value is bool (a mask), Whole (an integer of mathematics), float, double, or a complex of the last three.
struct Whole {};
using WholeComplex = std::complex<i64>;

template <class T>
using ValueOf = std::conditional_t<Integer<T>, Whole, std::conditional_t<ComplexInteger<T>, WholeComplex, T>>;
template <class V>
concept Exact = OneOf<V, bool, Whole>;
template <class V>
concept ComplexValue = OneOf<V, WholeComplex, c32, ComplexDouble>;

// What a tree needs of a Pass, and what it needs of the passes beneath its sources.
struct Needs {
  int ports = 0;
  int params = 0;
  int nested_ports = 0;
  int nested_params = 0;
  int sources = 0;
  int positions = 0;
  int channels = 0;
  int maps = 0;    // operations that read an operand at offsets, or at another rate
  int halos = 0;   // those of them that read neighbours
  int costly = 0;  // operations
  int stages = 0;  // sources that are only a pass, here and beneath
  int rank = 0;
  int operand_rank = 0;            // the highest among those that have lengths, as an index has not
  bool counts_from_front = false;  // whether it holds an index<k> with k >= 0
  int index_rank = 0;              // the lowest rank at which such an index has met an operand, or 0
  int loop_depth = 0;

  friend consteval Needs operator+(Needs a, Needs b) {
    return {a.ports + b.ports,
            a.params + b.params,
            a.nested_ports + b.nested_ports,
            a.nested_params + b.nested_params,
            a.sources + b.sources,
            a.positions + b.positions,
            a.channels + b.channels,
            a.maps + b.maps,
            a.halos + b.halos,
            a.costly + b.costly,
            a.stages + b.stages,
            larger(a.rank, b.rank),
            larger(a.operand_rank, b.operand_rank),
            a.counts_from_front || b.counts_from_front,
            a.index_rank == 0 || (b.index_rank != 0 && b.index_rank < a.index_rank) ? b.index_rank : a.index_rank,
            larger(a.loop_depth, b.loop_depth)};
  }
};

// Whether an index would count along another axis here than in the part where it met an operand.
consteval bool moves_an_index(Needs needs) { return needs.index_rank != 0 && needs.index_rank < needs.rank; }

// The needs of operands that have met in an operation. An index that has moved is forgotten, to be reported only once.
consteval Needs having_met(Needs needs) {
  if (moves_an_index(needs)) needs.counts_from_front = false;
  needs.index_rank = needs.counts_from_front && needs.operand_rank > 0 ? needs.rank : 0;
  return needs;
}

// Elements in memory. If Count is above 1, they are channel K of their pixels.
template <class T, int Rank, int Count = 1, int K = 0>
struct Leaf {
  using Value = ValueOf<T>;
  using Stored = T;
  static constexpr Needs needs = {.ports = 1, .channels = Count > 1 ? 1 : 0, .rank = Rank, .operand_rank = Rank};

  WEFT_FUSED Leaf(const T* first, const Shape<Rank>& lengths, const Strides<Rank>& steps, bool side_by_side = true,
                  AxisBits rigid = 0)
      : Leaf(first, lengths, steps, side_by_side, rigid, std::make_integer_sequence<int, Rank>()) {}
  WEFT_FUSED Leaf(const Leaf& other)
      : Leaf(other.data, other.shape, other.strides, Count == 1 || other.adjacent, other.rigid_axes) {}
  Leaf& operator=(const Leaf&) = default;
  ~Leaf() = default;

  const T* data;
  Shape<Rank> shape;
  Strides<Rank> strides;
  bool adjacent;        // whether a pixel's channels lie side by side
  AxisBits rigid_axes;  // as in a Port

 private:
  template <int... Axes>
  WEFT_FUSED Leaf(const T* first, const Shape<Rank>& lengths, const Strides<Rank>& steps, bool side_by_side,
                  AxisBits rigid, std::integer_sequence<int, Axes...> /*axes*/)
      : data(first), shape(lengths[Axes]...), strides(steps[Axes]...), adjacent(side_by_side), rigid_axes(rigid) {}
};

// Contiguous elements that are read in any order.
template <class T>
struct Table {
  using Value = void;
  static constexpr Needs needs = {.ports = 1, .params = 2 + (sizeof(T) == 1 ? 256 / sizeof(Param) : 0)};

  Leaf<T, 1> entries;
};

// A number, a policy or a scale that is known at assignment.
template <class T>
struct Given {
  using Value = ValueOf<T>;
  static constexpr Needs needs = {.params = 1};

  T value;
};

// An integer or a policy that is known at compile time.
template <auto V>
struct Fixed {
  using Value = ValueOf<decltype(V)>;
  static constexpr Needs needs = {};
  static constexpr auto value = V;
};

template <class Node>
inline constexpr bool is_uniform = false;
template <class T>
inline constexpr bool is_uniform<Given<T>> = true;
template <auto V>
inline constexpr bool is_uniform<Fixed<V>> = true;

// A tuple that is an aggregate, and quick to compile.
template <std::size_t I, class T>
struct Slot {
  T item;
};
template <class Indices, class... T>
struct SlotsOf;
template <std::size_t... I, class... T>
struct SlotsOf<std::index_sequence<I...>, T...> : Slot<I, T>... {};
template <class... T>
using Slots = SlotsOf<std::index_sequence_for<T...>, T...>;

template <std::size_t I, class T>
WEFT_INLINE const T& item(const Slot<I, T>& slot) {
  return slot.item;
}
template <std::size_t I, class T>
WEFT_INLINE T& item(Slot<I, T>& slot) {
  return slot.item;
}

// The operands of a source that has more than one.
struct Several {};
// The values for several destinations.
struct Together;

template <std::size_t... I, class... T>
WEFT_INLINE Slots<T...> copy_of(const SlotsOf<std::index_sequence<I...>, T...>& slots) {
  return {{slots.Slot<I, T>::item}...};
}

// The operands of an Apply, with their places where a template can deduce them.
template <class Op, class Indices, class... Args>
struct ArgsOf;
template <class Op, std::size_t... I, class... Args>
struct ArgsOf<Op, std::index_sequence<I...>, Args...> {
  Slots<Args...> args;
};

// Roughly the instructions for one register.
template <class Op>
inline constexpr int cost_of = 1;
template <class Op>
  requires requires { Op::cost; }
inline constexpr int cost_of<Op> = Op::cost;

template <class Op>
inline constexpr bool is_costly = cost_of<Op> >= 20;

template <class Op>
inline constexpr Needs needs_of_op = {.costly = is_costly<Op> ? 1 : 0};

// An operation inside the kernel. Op is its descriptor.
template <class Op, class V, class... Args>
struct Apply : ArgsOf<Op, std::index_sequence_for<Args...>, Args...> {
  WEFT_INLINE Apply(Op /*op*/, const Args&... operands) : Apply::ArgsOf{{{operands}...}} {}
  WEFT_INLINE Apply(const Apply& other) : Apply::ArgsOf{copy_of(other.args)} {}
  Apply& operator=(const Apply&) = default;
  ~Apply() = default;

  using Value = V;
  static constexpr Needs apart = (needs_of_op<Op> + ... + Args::needs);
  static_assert(std::is_same_v<V, Several> || !moves_an_index(apart),
                "weft: index<k> counts axes from the front, so it would leave the axis of the operand beside it, "
                "whose rank is lower; write index<-1> or another negative k, or give that operand a new_axis");
  static constexpr Needs needs = std::is_same_v<V, Several> || std::is_same_v<V, Together> ? apart : having_met(apart);
};

template <class Op, class V, class... Args>
WEFT_INLINE Apply<Op, V, Args...> apply_node(const Args&... args) {
  return {Op{}, args...};
}

// A node, with something that is kept beside it and takes no part in its value.
template <class Node, class Extra>
struct With {
  using Value = typename Node::Value;
  static constexpr Needs needs = Node::needs;

  Node node;
  Extra extra;
};

template <class Operand>
inline constexpr int count_of_operands = 1;
template <class... Each>
inline constexpr int count_of_operands<Apply<Several, Several, Each...>> = sizeof...(Each);

template <class Settings>
consteval int rank_of_source(int operand_rank) {
  if constexpr (requires { Settings::rank; }) return Settings::rank;
  return operand_rank;
}

struct OwnStage;

// An operation that is not element-wise. Each operand is a pass of its own.
template <class Settings, class V, class Operand>
struct Sourced {
  using Value = V;
  static constexpr Needs inner = Operand::needs;
  static constexpr Needs needs = {.ports = 1,
                                  .nested_ports = inner.ports + inner.nested_ports,
                                  .nested_params = inner.params + inner.nested_params,
                                  .sources = inner.sources + count_of_operands<Operand>,
                                  .stages = inner.stages + (std::is_same_v<Settings, OwnStage> ? 1 : 0),
                                  .rank = rank_of_source<Settings>(inner.rank),
                                  .operand_rank = rank_of_source<Settings>(inner.rank)};

  Settings settings;
  Operand operand;
};

// The position along axis K of the pass that reads it.
template <int K>
struct Position {
  using Value = Whole;
  static constexpr Needs needs = {.ports = 1, .positions = 1, .rank = K < 0 ? -K : K + 1, .counts_from_front = K >= 0};
};

template <class Function, class Definition>
struct LetTag;

template <class Tag>
inline constexpr Needs needs_of_definition = {};
template <class Function, class Definition>
inline constexpr Needs needs_of_definition<LetTag<Function, Definition>> = Definition::needs;

// The value that the enclosing Let with the same Tag has computed.
template <class Tag, class V, int Rank>
struct Variable {
  using Value = V;
  static constexpr Needs needs = {.rank = Rank,
                                  .operand_rank = needs_of_definition<Tag>.operand_rank,
                                  .counts_from_front = needs_of_definition<Tag>.counts_from_front,
                                  .index_rank = needs_of_definition<Tag>.index_rank};
};

template <class Tag, class Shared, class Body>
struct Let {
  using Value = typename Body::Value;
  static constexpr Needs needs = Shared::needs + Body::needs;

  Shared shared;
  Body body;
};

}  // namespace weft::detail::inline WEFT_ISA
