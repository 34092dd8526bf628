// Runs the calls of one sweep.
#pragma once

#include "../schedule/program.hpp"

namespace weft::detail::runtime {

struct SweepMemory {
  std::byte* buffers;  // of this thread
  std::byte* wholes;
  const Region* outputs;  // of the root, at its box's first position
};

void run_sweep(const Program& program, const Stage& root, int part, const SweepMemory& memory,
               const Consumer* consumer);

}  // namespace weft::detail::runtime
