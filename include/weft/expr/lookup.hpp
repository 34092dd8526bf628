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

template <class Node>
inline constexpr bool is_dequantized = false;
template <class... Args>
inline constexpr bool is_dequantized<Apply<Dequantize, float, Args...>> = true;
template <class Node, class Extra>
inline constexpr bool is_dequantized<With<Node, Extra>> = is_dequantized<Node>;

template <int TableRank, class Node>
consteval void require_table_and_index() {
  static_assert(TableRank == 1, "weft: lookup takes a table of rank 1");
  if constexpr (is_dequantized<Node>) {
    static_assert(never<Node>, "weft: a quantized tensor stands for floats; to look up its codes, say codes(q)");
  } else {
    static_assert(AllExact<Node>, "weft: lookup takes an integer index; say how to round, as in cast<int>(x, down)");
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <detail::Stored Entries, Expression X>
WEFT_FUSED auto lookup(Entries&& table, X&& position) {
  using namespace detail;
  if constexpr (rank_v<Entries> == 1 && AllExact<NodeOf<X>>) {
    auto entries = view(table);
    using T = RawOf<typename decltype(entries)::value_type>;
    auto found = apply_node<Lookup<T>, ValueOf<T>>(Table<T>{leaf_of(entries)}, node_of(static_cast<X&&>(position)));
    return expression(owning(static_cast<Entries&&>(table), interpreted(entries, found)));
  } else {
    require_table_and_index<rank_v<Entries>, NodeOf<X>>();
    return stand_in<NodeOf<X>>();
  }
}

}  // namespace WEFT_ISA
}  // namespace weft
