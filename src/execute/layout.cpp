#include "layout.hpp"

#include <weft/runtime/request.hpp>

namespace weft::detail::runtime {
namespace {

// Shorter rows would be mostly partial cache lines, which are slow to stream.
constexpr Index least_streamed_row_bytes = 1024;

// The first output, or under a total the operand that broadcasts least.
std::size_t lead_of(const Launch& launch, const Region* regions) {
  if (launch.pass.ports[0].access != Access::Total) return 0;
  std::size_t lead = 0;
  std::ptrdiff_t most = -1;
  for (int i = launch.pass.outputs; i < launch.cursors(); ++i) {
    const Index* const strides = regions[i].stride;
    const auto varying = launch.box.rank - std::count(strides, strides + launch.box.rank, 0);
    if (varying > most) lead = static_cast<std::size_t>(i);
    most = std::max(most, varying);
  }
  return lead;
}

// A kernel that reads at offsets along its rows must have them along slot 0.
Nest nest_for(const Launch& launch, Region* regions, const CursorUse* uses) {
  const std::span all(regions, static_cast<std::size_t>(launch.cursors()));
  if (std::none_of(uses, uses + all.size(), [](const CursorUse& use) { return use.reach != nullptr; }))
    return {launch.box, all, lead_of(launch, regions)};
  Index* const steps = WEFT_STACK_ARRAY(Index, all.size());
  for (std::size_t i = 0; i < all.size(); ++i) steps[i] = regions[i].stride[0];
  Nest nest(launch.box.with(0, {0, 1, 1}), all, lead_of(launch, regions));
  nest.add_innermost(launch.box[0].length);
  for (std::size_t i = 0; i < all.size(); ++i) regions[i].stride[0] = steps[i];
  return nest;
}

// A kernel with loops has its lanes along whichever loop of the nest leaves least to be staged. If even that is too
// much for a tile, it computes one result at a time.
void choose_lanes(const Launch& launch, Nest& nest, const CursorUse* uses, bool is_pinned) {
  int best = 0;
  double least = 0;
  Index least_bytes = 0;
  for (int loop = 0; loop < (is_pinned ? 1 : std::max(nest.depth, 1)); ++loop) {
    Index bytes = 0;
    Index loads = 0;
    for (std::size_t i = 0; i < nest.regions.size(); ++i) {
      if (uses[i].access == Access::Shared) continue;
      const Region& region = nest.regions[i];
      const Index count = uses[i].access == Access::Looped ? uses[i].looped(launch.loops[i]) : 1;
      loads += count * region.bytes;
      if (!takes_step(launch, i, uses[i], region, region.stride[loop], nest.length[loop]))
        bytes += count * region.bytes;
    }
    const double idle = std::max(static_cast<double>(max_step) / static_cast<double>(nest.length[loop]), 1.0);
    const double cost = static_cast<double>(loads) * idle + 4 * static_cast<double>(bytes);
    if (loop > 0 && cost >= least) continue;
    best = loop;
    least = cost;
    least_bytes = bytes;
  }
  for (; best > 0; --best) nest.swap_loops(best, best - 1);
  if (is_pinned || launch.pass.step * least_bytes <= launch.staging_bytes) return;
  nest.add_innermost(1);
  // A kernel of rank 1 takes one row.
  if (launch.pass.shape.rank == 1) nest.add_innermost(1);
}

bool is_direct(const Launch& launch, const Layout& layout, std::size_t i) {
  const Region& region = layout.nest.regions[i];
  const CursorUse& use = layout.uses[i];
  if (use.access == Access::Position) return layout.row_loop == 0;
  if (use.access == Access::Shared || use.access == Access::Total) return true;
  for (int loop = 1; loop <= layout.row_loop; ++loop) {
    if (region.stride[loop] != region.stride[loop - 1] * layout.nest.length[loop - 1]) return false;
  }
  return takes_step(launch, i, use, region, region.stride[0], layout.inner * layout.nest.length[layout.row_loop]);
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

void find_uses(const Launch& launch, Region* regions, CursorUse* uses) {
  const Pass& pass = launch.pass;
  const int ports = pass.outputs + pass.operand_count;
  for (int i = 0; i < launch.cursors(); ++i) {
    const Access access = i < ports ? pass.ports[i].access : Access::Elements;
    const bool is_ignored = regions[i].bytes == 0;
    uses[i] = {is_ignored ? Access::Shared : access, Passage::Direct, nullptr, nullptr, 0};
    if (is_ignored) regions[i] = {};
  }
  for (const Input& input : launch.inputs) {
    CursorUse& use = uses[input.cursor];
    use.input = &input;
    use.reach = input.reach_on(0);
    if (use.reach == nullptr) continue;
    regions[input.cursor].move(0, use.reach->first_for(launch.box[0].begin));
    if (use.reach->down > 1) use.phase = launch.box[0].begin % use.reach->down;
  }
}

Layout::Layout(const Launch& launch, Region* regions, CursorUse* each)
    : nest((find_uses(launch, regions, each), nest_for(launch, regions, each))), uses(each) {
  const Pass& pass = launch.pass;
  const std::size_t count = nest.regions.size();
  for (std::size_t i = 0; i < count && pass.shape.rank == 1; ++i) {
    if (uses[i].access == Access::Position && regions[i].stride[0] < 0) nest.reverse_loop(0);
  }
  const bool is_pinned = std::any_of(uses, uses + count, [](const CursorUse& use) { return use.reach != nullptr; });
  if (std::any_of(uses, uses + count, [](const CursorUse& use) { return use.access == Access::Looped; })) {
    choose_lanes(launch, nest, uses, is_pinned);
  } else if (!is_pinned) {
    while (inner * nest.length[row_loop] < pass.step && row_loop + 1 < nest.depth) inner *= nest.length[row_loop++];
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (is_direct(launch, *this, i)) continue;
    if (uses[i].access != Access::Position) crossed = crossed || cross_rows(*this, regions[i]);
    uses[i].passage = Passage::Staged;
    staged = true;
  }
  // Streaming needs tiles so small that staging anything else through them would cost more than it saves.
  if (!launch.may_stream || staged || is_pinned || launch.routines.copies().stream == nullptr) return;
  for (int i = 0; i < pass.outputs; ++i) {
    const Index bytes = regions[i].bytes;
    if (inner * nest.length[row_loop] * bytes < least_streamed_row_bytes || size_of(pass) * bytes < streaming_bytes)
      continue;
    uses[i].passage = Passage::Streamed;
    staged = true;
  }
}

}  // namespace weft::detail::runtime
