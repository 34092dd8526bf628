// Table lookups.
#pragma once

#include <weft/expr/expression.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

WEFT_LOCAL inline constexpr Fault empty_table = {ErrorCode::BadArgument,
                                                 "lookup needs a table with at least one entry"};
WEFT_LOCAL inline constexpr Fault strided_table = {
    ErrorCode::BadArgument, "lookup needs a contiguous table; assign this one to a Tensor first"};

// (table, index)
template <class T>
struct Lookup {
  static constexpr Interval fixed_range = values_of<std::conditional_t<Integer<T>, T, bool>>;

  WEFT_FUSED static const Fault* fault(const Table<T>& table, const auto& /*index*/) {
    const Index size = table.entries.shape[0];
    return size == 0 ? &empty_table : size > 1 && table.entries.strides[0] != 1 ? &strided_table : nullptr;
  }
};

// A table of several axes, in any layout. Its params are its address, and each axis's length and stride.
template <class T, int Rank>
struct StridedTable {
  using Value = void;
  static constexpr Needs needs = {.ports = 1, .params = 1 + 2 * Rank};

  Leaf<T, Rank> entries;
};

template <class T, int Rank>
WEFT_FUSED void walk(const StridedTable<T, Rank>& node, auto& visitor) {
  const Leaf<T, Rank>& entries = node.entries;
  if constexpr (requires { visitor.describes_ports; }) {
    visitor.table(entries);
  } else {
    // A visitor that has no ports only keeps its destination clear of the entries.
    Index first = 0;
    Index last = 0;
    for (int k = 0; k < Rank; ++k)
      (entries.strides[k] < 0 ? first : last) += larger<Index>(entries.shape[k] - 1, 0) * entries.strides[k];
    visitor.table(
        Leaf<T, 1>(entries.data + (visitor.fault == nullptr ? first : 0), Shape{last - first + 1}, Strides{1}));
  }
  visitor.put(entries.data);
  for (int k = 0; k < Rank; ++k) {
    visitor.put(entries.shape[k]);
    visitor.put(entries.strides[k]);
  }
}

// (table, an index for each axis)
template <class T>
struct LookupByAxes {
  static constexpr Interval fixed_range = Lookup<T>::fixed_range;

  WEFT_FUSED static const Fault* fault(const auto& table, const auto&... /*indices*/) {
    return table.entries.shape.size() == 0 ? &empty_table : nullptr;
  }
};

template <class Node>
inline constexpr bool is_dequantized = false;
template <class... Args>
inline constexpr bool is_dequantized<Apply<Dequantize, float, Args...>> = true;
template <class Node, class Extra>
inline constexpr bool is_dequantized<With<Node, Extra>> = is_dequantized<Node>;

template <class Node>
consteval void require_index() {
  if constexpr (is_dequantized<Node>) {
    static_assert(never<Node>, "weft: a quantized tensor stands for floats; to look up its codes, say codes(q)");
  } else {
    static_assert(AllExact<Node>, "weft: lookup takes an integer index; say how to round, as in cast<int>(x, down)");
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <detail::Stored Entries, class... X>
  requires detail::Operands<X...>
WEFT_FUSED auto lookup(Entries&& table, X&&... indices) {
  using namespace detail;
  if constexpr (rank_v<Entries> == sizeof...(X) && AllExact<NodeOf<X>...>) {
    auto entries = view(table);
    using T = RawOf<typename decltype(entries)::value_type>;
    constexpr int rank = sizeof...(X);
    using Op = std::conditional_t<rank == 1, Lookup<T>, LookupByAxes<T>>;
    using Layout = std::conditional_t<rank == 1, Table<T>, StridedTable<T, rank>>;
    auto found = apply_node<Op, ValueOf<T>>(Layout{leaf_of(entries)}, node_of(static_cast<X&&>(indices))...);
    return expression(owning(static_cast<Entries&&>(table), interpreted(entries, found)));
  } else {
    static_assert(rank_v<Entries> == sizeof...(X), "weft: lookup takes one index for each axis of its table");
    (require_index<NodeOf<X>>(), ...);
    return stand_in<NodeOf<X>...>();
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
