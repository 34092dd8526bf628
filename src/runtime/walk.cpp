// Runs a loop nest, staging through tiles whatever the kernel cannot take where it lies.
#include <algorithm>
#include <cstdint>
#include <cstring>

#include "loops.hpp"
#include "nest.hpp"

namespace weft::detail::runtime {
namespace {

using Track = Nest::Track;

constexpr Index staging_bytes = 16 << 10;
// Small, so that loads for the next tile overlap the stores of this one. A tile that has little to load may be larger.
constexpr Index streaming_tile_bytes = 512;
constexpr Index largest_streaming_tile_bytes = 1024;
// A page ahead, since the processor's own prefetcher stops at the end of each.
constexpr std::uintptr_t prefetch_distance = 4096;

// A hint, which reads nothing, so the address may lie past the operand.
void prefetch_ahead(const std::byte* data, Index bytes) {
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(data) + prefetch_distance;
  for (Index k = 0; k < bytes; k += cache_line) {
    __builtin_prefetch(reinterpret_cast<const void*>(first + static_cast<std::uintptr_t>(k)), 0, 2);
  }
}

// Calls visit() with the tracks at each index of the loops outside the kernel's rows.
template <class Visitor>
void for_each_plane(Nest& nest, Visitor visit) {
  Index index[Nest::capacity] = {};
  for (;;) {
    visit();
    int loop = nest.row_loop + 2;
    for (; loop < nest.depth && index[loop] + 1 == nest.length[loop]; ++loop) {
      for (Track& track : nest.tracks) track.data -= index[loop] * track.stride[loop];
      index[loop] = 0;
    }
    if (loop >= nest.depth) return;
    ++index[loop];
    for (Track& track : nest.tracks) track.data += track.stride[loop];
  }
}

Cursor cursor_at(const Nest& nest, const Track& track, std::byte* data) {
  return {data, track.stride[nest.row_loop + 1], track.role == Role::Input && track.stride[0] == 0};
}

// A tile has `columns` indices of the row loop in each of its rows.
struct Extent {
  Index columns;
  Index rows;
};

// One track's tile, and what an input's holds now.
struct Stage {
  std::byte* tile;
  Index row_bytes;
  std::byte* origin;
  Extent filled;
};

class StagedWalk {
 public:
  StagedWalk(const Routines& routines, const Pass& pass, Nest& nest)
      : routines_(routines), pass_(pass), nest_(nest), least_columns_(divide_up(pass.step, nest.inner)) {
    choose_tile();
  }

  void run() {
    Index bytes = 0;
    for (const Track& track : nest_.tracks) bytes += tile_bytes(track);
    std::byte* next = WEFT_STACK_TILE(bytes);
    // The kernel reads a whole step of a shorter row.
    if (nest_.length[nest_.row_loop] < least_columns_) std::memset(next, 0, static_cast<std::size_t>(bytes));

    cursors_ = WEFT_STACK_ARRAY(Cursor, nest_.tracks.size());
    stages_ = WEFT_STACK_ARRAY(Stage, nest_.tracks.size());
    Stage* stage = stages_;
    for (const Track& track : nest_.tracks) {
      *stage++ = {next, rows_differ(track) ? row_bytes(track) : 0, nullptr, {}};
      next += tile_bytes(track);
    }
    for_each_plane(nest_, [this] { run_plane(); });
  }

 private:
  [[nodiscard]] bool rows_differ(const Track& track) const { return track.stride[nest_.row_loop + 1] != 0; }
  [[nodiscard]] Index row_bytes(const Track& track) const {
    return std::max<Index>(tile_.columns * nest_.inner, pass_.step) * track.bytes;
  }
  [[nodiscard]] Index tile_bytes(const Track& track) const {
    return track.staged ? whole_lines(row_bytes(track) * (rows_differ(track) ? tile_.rows : 1)) : 0;
  }

