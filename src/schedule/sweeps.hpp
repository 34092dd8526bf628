// Chooses how each sweep walks, and which stages are whole.
#pragma once

#include "stage.hpp"

namespace weft::detail::runtime {

// Few enough that what one stage has read is still near for the next.
inline constexpr Index most_step_elements = 64 << 10;
// In vector instructions: several times the cost of waking a thread.
inline constexpr double least_work_of_part = 100e3;

struct Limits {
  Index room;            // for the buffers of one thread
  bool wholes_are_free;  // the job may allocate
  bool bears_halos;      // a stage is whole only if it does not fit, however often its halos are computed
  int threads = 1;
  bool splits_small_jobs = false;
};

// For connected stages, of which `root` is the last. Stages that are whole already stay so. `sweeps` has room for one
// for each stage. Returns the bytes of the whole stages.
Index plan_sweeps(Stage& root, Sweep* sweeps, const Limits& limits);

}  // namespace weft::detail::runtime
