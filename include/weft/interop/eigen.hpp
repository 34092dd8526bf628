// Views of Eigen's matrices, arrays and tensors, and Eigen maps of weft's. Nothing is copied.
#pragma once

#include <Eigen/Core>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <weft/tensor/borrow.hpp>

namespace weft {
namespace detail {

template <class Derived>
void take_eigen_dense(const Eigen::DenseBase<Derived>&);
template <class X>
concept EigenDense = requires(X& x) { detail::take_eigen_dense(x); };

// Tensor, TensorFixedSize and TensorMap, recognised without the cost of including their module.
template <class X>
concept EigenTensor = requires(X& x) {
  X::NumIndices;
  X::Layout;
  x.dimension(0);
  x.data();
};

// Eigen 5's vectors are contiguous ranges too.
template <EigenDense X>
inline constexpr bool has_own_view<X> = true;

// Maps, blocks and the like refer to something, so they have no default state.
template <class X>
inline constexpr bool eigen_owns = std::default_initializable<X>;
// This one holds a copy when its layout differs from its source's.
template <class Plain, int Options, class Stride>
inline constexpr bool eigen_owns<Eigen::Ref<const Plain, Options, Stride>> = true;

// The same elements under the name that the other library has for them.
template <class Half, class Bfloat16, class T>
WEFT_INLINE auto* with_short_floats(T* data) {
  if constexpr (OneOf<std::remove_const_t<T>, half, Eigen::half>) {
    return reinterpret_cast<ConstLike<T, Half>*>(data);
  } else if constexpr (OneOf<std::remove_const_t<T>, bfloat16, Eigen::bfloat16>) {
    return reinterpret_cast<ConstLike<T, Bfloat16>*>(data);
  } else {
    return data;
  }
}

// Whether X is x(rows, columns) for sequences of indices, or is built on one.
template <class X>
consteval bool eigen_is_indexed() {
  if constexpr (requires(X& x) { x.rowIndices(); }) {
    return true;
  } else if constexpr (requires(X& x) { x.nestedExpression(); }) {
    return eigen_is_indexed<std::remove_cvref_t<decltype(std::declval<X&>().nestedExpression())>>();
  } else {
    return false;
  }
}

// The distance from the first element to that at (row, column), or 1 if there is none.
WEFT_INLINE Index eigen_distance(const auto& x, Index row, Index column) {
  return row < x.rows() && column < x.cols() ? &x.coeffRef(row, column) - &x.coeffRef(0, 0) : 1;
}

template <EigenDense X>
WEFT_INLINE auto view_of_eigen(X& x) {
  static_assert((X::Flags & Eigen::DirectAccessBit) != 0,
                "weft: this Eigen expression has no elements in memory; assign it to a matrix or array first");
  auto* const data = with_short_floats<half, bfloat16>(x.data());
  if constexpr (eigen_is_indexed<std::remove_const_t<X>>()) {
    // Eigen 5 reports the wrong stride for a row of a column-major matrix, and the reverse.
    const Index down = eigen_distance(x, 1, 0);
    const Index across = eigen_distance(x, 0, 1);
    if constexpr (X::IsVectorAtCompileTime) {
      return weft::view(data, Shape{x.size()}, Strides{x.rows() == 1 ? across : down});
    } else {
      return weft::view(data, Shape{x.rows(), x.cols()}, Strides{down, across});
    }
  } else if constexpr (X::IsVectorAtCompileTime) {
    return weft::view(data, Shape{x.size()}, Strides{x.innerStride()});
  } else {
    return weft::view(data, Shape{x.rows(), x.cols()}, Strides{x.rowStride(), x.colStride()});
  }
}

template <EigenTensor X>
WEFT_INLINE auto view_of_eigen(X& x) {
  constexpr int rank = static_cast<int>(X::NumIndices);
  Shape<rank> shape;
  Strides<rank> strides;
  Index step = 1;
  for (int inner = 0; inner < rank; ++inner) {
    const int k = int{X::Layout} == int{Eigen::RowMajor} ? rank - 1 - inner : inner;
    shape[k] = x.dimension(static_cast<unsigned>(k));
    strides[k] = step;
    step *= shape[k];
  }
  if (x.data() == nullptr && step != 0) refuse("this Eigen tensor has no elements in memory; evaluate it first");
  return weft::view(with_short_floats<half, bfloat16>(x.data()), shape, strides);
}

}  // namespace detail

// view(x)(i, j) is x(i, j), whatever the storage order. A type that is a vector at compile time gives rank 1.
template <class X>
  requires(detail::EigenDense<std::remove_cvref_t<X>> || detail::EigenTensor<std::remove_cvref_t<X>>)
WEFT_INLINE auto view(X&& x) {
  static_assert(std::is_lvalue_reference_v<X> || !detail::eigen_owns<std::remove_cvref_t<X>>,
                "weft: a view of a temporary Eigen object would dangle; give the object a name first");
  return detail::view_of_eigen(x);
}

// An Eigen::Map of a column vector, for rank 1, or of a row-major matrix. A View's map has run-time strides; a
// Tensor's is dense, which lets Eigen vectorise.
template <detail::Stored Source>
WEFT_INLINE auto as_eigen(Source&& source) {
  const auto whole = weft::view(static_cast<Source&&>(source));
  constexpr int rank = decltype(whole)::rank();
  static_assert(rank <= 2, "weft: as_eigen takes rank 1 or 2; slice or reshape first");
  static_assert(!detail::Quantized<typename decltype(whole)::element_type>,
                "weft: Eigen has no quantized elements; give as_eigen codes(q)");

  auto* const data = detail::with_short_floats<Eigen::half, Eigen::bfloat16>(whole.data());
  using T = std::remove_pointer_t<decltype(+data)>;
  using Vector = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, 1>;
  using Matrix = Eigen::Matrix<std::remove_const_t<T>, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Plain = detail::ConstLike<T, std::conditional_t<rank == 1, Vector, Matrix>>;
  const Eigen::Index rows = whole.shape()[0];
  const Eigen::Index columns = rank == 1 ? 1 : whole.shape()[rank - 1];
  if constexpr (detail::is_tensor<std::remove_cvref_t<Source>>) {
    return Eigen::Map<Plain>(data, rows, columns);
  } else {
    // An Eigen::Ref takes a stride of zero to mean dense.
    if (!whole.empty() && ((rows > 1 && whole.strides()[0] == 0) || (columns > 1 && whole.strides()[rank - 1] == 0))) {
      detail::refuse("Eigen misreads a zero stride, and the shape %s has strides %s; assign it to a Tensor",
                     detail::extents_of(whole.shape()), detail::extents_of(whole.strides()));
    }
    using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
    const Stride stride(whole.strides()[0], whole.strides()[rank - 1]);
    return Eigen::Map<Plain, Eigen::Unaligned, Stride>(data, rows, columns, stride);
  }
}

}  // namespace weft
