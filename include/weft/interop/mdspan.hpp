// Views of std::mdspan, and the reverse. Empty where the standard library has no mdspan.
#pragma once

#include <version>

#ifdef __cpp_lib_mdspan
#include <array>
#include <cstddef>
#include <mdspan>
#include <weft/tensor/borrow.hpp>

namespace weft {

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

// An mdspan with layout_stride, which allows positive strides only.
template <detail::Stored Source>
WEFT_INLINE auto as_mdspan(Source&& source) {
  const auto whole = weft::view(static_cast<Source&&>(source));
  constexpr auto rank = static_cast<std::size_t>(decltype(whole)::rank());
  std::array<std::ptrdiff_t, rank> lengths{};
  std::array<std::ptrdiff_t, rank> strides{};
  for (std::size_t k = 0; k < rank; ++k) {
    lengths[k] = whole.shape()[k];
    strides[k] = whole.strides()[k];
    if (strides[k] > 0) continue;
    if (lengths[k] > 1 && !whole.empty()) {
      detail::refuse("an mdspan needs positive strides, not %s", detail::extents_of(whole.strides()));
    }
    strides[k] = 1;
  }
  return std::mdspan(whole.data(), std::layout_stride::mapping(std::dextents<std::ptrdiff_t, rank>(lengths), strides));
}

}  // namespace weft
#endif
