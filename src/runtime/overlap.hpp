// Whether the outputs of a pass share memory with each other or with what it reads.
#pragma once

#include <weft/core/job.hpp>

namespace weft::detail::runtime {

enum class Sharing : u8 {
  None,         // or only the very same elements, in place
  ShiftedCopy,  // a plain rank-1 copy, which is safe in one direction
  Input,        // an input must be read before anything is written
  WithinOutput,
  BetweenOutputs
};

struct Hazard {
  Sharing sharing;
  const Port* output;
  const Port* other;
};

// The pass is not empty. Layouts too intricate to decide quickly count as sharing.
Hazard find_hazard(const Pass& pass);

// Whether an output is far larger than the cache, and not brought into it anyway by being read.
bool should_bypass_cache(const Pass& pass, const Port& output);

}  // namespace weft::detail::runtime
