#include "sweep.hpp"

#include "../geometry/nest.hpp"
#include "../schedule/tracks.hpp"
#include "stage_call.hpp"

namespace weft::detail::runtime {
namespace {

// Points a region at index i of its stage, and cuts `count` to the indices whose rows lie evenly from there.
void follow(const Follower& follower, bool is_interior, Index index, Index& count, std::byte*& data, Index& stride) {
  Index row = follower.first + index * follower.step;
  Index step = follower.step;
  const Follower* beneath = &follower;
  if (const StageCall* const border = follower.border) {
    const Stage& stage = *border->stage;
    const Run run = stage.kind().run_at(*stage.source, stage.box[stage.walk].begin + row, step);
    beneath = &border->followers[1];
    count = std::min(count, run.count);
    row = beneath->first + run.first * beneath->step;
    step = run.step * beneath->step;
  }
  const Rows* const rows = beneath->rows;
  if (is_interior && rows != nullptr && rows->is_hollow) {
    data = moved_by(moved_by(follower.start, rows->to_interior, 1), row, rows->interior_row_bytes);
    stride = step * rows->interior_row_bytes;
    return;
  }
  if (rows != nullptr) {
    row = rows->place_of(row);
    if (rows->wraps && count > 1 && step != 0)
      count = std::min(count, exact_quotient(step > 0 ? rows->capacity - 1 - row : row, magnitude(step)) + 1);
  }
  data = moved_by(follower.start, row, beneath->row_bytes);
  stride = step * beneath->row_bytes;
}

class SweepRunner {
 public:
  SweepRunner(const Program& program, const Stage& root, const SweepMemory& memory, std::span<StageCall> calls)
      : program_(program),
        root_(root),
        sweep_(*root.sweep),
        memory_(memory),
        calls_(calls),
        routines_(program.pass->register_bytes) {}

  void run_part(int part, const Consumer* consumer) {
    const Index steps = tiles_on(root_, sweep_.walk);
    Index units = sweep_.segments;
    for (int slot = 0; slot < root_.box.rank; ++slot) units *= slot == sweep_.walk ? 1 : tiles_on(root_, slot);
    const auto share = [](Index whole, Index k, Index of) { return whole / of * k + whole % of * k / of; };
    const Index end = sweep_.parts == 1 ? units : share(units, part + 1, sweep_.parts);
    for (Index unit = sweep_.parts == 1 ? 0 : share(units, part, sweep_.parts); unit < end; ++unit) {
      Lengths strip = {};
      Index segment = 0;
      if (units > 1) {
        segment = unit % sweep_.segments;
        for (Index place = 0, rest = unit / sweep_.segments; place < root_.box.rank; ++place) {
          const int slot = root_.traits.order[static_cast<int>(place)];
          if (slot != sweep_.walk)
            strip[slot] = std::exchange(rest, rest / tiles_on(root_, slot)) % tiles_on(root_, slot);
        }
      }
      const Index first = segment == 0 ? 0 : share(steps, segment, sweep_.segments);
      const Index last = segment + 1 == sweep_.segments ? steps : share(steps, segment + 1, sweep_.segments);
      Index step = first;
      for (StageCall& call : calls_) step = std::min(step, begin_strip(call, strip, first));
      find_interiors(calls_);
      for (bool is_first = true; step < last; ++step, is_first = false) {
        if (consumer != nullptr && consumer->is_decided) return;
        for (StageCall& call : calls_) {
          if (call.is_idle) continue;
          if (call.stage->walk >= 0) {
            advance(call, step);
          } else if (is_first) {
            compute(call, call.box);
          }
        }
      }
    }
  }

 private:
  [[nodiscard]] StageCall& call_of(const Stage& stage) const { return calls_[static_cast<std::size_t>(stage.call)]; }

  [[nodiscard]] static Box strip_of(const Stage& stage, const Lengths& strip) {
    Box box = stage.box;
    for (int slot = 0; slot < box.rank; ++slot) {
      const Track& track = stage.tracks[slot];
      if (track.driver == Track::fixed || slot == stage.walk) continue;
      const double moved = track.advance * static_cast<double>(strip[track.driver]);
      const Index first = std::max<Index>(round_up(moved + track.low), 0);
      const Index count = std::min(round_down(moved + track.high) + 1, box[slot].length) - first;
      box[slot] = {box[slot].at(first), std::max<Index>(count, 0), box[slot].step};
    }
    return box;
  }

