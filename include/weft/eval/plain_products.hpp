// Products of floating matrices in memory, which need no schedule.
#pragma once

#include <weft/eval/dense.hpp>
#include <weft/expr/sources/matmul.hpp>
#include <weft/simd/quads.hpp>

namespace weft::detail::inline WEFT_ISA {

// A floating matrix in memory, or a product of such.
template <class Node>
inline constexpr bool is_plain_matrix = false;
template <Real V>
inline constexpr bool is_plain_matrix<Leaf<V, 2>> = true;
template <class Node>
inline constexpr bool is_plain_matrix<With<Node, Buffer>> = is_plain_matrix<Node>;
template <Real V, class A, class B>
inline constexpr bool is_plain_matrix<ProductOf<V, A, B>> = is_plain_matrix<A> && is_plain_matrix<B>;

template <class Node>
inline constexpr bool holds_plain_products = Node::needs.sources > 0 && is_plain_matrix<Node>;
template <class Op, class V, class... Args>
inline constexpr bool holds_plain_products<Apply<Op, V, Args...>> = (holds_plain_products<Args> || ...);

// A product of two that goes straight to a destination of its own type.
template <class Root>
inline constexpr bool is_lone_product = false;
template <Real V, class A, class B>
inline constexpr bool is_lone_product<
    Apply<Store, void, Apply<Together, Together, Leaf<V, 2>>, Apply<Together, Together, ProductOf<V, A, B>>>> =
    is_plain_matrix<ProductOf<V, A, B>> && A::needs.sources + B::needs.sources == 0;

template <class T, int Rank>
WEFT_FUSED const Leaf<T, Rank>& memory_in(const Leaf<T, Rank>& leaf) {
  return leaf;
}
template <class Node>
WEFT_FUSED const auto& memory_in(const With<Node, Buffer>& owner) {
  return memory_in(owner.node);
}

// A right operand that is a square of 16 bytes, as a transform of four floats is, stays in registers. For a few rows,
// the call to the library would take longer than all of this.
template <class V>
WEFT_FUSED void multiply_by_square(const Leaf<V, 2>& out, const Leaf<V, 2>& a, const Leaf<V, 2>& b) {
  constexpr int side = simd::quad_width<V>;
  simd::Reg<V> square[side];
  WEFT_UNROLL
  for (int k = 0; k < side; ++k) {
    simd::Quad<V> line;
    __builtin_memcpy(&line, b.data + k * b.strides[b.strides[1] == 1 ? 0 : 1], sizeof line);
    square[k] = simd::from_quads([&](int /*quad*/) WEFT_FUSED_LAMBDA { return line; });
  }
  if (b.strides[1] != 1) simd::transpose_quads(square);
  for (Index i = 0; i < a.shape[0]; ++i) {
    simd::Reg<V> sums = {};
    WEFT_UNROLL
    for (int k = 0; k < side; ++k)
      sums = simd::fused_multiply_add(square[k], simd::splat(a.data[i * a.strides[0] + k * a.strides[1]]), sums);
    const simd::Quad<V> row = simd::quad_at<0>(sums);
    __builtin_memcpy(const_cast<V*>(out.data) + i * out.strides[0], &row, sizeof row);
  }
}

// False, with nothing written, if the product needs a schedule or has an error.
template <class V>
WEFT_FUSED bool multiply_matrices(const Leaf<V, 2>& out, const Leaf<V, 2>& a, const Leaf<V, 2>& b) {
  constexpr Index size = sizeof(V);
  const Index rows = a.shape[0];
  const Index depth = a.shape[1];
  const Index columns = b.shape[1];
  if (out.shape[0] != rows || out.shape[1] != columns || b.shape[0] != depth || depth > products_in_a_run ||
      out.strides[1] != 1 || out.strides[0] < columns ||
      ((rows - 1) | (columns - 1) | (depth - 1) | a.strides[0] | a.strides[1] | b.strides[0] | b.strides[1]) < 0)
    return false;
  const auto span_of = [](const Leaf<V, 2>& x) WEFT_FUSED_LAMBDA {
    return static_cast<u64>(((x.shape[0] - 1) * x.strides[0] + (x.shape[1] - 1) * x.strides[1] + 1) * size);
  };
  const auto address = [](const Leaf<V, 2>& x)
                           WEFT_FUSED_LAMBDA { return reinterpret_cast<std::byte*>(const_cast<V*>(x.data)); };
  if (!are_apart(bytes_after(a.data, out.data), span_of(a), span_of(out)) ||
      !are_apart(bytes_after(b.data, out.data), span_of(b), span_of(out)))
    return false;
  if constexpr (simd::has_fused_multiply_add) {
    if (depth * size == 16 && columns == depth && rows <= 16 && (b.strides[0] == 1 || b.strides[1] == 1)) {
      multiply_by_square(out, a, b);
      return true;
    }
  }
  MatrixProduct product = {{address(a), rows, a.strides[0] * size, a.strides[1] * size, lane_type_of<V>()},
                           {address(b), columns, b.strides[1] * size, b.strides[0] * size, lane_type_of<V>()},
                           depth,
                           address(out),
                           out.strides[0] * size};
  multiply_floats(product, simd::register_bytes);
  return true;
}

template <class Root>
WEFT_FUSED bool run_lone_product(const Root& root) {
  const auto& operands = item<0>(item<1>(root.args).args).operand.args;
  return multiply_matrices(item<0>(item<0>(root.args).args), memory_in(item<0>(operands)),
                           memory_in(item<1>(operands)));
}

}  // namespace weft::detail::inline WEFT_ISA
