// What weft and the loops both start from.
#pragma once

#include "harness/uniform.hpp"

namespace bench {

inline constexpr float gaussian7[] = {.006f, .061f, .242f, .382f, .242f, .061f, .006f};
inline constexpr double second_difference[] = {-1 / 12., 4 / 3., -5 / 2., 4 / 3., -1 / 12.};
inline constexpr float variance_floor = 1e-5f;

// The magnitudes add up to less than 65536, so a 32-bit sum holds the filter's result.
inline const std::vector<i16> stereo_taps = uniform<i16>(31, -2000, 2000);

inline const std::vector<double> field = uniform<double>(Index{512} * 512, -1, 1);

inline const u16* words(const Args& args) { return reinterpret_cast<const u16*>(args.in<i16>(0)); }

}  // namespace bench