  // Sets a call up for a strip, from a step on. Returns the step at which it must start.
  Index begin_strip(StageCall& call, const Lengths& strip, Index first_step) {
    const Stage& stage = *call.stage;
    make_in_place(call.box, [&] { return strip_of(stage, strip); });
    call.is_idle = call.box.volume() == 0 || stage.keeping == Keeping::Pointers;
    call.cut = -1;
    Index start = first_step;
    if (stage.walk >= 0) {
      const Track& track = stage.tracks[stage.walk];
      const bool falls = track.advance < 0;
      const Index last = stage.box[stage.walk].length - 1;
      const double moved = track.advance * static_cast<double>(first_step);
      const Index skipped = falls ? last - round_down(moved + track.first_high) : round_up(moved + track.first_low);
      const Index done = first_step == 0 ? 0 : std::clamp<Index>(skipped, 0, last + 1);
      // An idle ring does not turn, so its readers must not wait for it to.
      const bool wraps = stage.keeping == Keeping::Ring && !call.is_idle;
      call.rows = {done, done, stage.capacity[stage.walk], last, falls, wraps};
      const double ahead = falls ? static_cast<double>(last) - track.low : track.high;
      start = round_down((static_cast<double>(done) - ahead) / std::abs(track.advance));
    }
    // An idle stage too, since its readers follow its rows even where they read none.
    for (int output = 0; output < stage.outputs(); ++output) aim_output(call, output, strip);
    for (const Input& input : stage.inputs) aim_input(call, input);
    return call.is_idle ? first_step : start;
  }

  // Where the first position of a stage's box lies, but for its walk. The strides are those between its indices.
  [[nodiscard]] Region storage_of(const Stage& stage, int output) const {
    Index bytes = 0;
    for (int earlier = 0; earlier < output; ++earlier) buffer_of(stage, earlier, bytes);
    std::byte* const data = (stage.keeping == Keeping::Whole ? memory_.wholes : memory_.buffers) + stage.offset + bytes;
    Region buffer = buffer_of(stage, output, bytes);
    buffer.data = data + reinterpret_cast<std::uintptr_t>(buffer.data);
    return buffer;
  }

  [[nodiscard]] Region storage_in_margins(const Stage& stage) const {
    const Stage& border = *stage.only_reader;
    const int slot = border.own_slot();
    Region region = border.keeping == Keeping::Margins ? storage_in_margins(border) : storage_of(border, 0);
    region.move(slot, stage.box[slot].begin + border.traits.margin - border.box[slot].begin, stage.box[slot].step);
    return region;
  }

  void aim_output(StageCall& call, int output, const Lengths& strip) const {
    const Stage& stage = *call.stage;
    if (stage.keeping == Keeping::Pointers) return;
    Region& region = call.regions[output];
    const Rows* rows = &call.rows;
    if (&stage == &root_) {
      rows = nullptr;
      region = memory_.outputs == nullptr ? storage_of(stage, output) : memory_.outputs[output];
      for (int slot = 0; slot < call.box.rank; ++slot) region.move(slot, strip[slot] * sweep_.tile[slot]);
    } else if (stage.keeping == Keeping::Margins) {
      rows = &call_of(host_of(stage)).rows;
      region = storage_in_margins(stage);
    } else {
      make_in_place(region, [&] { return storage_of(stage, output); });
    }
    if (stage.walk >= 0) call.followers[output] = {region.data, region.stride[stage.walk], 0, 1, rows, nullptr};
  }

  // The memory beneath an input, and the box whose first position and steps it has.
  struct Held {
    Region region;
    Box box;
    const StageCall* call;  // of a stage in this sweep
  };

  void find_held(const Input& input, Held& held) const {
    const Stage* const base = input.stage();
    held.call = base != nullptr && base->root == &root_ ? &call_of(*base) : nullptr;
    if (base == nullptr) {
      make_in_place(held.box, [&] { return whole(*input.port); });
      make_in_place(held.region, [&] { return memory_of(*input.port, held.box, input.takes_pixels); });
      return;
    }
    held.box = held.call == nullptr ? base->box : held.call->box;
    if (base->keeping == Keeping::Pointers) {
      held.region = held.call->regions[1];
    } else if (base->keeping == Keeping::Margins) {
      held.region = held.call->regions[0];
    } else {
      make_in_place(held.region, [&] { return storage_of(*base, output_of(*input.port->source)); });
    }
  }

