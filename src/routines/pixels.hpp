// Gathers small pixels of any layout, such as RGB out of RGBA, with a byte shuffle that is worked out at run time.
#pragma once

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// `count` pixels, `pitch` apart, each of `items` items that are `step` apart.
struct Pixels {
  const std::byte* data;
  Index count;
  Index pitch;
  Index items;
  Index step;
  Index item_bytes;
};

// Writes pixels side by side, and returns how many: it leaves the last few, whose loads or stores would go too far.
template <bool Available = simd::has_byte_lookup>
Index gather_pixels(std::byte* to, Pixels from) {
  constexpr Index window = sizeof(simd::SixteenBytes);
  const Index bytes = from.items * from.item_bytes;
  const Index reach = (from.items - 1) * from.step;
  const Index span = larger(reach, -reach) + from.item_bytes;
  const Index distance = larger(from.pitch, -from.pitch);
  if constexpr (Available) {
    if (from.count < 4 * window || distance == 0 || bytes > window || span > window) return 0;
    const Index group = smaller(window / bytes, (window - span) / distance + 1);
    if (group * from.items < 3) return 0;

    // The window starts with the first pixel, or ends with it if the pixels run backward.
    const Index start = smaller<Index>(reach, 0) + (from.pitch < 0 ? span - window : 0);
    u8 places[window] = {};
    u8* place = places;
    for (Index pixel = 0; pixel < group; ++pixel) {
      for (Index item = 0; item < from.items; ++item) {
        for (Index k = 0; k < from.item_bytes; ++k)
          *place++ = static_cast<u8>(pixel * from.pitch + item * from.step + k - start);
      }
    }
    const auto order = get<simd::SixteenBytes>(places);
    Index done = 0;
    for (; done + window <= from.count; done += group) {
      put(to + done * bytes,
          simd::look_up_sixteen(get<simd::SixteenBytes>(from.data + start + done * from.pitch), order));
    }
    return done;
  }
  return 0;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