  void choose_tile() {
    Index bytes = 0;
    Index loaded = 0;
    for (const Track& track : nest_.tracks) {
      bytes += track.staged ? track.bytes : 0;
      loaded += track.role == Role::Input && track.stride[0] != 0 ? track.bytes : 0;
      if (track.role == Role::FarOutput && streamed_ == nullptr) streamed_ = &track;
    }
    const Extent whole{nest_.length[nest_.row_loop], nest_.length[nest_.row_loop + 1]};
    Index elements = staging_bytes / bytes;
    if (streamed_ != nullptr) {
      const Index lighter = std::clamp<Index>(loaded, 1, streamed_->bytes);
      elements = std::min({elements, streaming_tile_bytes / lighter, largest_streaming_tile_bytes / streamed_->bytes});
    }
    const Index least_rows = nest_.crossed ? std::min(whole.rows, std::clamp<Index>(128 / bytes, 16, 64)) : 1;
    Index columns = elements / (nest_.inner * least_rows);
    if (columns >= max_step) columns &= -Index{max_step};
    // Room for two steps lets the last two tiles of a row share out a short remainder.
    tile_.columns = std::min(whole.columns, std::max(columns, 2 * least_columns_));
    tile_.rows = streamed_ != nullptr ? 1 : std::clamp<Index>(elements / (tile_.columns * nest_.inner), 1, whole.rows);
    if (tile_.rows > 16 && tile_.rows < whole.rows) tile_.rows &= -16;
  }

  [[nodiscard]] std::byte* address(const Track& track, Extent start) const {
    return track.data + start.columns * track.stride[nest_.row_loop] + start.rows * track.stride[nest_.row_loop + 1];
  }

  [[nodiscard]] Index columns_from(Extent start) const {
    const Index left = nest_.length[nest_.row_loop] - start.columns;
    if (left <= tile_.columns) return left;
    Index columns = tile_.columns;
    if (streamed_ != nullptr && start.columns == 0) {
      // Ends the first tile on a cache line, if one is near, so that later tiles are whole lines.
      const auto first = static_cast<Index>(reinterpret_cast<std::uintptr_t>(address(*streamed_, start)) % cache_line);
      for (Index n = columns; n >= std::max(least_columns_, columns - cache_line); --n) {
        if ((first + n * streamed_->stride[nest_.row_loop]) % cache_line != 0) continue;
        columns = n;
        break;
      }
    }
    return std::min(columns, left - least_columns_);
  }

  void run_plane() {
    const Extent whole{nest_.length[nest_.row_loop], nest_.length[nest_.row_loop + 1]};
    for (Extent start{0, 0}; start.rows < whole.rows; start.rows += tile_.rows) {
      Extent size{0, std::min(tile_.rows, whole.rows - start.rows)};
      for (start.columns = 0; start.columns < whole.columns; start.columns += size.columns) {
        size.columns = columns_from(start);
        run_tile(start, size);
        if (streamed_ != nullptr) start.columns += stream_tiles({start.columns + size.columns, start.rows});
      }
    }
  }

  // Runs whole tiles up to the last two of a row, and returns their columns. The cursors are set but for addresses.
  // Few instructions may come between tiles, or the processor stops looking ahead to the next one's loads.
  [[nodiscard]] Index stream_tiles(Extent start) const {
    const Index tiles = (nest_.length[nest_.row_loop] - start.columns) / tile_.columns - 1;
    if (tiles <= 0) return 0;
    struct Flow {
      std::byte** address;
      Index bytes;  // of a tile
      std::byte* tile;
      std::byte* destination;
    };
    Flow* const flows = WEFT_STACK_ARRAY(Flow, nest_.tracks.size());
    Flow* outputs_end = flows;
    Flow* const end = flows + nest_.tracks.size();
    Flow* others = end;
    for (std::size_t i = 0; i < nest_.tracks.size(); ++i) {
      const Track& track = nest_.tracks[i];
      if (!track.staged) cursors_[i].data = address(track, start);
      *(track.role == Role::FarOutput ? outputs_end++ : --others) = {
          &cursors_[i].data, tile_.columns * track.stride[nest_.row_loop], stages_[i].tile, address(track, start)};
    }
    const Kernel kernel = pass_.kernel;
    const auto stream = routines_.copies.stream;
    const Index length = tile_.columns * nest_.inner;
    for (Index left = tiles; left > 0; --left) {
      kernel(cursors_, pass_.params, length, 1);
      for (Flow* flow = flows; flow != outputs_end; ++flow) {
        stream(flow->destination, flow->tile, flow->bytes);
        flow->destination += flow->bytes;
      }
      for (const Flow* flow = others; flow != end; ++flow) prefetch_ahead(*flow->address += flow->bytes, flow->bytes);
    }
    return tiles * tile_.columns;
  }

