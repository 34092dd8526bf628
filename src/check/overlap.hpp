// Whether the destinations of a pass share memory with each other or with what it reads.
#pragma once

#include <weft/core/result.hpp>
#include <weft/runtime/pass.hpp>

namespace weft::detail::runtime {

enum class Conflict : u8 {
  None,         // or only the very same elements, in place
  ShiftedCopy,  // a plain rank-1 copy, which is safe in one direction
  Input,        // an input must be read before anything is written
  WithinOutput,
  BetweenOutputs
};

struct Hazard {
  Conflict conflict;
  const Port* output;
  const Port* other;
  bool reads_an_output;  // or memory among its elements, which brings it into the cache
};

// Whether two ports in memory share a byte.
bool overlap(const Port& a, const Port& b);

// The pass is not empty. Layouts too intricate to decide quickly count as a conflict.
Hazard find_hazard(const Pass& pass);

Result refusal_of(const Hazard& hazard);

}  // namespace weft::detail::runtime
