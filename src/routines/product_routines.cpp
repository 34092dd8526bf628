// Compiled once for each register width, as routines.cpp is.
#include "products/tiles.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES 16
#endif

namespace weft::detail {

template <>
const ProductRoutines& table_of<ProductRoutines, WEFT_ROUTINES>() noexcept {
  return vector_routines::product_routines;
}

}  // namespace weft::detail
