#include "execute.hpp"

#include <memory>

#include "../geometry/nest.hpp"
#include "copy.hpp"
#include "launch.hpp"
#include "sweep.hpp"
#include "workspace.hpp"

namespace weft::detail::runtime {
namespace {

Result no_memory(Index bytes) {
  return failure(ErrorCode::BadArgument, "there is not enough memory for %d bytes of intermediate results", bytes);
}

Result too_little_scratch(const Program& program) {
  const auto bytes = static_cast<Index>(program.scratch_bytes());
  if (!program.request->takes_scratch) {
    return failure(ErrorCode::BadArgument,
                   "a stage of this expression needs %d bytes, and this form may not allocate; assign that part to a "
                   "Tensor first",
                   bytes);
  }
  return failure(ErrorCode::BadArgument,
                 "try_assign needs a Scratch of %d bytes for this expression, but has %d; see scratch_bytes", bytes,
                 static_cast<Index>(program.request->scratch_bytes));
}

// A lone kernel has no stages, so a program that has only those links no sweep.
template <bool MayHaveStages>
class Execution {
 public:
  Execution(const Program& program, const Consumer* consumer)
      : program_(program), pass_(*program.pass), consumer_(consumer), routines_(pass_.register_bytes) {}

  Result run() {
    const Request& request = *program_.request;
    if (program_.scratch_bytes() > request.scratch_bytes) return too_little_scratch(program_);
    if (!request.writes) return {};
    if (!MayHaveStages || program_.whole_bytes == 0) return store();
    const Memory memory = program_.whole_memory;
    const Workspace allocated(memory == Memory::Heap ? program_.whole_bytes : 0);
    wholes_ = memory == Memory::Scratch ? lent() + program_.lent_buffer_bytes() : allocated.data();
    if (memory == Memory::Stack) wholes_ = WEFT_STACK_BYTES(program_.whole_bytes);
    if (wholes_ == nullptr) return no_memory(program_.whole_bytes);
    for (const Stage* stage = program_.first; stage != program_.root; stage = stage->later) {
      if (stage->root != stage) continue;
      if (const Result result = sweep(*stage, nullptr); !result.ok()) return result;
    }
    return store();
  }

 private:
  [[nodiscard]] std::byte* lent() const {
    std::byte* const scratch = program_.request->scratch;
    return scratch + -reinterpret_cast<std::uintptr_t>(scratch) % cache_line;
  }

  Result store() const {
    allocate_destinations(program_);
    if (program_.route == Route::Nothing) return {};
    // With room for a lone kernel's operands.
    Region* const outputs =
        WEFT_STACK_ARRAY(Region, pass_.outputs + (program_.root == nullptr ? pass_.operand_count : 0));
    for (int i = 0; i < pass_.outputs; ++i)
      make_in_place(outputs[i],
                    [&] { return consumer_ != nullptr ? Region{} : kernel_region(pass_.ports[i], program_.box); });
    if (program_.route == Route::Temporary) return store_through_temporary(outputs);
    if (program_.route == Route::Direct) return store_to(outputs);
    copy_shifted(outputs[0]);
    return {};
  }

  Result store_to(Region* outputs) const {
    if (MayHaveStages && program_.root != nullptr) {
      if (program_.copied != nullptr) outputs[0] = seen_by_root(program_, outputs[0]);
      return program_.border != nullptr ? frame(*program_.border, outputs[0]) : sweep(*program_.root, outputs);
    }
    for (int i = pass_.outputs; i < pass_.outputs + pass_.operand_count; ++i)
      make_in_place(outputs[i], [&] { return kernel_region(pass_.ports[i], program_.box); });
    if (!is_copy(pass_)) {
      launch({routines_, pass_, program_.box, program_.may_stream, lone_staging_bytes}, outputs);
    } else if (outputs[0].data != outputs[1].data) {
      copy_items(routines_, outputs[0], outputs[1], program_.box);
    }
    return {};
  }

  Result frame(const Stage& stage, const Region& out) const {
    if (&stage == program_.root) return sweep(stage, &out);
    const int slot = stage.own_slot();
    Region inside = out.at(slot, stage.traits.margin);
    // A reduction goes along that slot, and stays in its one place.
    if (length_on(stage.operands[0], slot) == 1) inside.stride[slot] = 0;
    const Result result = frame(*stage.inputs[0].stage(), inside);
    if (result.ok())
      stage.kind().compute({stage, *stage.source, stage.box, &out, &inside, {}, routines_, nullptr, false});
    return result;
  }

  [[gnu::noinline]] void sweep_part(const Stage& root, int part, const Region* outputs, std::byte* buffers) const {
    if (program_.buffer_memory == Memory::Scratch) buffers = lent();
    if (buffers == nullptr) buffers = WEFT_STACK_BYTES(root.sweep->bytes);
    run_sweep(program_, root, part, {buffers, wholes_, outputs}, &root == program_.root ? consumer_ : nullptr);
  }

