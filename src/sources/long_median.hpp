// The median of any number of values, where they lie.
#pragma once

#include "../geometry/nest.hpp"

namespace weft::detail::runtime {

// The nest has one region, with `count` values. An even count is for floats only.
void put_long_median(std::byte* to, const Nest& values, Index count);

}  // namespace weft::detail::runtime
