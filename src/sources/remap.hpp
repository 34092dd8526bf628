// Reading through slices and windows without copying their values.
#pragma once

#include "../execute/worker.hpp"

namespace weft::detail::runtime {

// Finds a box in a lane. Failing that, if the port only rearranges fewer values, as overlapping windows do, it reads
// those to memory that it takes. False if it can do neither.
bool find_or_read_beneath(Worker& worker, const Source& reader, const Port& port, const Box& box, LaneType lane,
                          Region& values);

// The most windows that one element is in: 1 for any other source, or for none.
Index overlap_of_windows(const Source* source);

}  // namespace weft::detail::runtime
