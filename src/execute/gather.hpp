// Copies of items at listed places.
#pragma once

#include <span>

#include "../geometry/region.hpp"

namespace weft::detail::runtime {

// Index i of a slot of `to` gets index positions[i] of `from`. The box gives the other slots' lengths.
void gather(const Region& to, const Region& from, const Box& box, int slot, std::span<const Index> positions);

}  // namespace weft::detail::runtime
