// The steps from a description to a program.
#include "program.hpp"

#include "../check/overlap.hpp"
#include "../check/shapes.hpp"
#include "../execute/workspace.hpp"
#include "at_once.hpp"
#include "stage_list.hpp"
#include "sweeps.hpp"

namespace weft::detail::runtime {
namespace {

// The stack that a job's description, stages, buffers and whole stages share. The rest is for tiles and frames.
constexpr Index stack_bytes = 60 << 10;
constexpr Index most_stack_room = 48 << 10;
constexpr Index least_stack_room = 10 << 10;
constexpr Index most_whole_bytes_on_stack = 32 << 10;
// Past this, steps gain more from the cache than they cost to plan.
constexpr Index most_heap_bytes_at_once = 96 << 10;
// About what the description of a source takes, and that of an operand with its place in a call.
constexpr Index stack_bytes_of_source = 500;
constexpr Index stack_bytes_of_operand = 400;

void hand_over(const Piece& piece) { settings_of<Consumer*>(piece.source)->take(piece); }
constinit const SourceKind consumer_kind = {.compute = hand_over};

Result find_box(Program& program) {
  Pass& pass = *program.pass;
  const Request& request = *program.request;
  if (const Result result = find_shapes(pass, request.unsized); !result.ok()) return result;
  make_in_place(program.box, [&] { return whole(pass); });
  return request.window == nullptr ? Result() : narrow_to_window(pass.ports[0], *request.window, program.box);
}

Result choose_route(Program& program) {
  const Pass& pass = *program.pass;
  const Request& request = *program.request;
  program.route = program.box.volume() == 0 ? Route::Nothing : Route::Direct;
  if (!pass.has_destinations || size_of(pass) == 0) return {};

  // Judged on the whole destination, since other windows of it may be written before this one, or meanwhile.
  const Hazard hazard = find_hazard(pass);
  const bool is_whole = program.box.volume() == size_of(pass);
  // scratch_bytes has an answer whatever overlaps.
  const bool has_temporary = request.may_allocate || request.only_measures;
  const Conflict tolerated = has_temporary && request.window == nullptr ? Conflict::Input
                             : is_whole                                 ? Conflict::ShiftedCopy
                                                                        : Conflict::None;
  if (hazard.conflict > tolerated) return refusal_of(hazard);
  if (hazard.conflict == Conflict::ShiftedCopy) program.route = Route::ShiftedCopy;
  if (hazard.conflict == Conflict::Input) program.route = Route::Temporary;
  program.may_stream = !hazard.reads_an_output;
  return {};
}

// The source that a root merely copies, if that can write to the destination itself.
Stage* copied_stage(const Stage& root) {
  const Pass& pass = *root.pass();
  if (!is_copy(pass) || !pass.has_destinations || root.inputs.empty() || pass.ports[0].is_scattered) return nullptr;
  const Input& input = root.inputs[0];
  Stage* const stage = input.stage();
  if (stage == nullptr || stage->outputs() > 1) return nullptr;
  Region to = {nullptr, {}, pass.ports[0].bytes, LaneType::Other};
  for (int slot = 0; slot < root.box.rank; ++slot) {
    if (root.box[slot].length == 1) continue;
    Index& stride = to.stride[input.lens.slot[slot]];
    if (magnitude(input.lens.factor[slot]) != 1 || stride != 0) return nullptr;
    stride = pass.ports[0].strides[pass.shape.rank - 1 - slot] * input.lens.factor[slot] * to.bytes;
  }
  const Span& own = stage->box[stage->pass() == nullptr ? stage->own_slot() : 0];
  if (stage->traits.is_sequential && own.begin > 0) return nullptr;
  const int line = stage->traits.line_slot;
  if (line >= 0 && stage->box[line].length < whole(*stage->source)[line].length) return nullptr;
  return can_write_to(*stage, to) ? stage : nullptr;
}

// The stage inside a border at the root, if that can write to the inside of the destination.
Stage* framed_stage(const Stage& border, const Program& program) {
  if (border.kind().run_at == nullptr || border.operands.size() > 1 || border.inputs.size() != 1) return nullptr;
  Stage* const inner = border.inputs[0].stage();
  if (inner == nullptr || inner->source != border.operands[0].source || inner->outputs() > 1) return nullptr;
  const bool is_all = border.box.volume() == size_of(*border.source) && inner->box.volume() == size_of(*inner->source);
  const Region to = seen_by_root(program, memory_of(program.pass->ports[0], program.box));
  return is_all && bytes_of(inner->source->lane) == to.bytes &&
                 run_length(to, inner->box, inner->traits.order) >= max_step
             ? inner
             : nullptr;
}

void plan_memory(Program& program, Sweep* sweeps, Index left) {
  const Index stack = std::max(left, least_stack_room);
  // Only the description of a dozen sources, or of dozens of operands, leaves less.
  const Index most_whole = std::clamp<Index>(left + (4 << 10), 2 << 10, most_whole_bytes_on_stack);
  const Request& request = *program.request;
  Limits limits = {request.may_allocate ? heap_room_bytes : std::min(stack, most_stack_room), request.may_allocate,
                   false};
  if (request.executor != nullptr) {
    limits.threads = request.executor->threads;
    limits.splits_small_jobs = request.executor->takes_small_jobs;
  }
  Index line_bytes = 0;
  for (const Stage* stage = program.first; stage != nullptr; stage = stage->later)
    line_bytes += stage->traits.line_bytes;
  const auto plan = [&] {
    // With more room than the stack has, buffers are lent.
    const bool shares_stack = !request.may_allocate && limits.room <= stack;
    program.whole_bytes = plan_sweeps(*program.root, sweeps, limits);
    if (shares_stack && program.whole_bytes > stack - limits.room && program.whole_bytes <= most_whole) {
      Limits beside = limits;
      beside.room = std::max(stack - most_whole, least_stack_room);
      program.whole_bytes = plan_sweeps(*program.root, sweeps, beside);
    }
    program.whole_memory = request.may_allocate                ? Memory::Heap
                           : program.whole_bytes <= most_whole ? Memory::Stack
                                                               : Memory::Scratch;
    program.buffer_bytes = 0;
    for (const Stage* stage = program.first; stage != nullptr; stage = stage->later) {
      if (stage->root == stage) program.buffer_bytes = std::max(program.buffer_bytes, stage->sweep->bytes);
    }
    if (request.may_allocate) {
      program.buffer_memory = program.buffer_bytes > std::min(stack, most_stack_room) ? Memory::Heap : Memory::Stack;
    } else {
      const bool fits = line_bytes == 0 || (shares_stack && program.buffer_bytes <= limits.room);
      program.buffer_memory = fits ? Memory::Stack : Memory::Scratch;
    }
  };
  const auto plan_afresh = [&] {
    for (Stage* stage = program.first; stage != nullptr; stage = stage->later) stage->keeping = Keeping::OnDemand;
    plan();
  };
  plan();
  // Long lines get room of their own, or else the stages around them would all be whole.
  if (line_bytes > 0 && (program.buffer_bytes > limits.room || program.whole_bytes > most_whole)) {
    limits.room += line_bytes;
    plan_afresh();
    limits.room -= line_bytes;
  }
  // A window, and a form that takes no Scratch, would rather be slow than refused.
  if (program.scratch_bytes() > request.scratch_bytes && (request.window != nullptr || !request.takes_scratch)) {
    limits.bears_halos = true;
    plan_afresh();
  }
}

// What a job's description and its calls take of the stack.
Index stack_taken(std::span<Source* const> sources, const Stage* first) {
  Index bytes = 0;
  for (const Source* const source : sources)
    bytes += stack_bytes_of_source + source->operand_count * stack_bytes_of_operand;
  Index frame = 0;
  for (const Stage* stage = first; stage != nullptr; stage = stage->later)
    frame = std::max(frame, stage->traits.frame_bytes);
  return bytes + frame;
}

// False, with nothing done, if the job needs a sweep. Never inlined, so that its room is not beneath that one's.
[[gnu::noinline]] bool use_at_once(Program& program, Index left, ProgramUser use, Result& result) {
  const Index bytes = bytes_at_once(program);
  // So that a job that may not allocate would have needed no Scratch for a sweep either.
  const bool is_on_stack = bytes <= std::min(left, most_whole_bytes_on_stack);
  if (bytes < 0 || (!is_on_stack && (!program.request->may_allocate || bytes > most_heap_bytes_at_once))) return false;
  const Workspace heap(is_on_stack ? 0 : heap_room_bytes);
  const Index size = is_on_stack ? std::clamp(left, least_stack_room, most_stack_room) & -cache_line : heap_room_bytes;
  std::byte* const room = is_on_stack ? WEFT_STACK_BYTES(size) : heap.data();
  if (room == nullptr || !plan_at_once(program, {room, static_cast<std::size_t>(size)})) return false;
  result = use.call(use.function, program);
  return true;
}

Result schedule_stages(Program& program, Consumer* consumer, ProgramUser use) {
  Pass& pass = *program.pass;
  const int count = count_sources(pass);
  Source** const sources = WEFT_STACK_ARRAY(Source*, 2 * count);
  StageList list;
  // Most of what is wanted goes unused, and with this much more it serves the stages that follow.
  const Index spare = std::min<Index>(1024 + 640 * Index{count}, 12 << 10);
  // A macro, since the memory must belong to this frame.
#define WEFT_MAKE_ROOM(bytes)                                    \
  if (const Index wanted = (bytes); !list.find_room(wanted)) {   \
    list.lend(WEFT_STACK_BYTES(wanted + spare), wanted + spare); \
  }
  const std::span listed(sources, list_sources(pass, sources));
  for (Source* const source : listed) {
    WEFT_MAKE_ROOM(StageList::bytes_to_add(*source))
    if (const Result result = list.add(*source); !result.ok()) return result;
  }
  if (const Result result = choose_route(program); !result.ok()) return result;
  if (program.route == Route::Nothing) return use.call(use.function, program);

  program.root = pass.record;
  if (consumer != nullptr) {
    WEFT_MAKE_ROOM(2 * StageList::bytes_to_add(pass) + Index{sizeof(Source) + sizeof(Port)})
    Port values = port_of(*pass.record);
    if (pass.has_destinations) values.bytes = pass.ports[0].bytes;
    program.root = &list.insert(consumer_kind, {values}, nullptr);
    set_kind(*program.root->source, consumer_kind, 0, consumer);
    consumer->prepare(pass, program.root->traits);
  }
  program.first = list.first;
  const Index described = stack_taken(listed, list.first);
  // What has no source beneath it is promised a smaller stack.
  const auto stack_left = [&] { return count == 1 ? least_stack_room : stack_bytes - list.lent() - described; };
  if (Result result; use_at_once(program, stack_left(), use, result)) return result;

  program.root->box = program.box;
  int needed = 0;
  for (Stage* stage = program.root; stage != nullptr; stage = stage->earlier) {
    if (!stage->is_needed()) continue;
    WEFT_MAKE_ROOM(StageList::bytes_to_connect(*stage))
    list.connect(*stage);
    ++needed;
    if (stage != program.root || consumer != nullptr || program.route != Route::Direct) continue;
    if (stage != pass.record) {
      Stage* const inner = framed_stage(*stage, program);
      if (inner != nullptr && program.border == nullptr) program.border = stage;
      if (inner != nullptr) program.root = inner;
    } else if (Stage* const copied = copied_stage(*stage)) {
      program.copied = &stage->inputs[0].lens;
      program.root = copied;
      stage->box.rank = 0;
    }
  }
#undef WEFT_MAKE_ROOM
  program.first = list.first;
  plan_memory(program, WEFT_STACK_ARRAY(Sweep, needed), stack_left());
  return use.call(use.function, program);
}

bool is_lone_kernel(const Pass& pass, const Request& request) {
  return request.executor == nullptr && pass.views.count == 0 &&
         std::none_of(pass.ports, pass.operands + pass.operand_count, [&](const Port& port) {
           return port.is_scattered || (&port >= pass.operands && port.source != nullptr);
         });
}

}  // namespace

Region seen_by_root(const Program& program, const Region& destination) {
  Region seen = {destination.data, {}, destination.bytes, destination.lane};
  for (int slot = 0; slot < program.box.rank; ++slot) {
    if (program.box[slot].length == 1) continue;
    const Index factor = program.copied->factor[slot];
    seen.stride[program.copied->slot[slot]] = factor * destination.stride[slot];
    if (factor < 0) seen.data = moved_by(seen.data, program.box[slot].length - 1, destination.stride[slot]);
  }
  return seen;
}

Result plan_lone_kernel(Program& program) {
  if (const Result result = find_box(program); !result.ok()) return result;
  Traits unused;
  if (const Result result = pass_kind.type(*program.pass, unused); !result.ok()) return result;
  return choose_route(program);
}

Result with_program(Pass& pass, const Request& request, Consumer* consumer, ProgramUser use) {
  Program program(pass, request);
  const bool is_lone = consumer == nullptr && is_lone_kernel(pass, request);
  if (const Result result = is_lone ? plan_lone_kernel(program) : find_box(program); !result.ok()) return result;
  return is_lone ? use.call(use.function, program) : schedule_stages(program, consumer, use);
}

}  // namespace weft::detail::runtime
