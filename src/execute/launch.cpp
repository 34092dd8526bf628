// Runs a kernel's loop nest, and stages through tiles whatever the kernel cannot take where it lies.
#include "launch.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "copy.hpp"

namespace weft::detail::runtime {
namespace {

// Small, so that loads for the next tile overlap the stores of this one. A tile that has little to load may be larger.
constexpr Index streaming_tile_bytes = 512;
constexpr Index largest_streaming_tile_bytes = 1024;
constexpr Index repeating_tile_bytes = 1024;
// A page ahead, since the processor's own prefetcher stops at the end of each.
constexpr std::uintptr_t prefetch_distance = 4096;

// A hint, which reads nothing, so the address may lie past the operand.
void prefetch_ahead(const std::byte* data, Index bytes) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(data) + prefetch_distance;
  for (Index k = 0; k < bytes; k += cache_line) {
    __builtin_prefetch(reinterpret_cast<const void*>(first + static_cast<std::uintptr_t>(k)), 0, 2);
  }
}

// A tile has `columns` indices of the row loop in each of its rows.
struct Extent {
  Index columns;
  Index rows;
};

// One port's tile, and what an input's holds now.
struct Staging {
  std::byte* data;
  Index row_bytes;
  std::byte* origin;
  Extent filled;
};

// Where one cursor moves from one streamed tile to the next.
struct Advance {
  std::byte** address;
  Index bytes;
  std::byte* tile;
  std::byte* destination;
};

class Tiler {
 public:
  Tiler(const Launch& launch, const Layout& layout, Cursor* cursors)
      : routines_(launch.routines),
        pass_(launch.pass),
        memory_loops_(launch.loops),
        loops_(launch.loops),
        layout_(layout),
        regions_(layout.nest.regions),
        cursors_(cursors),
        row_loop_(layout.row_loop),
        first_position_(launch.box[0].begin),
        whole_{layout.nest.length[row_loop_], layout.nest.length[row_loop_ + 1]} {}

  void run_direct() const {
    layout_.nest.for_each_index(row_loop_ + 2, [this] {
      for (std::size_t i = 0; i < regions_.size(); ++i) cursors_[i] = cursor_at(i, regions_[i].data, 0);
      run_kernel(whole_);
    });
  }

  [[gnu::noinline]] void run_staged(Index staging_bytes) {
    least_columns_ = divide_up(pass_.step, layout_.inner);
    choose_tile(staging_bytes);
    Index bytes = bytes_of_tiles();
    // Short rows are padded to a step, and those of a stencil have a halo.
    while (bytes > staging_bytes + staging_bytes / 4 && tile_.rows > 1) {
      tile_.rows = std::max<Index>(tile_.rows * staging_bytes / bytes, 1);
      bytes = bytes_of_tiles();
    }
    std::byte* next = WEFT_STACK_BYTES(bytes);
    // The kernel reads a whole step of a shorter row.
    if (whole_.columns < least_columns_) std::memset(next, 0, static_cast<std::size_t>(bytes));

    tiles_ = WEFT_STACK_ARRAY(Staging, regions_.size());
    for (std::size_t i = 0; i < regions_.size(); next += tile_bytes(i++)) {
      tiles_[i] = {next, rows_differ(i) ? row_bytes(i) : 0, nullptr, {}};
    }
    if (loops_ != nullptr) loops_ = steps_in_tiles(WEFT_STACK_ARRAY(LoopSteps, regions_.size()));
    layout_.nest.for_each_index(row_loop_ + 2, [this] { run_tiles(); });
  }

 private:
  void run_kernel(Extent size) const {
    const Index length = size.columns * layout_.inner;
    pass_.kernel == nullptr ? pass_.bytecode.run(pass_, cursors_, length, size.rows)
                            : pass_.kernel(cursors_, pass_.params, length, size.rows, loops_);
  }

