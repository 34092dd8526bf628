// One row of the samples of a table.
#pragma once

#include "../routines/gathers.hpp"

namespace weft::detail::runtime {

// Floats or doubles.
struct Coordinates {
  std::byte* data;
  Index step;
  Index bytes;
};

// The cursors' items are those of one sample, which are adjacent in the table, and their rows are the samples.
struct SampledRow {
  SampleSettings settings;
  LaneType lane;
  LaneType table_lane;
  const std::byte* table = nullptr;
  SampledAxis axes[most_coordinates] = {};
  Coordinates coordinates[most_coordinates] = {};
  Cursor to = {};
  Cursor fill = {};
  Index items = 0;
  Index count = 0;
};

void sample_row(const Routines& routines, const SampledRow& row);

constexpr const char* name_of(Interpolation interpolation) {
  constexpr const char* names[] = {"Nearest", "Linear", "Area", "Cubic"};
  return names[static_cast<int>(interpolation)];
}

}  // namespace weft::detail::runtime
