// How a kernel looks beyond one element: at fixed offsets from an operand, and in loops over an axis.
#pragma once

#include <weft/core/element.hpp>
#include <weft/core/shape.hpp>

namespace weft::detail {

// On one slot, position p of a result reads position p * step / repeat + offset of an operand. An operand of n, which
// must be `least` or more, gives ceil((n - halo) / step) * repeat results. One that repeats has no step, offset or
// halo.
struct AxisMap {
  i16 offset = 0;
  i16 halo = 0;
  i16 least = 0;
  i16 step = 1;
  i16 repeat = 1;

  bool operator==(const AxisMap&) const = default;
};

// One cursor of a kernel beside those of its ports. Slots count axes from the last.
//
// The kernel itself applies the map on slot 0, so the offset is 0 there, and the cursor points at the first element
// that position 0 of its row depends on. With a step, it may touch max(halo, step - 1) elements past position * step.
// With a repeat, Cursor::step is the phase: how many copies of that first element come before the row.
struct Read {
  int operand = 0;
  bool takes_pixels = false;  // the whole pixels of which the operand is a channel
  AxisMap on[max_rank] = {};

  bool operator==(const Read&) const = default;
};

// Has no initialisers, which would make a constructor that files built for different CPUs share.
struct Reads {
  const Read* first;
  int count;
};

// The most axes that a kernel loops over at once. Those of an enclosing reduction have the lower depths, and those of
// one reduction have theirs in the order in which they are reduced.
inline constexpr int most_loop_depth = 4;

// For each cursor, the bytes that it moves with the index at each depth. A reduction's own cursor has its counts at
// its own depths instead. If the first of those is 0, its results lie at the cursor, and the kernel runs no loop.
struct LoopSteps {
  Index at[most_loop_depth];
};

// Marks the port of a source that the kernel can also compute itself, in a loop.
struct LoopShape {
  u8 axes;            // 0 for any other port
  u8 ports;           // that follow it, and stand for those of its body
  bool body_is_pass;  // they stand for the operands of the pass that it reduces, and else for its one operand
  bool is_hoisted;    // out of the loop that encloses it, whose index it does not depend on
};

}  // namespace weft::detail
