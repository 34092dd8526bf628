// An assignment: its checks, then the way to run it that they allow.
#include <algorithm>
#include <cstring>
#include <weft/eval/runtime.hpp>
#include <weft/tensor/buffer.hpp>

#include "caches.hpp"
#include "loops.hpp"
#include "overlap.hpp"
#include "shortcut.hpp"
#include "threads.hpp"

namespace weft::detail {
namespace runtime {
namespace {

Result narrow_to_window(const Port& output, const Window& window, Box& box) {
  if (window.rank() != output.rank) {
    return failure(ErrorCode::BadArgument, "a window of rank %d does not fit a destination of shape %s",
                   Extents{1, {window.rank()}}, shape_of(output));
  }
  for (int k = 0; k < output.rank; ++k) {
    const Extents bounds{2, {window.begin(k), window.end(k)}};
    if (window.begin(k) > window.end(k)) {
      return failure(ErrorCode::BadArgument, "a window's range %s ends before it begins, on axis %d", bounds,
                     Extents{1, {k}});
    }
    if (window.begin(k) < 0 || window.end(k) > output.shape[k]) {
      return failure(ErrorCode::BadArgument, "a window's range %s lies outside a destination of shape %s", bounds,
                     shape_of(output));
    }
    box.begin[max_rank - output.rank + k] = window.begin(k);
    box.length[max_rank - output.rank + k] = window.end(k) - window.begin(k);
  }
  return {};
}

bool is_whole(const Window& window, const Port& output) {
  bool whole = window.rank() == output.rank;
  for (int k = 0; whole && k < output.rank; ++k) whole = window.begin(k) == 0 && window.end(k) == output.shape[k];
  return whole;
}

[[gnu::cold]] Result refusal_of(const Hazard& hazard) {
  const Port& output = *hazard.output;
  if (hazard.sharing == Sharing::WithinOutput) {
    Extents strides{output.rank};
    std::copy_n(output.strides, output.rank, strides.length);
    return failure(ErrorCode::Overlap, "a destination of shape %s and strides %s overlaps itself", shape_of(output),
                   strides);
  }
  if (hazard.sharing == Sharing::BetweenOutputs) {
    return failure(ErrorCode::Overlap, "two destinations of shape %s overlap each other", shape_of(output));
  }
  return failure(ErrorCode::Overlap,
                 "a destination of shape %s overlaps an input of shape %s, which needs a temporary; use = or assign "
                 "with no window, or write to other memory",
                 shape_of(output), shape_of(*hazard.other));
}

// Starts from the end that the destination has moved toward, so that each element is read before it is overwritten.
void copy_shifted(const Pass& pass, const Box& box) {
  const Index bytes = pass.ports[0].bytes;
  const Index length = box.length[max_rank - 1];
  const Block to = memory_of(pass.ports[0], box);
  const Index shift = pass.ports[0].data - pass.ports[1].data;
  const Index stride = magnitude(to.stride[max_rank - 1]);
  std::byte* const lowest = to.data + std::min<Index>(to.stride[max_rank - 1], 0) * (length - 1);
  if (stride <= bytes) {
    std::memmove(lowest, lowest - shift, static_cast<std::size_t>(length * bytes));
    return;
  }
  const CopyRoutines& routines = routines_for(pass).copies;
  alignas(cache_line) std::byte buffer[convert_tile_bytes];
  for (Index done = 0, count = 0; done < length; done += count) {
    count = std::min(convert_tile_bytes / bytes, length - done);
    std::byte* const first = lowest + (shift > 0 ? length - done - count : done) * stride;
    routines.copy({buffer, bytes, 0}, {first - shift, stride, 0}, count, 1, bytes);
    routines.copy({first, stride, 0}, {buffer, bytes, 0}, count, 1, bytes);
  }
}

// A pass, and where the values of its box go.
struct Assignment {
  const Pass& pass;
  const Box& box;
  Order order;
  std::span<const Stream> outputs;
  bool may_allocate;

