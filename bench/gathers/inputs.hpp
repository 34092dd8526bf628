// What weft and the loops both start from.
#pragma once

#include "harness/uniform.hpp"

namespace bench {

// Of a turn by 10 degrees.
inline constexpr float turn_cosine = .98481f, turn_sine = .17365f;

// A map of y and then one of x, for a lens that looks a little past the corners of a 640 x 480 frame.
inline const std::vector<float> lens_maps = [] {
  constexpr std::size_t height = 480, width = 640;
  constexpr float cy = (height - 1) / 2.f, cx = (width - 1) / 2.f;
  std::vector<float> maps(2 * height * width);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const float v = static_cast<float>(y) / cy - 1, u = static_cast<float>(x) / cx - 1,
                  gain = .9f + .07f * (u * u + v * v);
      maps[y * width + x] = cy + cy * v * gain;
      maps[(height + y) * width + x] = cx + cx * u * gain;
    }
  }
  return maps;
}();

// 17 x 17 x 17 x 3 levels, and one more, since the loop reads four at a time.
inline const std::vector<float> cube_levels = uniform<float>(Index{17} * 17 * 17 * 3 + 1, 0, 255);

}  // namespace bench
