#include "schedule.hpp"

#include <algorithm>
#include <weft/eval/parallel.hpp>

#include "shapes.hpp"
#include "stages.hpp"
#include "sweeps.hpp"

namespace weft::detail::runtime {
namespace {

// In vector instructions: several times the cost of waking a thread.
constexpr double least_work_of_part = 100e3;
// The share of a job's work that may go to computing one stage again.
constexpr double tolerated_waste = 0.15;
// Whole stages take so much of the arena if the heap is the other choice, and leave so much if recomputing is.
constexpr Index whole_bytes_before_heap = 16 << 10;
constexpr Index least_room_beside_whole = 12 << 10;
constexpr Index most_memo_bytes = 20 << 10;

// Each stage has frames and tables on the stack too, so a job of many gets less.
Index arena_of(const Schedule& schedule) {
  return arena_bytes - std::clamp<Index>(std::ssize(schedule.stages) - 12, 0, 24) * 1024;
}

int count_parts(const Executor* executor, const Stage& stage, const Box& box) {
  if (executor == nullptr) return 1;
  // Parts are cut from the outermost slot, and each would start from the head of a sequence there.
  const int outermost = stage.traits.order[box.rank - 1];
  if (stage.traits.sequential && (outermost == slot_of(*stage.source) || box[outermost].length < 64)) return 1;
  const auto size = static_cast<double>(box.volume());
  const double worthwhile = stage.work * size / static_cast<double>(size_of(*stage.source)) / least_work_of_part;
  if (executor->run == nullptr && worthwhile < 2) return 1;
  const int threads = pool_thread_count();
  if (executor->run == nullptr && threads == 1) return 1;
  // More parts than threads even out a thread that starts late.
  const int parts =
      worthwhile >= 16.0 * threads ? 4 * threads : static_cast<int>(std::min<double>(worthwhile, threads));
  return static_cast<int>(std::min<double>(std::max(parts, 2), size));
}

Result choose_route(Schedule& schedule) {
  const Pass& pass = *schedule.pass;
  const Request& request = *schedule.request;
  schedule.route = schedule.box.volume() == 0 ? Route::Nothing : Route::Direct;
  if (!pass.has_destinations || request.window_alone || size_of(pass) == 0) return {};

  // Judged on the whole destination, since other windows of it may be written before this one, or meanwhile.
  const Hazard hazard = find_hazard(pass, schedule.stages);
  const bool is_whole = schedule.box.volume() == size_of(pass);
  const Conflict tolerated = request.may_allocate && request.window == nullptr ? Conflict::Input
                             : is_whole                                        ? Conflict::ShiftedCopy
                                                                               : Conflict::None;
  if (hazard.conflict > tolerated) return refusal_of(hazard);
  if (hazard.conflict == Conflict::ShiftedCopy) schedule.route = Route::ShiftedCopy;
  if (hazard.conflict == Conflict::Input) schedule.route = Route::Temporary;
  schedule.may_stream = !hazard.reads_an_output;
  return {};
}

// The bytes of a stage in full, or more than any memory.
Index whole_bytes_of(const Stage& stage) {
  const Index bytes = bytes_of(stage.source->lane);
  constexpr Index too_many = Index{1} << 56;
  return size_of(*stage.source) > too_many / bytes ? too_many
                                                   : dense_bytes(whole(*stage.source), stage.traits.order, bytes);
}

// Whether all stages together are so small that one band and no kept buffer will do.
bool is_small(const Schedule& schedule) {
  Index bytes = 0;
  for (const Stage& stage : schedule.stages) {
    const Index size = size_of(*stage.source);
    if (stage.readers > 1 || size > arena_bytes) return false;
    if (&stage != &schedule.root() || schedule.folding != Folding::None) bytes += size * bytes_of(stage.source->lane);
  }
  return bytes <= arena_of(schedule) / 4;
}

// Makes whole the stage nearest the root that is computed too often, or in bands too small to repay their set-up.
// False if there is none, or no memory for any.
bool make_a_stage_whole(Schedule& schedule) {
  const Request& request = *schedule.request;
  const double work =
      schedule.root().work * static_cast<double>(schedule.box.volume()) / static_cast<double>(size_of(*schedule.pass));
  for (auto stage = schedule.stages.rbegin() + 1; stage != schedule.stages.rend(); ++stage) {
    const auto size = static_cast<double>(size_of(*stage->source));
    const bool too_often =
        stage->computed > 1.2 * size && (stage->computed / size - 1) * stage->work > tolerated_waste * work;
    if (stage->whole || stage->traits.is_view) continue;
    const bool out_of_order = stage->scattered || (stage->traits.sequential && stage->revisited);
    stage->recomputed = (too_often && !stage->in_memory) || (out_of_order && stage->computed > 0);
    const double storing = static_cast<double>(whole_bytes_of(*stage)) * work_of_whole_byte;
    const bool crowds = stage->overhead > 2 * storing + 0.5 * work + least_work_of_part;
    if (!stage->recomputed && !crowds) continue;
    const Index bytes = schedule.whole_bytes + whole_bytes_of(*stage);
    const bool in_scratch = static_cast<std::size_t>(bytes + cache_line) <= request.scratch_bytes;
    const Index spare = arena_of(schedule) - schedule.memo_room;
    if (!request.may_allocate && !in_scratch && spare - bytes < least_room_beside_whole) continue;

    stage->whole = true;
    stage->recomputed = false;
    stage->whole_offset = schedule.whole_bytes;
    stage->parts = count_parts(request.executor, *stage, whole(*stage->source));
    schedule.whole_bytes = bytes;
    schedule.whole_place = in_scratch                                                ? Place::Scratch
                           : request.may_allocate && bytes > whole_bytes_before_heap ? Place::Heap
                                                                                     : Place::Stack;
    schedule.room = std::max(spare - (schedule.whole_place == Place::Stack ? bytes : 0), 2 * schedule.root().reserve);
    return true;
  }
  return false;
}

// If the stages want too much, each gets its share, and a few lines at least.
void place_memos(Schedule& schedule) {
  const auto wish = [](const Stage& stage) { return std::min(stage.traits.memo_bytes, most_memo_bytes); };
  Index wanted = 0;
  for (const Stage& stage : schedule.stages) wanted += wish(stage);
  for (Stage& stage : schedule.stages) {
    if (wish(stage) == 0) continue;
    stage.memo_offset = schedule.memo_room;
    stage.memo_bytes = whole_lines(std::max(divide_up(wish(stage) * std::min(wanted, most_memo_bytes), wanted),
                                            std::min(wish(stage), 8 * cache_line)));
    schedule.memo_room += Index{sizeof(Memo)} + stage.memo_bytes;
  }
}

void plan(Schedule& schedule, const Tables& tables) {
  schedule.whole_bytes = schedule.memo_room = 0;
  schedule.whole_place = Place::Stack;
  if (schedule.route == Route::Nothing) return;
  const Folding folding = schedule.folding;
  Stage& root = schedule.stages.back();
  root.parts = count_parts(schedule.request->executor, root, schedule.box);
  const Order layout = folding == Folding::RowMajor ? Order() : root.traits.order;
  if (schedule.stages.size() > 1) place_memos(schedule);
  schedule.room = std::max(arena_of(schedule) - schedule.memo_room, 2 * root.reserve);
  if (schedule.stages.size() == 1) {
    // A kernel over memory needs no buffer, unless its values are to be folded.
    constexpr Index folded_bytes = 8 << 10;
    schedule.room = folding == Folding::None ? 0 : folded_bytes + 2 * root.reserve;
    const bool in_bands = folding != Folding::None && schedule.pass->kernel != nullptr;
    const Index elements = in_bands ? folded_bytes / bytes_of(root.source->lane) : highest<Index>;
    make_in_place(root.own, [&] { return plain_sweep(0, schedule.box, layout, elements); });
  } else if (is_small(schedule)) {
    make_in_place(root.own, [&] { return plain_sweep(schedule.pass->stage, schedule.box, layout, highest<Index>); });
  } else {
    const Request& request = *schedule.request;
    const auto lent = static_cast<Index>(std::min<std::size_t>(request.scratch_bytes, highest<Index>));
    do plan_sweeps(schedule, tables, request.may_allocate ? highest<Index> : std::max(lent, whole_bytes_before_heap));
    while (make_a_stage_whole(schedule));
  }
}

}  // namespace

Result schedule(Pass& pass, const Request& request, const Tables& tables, Schedule& planned) {
  planned.pass = &pass;
  planned.request = &request;
  planned.may_stream = false;
  if (const Result result = find_shapes(pass, request.unsized); !result.ok()) return result;
  make_in_place(planned.box, [&] { return whole(pass); });
  if (request.window != nullptr) {
    if (const Result result = narrow_to_window(pass.ports[0], *request.window, planned.box); !result.ok())
      return result;
  }
  if (const Result result = list_stages(pass, tables.stages, planned.stages); !result.ok()) return result;
  if (const Result result = choose_route(planned); !result.ok()) return result;
  planned.folding = request.reduction == nullptr                ? Folding::None
                    : is_ordered(*request.reduction, pass.lane) ? Folding::RowMajor
                                                                : Folding::AnyOrder;
  plan(planned, tables);
  return {};
}

void reschedule(const Request& request, const Tables& tables, Schedule& planned) {
  planned.request = &request;
  for (Stage& stage : planned.stages) stage.whole = stage.recomputed = false;
  plan(planned, tables);
}

}  // namespace weft::detail::runtime
