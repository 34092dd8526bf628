// Included first when clang-tidy reads a user of weft. These overloads are more constrained than the real ones, so the
// file's expressions are checked without a kernel being planned for each, which would take most of the time.
#pragma once

#include <weft/core/config.hpp>

namespace weft::detail {

struct Pass;

inline namespace WEFT_ISA {

template <int Outputs, class Root>
  requires true
bool run_unscheduled(const Root& /*root*/) {
  return false;
}

template <class Purpose, class Node, int Guesses>
  requires true
bool try_variants(Pass& /*pass*/) {
  return false;
}

}  // namespace WEFT_ISA
}  // namespace weft::detail