  void aim_input(StageCall& call, const Input& input) const {
    const Stage& stage = *call.stage;
    Held held;
    find_held(input, held);
    Region& region = call.regions[input.cursor];
    make_in_place(region, [&] { return Region{held.region.data, {}, held.region.bytes, held.region.lane}; });

    // In positions of the base, from the first that is held.
    Index distance[max_rank];
    for (int slot = 0; slot < held.box.rank; ++slot) distance[slot] = input.lens.origin[slot] - held.box[slot].begin;
    Index rows_per_index = 0;
    const int rolling = held.call == nullptr ? -1 : held.call->stage->walk;
    for (int axis = 0; axis < stage.axes(); ++axis) {
      if (input.lens.factor[axis] == 0) continue;
      const int slot = input.lens.slot[axis];
      Index move = input.lens.factor[axis];
      if (axis < max_rank && input.reach_on(axis) == nullptr) {
        distance[slot] += move * call.box[axis].begin;
        move *= call.box[axis].step;
      }
      move = exact_quotient(move, held.box[slot].step);
      (axis < max_rank ? region.stride[axis] : call.loops[input.cursor].at[axis - max_rank]) =
          move * held.region.stride[slot];
      if (axis == stage.walk) rows_per_index = move;
    }
    for (int slot = 0; slot < held.box.rank; ++slot) {
      distance[slot] = exact_quotient(distance[slot], held.box[slot].step);
      if (slot != rolling) region.data = moved_by(region.data, distance[slot], held.region.stride[slot]);
    }
    if (stage.walk < 0) return;

    Follower& follower = call.followers[input.cursor];
    const bool moves = input.reach_on(stage.walk) == nullptr || stage.keeping == Keeping::Pointers;
    if (rolling < 0) {
      follower = {region.data, region.stride[stage.walk], 0, moves ? 1 : 0, nullptr, nullptr};
      return;
    }
    const Stage& base = *held.call->stage;
    const bool is_border = base.keeping == Keeping::Pointers;
    const Rows* const rows = &call_of(host_of(base)).rows;
    follower = {region.data, held.region.stride[rolling],    distance[rolling], moves ? rows_per_index : 0,
                rows,        is_border ? held.call : nullptr};
  }

  // Makes room in a buffer for the rows up to `end`.
  void make_room(StageCall& call, Index step, Index end) const {
    const Stage& stage = *call.stage;
    Rows& rows = call.rows;
    if (rows.wraps) {
      while (end - rows.origin > rows.capacity) rows.origin += rows.capacity;
      return;
    }
    if (end - rows.origin <= rows.capacity) return;
    const Track& track = stage.tracks[stage.walk];
    const double moved = track.advance * static_cast<double>(step);
    const Index oldest = rows.falls ? rows.last - round_down(moved + track.high) : round_up(moved + track.low);
    const Index kept_from = std::clamp(oldest, end - rows.capacity, rows.done);
    const Index shift = kept_from - std::exchange(rows.origin, kept_from);
    // Its ends are as quickly made again as moved.
    if (rows.is_hollow) rows.done = kept_from;
    if (const Index count = rows.done - kept_from; count > 0) {
      for (int output = 0; output < stage.outputs(); ++output) {
        const Index to = rows.falls ? rows.capacity - count : 0;
        move_rows(call, storage_of(stage, output), to, rows.falls ? to - shift : shift, count);
      }
    }
  }

  static void move_rows(const StageCall& call, Region buffer, Index to, Index from, Index count) {
    const Stage& stage = *call.stage;
    const Index stride = buffer.stride[stage.walk];
    Box outside = call.box;
    for (int place = 0; place == 0 || stage.traits.order[place - 1] != stage.walk; ++place)
      outside[stage.traits.order[place]].length = 1;
    if (stage.traits.folds) outside[stage.own_slot()].length = 1;
    const Nest nest(outside, {&buffer, 1});
    nest.for_each_index(0, [&] {
      std::memmove(buffer.data + to * stride, buffer.data + from * stride, static_cast<std::size_t>(count * stride));
    });
  }