  void run(const Executor* executor) const {
    if (executor == nullptr || outputs.empty()) return run_part(box, outputs);
    run_in_parts(*executor, pass, box, order, run_within, this);
  }

  static void run_within(const void* argument, const Box& part) {
    const Assignment& self = *static_cast<const Assignment*>(argument);
    Axes index{};
    for (int slot = 0; slot < max_rank; ++slot) index[slot] = part.begin[slot] - self.box.begin[slot];
    Stream* const streams = WEFT_STACK_ARRAY(Stream, self.outputs.size());
    Stream* next = streams;
    for (const Stream& output : self.outputs) *next++ = {at(output.block, index), output.bytes, output.role};
    self.run_part(part, {streams, next});
  }

  void run_part(const Box& part, std::span<const Stream> streams) const {
    with_context(pass, order, may_allocate, [&](const Context& context) { run_pass(context, pass, part, streams); });
    if (std::ranges::any_of(streams, [](const Stream& stream) { return stream.role == Role::FarOutput; })) {
      routines_for(pass).copies.fence();
    }
  }
};

Result run_through_temporary(Assignment assignment, const Executor* executor) {
  const std::span<const Stream> outputs = assignment.outputs;
  const Axes& length = assignment.box.length;
  std::size_t bytes = 0;
  for (const Stream& output : outputs) bytes += static_cast<std::size_t>(whole_lines(volume(length) * output.bytes));
  const Buffer temporary(bytes);
  if (temporary.data() == nullptr) {
    return failure(ErrorCode::BadArgument, "there is not enough memory for a temporary of shape %s",
                   assignment.pass.shape);
  }
  Stream* const streams = WEFT_STACK_ARRAY(Stream, outputs.size());
  std::byte* next = temporary.data();
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    streams[i] = {dense(next, length, assignment.order, outputs[i].bytes), outputs[i].bytes, outputs[i].role};
    next += whole_lines(volume(length) * outputs[i].bytes);
  }
  assignment.outputs = {streams, outputs.size()};
  assignment.run(executor);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].role == Role::Unused) continue;
    copy(routines_for(assignment.pass), outputs[i].block, streams[i].block, length, outputs[i].bytes);
  }
  return {};
}

[[gnu::noinline]] Result check_and_run(const Pass& pass, const Request& request) {
  Box box = whole(pass);
  const bool empty = is_empty(box.length);
  if (request.window != nullptr) {
    if (const Result result = narrow_to_window(pass.ports[0], *request.window, box); !result.ok()) return result;
  }
  if (empty) return {};
  // Judged on the whole destination, since other windows of it may be written before this one, or meanwhile.
  const Hazard hazard = find_hazard(pass);
  if (hazard.sharing > (request.may_allocate ? Sharing::Input : Sharing::ShiftedCopy)) return refusal_of(hazard);
  if (!request.writes || is_empty(box.length)) return {};
  if (hazard.sharing == Sharing::ShiftedCopy) {
    copy_shifted(pass, box);
    return {};
  }

  Stream* const streams = WEFT_STACK_ARRAY(Stream, pass.outputs);
  Stream* next = streams;
  for (const Port& port : outputs_of(pass)) {
    Stream& stream = *next++ = stream_of(pass, port, box, true);
    if (hazard.sharing == Sharing::None && should_bypass_cache(pass, port)) stream.role = Role::FarOutput;
  }
  const Assignment assignment{pass, box, memory_order(pass), {streams, next}, request.may_allocate};
  if (hazard.sharing == Sharing::Input) return run_through_temporary(assignment, request.executor);
  assignment.run(request.executor);
  return {};
}

}  // namespace
}  // namespace runtime

Result run(const Pass& pass, const Request& request) {
  const bool whole = request.window == nullptr || runtime::is_whole(*request.window, pass.ports[0]);
  if (request.writes && whole && request.executor == nullptr && runtime::run_by_shortcut(pass)) return {};
  return runtime::check_and_run(pass, request);
}

}  // namespace weft::detail
