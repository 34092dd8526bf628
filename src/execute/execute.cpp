#include "execute.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "../schedule/layout.hpp"
#include "../schedule/sweeps.hpp"
#include "copy.hpp"
#include "launch.hpp"
#include "pass.hpp"
#include "threads.hpp"
#include "workspace.hpp"

namespace weft::detail::runtime {
namespace {

class Execution {
 public:
  explicit Execution(const Schedule& schedule)
      : schedule_(schedule), pass_(*schedule.pass), routines_(routines_for(pass_.register_bytes)) {}

  // Computes the whole stages, then calls finish().
  template <class Finish>
  Result after_whole_stages(const Finish& finish) {
    if (schedule_.whole_bytes == 0) return finish();
    const Place place = schedule_.whole_place;
    const Workspace allocated(place == Place::Heap ? schedule_.whole_bytes : 0);
    std::byte* memory = place == Place::Scratch ? schedule_.request->scratch : allocated.data();
    if (place == Place::Stack) memory = WEFT_STACK_BYTES(schedule_.whole_bytes);
    if (memory == nullptr) {
      return failure(ErrorCode::BadArgument, "there is not enough memory for %d bytes of intermediate results",
                     schedule_.whole_bytes);
    }
    whole_stages_ = memory + -reinterpret_cast<std::uintptr_t>(memory) % cache_line;
    for (const Stage& stage : schedule_.stages) {
      if (!stage.whole) continue;
      const Box box = whole(*stage.source);
      sweep_in_parts(stage, box, [&](Worker& worker, const Box& band) {
        worker.compute(*stage.source, band, worker.whole_region(stage).within(box, band));
        return true;
      });
    }
    return finish();
  }

  Result store() const {
    const Unsized* const unsized = schedule_.request->unsized;
    for (int i = 0; i < pass_.outputs && unsized != nullptr; ++i) {
      if (unsized[i].tensor != nullptr) unsized[i].allocate(unsized[i].tensor, pass_.ports[i]);
    }
    if (schedule_.route == Route::Temporary) return store_through_temporary();
    if (schedule_.route == Route::ShiftedCopy) copy_shifted(destination(pass_.ports[0], schedule_.box));
    if (schedule_.route == Route::Direct) needs_a_worker() ? store_to(nullptr, schedule_.may_stream) : store_at_once();
    return {};
  }

  void fold(Consumer& consumer) const {
    // Shorter runs are gathered first, which costs less than starting and ending a routine on each.
    constexpr Index least_direct_run = 256;
    const Order layout = schedule_.root().own.layout;
    sweep_in_parts(schedule_.root(), schedule_.box, [&](Worker& worker, const Box& band) {
      if (consumer.is_decided()) return true;
      Region values;
      if (!pass_.kind->find(worker, pass_, band, values) || !same_bytes(values.lane, pass_.lane) ||
          run_length(values, band, layout) < std::min(least_direct_run, band.volume())) {
        if (!worker.has_room(pass_, band, dense_bytes(band, layout, bytes_of(pass_.lane)))) return false;
        values = worker.take(band, layout, pass_.lane, highest<Index>);
        worker.compute(pass_, band, values);
      }
      const Index run = run_length(values, band, layout);
      for_each_tile(band, plain_sweep(-1, band, layout, run).band, layout,
                    [&](const Box& part) { consumer.add(values.within(band, part).data, part.volume()); });
      return true;
    });
  }

 private:
  template <class Visitor>
  [[gnu::noinline]] void sweep(const Stage& stage, const Box& box, const Visitor& visit) const {
    Index bytes = schedule_.memo_room + schedule_.room;
    const Workspace wide(schedule_.room_place == Place::Heap ? bytes : 0);
    std::byte* room = wide.data();
    if (room == nullptr) {
      // Where memory has run out, less room only makes the job slower.
      bytes = std::min(bytes, std::max(stack_room_of(schedule_), schedule_.memo_room + 2 * schedule_.root().reserve));
      room = WEFT_STACK_BYTES(bytes);
    }
    Worker worker(schedule_, routines_, whole_stages_, {room, room + bytes},
                  WEFT_STACK_ARRAY(Store*, schedule_.stages.size()));
    worker.sweep(stage.own, box, [&](const Box& band) { return visit(worker, band); });
  }

  template <class Visitor>
  void sweep_in_parts(const Stage& stage, const Box& box, const Visitor& visit) const {
    const Executor* const executor = schedule_.request->executor;
    if (executor == nullptr || (stage.parts == 1 && executor->run == nullptr)) return sweep(stage, box, visit);
    const auto sweep_part = [&](int index) {
      const Box part = part_of(box, stage.own.layout, index, stage.parts);
      if (part.volume() > 0) sweep(stage, part, visit);
    };
    run_in_parts(
        *executor, stage.parts, [](const void* self, int index) { (*static_cast<decltype(&sweep_part)>(self))(index); },
        &sweep_part);
  }

