// The loops that take a kernel over regions, and which of those must go through a tile.
#pragma once

#include "../geometry/nest.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail::runtime {

// How a kernel reaches one cursor.
enum class Passage : u8 {
  Direct,
  Staged,    // through a tile
  Streamed,  // through a tile, and from there past the cache
};

// What a kernel does with one cursor.
struct CursorUse {
  Access access;  // Shared if it ignores the cursor
  Passage passage;
  const Input* input;  // or null
  const Reach* reach;  // along its rows, if it reads at offsets or at another rate; else null
  Index phase;         // of a repeat

  // The items that so many columns read, from the first column's first.
  [[nodiscard]] Index items_for(Index first, Index columns) const {
    return reach == nullptr ? columns
                            : reach->last_for(phase + first + columns - 1) - reach->first_for(phase + first) + 1;
  }
  // The elements that one result reads in its loops.
  [[nodiscard]] Index looped(const LoopSteps& steps) const {
    Index count = 1;
    for (int depth = 0; depth < most_loop_depth; ++depth)
      count *= steps.at[depth] != 0 ? std::max(input->counts[depth], 1) : 1;
    return count;
  }
};

// One run of a pass's kernel over a box.
struct Launch {
  Routines routines;
  const Pass& pass;
  const Box& box;
  bool may_stream;
  Index staging_bytes;  // about what its tiles may take of the stack
  std::span<const Input> inputs = {};
  const LoopSteps* loops = nullptr;

  [[nodiscard]] int cursors() const { return pass.outputs + pass.operand_count + pass.reads.count; }
};

// Fills one use for each cursor, and moves each region that has a reach to what the box's first column reads.
void find_uses(const Launch& launch, Region* regions, CursorUse* uses);

// Whether a kernel takes rows of so many columns with this step between their items.
inline bool takes_step(const Launch& launch, std::size_t cursor, const CursorUse& use, const Region& region, Index step,
                       Index columns) {
  if (use.access == Access::Shared || use.access == Access::Position || use.access == Access::Total) return true;
  if (use.access == Access::Looped && step == 0) return true;
  if (columns < launch.pass.step) return false;
  if (use.reach != nullptr) {
    // A step's last load may end past the operand.
    const Index last = use.reach->last_for(launch.box[0].last());
    return step == region.bytes && last < length_on(*use.input->operand, 0);
  }
  const auto is_port = static_cast<int>(cursor) - launch.pass.outputs;
  const bool broadcasts = launch.pass.takes_broadcasts && is_port >= 0 && is_port < launch.pass.operand_count;
  return step == region.bytes || (use.access == Access::Looped && step == 2 * region.bytes) ||
         (step == 0 && use.access == Access::Elements && broadcasts);
}

// The Cursor::step of a cursor whose items are `step` apart.
inline Index cursor_step(const CursorUse& use, Index step, Index first_column = 0) {
  if (use.access == Access::Shared) return 1;
  return use.reach != nullptr && use.reach->down > 1 ? (use.phase + first_column) % use.reach->down : step;
}

// The kernel's row spans loops 0 to `row_loop`: several, where the innermost is too short. Its rows follow the next
// loop.
struct Layout {
  // The regions are rewritten, and the passages set.
  Layout(const Launch& launch, Region* regions, CursorUse* each);

  [[nodiscard]] bool streams() const {
    return std::ranges::count(uses, uses + nest.regions.size(), Passage::Streamed, &CursorUse::passage) > 0;
  }

  Nest nest;
  CursorUse* uses;
  int row_loop = 0;
  Index inner = 1;       // elements in the loops below row_loop
  bool staged = false;   // whether any cursor is not direct
  bool crossed = false;  // a staged cursor has its neighbours in different rows
};

// What a kernel's cursor goes over, for a port in memory.
inline Region kernel_region(const Port& port, const Box& box) {
  if (port.access == Access::Shared || port.access == Access::Table) return {};
  return memory_of(port, box, port.access == Access::Pixels);
}

}  // namespace weft::detail::runtime