  // Each part's memory is taken first, so that a lack of it comes before any write.
  Result sweep(const Stage& root, const Region* outputs) const {
    const int parts = root.sweep->parts;
    const Index bytes = program_.buffer_memory == Memory::Heap ? root.sweep->bytes : 0;
    const std::span workspaces(WEFT_STACK_ARRAY(Workspace, parts), static_cast<std::size_t>(parts));
    for (Workspace& each : workspaces) new (&each) Workspace(bytes);
    const auto destroy = [](const std::span<Workspace>* all) { std::destroy(all->begin(), all->end()); };
    const std::unique_ptr<const std::span<Workspace>, decltype(destroy)> guard(&workspaces);
    if (bytes > 0 && std::ranges::count(workspaces, nullptr, &Workspace::data) > 0) return no_memory(bytes * parts);

    const auto run_part = [&](int part) {
      sweep_part(root, part, outputs, workspaces[static_cast<std::size_t>(part)].data());
    };
    const Executor* const executor = program_.request->executor;
    if (executor == nullptr || (parts == 1 && !executor->takes_small_jobs)) {
      run_part(0);
    } else {
      executor->run_parts(
          *executor, parts, [](const void* self, int part) { (*static_cast<decltype(&run_part)>(self))(part); },
          &run_part);
    }
    return {};
  }

  [[gnu::noinline]] Result store_through_temporary(Region* outputs) const {
    const Box& box = program_.box;
    const Order order = memory_order(pass_.ports[0]);
    Index bytes = 0;
    for (int i = 0; i < pass_.outputs; ++i) bytes += dense_bytes(box, order, outputs[i].bytes);
    const Workspace temporary(bytes);
    if (temporary.data() == nullptr) {
      return failure(ErrorCode::BadArgument, "there is not enough memory for a temporary of shape %s", pass_.shape);
    }
    Region* const copies = WEFT_STACK_ARRAY(Region, pass_.outputs);
    Port* const ports = WEFT_STACK_ARRAY(Port, pass_.outputs);
    std::byte* next = temporary.data();
    for (int i = 0; i < pass_.outputs; ++i, next += bytes) {
      copies[i] = dense(box.rank, lengths_of(box), order, outputs[i].lane, outputs[i].bytes, bytes);
      copies[i].data = next;
      outputs[i] = copies[i];
      ports[i] = pass_.ports[i];
      pass_.ports[i].is_scattered = false;
    }
    if (const Result result = store_to(outputs); !result.ok()) return result;
    for (int i = 0; i < pass_.outputs; ++i) {
      Lengths piece = lengths_of(box);
      if (ports[i].is_scattered) piece[1] = 1;
      for_each_tile(box, piece, order, [&](const Box& part) {
        const Region to = kernel_region(ports[i].is_scattered ? row_of(ports[i], part[1].begin) : ports[i], part);
        if (to.bytes > 0) copy_items(routines_, to, copies[i].within(box, part), part);
      });
    }
    return {};
  }

  // Starts from the end that the destination has moved toward, so that each element is read before it is overwritten.
  [[gnu::noinline]] void copy_shifted(const Region& to) const {
    const Index length = program_.box[0].length;
    const Index shift = pass_.ports[0].data - pass_.operands[0].data;
    const Index stride = magnitude(to.stride[0]);
    std::byte* const lowest = to.data + std::min<Index>(to.stride[0], 0) * (length - 1);
    if (stride <= to.bytes) {
      std::memmove(lowest, lowest - shift, static_cast<std::size_t>(length * to.bytes));
      return;
    }
    alignas(cache_line) std::byte buffer[8 << 10];
    for (Index done = 0, count = 0; done < length; done += count) {
      count = std::min(Index{sizeof buffer} / to.bytes, length - done);
      std::byte* const first = lowest + (shift > 0 ? length - done - count : done) * stride;
      routines_.copies().copy({buffer, to.bytes, 0}, {first - shift, stride, 0}, count, 1, to.bytes);
      routines_.copies().copy({first, stride, 0}, {buffer, to.bytes, 0}, count, 1, to.bytes);
    }
  }

  const Program& program_;
  const Pass& pass_;
  const Consumer* const consumer_;
  const Routines routines_;
  std::byte* wholes_ = nullptr;
};

}  // namespace

Result execute(const Program& program, const Consumer* consumer) {
  if (program.calls == nullptr) return Execution<true>(program, consumer).run();
  const Routines routines(program.pass->register_bytes);
  for (const WholeCall* call = program.calls; call != nullptr; call = call->next) {
    const Stage* const stage = call->stage;
    if (stage == nullptr) {
      copy(routines, call->regions[0], call->regions[1], *call->box);
      continue;
    }
    if (!call->working.empty()) std::fill_n(call->working.data(), cache_line, std::byte{});
    (stage->pass() != nullptr ? compute_pass : stage->kind().compute)({*stage, *stage->source, *call->box,
                                                                       call->regions, call->regions + stage->outputs(),
                                                                       call->working, routines, nullptr, false});
  }
  return {};
}

Result execute_lone_kernel(const Program& program) { return Execution<false>(program, nullptr).run(); }

}  // namespace weft::detail::runtime
