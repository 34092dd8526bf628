// The small operands of the jobs that are typed as in NumPy.
#pragma once

#include "harness/uniform.hpp"

namespace bench {

inline const std::vector<float> patch_weights = uniform<float>(5 * Index{5}, .1, 1);
inline const std::vector<float> colour_weights = uniform<float>(3 * Index{3}, -.2, .9);
inline const std::vector<float> blur_taps = uniform<float>(7, .08, .2);

inline constexpr Index centre_count = 8;
inline const std::vector<float> centres = uniform<float>(centre_count * 3, -1, 1);

inline constexpr Index pooled_planes = 32, peak_window = 240;

// How fast a neighbour's weight falls with its squared difference, in the bilateral filter.
inline float falloff_of(const Args& args) { return 10 * args.params.gain[1]; }
inline float ceiling_of(const Args& args) { return args.params.gain[0]; }

}  // namespace bench
