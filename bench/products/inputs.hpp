// The sizes that the contenders share.
#pragma once

#include "harness/kernel.hpp"

namespace bench {

inline constexpr Index features = 64;
inline constexpr Index label_count = 16;
inline constexpr Index best_count = 50;

}  // namespace bench
