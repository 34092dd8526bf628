// The lengths of the longer axes that are reduced.
#pragma once

#include "harness/kernel.hpp"

namespace bench {

inline constexpr Index stacked_frames = 12, classes = 21, bands = 40, summed_window = 100, summed_rows = 500;

}  // namespace bench
