// One kernel for every pass, which interprets a Program. It relies on all that runtime/pass.hpp grants a kernel, and
// heeds no more than that asks.
#pragma once

#include "tree.hpp"

namespace trees {

// A pass's only param is the address of one.
struct Program {
  Elementwise settings;
  LaneType lane;

  // Set when the kernel is chosen.
  const weft::detail::Pass* pass = nullptr;
  mutable Index computed = 0;  // elements, so far
};

bool choose_kernel(weft::detail::Pass& pass);

// For ReduceSettings::summing.
void sum_rows(const weft::detail::Cursor* cursors, const weft::detail::Param* params, Index length, Index rows,
              const weft::detail::LoopSteps* loops);

}  // namespace trees
