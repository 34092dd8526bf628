// Reductions that a kernel can compute itself, in a loop.
#pragma once

#include "stage.hpp"

namespace weft::detail::runtime {

// Copies the ports of each loop's body to those that stand for them.
void fill_loop_ports(const Pass& pass);

// The inputs of a pass's ports, and what its kernel is told of its loops.
struct PortInputs {
  Input* end;
  LoopSteps* loops;  // one for each cursor, all zeros at first
};

// Chooses between a loop and a stage for the reduction at a port. If it is a loop, adds the inputs of its body.
bool try_loop(const Pass& pass, const Port& port, PortInputs& inputs);

// For a root whose reduction is a stage after all. If that is all there is to it, it needs no kernel.
void copy_if_only_loop(Pass& pass);
// The same for a pass that `is_only_loop`, before its readers are connected, so that they look through it.
void copy_unless_it_loops(Pass& pass);

}  // namespace weft::detail::runtime
