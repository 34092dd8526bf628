// The loops that take a kernel over regions, and which of those must go through a tile.
#pragma once

#include "../geometry/nest.hpp"
#include "../geometry/ports.hpp"

namespace weft::detail::runtime {

// How a kernel reaches one port.
enum class Passage : u8 {
  Direct,
  Staged,    // through a tile
  Streamed,  // through a tile, and from there past the cache
};

// The kernel's row spans loops 0 to `row_loop`: several, where the innermost is too short. Its rows follow the next
// loop.
struct Layout {
  // One region and one passage for each port. The regions are rewritten, and the passages set.
  Layout(const Pass& pass, const Box& box, Region* regions, Passage* each, bool may_stream);

  Nest nest;
  Passage* passages;
  int row_loop = 0;
  Index inner = 1;       // elements in the loops below row_loop
  bool staged = false;   // whether any port is not direct
  bool crossed = false;  // a staged port has its neighbours in different rows
};

// What a kernel's cursor goes over, for a port in memory.
inline Region kernel_region(const Port& port, const Box& box) {
  const bool ignored = port.access == Access::Shared || port.access == Access::Table;
  Region region = ignored ? Region{} : memory_of(port, box);
  if (port.access == Access::Pixels) {
    region.data -= Index{port.channel} * port.bytes;
    region.bytes *= port.channels;
  }
  return region;
}

}  // namespace weft::detail::runtime
