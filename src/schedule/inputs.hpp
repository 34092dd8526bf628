// How the inputs of a stage lie.
#pragma once

#include "stage_list.hpp"

namespace weft::detail::runtime {

// Whether an input will lie in runs that suit vector routines, in its reader's order. Only speed depends on it.
bool reads_long_runs(const Stage& reader, const Input& input);
// ... and it has the lane that its reader wants.
bool suits(const Stage& reader, const Input& input);

}  // namespace weft::detail::runtime
