// Pairs of parts, seen as complex numbers.
#pragma once

#include <weft/tensor/borrow.hpp>

namespace weft {

template <detail::Stored Source>
[[nodiscard]] WEFT_INLINE auto as_complex(Source&& source) {
  using namespace detail;
  const auto parts = view(static_cast<Source&&>(source));
  using Part = typename decltype(parts)::value_type;
  constexpr int rank = decltype(parts)::rank() - 1;
  static_assert(OneOf<Part, float, double, std::int16_t, std::int32_t, std::int64_t>,
                "weft: as_complex takes parts of float, double, int16_t, int32_t or int64_t; for others, say "
                "complex(re, im) of their channels");
  static_assert(rank >= 1, "weft: as_complex joins a last axis; view interleaved parts as Shape{count, 2}");
  if (parts.shape()[rank] != 2) {
    raise(failure(ErrorCode::ShapeMismatch, "as_complex needs a last axis of 2, but the shape is %s",
                  extents_of(parts.shape())));
  }
  Shape<rank> shape;
  Strides<rank> strides;
  bool are_pairs = parts.strides()[rank] == 1;
  for (int k = 0; k < rank; ++k) {
    shape[k] = parts.shape()[k];
    strides[k] = parts.strides()[k] / 2;
    are_pairs = are_pairs && (shape[k] == 1 || parts.strides()[k] % 2 == 0);
  }
  if (!are_pairs && !parts.empty()) {
    refuse("as_complex needs adjacent parts and even strides between pairs, but the strides are %s",
           extents_of(parts.strides()));
  }
  using Z = ConstLike<typename decltype(parts)::element_type, std::complex<Part>>;
  return ViewAccess::made_rigid(View<Z, rank>(reinterpret_cast<Z*>(parts.data()), shape, strides),
                                static_cast<AxisBits>(ViewAccess::rigid_axes(parts) >> 1));
}
template <detail::NamedTensor Source>
[[nodiscard]] WEFT_INLINE auto as_complex(Source&& tensor WEFT_LIFETIMEBOUND) {
  return weft::as_complex(view(tensor));
}

}  // namespace weft
