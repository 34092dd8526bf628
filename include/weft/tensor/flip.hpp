// A view with one axis reversed.
#pragma once

#include <weft/tensor/borrow.hpp>

namespace weft {

template <detail::Stored Source, int K>
[[nodiscard]] WEFT_INLINE auto flip(Source&& source, detail::Axis<K> /*axis*/) {
  auto whole = view(static_cast<Source&&>(source));
  constexpr int along = detail::axis_from_front<K, decltype(whole)::rank()>();
  return detail::ViewAccess::arranged(
      whole, detail::flipped(whole.shape(), whole.strides(), detail::ViewAccess::rigid_axes(whole), along));
}
template <detail::NamedTensor Source, int K>
[[nodiscard]] WEFT_INLINE auto flip(Source&& tensor WEFT_LIFETIMEBOUND, detail::Axis<K> along) {
  return weft::flip(view(tensor), along);
}

}  // namespace weft
