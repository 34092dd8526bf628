// Runs a kernel's loop nest, and stages through tiles whatever the kernel cannot take where it lies.
#include "launch.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "../interpreter/interpret.hpp"
#include "../schedule/layout.hpp"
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
struct Tile {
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

class Launch {
 public:
  Launch(const Routines& routines, const Pass& pass, const Layout& layout, Cursor* cursors)
      : routines_(routines),
        pass_(pass),
        layout_(layout),
        regions_(layout.nest.regions),
        cursors_(cursors),
        row_loop_(layout.row_loop),
        whole_{layout.nest.length[row_loop_], layout.nest.length[row_loop_ + 1]} {}

  void run_direct() const {
    layout_.nest.for_each_index(row_loop_ + 2, [this] {
      for (std::size_t i = 0; i < regions_.size(); ++i) cursors_[i] = cursor_at(i, regions_[i].data);
      run_kernel(whole_);
    });
  }

  [[gnu::noinline]] void run_staged(Index staging_bytes) {
    least_columns_ = divide_up(pass_.step, layout_.inner);
    choose_tile(staging_bytes);
    Index bytes = 0;
    for (std::size_t i = 0; i < regions_.size(); ++i) bytes += tile_bytes(i);
    std::byte* next = WEFT_STACK_BYTES(bytes);
    // The kernel reads a whole step of a shorter row.
    if (whole_.columns < least_columns_) std::memset(next, 0, static_cast<std::size_t>(bytes));

    tiles_ = WEFT_STACK_ARRAY(Tile, regions_.size());
    for (std::size_t i = 0; i < regions_.size(); next += tile_bytes(i++)) {
      tiles_[i] = {next, rows_differ(i) ? row_bytes(i) : 0, nullptr, {}};
    }
    layout_.nest.for_each_index(row_loop_ + 2, [this] { run_tiles(); });
  }

 private:
  void run_kernel(Extent size) const {
    const Index length = size.columns * layout_.inner;
    pass_.kernel == nullptr ? interpret(routines_, pass_, cursors_, length, size.rows)
                            : pass_.kernel(cursors_, pass_.params, length, size.rows, nullptr);
  }

  [[nodiscard]] Cursor cursor_at(std::size_t i, std::byte* data) const {
    return {data, regions_[i].stride[0], regions_[i].stride[row_loop_ + 1]};
  }
  [[nodiscard]] bool is_output(std::size_t i) const { return static_cast<int>(i) < pass_.outputs; }
  [[nodiscard]] bool is_direct(std::size_t i) const { return layout_.passages[i] == Passage::Direct; }
  [[nodiscard]] bool is_position(std::size_t i) const { return pass_.ports[i].access == Access::Position; }
  [[nodiscard]] bool rows_differ(std::size_t i) const { return regions_[i].stride[row_loop_ + 1] != 0; }
  [[nodiscard]] Index item_bytes(std::size_t i) const {
    return is_position(i) ? Index{sizeof(i32)} : regions_[i].bytes;
  }
  // Positions are counted out behind their tile, and then spread over it.
  [[nodiscard]] Index copies(std::size_t i) const { return is_direct(i) ? 0 : is_position(i) ? 2 : 1; }
  [[nodiscard]] Index row_bytes(std::size_t i) const {
    return std::max<Index>(tile_.columns * layout_.inner, pass_.step) * item_bytes(i);
  }
  [[nodiscard]] Index tile_bytes(std::size_t i) const {
    return copies(i) * whole_lines(row_bytes(i) * (rows_differ(i) ? tile_.rows : 1));
  }

  void choose_tile(Index staging_bytes) {
    Index bytes = 0;
    Index loaded = 0;
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      bytes += copies(i) * item_bytes(i);
      loaded += !is_output(i) && regions_[i].stride[0] != 0 ? regions_[i].bytes : 0;
      if (layout_.passages[i] == Passage::Streamed && streamed_ == nullptr) streamed_ = &regions_[i];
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
    const Index least_rows = layout_.crossed ? std::min(whole_.rows, std::clamp<Index>(128 / bytes, 16, 64)) : 1;
    Index columns = elements / (inner * least_rows);
    if (columns >= max_step) columns &= -Index{max_step};
    // Room for two steps lets the last two tiles of a row share out a short remainder.
    tile_.columns = std::min(whole_.columns, std::max(columns, 2 * least_columns_));
    tile_.rows = streamed_ != nullptr ? 1 : std::clamp<Index>(elements / (tile_.columns * inner), 1, whole_.rows);
    if (tile_.rows > 16 && tile_.rows < whole_.rows) tile_.rows &= -16;
  }

  [[nodiscard]] std::byte* address(const Region& region, Extent start) const {
    return region.data + start.columns * region.stride[row_loop_] + start.rows * region.stride[row_loop_ + 1];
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
    const auto stream = routines_.copies.stream;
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

  void run_tile(Extent start, Extent size) {
    for (std::size_t i = 0; i < regions_.size(); ++i) {
      Tile& tile = tiles_[i];
      std::byte* const data = address(regions_[i], start);
      const Index step = is_position(i) ? positions_in_memory : regions_[i].bytes;
      cursors_[i] = is_direct(i) ? cursor_at(i, data) : Cursor{tile.data, step, tile.row_bytes};
      if (is_direct(i) || is_output(i)) continue;
      // An operand that repeats, such as one gain to a channel, is expanded only once.
      if (tile.origin == data && tile.filled.columns >= size.columns && tile.filled.rows >= size.rows) continue;
      tile.origin = data;
      tile.filled = size;
      transfer(i, data, size);
    }
    run_kernel(size);
    for (std::size_t i = 0; is_output(i); ++i) {
      std::byte* const data = address(regions_[i], start);
      if (layout_.passages[i] == Passage::Staged) transfer(i, data, size);
      if (layout_.passages[i] == Passage::Streamed)
        routines_.copies.stream(data, tiles_[i].data, size.columns * layout_.inner * regions_[i].bytes);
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
    is_output(i) ? copy(routines_, outside, inside, row_loop_ + 2, lengths)
                 : copy(routines_, inside, outside, row_loop_ + 2, lengths);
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
    routines_.conversions.count(memory, length, reinterpret_cast<std::intptr_t>(positions.data) - position_zero, step);
    return counted;
  }

  const Routines& routines_;
  const Pass& pass_;
  const Layout& layout_;
  const std::span<Region> regions_;
  Cursor* const cursors_;
  const int row_loop_;
  const Extent whole_;
  Index least_columns_ = 0;
  const Region* streamed_ = nullptr;  // if there is one, only streamed outputs are staged
  bool only_repeats_ = false;         // whether every staged operand is the same in each tile
  Extent tile_{};
  Tile* tiles_ = nullptr;
};

}  // namespace

void launch(const Routines& routines, const Pass& pass, const Box& box, Region* regions, bool may_stream,
            Index staging_bytes) {
  if (is_copy(pass)) {
    if (regions[0].data != regions[1].data) copy(routines, regions[0], regions[1], box);
    return;
  }
  const int ports = pass.outputs + pass.operand_count;
  may_stream = may_stream && routines.copies.stream != nullptr;
  const Layout layout(pass, box, regions, WEFT_STACK_ARRAY(Passage, ports), may_stream);
  Launch launched(routines, pass, layout, WEFT_STACK_ARRAY(Cursor, ports));
  if (!layout.staged) return launched.run_direct();
  launched.run_staged(staging_bytes);
  if (std::count(layout.passages, layout.passages + pass.outputs, Passage::Streamed) > 0) routines.copies.fence();
}

}  // namespace weft::detail::runtime
