#include <algorithm>
#include <utility>

#include "job.hpp"

namespace weft::ops {
namespace {

template <std::size_t... Axes>
Window whole_window(const Dimensions& shape, std::index_sequence<Axes...> /*axes*/) {
  if constexpr (sizeof...(Axes) < max_rank) {
    if (shape.rank() > int{sizeof...(Axes)})
      return whole_window(shape, std::make_index_sequence<sizeof...(Axes) + 1>());
  }
  return Window(range(0, shape[Axes])...);
}

}  // namespace

std::size_t element_size(DataType type) noexcept {
  return type > DataType::QSYMM16 ? 0 : static_cast<std::size_t>(detail::item_bytes(type));
}

TensorRef TensorRef::with_row_stride(std::ptrdiff_t elements) const noexcept {
  TensorRef padded = *this;
  padded.strides = shape;
  const int row = std::min(shape.rank(), max_rank) - 1;
  std::ptrdiff_t stride = 1;
  for (int k = row; k >= 0; --k) {
    padded.strides[k] = stride;
    // A stride that overflows is made one that the operations refuse.
    if (__builtin_mul_overflow(stride, k == row ? elements : shape[k], &stride)) stride = PTRDIFF_MAX;
  }
  return padded;
}

Result broadcast_shape(Dimensions& out, const Dimensions& a, const Dimensions& b) noexcept {
  for (const Dimensions* shape : {&a, &b}) {
    if (const Result result = detail::check_dimensions(*shape); !result) return result;
  }
  const Shape first = detail::full_rank(a);
  const Shape second = detail::full_rank(b);
  Dimensions common;
  for (int k = max_rank - std::max(a.rank(), b.rank()); k < max_rank; ++k) {
    if (first[k] != second[k] && first[k] != 1 && second[k] != 1) {
      return detail::failure(ErrorCode::ShapeMismatch, "the shapes %s and %s do not broadcast", detail::extents_of(a),
                             detail::extents_of(b));
    }
    common.push_back(first[k] == 1 ? second[k] : first[k]);
  }
  out = common;
  return {};
}

Window whole_window(const Dimensions& shape) {
  detail::raise_unless_ok(detail::check_dimensions(shape));
  return whole_window(shape, std::make_index_sequence<1>());
}

}  // namespace weft::ops
