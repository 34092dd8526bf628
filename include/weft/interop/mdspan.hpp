// Views of std::mdspan, and the reverse. Empty where the standard library has no mdspan.
#pragma once

#include <version>

#ifdef __cpp_lib_mdspan
#include <array>
#include <cstddef>
#include <mdspan>
#include <weft/tensor/borrow.hpp>

namespace weft {
namespace detail {

// layout_stride's precondition: the strides are positive, and of any two axes one steps over the whole of the other.
template <int Rank>
WEFT_INLINE bool strides_nest(const Shape<Rank>& shape, const Strides<Rank>& strides) {
  for (int a = 0; a < Rank; ++a) {
    if (strides[a] < 1) return false;
    for (int b = 0; b < a; ++b) {
      if (strides[a] / strides[b] < shape[b] && strides[b] / strides[a] < shape[a]) return false;
    }
  }
  return true;
}

// Strides that nest and address the same elements. One that is never stepped along may be anything.
template <int Rank>
WEFT_INLINE Strides<Rank> nested_strides(const Shape<Rank>& shape, const Strides<Rank>& strides) {
  if (shape.size() == 0) {
    Shape<Rank> filled;
    for (int k = 0; k < Rank; ++k) filled[k] = shape[k] == 0 ? 1 : shape[k];
    return dense_strides(filled);
  }
  if (strides_nest(shape, strides)) return strides;
  Strides<Rank> mended;
  for (int k = 0; k < Rank; ++k) mended[k] = shape[k] == 1 ? 1 : strides[k];
  if (!strides_nest(shape, mended)) {
    refuse(
        "an mdspan needs positive strides, each at least a smaller one times its length, but the shape %s has "
        "strides %s; assign it to a Tensor",
        extents_of(shape), extents_of(strides));
  }
  return mended;
}

}  // namespace detail

template <class T, class Extents, class Layout>
WEFT_INLINE auto view(const std::mdspan<T, Extents, Layout>& span) {
  static_assert(std::mdspan<T, Extents, Layout>::is_always_strided(),
                "weft: view needs an mdspan with a strided layout");
  constexpr int rank = static_cast<int>(Extents::rank());
  Shape<rank> shape;
  Strides<rank> strides;
  for (std::size_t k = 0; k < Extents::rank(); ++k) {
    shape[k] = static_cast<std::ptrdiff_t>(span.extent(k));
    strides[k] = static_cast<std::ptrdiff_t>(span.stride(k));
  }
  // A user's layout may start its elements past the handle.
  T* const first = span.empty() ? span.data_handle() : &span[std::array<std::size_t, Extents::rank()>{}];
  return weft::view(first, shape, strides);
}

// An mdspan with layout_stride.
template <detail::Stored Source>
WEFT_INLINE auto as_mdspan(Source&& source) {
  const auto whole = weft::view(static_cast<Source&&>(source));
  constexpr auto rank = static_cast<std::size_t>(decltype(whole)::rank());
  const auto nested = detail::nested_strides(whole.shape(), whole.strides());
  std::array<std::ptrdiff_t, rank> lengths{};
  std::array<std::ptrdiff_t, rank> strides{};
  for (std::size_t k = 0; k < rank; ++k) {
    lengths[k] = whole.shape()[k];
    strides[k] = nested[k];
  }
  return std::mdspan(whole.data(), std::layout_stride::mapping(std::dextents<std::ptrdiff_t, rank>(lengths), strides));
}

}  // namespace weft
#endif
