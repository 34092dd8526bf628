// Counting values.
#pragma once

#include <weft/eval/reduce.hpp>

namespace weft::inline WEFT_ISA {

template <detail::Stored Counts, Expression X>
void histogram(Counts&& counts, X&& x) {
  using namespace detail;
  using Count = typename std::remove_cvref_t<Counts>::value_type;
  static_assert(rank_v<Counts&> == 1 && (Integer<Count> || std::same_as<Count, int24>),
                "weft: histogram writes to integers of rank 1");
  require_exact<NodeOf<X>>();
  if constexpr (AllExact<NodeOf<X>>) {
    if (counts.data() == nullptr) {
      refuse("histogram's counts have no size; give them one element for each value, as in Tensor<int> counts(256)");
    }
    Tensor<u64> totals(counts.size());
    raise_unless_ok(
        with_description<ToTile>(cast_node<i64>(node_of(static_cast<X&&>(x)), saturate, to_zero), [&](Pass& pass) {
          return count_values(pass, totals.data(), totals.size(), static_cast<u64>(values_of<Count>.high));
        }));
    if (!totals.empty()) weft::assign(counts, totals);
  }
}

}  // namespace weft::inline WEFT_ISA
