// The rows under a filter, for the plain loops.
#pragma once

#include "harness/loops.hpp"

namespace bench {
namespace {

// Rows y - Reach to y + Reach of an image, with its first and last rows replicated.
template <Index Reach, class T>
std::array<const T*, 2 * Reach + 1> rows_around(const T* image, Index y, Index height, Index pitch) {
  std::array<const T*, 2 * Reach + 1> rows{};
  Index next = y - Reach;
  for (const T*& row : rows) row = image + clamp<Index>(next++, 0, height - 1) * pitch;
  return rows;
}

}  // namespace
}  // namespace bench