  void run_tile(Extent start, Extent size) {
    const std::size_t count = nest_.tracks.size();
    for (std::size_t i = 0; i < count; ++i) {
      const Track& track = nest_.tracks[i];
      Stage& stage = stages_[i];
      std::byte* const data = address(track, start);
      cursors_[i] = track.staged ? Cursor{stage.tile, stage.row_bytes, false} : cursor_at(nest_, track, data);
      if (!track.staged || is_output(track.role)) continue;
      // An operand that repeats, such as one gain to a channel, is expanded only once.
      if (stage.origin == data && stage.filled.columns >= size.columns && stage.filled.rows >= size.rows) continue;
      stage.origin = data;
      stage.filled = size;
      transfer(track, stage, data, size);
    }
    pass_.kernel(cursors_, pass_.params, size.columns * nest_.inner, size.rows);
    for (std::size_t i = 0; i < count; ++i) {
      const Track& track = nest_.tracks[i];
      if (track.role == Role::FarOutput) {
        routines_.copies.stream(address(track, start), stages_[i].tile, size.columns * nest_.inner * track.bytes);
      } else if (track.role == Role::Output && track.staged) {
        transfer(track, stages_[i], address(track, start), size);
      }
    }
  }

  // Copies an input into its tile, or an output out of its tile.
  void transfer(const Track& track, const Stage& stage, std::byte* data, Extent size) const {
    const bool out = is_output(track.role);
    Loops loops(out ? data : stage.tile, out ? stage.tile : data);
    const auto add = [&](int loop, Index length, Index in_tile) {
      loops.add(length, out ? track.stride[loop] : in_tile, out ? in_tile : track.stride[loop]);
    };
    Index in_tile = track.bytes;
    for (int loop = 0; loop < nest_.row_loop; in_tile *= nest_.length[loop++]) add(loop, nest_.length[loop], in_tile);
    add(nest_.row_loop, size.columns, in_tile);
    if (rows_differ(track)) add(nest_.row_loop + 1, size.rows, stage.row_bytes);
    loops.copy(routines_, track.bytes);
  }

  const Routines& routines_;
  const Pass& pass_;
  Nest& nest_;
  const Index least_columns_;
  const Track* streamed_ = nullptr;  // if there is one, only streamed outputs are staged
  Extent tile_{};
  Cursor* cursors_ = nullptr;
  Stage* stages_ = nullptr;
};

}  // namespace

void walk(const Routines& routines, const Pass& pass, std::span<const Stream> streams, const Axes& length) {
  if (pass.kernel == nullptr) return copy(routines, streams[0].block, streams[1].block, length, streams[0].bytes);

  Track* const tracks = WEFT_STACK_ARRAY(Track, streams.size());
  Nest nest = plan_nest(pass, streams, length, tracks);
  if (nest.staged) return StagedWalk(routines, pass, nest).run();

  Cursor* const cursors = WEFT_STACK_ARRAY(Cursor, streams.size());
  for_each_plane(nest, [&] {
    Cursor* cursor = cursors;
    for (const Track& track : nest.tracks) *cursor++ = cursor_at(nest, track, track.data);
    pass.kernel(cursors, pass.params, nest.inner * nest.length[nest.row_loop], nest.length[nest.row_loop + 1]);
  });
}

}  // namespace weft::detail::runtime
