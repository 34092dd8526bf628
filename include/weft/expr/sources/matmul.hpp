// Matrix products.
#pragma once

#include <weft/expr/complex.hpp>
#include <weft/expr/sourced.hpp>
#include <weft/runtime/products.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

struct Multiplying {
  int last_axis;

  static constexpr Interval widest(Interval a, Interval b) {
    return product_of(product_of(a, b), Interval{0, highest<Index>});
  }
  // So that products of bytes are taken to add up in int32.
  static constexpr Interval likely(Interval a, Interval b) { return product_of(product_of(a, b), Interval{0, 16384}); }

  WEFT_FUSED void describe(Source& source) const { set_kind(source, matmul_kind, last_axis, Index{0}); }
};

template <class V, class A, class B>
using ProductOf = Sourced<Multiplying, V, Apply<Several, Several, A, B>>;

// A product with complex operands is made of real ones.
template <class A, class B>
WEFT_FUSED auto matrix_product(const A& a, const B& b) {
  if constexpr (ComplexNode<A> && ComplexNode<B>) {
    const auto of_parts = [&]<int I, int J>()
                              WEFT_FUSED_LAMBDA { return matrix_product(part_of<I>(a), part_of<J>(b)); };
    return complex(of_parts.template operator()<0, 0>() - of_parts.template operator()<1, 1>(),
                   of_parts.template operator()<0, 1>() + of_parts.template operator()<1, 0>());
  } else if constexpr (ComplexNode<A>) {
    return complex(matrix_product(part_of<0>(a), b), matrix_product(part_of<1>(a), b));
  } else if constexpr (ComplexNode<B>) {
    return complex(matrix_product(a, part_of<0>(b)), matrix_product(a, part_of<1>(b)));
  } else {
    using V = Common<A, B>;
    return expression(sourced<V>(Multiplying{larger(A::needs.rank, B::needs.rank) - 1},
                                 apply_node<Several, Several>(promoted<V>(a), promoted<V>(b))));
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

template <Expression A, Expression B>
WEFT_FUSED auto matmul(A&& a, B&& b) {
  using namespace detail;
  static_assert(rank_v<A> >= 2 && rank_v<B> >= 2,
                "weft: matmul takes ranks of 2 and more; make a vector a row with slice(new_axis), or a column with "
                "slice(all, new_axis)");
  return matrix_product(node_of(static_cast<A&&>(a)), node_of(static_cast<B&&>(b)));
}

}  // namespace WEFT_ISA
}  // namespace weft
