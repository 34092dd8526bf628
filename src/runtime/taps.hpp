// A filter's taps, as its routines take them.
#pragma once

#include "../routines/routines.hpp"
#include "lanes.hpp"

namespace weft::detail::runtime {

// Room for the taps of one call of a routine.
inline constexpr Index tap_buffer_bytes = most_taps * 8;

inline LaneType tap_lane(const Source& source) { return real_lane(source.samples); }

inline FilterRoutines::Apply filter_routine(const Routines& routines, const Source& source) {
  if (same_bytes(source.samples, source.accumulator)) return routines.filters.same_lane[index_of(tap_lane(source))];
  return bytes_of(source.accumulator) == 4 ? routines.filters.widening : routines.filters.widening_twice;
}

// Converts `count` taps, `stride` bytes apart, to adjacent values of the tap lane.
inline void convert_taps(const Routines& routines, const Source& source, std::byte* to, std::byte* from, Index count,
                         Index stride) {
  const LaneType lane = tap_lane(source);
  if (is_integer(lane)) {
    return routines.conversions.convert[index_of(source.taps.lane)][size_class(lane)]({to, bytes_of(lane), 0},
                                                                                      {from, stride, 0}, count, 1);
  }
  visit_lane(source.taps.lane, [&]<class T>(T) {
    for (Index k = 0; k < count; ++k) {
      const T tap = value_at<T>(from + k * stride);
      lane == LaneType::F32 ? put(to + 4 * k, static_cast<float>(tap)) : put(to + 8 * k, static_cast<double>(tap));
    }
  });
}

}  // namespace weft::detail::runtime
