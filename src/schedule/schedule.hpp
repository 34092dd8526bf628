// Everything that is decided about a job before an element is touched, as plain data.
#pragma once

#include <optional>
#include <span>
#include <weft/runtime/request.hpp>

#include "overlap.hpp"
#include "source_kind.hpp"

namespace weft::detail::runtime {

// The stack for the buffers of one thread.
inline constexpr Index arena_bytes = 52 << 10;
// Their room in a job that may allocate: enough for whole rows of a frame, and no more than a second-level cache holds.
inline constexpr Index wide_arena_bytes = 512 << 10;

// In vector instructions: for a byte of a stage that is stored in full and read back.
inline constexpr double work_of_whole_byte = 0.125;

// The elements at each end of a row that are computed apart, and the shortest row for which that pays.
inline constexpr Index edge_elements = 64;
inline constexpr Index least_split_row = 6 * edge_elements;

// The slot that completes so long a row, or -1.
inline int slot_to_split(const Box& box, Order order) {
  Index elements = 1;
  for (int place = 0; place < box.rank; ++place) {
    if (elements >= 2 * edge_elements) break;
    elements *= box[order[place]].length;
    if (elements >= least_split_row) return order[place];
  }
  return -1;
}

// The head of what a stage remembers from one box to the next. Its kind gives the bytes that follow their meaning.
struct alignas(cache_line) Memo {
  Box box;  // of rank 0 at first

  std::byte* data() { return reinterpret_cast<std::byte*>(this + 1); }
};

// A stage whose values last from one band of a sweep to the next, or serve several readers.
struct Kept {
  int stage;
  int slot;          // along which its box slides from band to band, or -1
  Index advance;     // how far
  Lengths capacity;  // of its buffer
};

// One traversal of a box of a stage. It goes band by band along the first slot of `walk`, then to the next strip.
struct Sweep {
  int root;  // a stage, or -1 for memory
  Lengths band;
  Order walk;
  Order layout;
  std::span<Kept> kept;  // operands before their readers
};

// A source, together with all that equal it.
struct Stage {
  Source* source;
  Traits traits;
  int readers;
  bool revisited;    // its boxes may come in no one order, since it or a reader is shared, or uneven
  bool picked_from;  // it is read an element at a time, unless it lies at hand
  bool direct;       // it is written straight into the root's result
  Index memo_offset;
  Index memo_bytes;  // after the head
  bool in_memory;    // some of its boxes are found in memory, with no work beneath
  bool bordered;     // all of them are, but for those at its edges, and in runs that suit a vector loop
  bool splits;       // it reads such a stage, so it computes the ends of its rows apart
  double work;       // roughly the vector instructions for all of it, operands included
  Index reserve;     // the least room in which a single element can be computed, operands included

  bool whole;          // computed in full before the stages that read it
  Index whole_offset;  // where, in the memory for such stages
  bool recomputed;     // it would be whole if there were memory for it
  double computed;     // elements, over all sweeps
  double overhead;     // the work of setting up bands, in the sweeps that its buffer crowds

  bool has_inner;
  Sweep own;    // of a whole stage, and of the root
  Sweep inner;  // of its first operand, if it sweeps that
  int parts;    // that `own` is cut into for threads
};

enum class Route : u8 {
  Nothing,      // there is no element to write
  Direct,       // to the destinations
  ShiftedCopy,  // a plain copy within one buffer
  Temporary,    // to new memory, and then to the destinations that overlap an input
};

enum class Place : u8 { Stack, Scratch, Heap };

// Whether the values are reduced, and then whether their order matters.
enum class Folding : u8 { None, AnyOrder, RowMajor };

struct Schedule {
  Pass* pass;
  const Request* request;
  Box box;
  Route route;
  Folding folding;
  bool may_stream;  // whether outputs may bypass the cache

  std::span<Stage> stages;  // operands before their readers, so the pass is last
  Index whole_bytes;
  Place whole_place;
  Index memo_room;  // for each thread's memos
  Index room;       // ... and buffers
  Place room_place;

  [[nodiscard]] const Stage& root() const { return stages.back(); }
};

// The memory that a schedule refers to. Each array has one entry for each source in the tree, the pass included.
struct Tables {
  Stage* stages;
  Kept* kept;
  int size;
};

// The room that the stack has for memos and buffers.
Index stack_room_of(const Schedule& schedule);

// Where a job's whole stages would go if they took so many bytes, or nothing if it has no such memory.
std::optional<Place> place_for_whole(const Schedule& schedule, Index bytes);

int count_sources(const Source& source);

// Finds every error, then plans. The schedule refers to the pass, the request and the tables.
Result schedule(Pass& pass, const Request& request, const Tables& tables, Schedule& planned);

// Plans a scheduled job again, for a request that differs only in the memory that it may use.
void reschedule(const Request& request, const Tables& tables, Schedule& planned);

// For explain(): the schedule, and the stages that it computes too often.
std::string text_of(const Schedule& schedule);
std::string recomputed_text(const Schedule& schedule);

}  // namespace weft::detail::runtime
