// From an expression of stand-ins to its row loop.
#pragma once

#include <weft/eval/assign.hpp>
#include <weft/expr/division.hpp>

#include "job.hpp"

namespace weft::detail::inline WEFT_ISA {

template <class Root>
const Variant& only_variant() {
  using Kernels = Variants<Root, ToDestinations<1>, false>;
  static_assert(Kernels::count == 1 && !leaves_tiers_to_library<Root>());
  return Kernels::table[0];
}

inline RowLoop row_loop_of(const Variant& variant, std::span<const Param> params) {
  return {variant.kernel, variant.shortest_row, variant.cost, simd::register_bytes, params};
}

}  // namespace weft::detail::inline WEFT_ISA