  // Where a band goes. A scattered destination takes one row at a time.
  [[nodiscard]] Region destination(const Port& port, const Box& band) const {
    if (schedule_.request->window_alone) return kernel_region(port, whole(port)).within(schedule_.box, band);
    return port.is_scattered ? kernel_region(row_of(port, band[1].begin), band) : kernel_region(port, band);
  }

  [[nodiscard]] bool needs_a_worker() const {
    return schedule_.stages.size() > 1 || schedule_.request->executor != nullptr || schedule_.request->window_alone ||
           std::any_of(pass_.ports, pass_.operands + pass_.operand_count,
                       [](const Port& port) { return port.is_scattered; });
  }

  // A kernel over memory has no bands and no buffers.
  void store_at_once() const {
    const int ports = pass_.outputs + pass_.operand_count;
    Region* const regions = WEFT_STACK_ARRAY(Region, ports);
    for (int i = 0; i < ports; ++i)
      make_in_place(regions[i], [&] { return kernel_region(pass_.ports[i], schedule_.box); });
    launch(routines_, pass_, schedule_.box, regions, schedule_.may_stream, lone_staging_bytes);
  }

  // To these regions, or with none to the destinations.
  void store_to(const Region* outputs, bool may_stream) const {
    const bool by_rows = outputs == nullptr && std::ranges::any_of(outputs_of(pass_), &Port::is_scattered);
    const auto store_part = [&](Worker& worker, const Box& band) {
      if (by_rows && band[1].length > 1) return false;
      Region* const parts = WEFT_STACK_ARRAY(Region, pass_.outputs);
      for (int i = 0; i < pass_.outputs; ++i) {
        make_in_place(parts[i], [&] {
          return outputs == nullptr ? destination(pass_.ports[i], band) : outputs[i].within(schedule_.box, band);
        });
      }
      return run_pass(worker, pass_, band, parts, may_stream);
    };
    sweep_in_parts(schedule_.root(), schedule_.box, [&](Worker& worker, const Box& band) {
      if (!schedule_.root().splits) return store_part(worker, band);
      worker.visit_in_parts(pass_, band, schedule_.root().traits.order,
                            [&](const Box& part) { return store_part(worker, part); });
      return true;
    });
  }

  [[gnu::noinline]] Result store_through_temporary() const {
    const Box& box = schedule_.box;
    Region* const outputs = WEFT_STACK_ARRAY(Region, pass_.outputs);
    for (int i = 0; i < pass_.outputs; ++i) outputs[i] = destination(pass_.ports[i], box);
    const Order order = memory_order(pass_.ports[0]);
    Index bytes = 0;
    for (int i = 0; i < pass_.outputs; ++i) bytes += dense_bytes(box, order, outputs[i].bytes);
    const Workspace temporary(bytes);
    if (temporary.data() == nullptr) {
      return failure(ErrorCode::BadArgument, "there is not enough memory for a temporary of shape %s", pass_.shape);
    }
    Region* const copies = WEFT_STACK_ARRAY(Region, pass_.outputs);
    std::byte* next = temporary.data();
    for (int i = 0; i < pass_.outputs; ++i, next += bytes) {
      copies[i] = dense(box.rank, lengths_of(box), order, outputs[i].lane, outputs[i].bytes, bytes);
      copies[i].data = next;
    }
    store_to(copies, false);
    for (int i = 0; i < pass_.outputs; ++i) {
      Lengths piece = lengths_of(box);
      if (pass_.ports[i].is_scattered) piece[1] = 1;
      for_each_tile(box, piece, order, [&](const Box& part) {
        if (copies[i].bytes > 0) copy(routines_, destination(pass_.ports[i], part), copies[i].within(box, part), part);
      });
    }
    return {};
  }

  // Starts from the end that the destination has moved toward, so that each element is read before it is overwritten.
  [[gnu::noinline]] void copy_shifted(const Region& to) const {
    const Index length = schedule_.box[0].length;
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
      routines_.copies.copy({buffer, to.bytes, 0}, {first - shift, stride, 0}, count, 1, to.bytes);
      routines_.copies.copy({first, stride, 0}, {buffer, to.bytes, 0}, count, 1, to.bytes);
    }
  }

  const Schedule& schedule_;
  const Pass& pass_;
  const Routines& routines_;
  std::byte* whole_stages_ = nullptr;
};

}  // namespace

Result execute(const Schedule& schedule) {
  Execution execution(schedule);
  return execution.after_whole_stages([&] { return execution.store(); });
}

Result execute(const Schedule& schedule, Consumer& consumer) {
  Execution execution(schedule);
  return execution.after_whole_stages([&] {
    if (schedule.route != Route::Nothing) execution.fold(consumer);
    return Result();
  });
}

}  // namespace weft::detail::runtime
