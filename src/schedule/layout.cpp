#include "layout.hpp"

#include <weft/runtime/request.hpp>

namespace weft::detail::runtime {
namespace {

// Shorter rows would be mostly partial cache lines, which are slow to stream.
constexpr Index least_streamed_row_bytes = 1024;

// The first output, or under a total the operand that broadcasts least.
std::size_t lead_of(const Pass& pass, const Box& box, const Region* regions) {
  if (pass.ports[0].access != Access::Total) return 0;
  std::size_t lead = 0;
  std::ptrdiff_t most = -1;
  for (int i = pass.outputs; i < pass.outputs + pass.operand_count; ++i) {
    const Index* const strides = regions[i].stride;
    const auto varying = box.rank - std::count(strides, strides + box.rank, 0);
    if (varying > most) lead = static_cast<std::size_t>(i);
    most = std::max(most, varying);
  }
  return lead;
}

// Whether the kernel can take a region's rows where they lie.
bool is_direct(const Layout& layout, const Region& region, bool may_broadcast) {
  Index expected = may_broadcast && region.stride[0] == 0 ? 0 : region.bytes;
  for (int loop = 0; loop <= layout.row_loop; ++loop) {
    if (region.stride[loop] != expected) return false;
    expected *= layout.nest.length[loop];
  }
  return true;
}

// If a staged region has near neighbours in an outer loop, makes that loop the kernel's rows.
bool cross_rows(Layout& layout, const Region& region) {
  int nearest = layout.row_loop;
  for (int loop = layout.row_loop + 1; loop < layout.nest.depth; ++loop) {
    if (region.stride[loop] != 0 && magnitude(region.stride[loop]) < magnitude(region.stride[nearest])) nearest = loop;
  }
  if (nearest == layout.row_loop) return false;
  layout.nest.swap_loops(layout.row_loop + 1, nearest);
  return true;
}

}  // namespace

Layout::Layout(const Pass& pass, const Box& box, Region* regions, Passage* each, bool may_stream)
    : nest(box, {regions, regions + pass.outputs + pass.operand_count}, lead_of(pass, box, regions)), passages(each) {
  while (inner * nest.length[row_loop] < pass.step && row_loop + 1 < nest.depth) inner *= nest.length[row_loop++];
  const Index row = inner * nest.length[row_loop];
  const bool broadcasts = kernel_takes_broadcasts(pass.shape.rank > 1, pass.operand_count);
  for (int i = 0; i < pass.outputs + pass.operand_count; ++i) {
    const Access access = pass.ports[i].access;
    passages[i] = Passage::Direct;
    if (access == Access::Elements || access == Access::Pixels) {
      if (row >= pass.step &&
          is_direct(*this, regions[i], broadcasts && i >= pass.outputs && access == Access::Elements))
        continue;
      crossed = crossed || cross_rows(*this, regions[i]);
    } else if (access != Access::Position || row_loop == 0) {
      continue;
    }
    passages[i] = Passage::Staged;
    staged = true;
  }
  // Streaming needs tiles so small that staging anything else through them would cost more than it saves.
  if (!may_stream || staged) return;
  for (int i = 0; i < pass.outputs; ++i) {
    const Index bytes = regions[i].bytes;
    if (row * bytes < least_streamed_row_bytes || size_of(pass) * bytes < streaming_bytes) continue;
    passages[i] = Passage::Streamed;
    staged = true;
  }
}

}  // namespace weft::detail::runtime
