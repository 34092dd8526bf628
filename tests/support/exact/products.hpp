// matmul and median of docs/products.md on Arrays.
#pragma once

#include "support/exact/along_axis.hpp"

namespace exact {

Array matmul(const Array& a, const Array& b);

Array median(const Array& x, Axis axis);
Array median(const Array& x, const Axes& axes);
Array median(const Array& x, auto along, Drop /*drop*/) { return dropped(median(x, along), along); }

}  // namespace exact
