// Makes small pixels of any layout, such as RGB out of RGBA, with a byte shuffle that is worked out at run time.
#pragma once

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

template <bool Available = simd::has_byte_lookup>
Index shuffle_pixels(std::byte* to, const std::byte* from, Index count, Index pitch, const PixelPattern& pattern) {
  constexpr Index window = PixelPattern::most_bytes;
  Index done = 0;
  if constexpr (Available) {
    const Index bytes = pattern.bytes;
    if (count < 4 * window || pitch == 0) return 0;
    const Index group = smaller(window / bytes, (window - pattern.span) / larger(pitch, -pitch) + 1);
    // The window starts with the first pixel, or ends with it if the pixels run backward.
    const Index start = pitch < 0 ? pattern.span - window : 0;
    u8 places[window] = {};
    u8 fills[window] = {};
    for (Index pixel = 0, at = 0; pixel < group; ++pixel) {
      for (Index k = 0; k < bytes; ++k, ++at) {
        const u8 place = pattern.places[k];
        places[at] = place == PixelPattern::filled ? place : static_cast<u8>(pixel * pitch + place - start);
        fills[at] = pattern.fill[k];
      }
    }
    const auto order = get<simd::SixteenBytes>(places);
    const auto fill = get<simd::SixteenBytes>(fills);
    _Pragma("GCC unroll 4") for (; done + window <= count; done += group) {
      put(to + done * bytes, simd::look_up_sixteen(get<simd::SixteenBytes>(from + start + done * pitch), order) | fill);
    }
  }
  return done;
}

// `count` pixels, `pitch` apart, each of `items` items that are `step` apart.
struct Pixels {
  const std::byte* data;
  Index count;
  Index pitch;
  Index items;
  Index step;
  Index item_bytes;
};

// Returns how many it has written.
inline Index gather_pixels(std::byte* to, Pixels from) {
  constexpr Index window = PixelPattern::most_bytes;
  const Index reach = (from.items - 1) * from.step;
  const Index distance = larger(from.pitch, -from.pitch);
  PixelPattern pattern = {from.items * from.item_bytes, larger(reach, -reach) + from.item_bytes};
  if (from.count < 4 * window || distance == 0 || pattern.bytes > window || pattern.span > window) return 0;
  // Plain moves are as quick for fewer items.
  if (smaller(window / pattern.bytes, (window - pattern.span) / distance + 1) * from.items < 3) return 0;
  const Index lowest = smaller<Index>(reach, 0);
  u8* place = pattern.places;
  for (Index item = 0; item < from.items; ++item) {
    for (Index k = 0; k < from.item_bytes; ++k) *place++ = static_cast<u8>(item * from.step + k - lowest);
  }
  return shuffle_pixels(to, from.data + lowest, from.count, from.pitch, pattern);
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
