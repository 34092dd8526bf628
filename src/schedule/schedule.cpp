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
// Whole stages on the stack leave so much of it for buffers.
constexpr Index least_room_beside_whole = 12 << 10;
constexpr Index most_memo_bytes = 20 << 10;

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

// The bytes of all the buffers if each stage were computed at once, or more than any room.
Index bytes_at_once(const Schedule& schedule) {
  Index bytes = 0;
  for (const Stage& stage : schedule.stages) {
    const Index size = size_of(*stage.source);
    if (size > wide_arena_bytes) return highest<Index>;
    const bool has_buffer = &stage != &schedule.root() || schedule.folding != Folding::None;
    if (has_buffer && !(stage.traits.is_view && stage.source->operands[0].source != nullptr))
      bytes += size * bytes_of(stage.source->lane);
  }
  return bytes;
}

// One band, in which each shared stage is kept.
void plan_one_band(Schedule& schedule, const Tables& tables, Order layout) {
  Sweep& sweep = schedule.stages.back().own;
  make_in_place(sweep, [&] { return plain_sweep(schedule.pass->stage, schedule.box, layout, highest<Index>); });
  Kept* end = tables.kept;
  for (const Stage& stage : schedule.stages) {
    if (stage.readers > 1 && !stage.traits.is_view)
      *end++ = {stage.source->stage, -1, 0, lengths_of(whole(*stage.source))};
  }
  sweep.kept = {tables.kept, end};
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
    const bool out_of_order = stage->picked_from || (stage->traits.sequential && stage->revisited);
    stage->recomputed = (too_often && !stage->in_memory) || (out_of_order && stage->computed > 0);
    const double storing = static_cast<double>(whole_bytes_of(*stage)) * work_of_whole_byte;
    const bool crowds = stage->overhead > 2 * storing + 0.5 * work + least_work_of_part;
    if (!stage->recomputed && !crowds) continue;
    const Index bytes = schedule.whole_bytes + whole_bytes_of(*stage);
    const std::optional<Place> place = place_for_whole(schedule, bytes);
    if (!place) continue;

    stage->whole = true;
    stage->recomputed = false;
    stage->whole_offset = schedule.whole_bytes;
    stage->parts = count_parts(request.executor, *stage, whole(*stage->source));
    schedule.whole_bytes = bytes;
    schedule.whole_place = *place;
    if (schedule.room_place == Place::Stack) {
      const Index taken = schedule.memo_room + (*place == Place::Stack ? bytes : 0);
      schedule.room = std::max(stack_room_of(schedule) - taken, 2 * schedule.root().reserve);
    }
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

// A kernel over memory needs no buffer, unless its values are to be folded.
void plan_lone_kernel(Schedule& schedule, Order layout) {
  constexpr Index folded_bytes = 8 << 10;
  Stage& root = schedule.stages.back();
  const bool folds = schedule.folding != Folding::None;
  schedule.room = folds ? folded_bytes + 2 * root.reserve : 0;
  const Index elements =
      folds && !is_copy(*schedule.pass) ? folded_bytes / bytes_of(root.source->lane) : highest<Index>;
  make_in_place(root.own, [&] { return plain_sweep(0, schedule.box, layout, elements); });
}

void plan(Schedule& schedule, const Tables& tables) {
  schedule.whole_bytes = schedule.memo_room = 0;
  schedule.whole_place = schedule.room_place = Place::Stack;
  if (schedule.route == Route::Nothing) return;
  Stage& root = schedule.stages.back();
  root.parts = count_parts(schedule.request->executor, root, schedule.box);
  const Order layout = schedule.folding == Folding::RowMajor ? Order() : root.traits.order;
  if (schedule.stages.size() == 1) return plan_lone_kernel(schedule, layout);

  place_memos(schedule);
  // Choosing bands costs more than a small job gains by them. A stage that sweeps its operand, or that remembers, may
  // read a box many times though, so a job with one must be much smaller, and share nothing.
  const Index bytes = bytes_at_once(schedule);
  const bool reads_once =
      std::ranges::all_of(schedule.stages, [](const Stage& each) { return each.traits.reads_once; });
  const auto fits_one_band = [&](Index room) {
    return reads_once ? bytes <= room - room / 4 - root.reserve : bytes <= arena_bytes / 4 && !root.traits.shares;
  };
  Index room = stack_room_of(schedule);
  if (schedule.request->may_allocate && !fits_one_band(room)) {
    room = wide_arena_bytes;
    schedule.room_place = Place::Heap;
  }
  schedule.room = std::max(room - schedule.memo_room, 2 * root.reserve);
  if (fits_one_band(room)) return plan_one_band(schedule, tables, layout);
  do plan_sweeps(schedule, tables);
  while (make_a_stage_whole(schedule));
}

}  // namespace

// Each stage has frames and tables on the stack too, so a job of many gets less.
Index stack_room_of(const Schedule& schedule) {
  return arena_bytes - std::clamp<Index>(std::ssize(schedule.stages) - 12, 0, 24) * 1024;
}

std::optional<Place> place_for_whole(const Schedule& schedule, Index bytes) {
  if (schedule.request->may_allocate) return Place::Heap;
  // The scratch may start anywhere in a cache line.
  if (static_cast<std::size_t>(bytes + cache_line) <= schedule.request->scratch_bytes) return Place::Scratch;
  if (stack_room_of(schedule) - schedule.memo_room - bytes >= least_room_beside_whole) return Place::Stack;
  return std::nullopt;
}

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
