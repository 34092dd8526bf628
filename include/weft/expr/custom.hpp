// Users' own element-wise operations.
#pragma once

#include <weft/expr/low_bits.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <class Op>
struct Custom {
  using Lane = StorageOf<typename Op::lane>;
  static_assert(Integer<Lane> || Real<Lane>, "weft: an operation's lane is an integer type, float or double");

  static constexpr int cost = 8;
  static constexpr Interval fixed_range = values_of<std::conditional_t<Real<Lane>, bool, Lane>>;

  // Opaque, so that a product at its end is not contracted into the next step.
  WEFT_FUSED static auto apply(auto... x) { return simd::opaque(simd::apply_to_batches<Op, Lane>(x...)); }
};

template <class Op>
inline constexpr BitPattern pattern_of_result<Custom<Op>> = pattern_of_type<typename Custom<Op>::Lane>;

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <class Op, class... X>
  requires detail::Operands<X...>
WEFT_FUSED auto elementwise(X&&... operands) {
  using namespace detail;
  using Lane = typename Custom<Op>::Lane;
  return expression(apply_node<Custom<Op>, ValueOf<Lane>>(as_assigned<Lane>(node_of(static_cast<X&&>(operands)))...));
}

}  // namespace WEFT_ISA
}  // namespace weft