  [[nodiscard]] const CursorUse& use(std::size_t i) const { return layout_.uses[i]; }
  [[nodiscard]] Cursor cursor_at(std::size_t i, std::byte* data, Index column) const {
    return {data, cursor_step(use(i), regions_[i].stride[0], column), regions_[i].stride[row_loop_ + 1]};
  }
  [[nodiscard]] bool is_output(std::size_t i) const { return static_cast<int>(i) < pass_.outputs; }
  [[nodiscard]] bool is_direct(std::size_t i) const { return use(i).passage == Passage::Direct; }
  [[nodiscard]] bool is_position(std::size_t i) const { return use(i).access == Access::Position; }
  [[nodiscard]] bool rows_differ(std::size_t i) const { return regions_[i].stride[row_loop_ + 1] != 0; }
  [[nodiscard]] Index item_bytes(std::size_t i) const {
    return is_position(i) ? Index{sizeof(i32)} : regions_[i].bytes;
  }
  // A tile has a plane for each index of the loops that read it. Positions are counted out behind theirs, and then
  // spread over it.
  [[nodiscard]] Index planes(std::size_t i) const {
    if (is_direct(i)) return 0;
    return use(i).access == Access::Looped ? use(i).looped(memory_loops_[i]) : is_position(i) ? 2 : 1;
  }
  [[nodiscard]] Index row_bytes(std::size_t i) const {
    const Index columns = std::max<Index>(tile_.columns * layout_.inner, pass_.step);
    const int read = static_cast<int>(i) - pass_.outputs - pass_.operand_count;
    if (read < 0) return columns * item_bytes(i);
    // The kernel reads this far even where fewer results are wanted. One more serves a repeat at any phase.
    const AxisMap& map = pass_.reads.first[read].on[0];
    return (divide_up(columns * map.step, map.repeat) + map.halo + 1) * item_bytes(i);
  }
  [[nodiscard]] Index plane_bytes(std::size_t i) const { return row_bytes(i) * (rows_differ(i) ? tile_.rows : 1); }
  [[nodiscard]] Index tile_bytes(std::size_t i) const {
    return is_position(i) ? planes(i) * whole_lines(plane_bytes(i)) : whole_lines(planes(i) * plane_bytes(i));
  }

  [[nodiscard]] Index bytes_of_tiles() const {
    Index bytes = 0;
    for (std::size_t i = 0; i < regions_.size(); ++i) bytes += tile_bytes(i);
    return bytes;
  }

  const LoopSteps* steps_in_tiles(LoopSteps* steps) const {
    std::copy_n(memory_loops_, regions_.size(), steps);
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      Index bytes = plane_bytes(i);
      for (int depth = 0; depth < most_loop_depth && use(i).access == Access::Looped && !is_direct(i); ++depth) {
        if (steps[i].at[depth] != 0) steps[i].at[depth] = std::exchange(bytes, bytes * use(i).input->counts[depth]);
      }
    }
    return steps;
  }

