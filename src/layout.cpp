#include <weft/tensor/layout.hpp>

#include "geometry/ports.hpp"

namespace weft::detail {

Result restride(const Extents& shape, const Extents& strides, const Extents& new_shape, Extents& new_strides) noexcept {
  if (runtime::size_of(shape) != runtime::size_of(new_shape)) {
    return failure(ErrorCode::ShapeMismatch, "cannot reshape %s to %s: their sizes differ", shape, new_shape);
  }
  // From the last axis outward, each new axis takes its length out of a run of evenly spaced elements.
  int next = shape.rank - 1;
  Index run = 1;
  Index stride = 1;
  for (int k = new_shape.rank - 1; k >= 0; --k) {
    const Index length = runtime::size_of(shape) == 0 ? 1 : new_shape.length[k];
    for (; run % length != 0; --next) {
      if (shape.length[next] == 1) continue;
      if (run == 1) stride = strides.length[next];
      if (strides.length[next] != stride * run) {
        return failure(ErrorCode::BadArgument,
                       "a view with strides %s cannot be reshaped to %s without a copy; assign it to a Tensor first",
                       strides, new_shape);
      }
      run *= shape.length[next];
    }
    new_strides.length[k] = stride;
    stride *= length;
    run /= length;
  }
  return {};
}

}  // namespace weft::detail
