// What a sweep of one shape makes of its stages: how each is kept, in how much memory, and how often it is computed.
#pragma once

#include "stage.hpp"

namespace weft::detail::runtime {

// In vector instructions.
struct Effort {
  double useful = 0;    // to compute each stage once
  double repeated = 0;  // beyond that
  double calls = 0;     // to start pieces and rows

  [[nodiscard]] double total() const { return useful + repeated + calls; }
};

// Follows the root's tiles through the stages of its sweep. The bounds hold for every tile, so a sweep never misses a
// value. Sets sweep->bytes.
Effort lay_out(Stage& root);

// The step, 0 or earlier, at which a stage must start in order to be ready for the root's first.
double first_step_of(const Stage& stage);

// Calls visit(stage) for each stage of a root's sweep, readers first.
template <class Root, class Visitor>
void for_each_in_sweep(Root& root, const Visitor& visit) {
  for (Root* stage = &root; stage != nullptr; stage = stage->earlier) {
    if (stage->root == &root) visit(*stage);
  }
}

inline Index tiles_on(const Stage& root, int slot) { return divide_up(root.box[slot].length, root.sweep->tile[slot]); }

// Without a call to the maths library, which x86's baseline would make.
inline Index round_down(double value) {
  const auto whole = static_cast<Index>(value);
  return whole - (static_cast<double>(whole) > value ? 1 : 0);
}
inline Index round_up(double value) { return -round_down(-value); }

}  // namespace weft::detail::runtime
