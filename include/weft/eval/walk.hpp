// Visits a tree's ports and params from left to right, the order in which terms number them.
#pragma once

#include <weft/core/policy.hpp>
#include <weft/expr/node.hpp>

namespace weft::detail::inline WEFT_ISA {

WEFT_LOCAL inline constexpr Fault unknown_policy = {ErrorCode::BadArgument,
                                                    "a policy is none of its type's enumerators"};

WEFT_LOCAL inline constexpr Fault scattered_rows = {ErrorCode::BadArgument,
                                                    "planes cannot be read here; assign them to a Tensor first"};

// The base of a visitor, which adds leaf(), table() and source(). It writes the params and keeps the first fault.
struct Walker {
  Param* param;
  const Fault* fault = nullptr;
  bool in_linspace = false;  // whose index has the length that was asked for

  WEFT_FUSED void note(const Fault* found) { fault = fault != nullptr ? fault : found; }
  // Equal values give equal params, so that equal passes can be recognised.
  template <class T>
  WEFT_FUSED void put(const T& value) {
    Param bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    *param++ = bits;
  }
  WEFT_FUSED void position(int /*axis*/) {}
  // For a visitor that reads no rows from their addresses.
  WEFT_FUSED void scatter_last_leaf(const void* /*addresses*/) { note(&scattered_rows); }
};

template <class T, int Rank, int Count, int K>
WEFT_FUSED void walk(const Leaf<T, Rank, Count, K>& node, auto& visitor) {
  visitor.leaf(node);
}

template <class T>
WEFT_FUSED void walk(const Table<T>& node, auto& visitor) {
  visitor.table(node.entries);
  visitor.put(node.entries.data);
  visitor.put(node.entries.shape[0]);
  if constexpr (sizeof(T) == 1) {
    const Index size = visitor.fault == nullptr ? smaller<Index>(node.entries.shape[0], 256) : 0;
    auto* const padded = reinterpret_cast<u8*>(visitor.param);
    if (size > 0) {
      __builtin_memcpy(padded, node.entries.data, static_cast<std::size_t>(size));
      __builtin_memset(padded + size, padded[size - 1], static_cast<std::size_t>(256 - size));
    }
    visitor.param += 256 / sizeof(Param);
  }
}

template <class T>
WEFT_FUSED void walk(const Given<T>& node, auto& visitor) {
  visitor.put(node.value);
  if constexpr (std::same_as<T, RoundingPolicy>) visitor.note(node.value > T::NearestAway ? &unknown_policy : nullptr);
  if constexpr (std::same_as<T, ConvertPolicy>) visitor.note(node.value > T::Wrap ? &unknown_policy : nullptr);
}

template <auto V>
WEFT_FUSED void walk(const Fixed<V>& /*node*/, auto& /*visitor*/) {}

template <class Tag, class V, int Rank>
WEFT_FUSED void walk(const Variable<Tag, V, Rank>& /*node*/, auto& /*visitor*/) {}

template <int K>
WEFT_FUSED void walk(const Position<K>& /*node*/, auto& visitor) {
  visitor.position(K);
}

template <class Settings, class V, class Operand>
WEFT_FUSED void walk(const Sourced<Settings, V, Operand>& node, auto& visitor) {
  visitor.source(node);
}

// What a With keeps beside its node.
template <class Extra>
  requires requires(const Extra& extra) { extra.fault(); }
WEFT_FUSED void walk(const Extra& extra, auto& visitor) {
  visitor.note(extra.fault());
}

// Only the operation's own check of its operands.
template <class Op, std::size_t... I, class... Args>
WEFT_FUSED void walk(const ArgsOf<Op, std::index_sequence<I...>, Args...>& node, auto& visitor) {
  visitor.note(Op::fault(node.args.Slot<I, Args>::item...));
}

// The parts of a tree at which a walk has work to do, and their offsets in it. The steps between them take no function,
// since GCC would optimise all that lies beneath each of those again.
template <class Parts, std::size_t... Offsets>
struct Route;
template <class... Parts, std::size_t... Offsets>
struct Route<void(Parts*...), Offsets...> {
  WEFT_FUSED static void follow([[maybe_unused]] const void* tree, [[maybe_unused]] auto& visitor) {
    (walk(*static_cast<const Parts*>(static_cast<const void*>(static_cast<const char*>(tree) + Offsets)), visitor),
     ...);
  }
};
using NoRoute = Route<void()>;

// The route through a struct of these members, after `Before`. `End` is where the earlier members end.
template <class Before, std::size_t End, class... Members>
struct RouteThrough {
  using type = Before;
  static constexpr std::size_t end = End;
};

template <class Node>
struct RouteIn {
  using type = Route<void(Node*), 0>;
};
template <class Node>
using RouteOf = typename RouteIn<Node>::type;

template <class First, class Second, std::size_t Shift>
struct Joined;
template <class... A, std::size_t... AtA, class... B, std::size_t... AtB, std::size_t Shift>
struct Joined<Route<void(A*...), AtA...>, Route<void(B*...), AtB...>, Shift> {
  using type = Route<void(A*..., B*...), AtA..., (Shift + AtB)...>;
};

template <class Member, std::size_t End>
inline constexpr std::size_t offset_after = (End + alignof(Member) - 1) / alignof(Member) * alignof(Member);

template <class Before, std::size_t End, class Next, class... Later>
struct RouteThrough<Before, End, Next, Later...>
    : RouteThrough<typename Joined<Before, RouteOf<Next>, offset_after<Next, End>>::type,
                   offset_after<Next, End> + sizeof(Next), Later...> {};

template <auto V>
struct RouteIn<Fixed<V>> {
  using type = NoRoute;
};
template <class Tag, class V, int Rank>
struct RouteIn<Variable<Tag, V, Rank>> {
  using type = NoRoute;
};
template <class Tag, class X, class Body>
struct RouteIn<Let<Tag, X, Body>> : RouteThrough<NoRoute, 0, X, Body> {
  static_assert(sizeof(Let<Tag, X, Body>) == offset_after<Let<Tag, X, Body>, RouteIn::end>);
};
template <class Node, class Extra>
struct RouteIn<With<Node, Extra>> : RouteIn<Node> {};
template <class Node, class Extra>
  requires requires(const Extra& extra) { extra.fault(); }
struct RouteIn<With<Node, Extra>> : Joined<Route<void(Extra*), offset_after<Extra, sizeof(Node)>>, RouteOf<Node>, 0> {};

template <class Op, class... Args>
concept ChecksOperands = requires(const Args&... args) { Op::fault(args...); };
template <class Op, class... Args>
using OwnRoute = std::conditional_t<ChecksOperands<Op, Args...>,
                                    Route<void(ArgsOf<Op, std::index_sequence_for<Args...>, Args...>*), 0>, NoRoute>;

template <class Op, class V, class... Args>
struct RouteIn<Apply<Op, V, Args...>> : RouteThrough<OwnRoute<Op, Args...>, 0, Args...> {
  static_assert(sizeof(Apply<Op, V, Args...>) == offset_after<Apply<Op, V, Args...>, RouteIn::end>);
};

template <class Op, class V, class... Args>
WEFT_FUSED void walk(const Apply<Op, V, Args...>& node, auto& visitor) {
  RouteOf<Apply<Op, V, Args...>>::follow(&node, visitor);
}
template <class Node, class Extra>
WEFT_FUSED void walk(const With<Node, Extra>& node, auto& visitor) {
  RouteOf<With<Node, Extra>>::follow(&node, visitor);
}
template <class Tag, class X, class Body>
WEFT_FUSED void walk(const Let<Tag, X, Body>& node, auto& visitor) {
  RouteOf<Let<Tag, X, Body>>::follow(&node, visitor);
}

struct ShapedLike;

template <class V, class Values, class Unread>
struct RouteIn<Apply<ShapedLike, V, Values, Unread>> {
  using type = Route<void(Apply<ShapedLike, V, Values, Unread>*), 0>;
};

template <class V, class Values, class Unread>
WEFT_FUSED void walk(const Apply<ShapedLike, V, Values, Unread>& node, auto& visitor) {
  visitor.in_linspace = true;
  walk(item<0>(node.args), visitor);
  visitor.in_linspace = false;
  walk(item<1>(node.args), visitor);
}

}  // namespace weft::detail::inline WEFT_ISA