  void choose_tile(Index staging_bytes) {
    Index bytes = 0;
    Index loaded = 0;
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      bytes += planes(i) * item_bytes(i) * (use(i).reach == nullptr ? 1 : std::max<Index>(use(i).reach->up, 1));
      loaded += !is_output(i) && regions_[i].stride[0] != 0 ? regions_[i].bytes : 0;
      if (use(i).passage == Passage::Streamed && streamed_ == nullptr) streamed_ = &regions_[i];
    }
    const Index inner = layout_.inner;
    tile_ = whole_;
    if (streamed_ == nullptr && whole_.columns * inner * whole_.rows * bytes <= staging_bytes) return;
    Index elements = staging_bytes / bytes;
    // A tile that only repeats a few gains costs its size to fill.
    only_repeats_ =
        row_loop_ > 0 && whole_.rows == 1 && std::ranges::none_of(regions_, [&](const Region& region) {
          return !is_direct(static_cast<std::size_t>(&region - regions_.data())) && region.stride[row_loop_] != 0;
        });
    if (only_repeats_) elements = std::min(elements, repeating_tile_bytes / bytes);
    if (streamed_ != nullptr) {
      const Index lighter = std::clamp<Index>(loaded, 1, streamed_->bytes);
      elements = std::min({elements, streaming_tile_bytes / lighter, largest_streaming_tile_bytes / streamed_->bytes});
    }
    const Index least_rows =
        layout_.crossed ? std::min(whole_.rows, std::clamp<Index>(128 / bytes, loops_ == nullptr ? 16 : 4, 64)) : 1;
    Index columns = elements / (inner * least_rows);
    if (columns >= max_step) columns &= -Index{max_step};
    // Room for two steps lets the last two tiles of a row share out a short remainder.
    tile_.columns = std::min(whole_.columns, std::max(columns, 2 * least_columns_));
    tile_.rows = streamed_ != nullptr ? 1 : std::clamp<Index>(elements / (tile_.columns * inner), 1, whole_.rows);
    if (tile_.rows > 16 && tile_.rows < whole_.rows) tile_.rows &= -16;
  }

  [[nodiscard]] std::byte* address(const Region& region, Extent start) const {
    const CursorUse& its = use(static_cast<std::size_t>(&region - regions_.data()));
    const Index column = its.reach == nullptr ? start.columns : its.reach->first_for(its.phase + start.columns);
    return region.data + column * region.stride[row_loop_] + start.rows * region.stride[row_loop_ + 1];
  }

  [[nodiscard]] Index columns_from(Extent start) const {
    const Index left = whole_.columns - start.columns;
    if (left <= tile_.columns) return left;
    Index columns = tile_.columns;
    if (streamed_ != nullptr && start.columns == 0) {
      // Ends the first tile on a cache line, if one is near, so that later tiles are whole lines.
      const auto first = static_cast<Index>(reinterpret_cast<std::uintptr_t>(address(*streamed_, start)) % cache_line);
      for (Index n = columns; n >= std::max(least_columns_, columns - cache_line); --n) {
        if ((first + n * streamed_->stride[row_loop_]) % cache_line != 0) continue;
        columns = n;
        break;
      }
    }
    return std::min(columns, left - least_columns_);
  }

  void run_tiles() {
    for (Extent start{0, 0}; start.rows < whole_.rows; start.rows += tile_.rows) {
      Extent size{0, std::min(tile_.rows, whole_.rows - start.rows)};
      for (start.columns = 0; start.columns < whole_.columns; start.columns += size.columns) {
        size.columns = columns_from(start);
        run_tile(start, size);
        if (streamed_ != nullptr) start.columns += stream_tiles({start.columns + size.columns, start.rows});
        if (only_repeats_ && start.columns == 0 && size.columns == tile_.columns) start.columns += repeat_tile();
      }
    }
  }

  // The first tile has run, and the others would hold the same. Runs them as the rows of one call, as far as that
  // leaves nothing or a whole step, and returns their columns.
  [[nodiscard]] Index repeat_tile() const {
    const Index rest = whole_.columns % tile_.columns;
    const Index tiles = whole_.columns / tile_.columns - (rest == 0 || rest >= least_columns_ ? 1 : 2);
    if (tiles <= 0) return 0;
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      cursors_[i].row_bytes = is_direct(i) ? tile_.columns * regions_[i].stride[row_loop_] : 0;
      cursors_[i].data += cursors_[i].row_bytes;
    }
    run_kernel({tile_.columns, tiles});
    return tiles * tile_.columns;
  }

  // Runs whole tiles up to the last two of a row, and returns their columns. The cursors are set but for addresses.
  // Few instructions may come between tiles, or the processor stops looking ahead to the next one's loads.
  [[nodiscard]] Index stream_tiles(Extent start) const {
    const Index tiles = (whole_.columns - start.columns) / tile_.columns - 1;
    if (tiles <= 0) return 0;
    Advance* const advances = WEFT_STACK_ARRAY(Advance, regions_.size());
    Advance* outputs_end = advances;
    Advance* const end = advances + regions_.size();
    Advance* others = end;
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      std::byte* const first = address(regions_[i], start);
      if (is_direct(i)) cursors_[i].data = first;
      *(is_direct(i) ? --others : outputs_end++) = {&cursors_[i].data, tile_.columns * regions_[i].stride[row_loop_],
                                                    tiles_[i].data, first};
    }
    const auto stream = routines_.copies().stream;
    for (Index left = tiles; left > 0; --left) {
      run_kernel({tile_.columns, 1});
      for (Advance* each = advances; each != outputs_end; ++each) {
        stream(each->destination, each->tile, each->bytes);
        each->destination += each->bytes;
      }
      for (const Advance* each = others; each != end; ++each)
        prefetch_ahead(*each->address += each->bytes, each->bytes);
    }
    return tiles * tile_.columns;
  }

  // Those that some columns read, less any that the operand lacks.
  [[nodiscard]] Index items_in_memory(std::size_t i, Index first, Index columns) const {
    const Reach* const reach = use(i).reach;
    if (reach == nullptr) return columns;
    return std::min(use(i).items_for(first, columns),
                    length_on(*use(i).input->operand, 0) - reach->first_for(first_position_ + first));
  }

  void run_tile(Extent start, Extent size) {
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      Staging& tile = tiles_[i];
      std::byte* const data = address(regions_[i], start);
      const Index step = is_position(i) ? positions_in_memory : regions_[i].bytes;
      cursors_[i] = is_direct(i) ? cursor_at(i, data, start.columns)
                                 : Cursor{tile.data, cursor_step(use(i), step, start.columns), tile.row_bytes};
      if (is_direct(i) || is_output(i)) continue;
      // An operand that repeats, such as one gain to a channel, is expanded only once.
      const Extent items = {items_in_memory(i, start.columns, size.columns), size.rows};
      if (tile.origin == data && tile.filled.columns >= items.columns && tile.filled.rows >= items.rows) continue;
      tile.origin = data;
      tile.filled = items;
      transfer(i, data, items);
    }
    run_kernel(size);
    for (std::size_t i = 0; is_output(i); ++i) {
      std::byte* const data = address(regions_[i], start);
      if (use(i).passage == Passage::Staged) transfer(i, data, size);
      if (use(i).passage == Passage::Streamed)
        routines_.copies().stream(data, tiles_[i].data, size.columns * layout_.inner * regions_[i].bytes);
    }
  }

  // Copies an input into its tile, or an output out of its tile.
  void transfer(std::size_t i, std::byte* data, Extent size) const {
    Region outside = regions_[i];
    outside.data = data;
    Region inside{tiles_[i].data, {}, item_bytes(i), outside.lane};
    Index lengths[most_loops];
    std::copy_n(layout_.nest.length, row_loop_, lengths);
    lengths[row_loop_] = size.columns;
    lengths[row_loop_ + 1] = rows_differ(i) ? size.rows : 1;
    inside.stride[0] = inside.bytes;
    for (int loop = 0; loop < row_loop_; ++loop) inside.stride[loop + 1] = inside.stride[loop] * lengths[loop];
    inside.stride[row_loop_ + 1] = tiles_[i].row_bytes;
    if (is_position(i)) outside = counted_out(outside, lengths, inside.data + tile_bytes(i) / 2);
    int loops = row_loop_ + 2;
    for (int depth = 0; depth < most_loop_depth && use(i).access == Access::Looped; ++depth) {
      if (loops_[i].at[depth] == 0) continue;
      outside.stride[loops] = memory_loops_[i].at[depth];
      inside.stride[loops] = loops_[i].at[depth];
      lengths[loops++] = use(i).input->counts[depth];
    }
    is_output(i) ? copy_items(routines_, outside, inside, loops, lengths)
                 : copy_items(routines_, inside, outside, loops, lengths);
  }

  // Puts positions in memory. They vary along one loop at most.
  Region counted_out(const Region& positions, const Index* lengths, std::byte* memory) const {
    Region counted{memory, {}, sizeof(i32), LaneType::S32};
    Index length = 1;
    Index step = 0;
    for (int loop = 0; loop < row_loop_ + 2; ++loop) {
      if (positions.stride[loop] == 0) continue;
      counted.stride[loop] = sizeof(i32);
      length = lengths[loop];
      step = positions.stride[loop];
    }
    routines_.copies().count(memory, length, reinterpret_cast<std::intptr_t>(positions.data) - position_zero, step);
    return counted;
  }

  const Routines routines_;
  const Pass& pass_;
  const LoopSteps* const memory_loops_;
  const LoopSteps* loops_;  // in the tiles, for what is staged
  const Layout& layout_;
  const std::span<Region> regions_;
  Cursor* const cursors_;
  const int row_loop_;
  const Index first_position_;  // on slot 0
  const Extent whole_;
  Index least_columns_ = 0;
  const Region* streamed_ = nullptr;  // if there is one, only streamed outputs are staged
  bool only_repeats_ = false;         // whether every staged operand is the same in each tile
  Extent tile_{};
  Staging* tiles_ = nullptr;
};

}  // namespace