  void advance(StageCall& call, Index step) const {
    const Stage& stage = *call.stage;
    const Track& track = stage.tracks[stage.walk];
    Rows& rows = call.rows;
    const double moved = track.advance * static_cast<double>(step);
    const Index newest = rows.falls ? rows.last - round_up(moved + track.low) : round_down(moved + track.high);
    const Index end = std::min(newest, rows.last) + 1;
    if (end <= rows.done) return;
    if (&stage != &root_) make_room(call_of(host_of(stage)), step, end);

    const Index first = rows.falls ? rows.last + 1 - end : rows.done;
    const Index stop = first + end - std::exchange(rows.done, end);
    if (call.cut < 0) return compute_rows(call, first, stop, 0, false);
    const Span all = call.box[call.cut];
    const auto compute_part = [&](Index from, Index to, bool is_interior) {
      if (from == to) return;
      call.box[call.cut] = {all.at(from), to - from, all.step};
      compute_rows(call, first, stop, from, is_interior);
    };
    if (!rows.is_hollow) compute_part(call.interior_begin, call.interior_end, true);
    compute_part(0, call.interior_begin, false);
    compute_part(call.interior_end, all.length, false);
    call.box[call.cut] = all;
  }

  // The box starts so many indices further along the slot that is cut than its followers do.
  void compute_rows(StageCall& call, Index first, Index stop, Index skipped, bool is_interior) const {
    const Stage& stage = *call.stage;
    const int walk = stage.walk;
    const Span all = call.box[walk];
    for (Index index = first, count = 0; index < stop; index += count) {
      count = stop - index;
      const auto place = [&](int cursor, bool skips) {
        const Follower& follower = call.followers[cursor];
        Region& region = call.regions[cursor];
        Index stride = 0;
        follow(follower, is_interior, index, count, region.data, stride);
        if (skips) region.move(call.cut, skipped);
        if (follower.step != 0) region.stride[walk] = stride;
      };
      for (int output = 0; output < stage.outputs(); ++output) place(output, skipped > 0);
      for (const Input& input : stage.inputs) place(input.cursor, skipped > 0 && input.reach_on(call.cut) == nullptr);
      call.box[walk] = {all.at(index), count, all.step};
      compute(call, call.box);
    }
    call.box[walk] = all;
  }

  void compute(const StageCall& call, const Box& box) const {
    const Stage& stage = *call.stage;
    const std::span working(memory_.buffers + stage.working_offset, static_cast<std::size_t>(stage.working_bytes));
    const auto compute_piece = stage.pass() != nullptr ? compute_pass : stage.kind().compute;
    compute_piece({stage, *stage.source, box, call.regions, call.regions + stage.outputs(), working, routines_,
                   call.loops, program_.may_stream && &stage == program_.root});
  }

  const Program& program_;
  const Stage& root_;
  const Sweep& sweep_;
  const SweepMemory& memory_;
  const std::span<StageCall> calls_;
  const Routines routines_;
};

}  // namespace

void run_sweep(const Program& program, const Stage& root, int part, const SweepMemory& memory,
               const Consumer* consumer) {
  const auto count = static_cast<std::size_t>(root.call) + 1;
  StageCall* const calls = WEFT_STACK_ARRAY(StageCall, count);
  for (const Stage* stage = &root; stage != nullptr; stage = stage->earlier) {
    if (stage->root != &root) continue;
    StageCall& call = *new (calls + stage->call) StageCall;
    call.stage = stage;
    call.regions = WEFT_STACK_ARRAY(Region, stage->cursors);
    call.followers = WEFT_STACK_ARRAY(Follower, stage->walk < 0 ? 0 : stage->cursors);
    call.loops = stage->loops == nullptr ? nullptr : WEFT_STACK_ARRAY(LoopSteps, stage->cursors);
    if (call.loops != nullptr) std::copy_n(stage->loops, stage->cursors, call.loops);
    // A cursor with no input has elements of no size.
    for (int cursor = 0; cursor < stage->cursors; ++cursor) call.regions[cursor].bytes = 0;
    if (stage->working_bytes > 0) std::fill_n(memory.buffers + stage->working_offset, cache_line, std::byte{});
  }
  SweepRunner(program, root, memory, {calls, count}).run_part(part, consumer);
}

}  // namespace weft::detail::runtime
