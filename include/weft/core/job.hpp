// An expression with its types erased: what the templates hand to the compiled part of the library.
#pragma once

#include <cstddef>
#include <weft/core/interval.hpp>
#include <weft/core/shape.hpp>

namespace weft::detail {

// The bytes of one scalar of an expression.
using Param = u64;

// Where a kernel finds one operand. Elements are adjacent along a row.
struct Cursor {
  std::byte* data;
  Index row_bytes;  // from one row to the next
  bool broadcast;   // one element stands for its whole row; only for inputs that load Elements
};

// The fused loop of one expression. Cursors are in the order of the ports. It touches max(length, step) elements of
// each row, so a shorter row must be staged. An input may be the very same elements as an output.
using Kernel = void (*)(const Cursor* cursors, const Param* params, Index length, Index rows);

enum class Access : u8 {
  Elements,  // the cursor points at this port's elements
  Pixels,    // ... at the whole pixels of which this port is one channel; they have adjacent channels
  Shared,    // the kernel reaches this channel through another port's Pixels, and ignores the cursor
  Table      // read in any order, through a pointer in the params; takes no part in broadcasting
};

struct Source;

// One operand or destination of a kernel: memory, or a Source that is computed a tile at a time.
struct Port {
  std::byte* data;
  Source* source;  // null for memory
  int rank;
  u8 bytes;  // of one element
  LaneType lane;
  Access access;
  u8 channels;  // 1, or the count given to channels<>; the whole of each such pixel may be read
  u8 channel;
  Index shape[max_rank];    // only `rank` entries are set, here and below
  Index strides[max_rank];  // in elements
};

// One kernel and its operands.
struct Pass {
  WEFT_INLINE Pass() = default;

  Port* ports;  // the outputs, then the inputs
  int outputs;  // 0 inside a Source or reduction, and for a kernel that sums into its params
  int inputs;
  int rank;  // no port has more axes
  const Param* params;

  // Null, inside a Source or reduction, if the values are those of the only input.
  Kernel kernel;
  int step;            // at most max_step
  bool has_rows;       // false only for rank 1: the kernel takes one row and ignores row_bytes
  int cost;            // roughly the vector instructions for 64 elements, to judge whether threads would gain
  int register_bytes;  // of the caller's instruction set, which the routines may then use too

  // Inside a Source or reduction, the kernel takes one cursor before those of the ports, and stores this type to it.
  LaneType lane;
  Interval range;  // of an integer result

  Extents shape = {};  // set by measure()
};

inline constexpr int max_step = 64;

// Whether a kernel heeds Cursor::broadcast. With more inputs, that would take registers from the common case.
WEFT_INLINE constexpr bool kernel_takes_broadcasts(bool has_rows, int inputs) { return has_rows && inputs <= 6; }

enum class Reduction : u8 { Sum, Mean, Min, Max, ArgMax, Any, All };
enum class Border : u8 { Constant, Replicate, Reflect };
enum class SourceKind : u8 { Position, Pad, Repeat, Decimate, Correlate, Reduce };

// A value of any lane type: `integer`, or `real` and `imaginary`.
struct Number {
  Big integer;
  double real;
  double imaginary;
};

// An operation whose result at one position depends on other positions.
struct Source {
  SourceKind kind;
  int axis;       // from the front of the operand. For Position, axis<k> of the pass that reads it, maybe negative
  Pass* operand;  // null for Position

  Index before, after;  // Pad
  Border border;
  Number fill;
  Index factor;  // Repeat and Decimate
  Port taps;     // Correlate: over `axis`, and over the next one too if they have rank 2
  Reduction reduction;

  LaneType samples, accumulator;  // Correlate: what it reads its operand as, and adds in; set by resolve()
  Interval range;                 // of an integer result; set by resolve(), or by measure() for Position
};

}  // namespace weft::detail
