// A kernel that guesses that its data is ordinary, and what the library does for it.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

// As a Kernel, but from the column `begin` of each row, which leaves a whole step or is 0. Returns the elements that it
// has stored, in order. If it stops early, the rest of that row is again a whole step or all of it.
using PartialKernel = Index (*)(const Cursor* cursors, const Param* params, Index begin, Index length, Index rows);

struct GuessingKernel {
  PartialKernel ordinary;  // stops before a step whose values its lanes do not hold
  PartialKernel exact;     // never stops
  int cursors;
};

// Stores what is left once `ordinary` has stopped after so many elements.
void finish_rows(const GuessingKernel& kernel, const Cursor* cursors, const Param* params, Index length, Index rows,
                 Index done) noexcept;

// Whether no element that a kernel would read at the cursor has a magnitude above the limit.
bool is_small_operand(const Cursor& cursor, LaneType lane, Index length, Index rows, i32 limit,
                      int register_bytes) noexcept;

}  // namespace weft::detail
