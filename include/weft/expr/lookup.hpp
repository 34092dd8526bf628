// Table lookups.
#pragma once

#include <weft/expr/expression.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

inline constexpr Fault empty_table = {ErrorCode::BadArgument, "lookup needs a table with at least one entry"};
inline constexpr Fault strided_table = {ErrorCode::BadArgument,
                                        "lookup needs a contiguous table; assign this one to a Tensor first"};

// (table, index)
template <class T>
struct Lookup {
  static constexpr Interval fixed_range = values_of<std::conditional_t<Integer<T>, T, bool>>;

  WEFT_FUSED static const Fault* fault(const Table<T>& table, const auto& /*index*/) {
    const Index size = table.entries.shape[0];
    return size == 0 ? &empty_table : size > 1 && table.entries.strides[0] != 1 ? &strided_table : nullptr;
  }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <detail::Stored Entries, Expression X>
WEFT_FUSED auto lookup(Entries&& table, X&& position) {
  using namespace detail;
  static_assert(rank_v<Entries> == 1, "weft: lookup takes a table of rank 1");
  require_exact<NodeOf<X>>();
  auto entries = view(table);
  using T = RawOf<typename decltype(entries)::value_type>;
  auto found = apply_node<Lookup<T>, ValueOf<T>>(Table<T>{leaf_of(entries)}, node_of(static_cast<X&&>(position)));
  return expression(owning(static_cast<Entries&&>(table), interpreted(entries, found)));
}

}  // namespace WEFT_ISA
}  // namespace weft