bool rearrange(const Pass& pass, const Layout& layout, const Param* params) {
  const Nest& nest = layout.nest;
  if (pass.rearranging == nullptr || !layout.staged || layout.streams()) return false;
  Cursor* const cursors = WEFT_STACK_ARRAY(Cursor, nest.regions.size());
  const auto run = [&](int along) {
    for (std::size_t i = 0; i < nest.regions.size(); ++i)
      cursors[i] = {nest.regions[i].data, nest.regions[i].stride[along], nest.regions[i].stride[1 - along]};
    return pass.rearranging(cursors, params, nest.length[along], nest.length[1 - along]);
  };
  int along = 0;
  if (!run(along) && !run(++along)) return false;
  bool is_first = true;
  nest.for_each_index(2, [&] {
    if (!std::exchange(is_first, false)) run(along);
  });
  return true;
}

void launch(const Launch& launch, Region* regions) {
  const Pass& pass = launch.pass;
  const Layout layout(launch, regions, WEFT_STACK_ARRAY(CursorUse, launch.cursors()));
  Cursor* const cursors = WEFT_STACK_ARRAY(Cursor, launch.cursors());
  Tiler tiler(launch, layout, cursors);
  if (!layout.staged) return tiler.run_direct();
  if (rearrange(pass, layout, pass.params)) return;
  tiler.run_staged(launch.staging_bytes);
  if (layout.streams()) launch.routines.copies().fence();
}

}  // namespace weft::detail::runtime
