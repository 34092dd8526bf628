// All that a job will do, decided before an element is touched.
#pragma once

#include <weft/runtime/request.hpp>

#include "stage.hpp"

namespace weft::detail::runtime {

// The room for the buffers of a job that may allocate: enough for whole rows of a frame, and no more than a
// second-level cache holds.
inline constexpr Index heap_room_bytes = 512 << 10;

enum class Route : u8 {
  Nothing,      // there is no element to write
  Direct,       // to the destinations
  ShiftedCopy,  // a plain copy within one buffer
  Temporary,    // to new memory, and then to the destinations that overlap an input
};

enum class Memory : u8 { Stack, Scratch, Heap };

// One stage of a job that is computed at once.
struct WholeCall {
  const Stage* stage;  // or null for a copy, from the second region to the first
  const Box* box;
  const Region* regions;
  std::span<std::byte> working;
  const WholeCall* next;
};

// The calls are the needed stages, in their order: each whole stage with those of its sweep, and the root's sweep last.
struct Program {
  Program(Pass& its_pass, const Request& its_request) : pass(&its_pass), request(&its_request) {}

  Pass* pass;
  const Request* request;
  Box box;  // of the pass
  Route route = Route::Nothing;
  bool may_stream = false;  // whether outputs may bypass the cache

  const WholeCall* calls = nullptr;  // if not null, it is computed at once, and has no sweep
  Stage* first = nullptr;
  Stage* root = nullptr;  // null for a lone kernel over memory, which is one call
  // If the pass only copies the root through this lens, the root writes to the destination itself.
  const Lens* copied = nullptr;
  // If not null, each stage from it down to the root is a border that is drawn around the next afterwards.
  Stage* border = nullptr;
  Index whole_bytes = 0;
  Index buffer_bytes = 0;  // of the largest sweep
  Memory whole_memory = Memory::Stack;
  Memory buffer_memory = Memory::Stack;

  // What a job that may not allocate must be lent: for its buffers, then for its whole stages.
  [[nodiscard]] Index lent_buffer_bytes() const { return buffer_memory == Memory::Scratch ? buffer_bytes : 0; }
  [[nodiscard]] std::size_t scratch_bytes() const {
    const Index bytes = lent_buffer_bytes() + (whole_memory == Memory::Scratch ? whole_bytes : 0);
    return static_cast<std::size_t>(bytes == 0 ? 0 : bytes + cache_line);
  }
};

// Gives elements to the Tensors that are to take the result's shape, unless they have them.
inline void allocate_destinations(const Program& program) {
  const Unsized* const unsized = program.request->unsized;
  for (int i = 0; unsized != nullptr && i < program.pass->outputs; ++i) {
    if (unsized[i].tensor != nullptr) unsized[i].allocate(unsized[i].tensor, program.pass->ports[i]);
  }
}

// The destination, through the lens `copied`.
Region seen_by_root(const Program& program, const Region& destination);

// Takes a job's values, in place of its destinations.
class Consumer {
 public:
  // Adjusts the traits of the stage that hands it the values of a pass.
  virtual void prepare(const Pass& pass, Traits& traits) = 0;
  virtual void take(const Piece& piece) = 0;

  bool is_decided = false;  // no further value could change its result

 protected:
  ~Consumer() = default;
};

// A reference to a function.
struct ProgramUser {
  Result (*call)(const void* function, Program& program);
  const void* function;
};

// Finds every error of a kernel over memory, which needs no stage.
Result plan_lone_kernel(Program& program);

// Finds every error but a lack of memory, then schedules. The program lasts while `use` runs.
Result with_program(Pass& pass, const Request& request, Consumer* consumer, ProgramUser use);

template <class Use>
Result with_program(Pass& pass, const Request& request, Consumer* consumer, const Use& use) {
  const auto call = [](const void* function, Program& program) {
    return (*static_cast<const Use*>(function))(program);
  };
  return with_program(pass, request, consumer, ProgramUser{call, &use});
}

// For explain().
std::string text_of(const Program& program);

}  // namespace weft::detail::runtime
