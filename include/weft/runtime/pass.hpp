// An expression with its types erased: what the templates hand to the compiled part of the library.
#pragma once

#include <cstddef>
#include <weft/core/interval.hpp>
#include <weft/core/result.hpp>
#include <weft/core/shape.hpp>
#include <weft/runtime/reads.hpp>

namespace weft::detail {

// The bytes of one scalar of an expression.
using Param = u64;

// An error that an expression's scalars show, whatever its tensors hold.
struct Fault {
  ErrorCode code;
  const char* text;
};

// Rows of items, as a kernel or a routine takes them. Distances are in bytes.
struct Cursor {
  std::byte* data;
  Index step;       // from one item to the next
  Index row_bytes;  // from one row to the next
};

// The fused loop of one expression. Cursors are in the order of the ports, then the reads. Their items are adjacent, or
// with a step of 0 one stands for its whole row. It touches max(length, step) elements of each row, so a shorter row
// must be staged. An input may be the very same elements as an output. `loops` has an entry for each cursor, if the
// kernel has a loop.
using Kernel = void (*)(const Cursor* cursors, const Param* params, Index length, Index rows, const LoopSteps* loops);

// The same plan for cursors of any steps, whose elements it moves into place in registers. False, with nothing done, if
// it does not know their pattern.
using RearrangingKernel = bool (*)(const Cursor* cursors, const Param* params, Index length, Index rows);

inline constexpr int max_step = 64;

// Whether a kernel heeds a step of 0. With more inputs, that would take registers from the common case.
WEFT_INLINE constexpr bool kernel_takes_broadcasts(bool has_rows, int inputs) { return has_rows && inputs <= 6; }

enum class Access : u8 {
  Elements,  // the cursor points at this port's elements
  Pixels,    // ... at the whole pixels of which this port is one channel; they have adjacent channels
  Shared,    // the kernel reaches these elements through another cursor, if at all, and ignores this one
  Looped,    // ... at elements that a loop reads, which may be adjacent, every other one, or one for the whole row
  Table,     // read in any order, as a table or taps are; takes no part in broadcasting
  Position,  // index<k>. The cursor's address is never read: it counts from position_zero, by 1 in rank 1
  Total      // one result for each row, or for all of them
};

inline constexpr Index position_zero = Index{1} << 32;
// As the step of a Position's cursor: it points at int32 positions in memory after all.
inline constexpr Index positions_in_memory = lowest<Index>;

struct Source;

// One operand or destination: memory, or a Source.
struct Port {
  std::byte* data;
  Source* source;  // null for memory
  int rank;
  u8 bytes;  // of one element
  LaneType lane;
  bool is_mask;  // whether elements in memory are 0 or 1
  Access access;
  u8 channels;  // 1, or the count given to channels<>; the whole of each such pixel may be read
  u8 channel;
  i8 axis;            // of a Position, as it was written
  bool is_scattered;  // rank 2, and `data` is an array of the rows' addresses
  LoopShape loop;
  // Axes that do not broadcast even at length 1. A destination has some if it takes each result's shape.
  AxisBits rigid_axes;      // the frames of a stream
  AxisBits counted_axes;    // those along which an index beneath it has counted just one position
  Index shape[max_rank];    // only `rank` entries are set, here and below
  Index strides[max_rank];  // in elements
};

// The functions that make one kind of source what it is.
struct SourceKind;
namespace runtime {
struct Stage;
}

// Values that are computed from operands, a box at a time.
struct Source {
  static constexpr int most_settings = 5;

  const SourceKind* kind;
  Port* operands;
  int operand_count;
  int axis;                       // that it works along, from the front of its first operand
  Index settings[most_settings];  // the bytes of a struct that its kind defines, then zeros

  // The schedule works these out.
  Extents shape;
  LaneType lane;
  Interval range;  // of an integer result
  int stage;       // its number in explain()
  Source* first_equal;
  runtime::Stage* record;
};

struct Instruction;
struct Pass;

// How the interpreter runs a pass.
struct Interpreted {
  const Instruction* code;  // null if it does not
  LaneType lane;            // of its widest step
  int levels;               // the buffers that it takes
  // A bit for each instruction that needs more than 32 bits, and more than 64. The last stands for all later ones.
  u64 past_32_bits;
  u64 past_64_bits;
  // A pointer, so that a program that never needs the interpreter does not link it.
  void (*run)(const Pass& pass, const Cursor* cursors, Index length, Index rows);
};

// A source that is a kernel. The root of every job is one.
struct Pass : Source {
  Port* ports;  // the outputs, then the operands
  int outputs;
  bool has_destinations;  // if not, the only output is the runtime's to supply
  bool is_only_loop;      // it is the operand of a source, and computes nothing but one reduction
  const Param* params;
  int param_count;
  int register_bytes;  // of the caller's instruction set
  const void* type;    // the same for passes of one type of expression
  Reads views;         // every way in which it reads each operand that it reads at an offset or another rate

  // Siblings are computed together, by one pass that has an output for each, and all their operands and params.
  Pass* group;     // of a sibling, whose `choose` sets only its lane and range; else null
  Pass* siblings;  // of such a group; else null

  // Once shapes and ranges are known, sets what follows, the lane and range, and each port's access and lane. False if
  // no variant holds the values.
  bool (*choose)(Pass& pass);

  Kernel kernel;                  // null if it has bytecode, or if the values are those of the only operand
  RearrangingKernel rearranging;  // or null
  Interpreted bytecode;
  Reads reads;
  bool takes_broadcasts;  // in cursors of Elements
  int step;               // at most max_step
  int cost;               // roughly the vector instructions for 64 elements
  int tier;
  bool interleaved;
};

extern const SourceKind pass_kind;

// For settings without padding, so that equal ones have equal bytes.
template <class Settings>
WEFT_INLINE void set_kind(Source& source, const SourceKind& kind, int axis, const Settings& settings) {
  static_assert(std::has_unique_object_representations_v<Settings> && sizeof settings <= sizeof source.settings);
  source.kind = &kind;
  source.axis = axis;
  __builtin_memset(source.settings, 0, sizeof source.settings);
  __builtin_memcpy(source.settings, &settings, sizeof settings);
}

}  // namespace weft::detail
