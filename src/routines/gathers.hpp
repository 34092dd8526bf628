// The vector routines of sample, stack and interleave.
#pragma once

#include <weft/runtime/sources.hpp>

#include "routines.hpp"

namespace weft::detail {

// Arrays of samples are read and written in whole registers, so they have room for a multiple of this.
inline constexpr Index most_lanes = 16;

inline constexpr int most_coordinates = 3;

// One of the axes of a table that coordinates address.
struct SampledAxis {
  Index length;
  Index stride;  // in bytes
};

// Any table, border and interpolation: each neighbour is found, fetched and blended in turn.

inline constexpr Index most_located = 64;
// Is added to the offset of a neighbour that is a constant border. Three of them leave every offset far below 0.
inline constexpr Index outside_table = -(Index{1} << 50);

// For one axis: 1, 2 or 4 offsets for each sample.
using NeighbourOffsets = Index[4][most_located];

// `items` adjacent elements at the sum of two offsets. Outside the table they come from the fill, whose rows are the
// samples.
struct Fetch {
  const std::byte* table;
  const Index* offsets;
  const Index* more_offsets;
  Index count;
  Index items;
  const Cursor* fill;  // or null
};

// Works in floats or in doubles.
struct NeighbourRoutines {
  using Locate = void (*)(const SampleSettings& settings, SampledAxis axis, const std::byte* coordinates, Index count,
                          NeighbourOffsets& offsets, std::byte* fractions);
  // Takes one more neighbour into the sums, which start as the one at or before the coordinate.
  using Blend = void (*)(std::byte* sums, const std::byte* values, const std::byte* fractions, Index count);

  Locate locate[2];  // by coordinates of floats or doubles
  void (*fetch[lane_types])(std::byte* to, const Fetch& fetch);
  Blend linear;
  Blend cubic[4];  // by neighbour. That for neighbour 1 comes first, and only weighs the sums
};

// Linear blends inside a table whose pixels are small and adjacent: each sample has one offset, that of its cell.

inline constexpr Index most_cells = 256;
inline constexpr Index most_cell_items = 4;

struct Cells {
  alignas(64) i32 offsets[most_cells];
  alignas(64) float fractions[most_coordinates][most_cells + most_lanes];
  const std::byte* table;
  Index apart[most_coordinates];  // the bytes to a cell's far side
};

struct CellRoutines {
  // Clamps the coordinates on axis k. Unless it `replicates`, false if that has changed one.
  using Locate = bool (*)(Cells& cells, int k, SampledAxis axis, const std::byte* coordinates, Index count,
                          bool replicates);
  // False if there may be a NaN among the results, which a neighbour of weight 0 must not cause.
  using Blend = bool (*)(std::byte* to, const Cells& cells, Index count);

  Locate locate[2];
  Blend blend[lane_types][most_cell_items][most_coordinates];  // null for most lanes
};

inline constexpr Index most_zipped = 8;

struct GatherRoutines {
  // Planes into pixels, for rows of at least a register.
  using Zip = void (*)(const Cursor& to, const Cursor* planes, Index length, Index rows);

  NeighbourRoutines neighbours[2];
  CellRoutines cells;
  Zip zip[integer_sizes][most_zipped + 1];  // by the size of an element and the count of planes, or null
};

}  // namespace weft::detail
