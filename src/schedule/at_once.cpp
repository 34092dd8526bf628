#include "at_once.hpp"

#include "../execute/layout.hpp"
#include "inputs.hpp"
#include "stage_list.hpp"
#include "sweeps.hpp"

namespace weft::detail::runtime {
namespace {

bool is_computed(const Port& port) {
  const Stage* const stage = port.source == nullptr ? nullptr : port.source->record;
  return stage != nullptr && (stage->lens == nullptr || is_computed(stage->operands[0]));
}

// A sweep computes only what is read, and has the loops, the siblings and the rows of `planes`.
bool needs_sweep(const Stage& stage, Index size) {
  if (stage.kind().shorten != nullptr || stage.traits.gathers) return true;
  if (const Port& viewed = stage.operands[0]; stage.lens != nullptr)
    return viewed.is_scattered || viewed.loop.axes > 0 || (is_computed(viewed) && size < size_of(viewed));
  if (size > most_step_elements) return true;
  for (const Port& port : stage.operands) {
    const Index elements = size_of(port);
    if (port.is_scattered || port.loop.axes > 0 || elements == 0 || elements > 16 * most_step_elements) return true;
  }
  const Pass* const pass = stage.pass();
  if (pass == nullptr) return false;
  const auto skips_rows = [&](const Read& read) {
    return std::any_of(read.on + 1, read.on + max_rank, [](const AxisMap& map) { return map.step > 1; }) &&
           is_computed(pass->operands[read.operand]);
  };
  return pass->siblings != nullptr || std::ranges::any_of(outputs_of(*pass), &Port::is_scattered) ||
         std::ranges::any_of(reads_of(*pass), skips_rows);
}

class WholePlanner {
 public:
  WholePlanner(Program& program, std::span<std::byte> room)
      : program_(program), next_(room.data()), end_(room.data() + room.size()), last_(&program.calls) {}

  bool plan() {
    // Readers come first, since they may have a place for their operand.
    for (Stage* stage = program_.root; stage != nullptr; stage = stage->earlier) {
      if (!has_room_for(*stage)) return false;
      if (stage->lens == nullptr) place(*stage);
    }
    for (Stage* stage = program_.first; stage != nullptr; stage = stage->later) {
      if (stage == elided_) continue;
      if (!has_room_for(*stage)) return false;
      if (stage->lens != nullptr) {
        look_through(*stage);
        continue;
      }
      stage->pass() != nullptr ? connect_pass(*stage, *stage->pass()) : connect_source(*stage);
      const auto working = stage->kind().working_bytes;
      const Index bytes = working == nullptr ? 0 : working(*stage, lengths_of(stage->box));
      add_call({stage, &stage->box, stage->regions, {take_buffer(bytes), static_cast<std::size_t>(bytes)}, nullptr});
    }
    return fits_;
  }

 private:
  // The most rows that a filter takes as inputs of their own.
  static constexpr int most_terms = 16;

  static int cursors_of(const Stage& stage) {
    const Pass* const pass = stage.pass();
    return pass != nullptr ? pass->outputs + pass->operand_count + pass->reads.count
                           : most_terms + static_cast<int>(stage.operands.size());
  }

  // Records lie at the start of the room, and buffers at its end.
  [[nodiscard]] bool has_room_for(const Stage& stage) {
    constexpr Index for_a_call = 2 * sizeof(Region) + sizeof(Box) + sizeof(WholeCall);
    const Index for_a_cursor =
        stage.pass() == nullptr ? sizeof(Region) : sizeof(Region) + sizeof(Input) + max_rank * sizeof(Reach);
    const Index bytes = for_a_cursor * cursors_of(stage) + for_a_call * (1 + std::ssize(stage.operands));
    reserved_ = next_ + std::min(bytes, end_ - next_);
    return fits_ && reserved_ < end_;
  }
  template <class T>
  T* take(Index count = 1) {
    static_assert(sizeof(T) % alignof(Index) == 0);
    return reinterpret_cast<T*>(std::exchange(next_, next_ + count * Index{sizeof(T)}));
  }
  std::byte* take_buffer(Index bytes) {
    fits_ = fits_ && whole_lines(bytes) <= end_ - reserved_;
    return end_ -= fits_ ? whole_lines(bytes) : 0;
  }

  void make_buffer(Region& region, const Box& box, Order order, LaneType lane, Index element_bytes) {
    Index bytes = 0;
    make_in_place(region, [&] { return dense(box.rank, lengths_of(box), order, lane, element_bytes, bytes); });
    region.data = take_buffer(bytes);
    for (int slot = 0; slot < box.rank; ++slot) {
      if (box[slot].length == 1) region.stride[slot] = 0;
    }
  }

  void add_call(const WholeCall& call) {
    auto* const added = new (take<WholeCall>()) WholeCall(call);
    *std::exchange(last_, &added->next) = added;
  }

  void place(Stage& stage) {
    const Pass* const pass = stage.pass();
    const Region* const offered = std::exchange(stage.regions, take<Region>(cursors_of(stage)));
    Region& out = stage.regions[0];
    if (offered != nullptr) {
      out = *offered;
    } else if (&stage == program_.root) {
      out = {};
      for (int i = 0; pass != nullptr && i < pass->outputs; ++i)
        make_in_place(stage.regions[i], [&] { return kernel_region(pass->ports[i], stage.box); });
    } else if (pass != nullptr && pass->has_destinations) {
      make_buffer(out, stage.box, stage.traits.order, pass->ports[0].lane, pass->ports[0].bytes);
    } else {
      make_buffer(out, stage.box, stage.traits.order, stage.source->lane, bytes_of(stage.source->lane));
    }

    const Source* const operand = stage.operands.size() == 1 ? stage.operands[0].source : nullptr;
    if (operand == nullptr || operand->record->lens != nullptr || operand->record->named > 1) return;
    Stage& inner = *operand->record;
    if (&stage == program_.root && pass != nullptr && is_copy(*pass)) {
      if (inner.box.volume() != stage.box.volume() || !can_write_to(inner, out)) return;
      inner.regions = &out;
      elided_ = &stage;
    } else if (stage.kind().run_at != nullptr && bytes_of(operand->lane) == out.bytes) {
      const int slot = stage.own_slot();
      Region& inside = *new (take<Region>()) Region(out);
      inside.move(slot, stage.traits.margin, inner.box[slot].length == 1 ? 0 : 1);
      if (run_length(inside, inner.box, inner.traits.order) >= max_step / 2) inner.regions = &inside;
    }
  }

  static void find_values(Region& region, const Port& port, bool whole_pixels = false) {
    if (port.source != nullptr) return void(region = port.source->record->regions[0]);
    make_in_place(region, [&] { return memory_of(port, whole_pixels); });
  }

  void look_through(Stage& view) {
    Region beneath;
    find_values(beneath, view.operands[0]);
    Region& seen = *new (view.regions = take<Region>()) Region{beneath.data, {}, beneath.bytes, beneath.lane};
    for (int slot = 0; slot < view.operands[0].rank; ++slot)
      seen.data = moved_by(seen.data, view.lens->origin[slot], beneath.stride[slot]);
    for (int slot = 0; slot < view.box.rank; ++slot)
      seen.stride[slot] = view.lens->factor[slot] * beneath.stride[view.lens->slot[slot]];
  }

  // Puts a copy in the place of an operand's values.
  void copy_first(Region& values, const Port& port, LaneType lane, Order order) {
    const Box* const box = new (take<Box>()) Box(whole(port));
    Region* const regions = take<Region>(2);
    regions[1] = values;
    make_buffer(values, *box, order, lane, bytes_of(lane));
    regions[0] = values;
    add_call({nullptr, box, regions, {}, nullptr});
  }

  void connect_pass(Stage& stage, const Pass& pass) {
    stage.cursors = cursors_of(stage);
    Input* const inputs = take<Input>(stage.cursors - pass.outputs);
    Input* end = inputs;
    const auto add_input = [&](const Port& port, int cursor) -> Input& {
      Input& input = *new (end++) Input;
      input.port = input.operand = &port;
      input.reaches = nullptr;
      input.reaching = 0;
      input.cursor = cursor;
      return input;
    };
    for (int k = 0; k < pass.operand_count; ++k) {
      const Port& port = pass.operands[k];
      Region& values = stage.regions[pass.outputs + k];
      const bool has_cursor = port.access != Access::Shared && port.access != Access::Table;
      if (has_cursor) add_input(port, pass.outputs + k);
      if (!has_cursor && (port.source == nullptr || std::ranges::count(reads_of(pass), k, &Read::operand) == 0))
        continue;
      find_values(values, port, port.access == Access::Pixels);
      // A plain copy converts by itself.
      if (port.source != nullptr && values.bytes != port.bytes && !is_copy(pass))
        copy_first(values, port, port.lane, order_of(port));
    }
    int cursor = pass.outputs + pass.operand_count;
    for (const Read& read : reads_of(pass)) {
      const Port& port = pass.operands[read.operand];
      Region& values = stage.regions[cursor];
      port.source == nullptr ? find_values(values, port, read.takes_pixels)
                             : void(values = stage.regions[pass.outputs + read.operand]);
      Input& input = add_input(port, cursor++);
      for (int slot = 0; slot < port.rank; ++slot) {
        const AxisMap& map = read.on[slot];
        if (map == AxisMap()) continue;
        const Index step = step_through(map, length_on(port, slot));
        has_reach(map, slot) ? input.add_reach(slot, *new (take<Reach>()) Reach(reach_of(map, step)))
                             : values.move(slot, map.offset, step);
      }
    }
    for (int k = 0; k < pass.operand_count; ++k) {
      const Access access = pass.operands[k].access;
      if (access == Access::Shared || access == Access::Table) stage.regions[pass.outputs + k] = {};
    }
    stage.inputs = {inputs, end};
  }

  void connect_source(Stage& stage) {
    stage.inputs = {};
    Region* next = stage.regions + 1;
    for (int k = 0; k < std::ssize(stage.operands); ++k) {
      const Port& port = stage.operands[static_cast<std::size_t>(k)];
      if (port.access == Access::Table) continue;
      Region values;
      find_values(values, port);
      Box reached;
      const Reach spread = aim(stage, k, values, *next, reached);
      fits_ = fits_ && spread.terms + (next - stage.regions) - k <= most_terms;
      if (!fits_) return;
      if (const LaneType lane = stage.traits.reads;
          lane != LaneType::Other &&
          !(same_bytes(port.lane, lane) && has_long_runs(*next, reached, stage.traits.order))) {
        copy_first(values, port, lane, stage.traits.order);
        aim(stage, k, values, *next, reached);
      }
      for (int term = spread.terms - 1; term >= 0; --term)
        next[term] = next->at(stage.own_slot(), spread.position_of(term));
      next += std::max(spread.terms, 1);
    }
  }

  // Gives an operand's values the slots of its reader. Returns the reach that has terms, if one has.
  static Reach aim(const Stage& stage, int operand, const Region& values, Region& input, Box& reached) {
    const Port& port = stage.operands[static_cast<std::size_t>(operand)];
    Reach spread;
    input = values;
    reached.rank = stage.box.rank;
    for (int slot = 0; slot < stage.box.rank; ++slot) {
      reached[slot].length = stage.box[slot].length;
      if (stage.kind().reach == nullptr) continue;
      const Reach reach = stage.kind().reach(stage, operand, slot);
      if (reach.slot == Reach::same_slot) continue;
      if (reach.slot != Reach::bounded) {
        input.stride[slot] = reach.slot == Reach::no_slot ? 0 : values.stride[reach.slot];
      } else if (reach.terms > 0) {
        spread = reach;
      } else {
        const int onto = reach.onto == Reach::same_slot ? slot : reach.onto;
        input.stride[slot] = values.stride[onto];
        reached[slot].length = length_on(port, onto);
      }
    }
    return spread;
  }

  Program& program_;
  std::byte* next_;
  std::byte* reserved_ = nullptr;  // for the records of one stage
  std::byte* end_;
  bool fits_ = true;
  const WholeCall** last_;
  const Stage* elided_ = nullptr;  // a root that would only copy
};

}  // namespace

Index bytes_at_once(const Program& program) {
  const Request& request = *program.request;
  if (!request.writes || request.window != nullptr || program.route != Route::Direct) return -1;
  Index bytes = 0;
  double work = 0;
  for (const Stage* stage = program.first; stage != nullptr; stage = stage->later) {
    const Index size = size_of(*stage->source);
    if (size == 0 || needs_sweep(*stage, size)) return -1;
    if (stage->lens != nullptr) continue;
    work += static_cast<double>(size) * stage->traits.cost;
    if (stage != program.root) bytes += size * stage->element_bytes();
  }
  const Executor* const executor = request.executor;
  return executor != nullptr && (executor->takes_small_jobs || work >= 2 * least_work_of_part) ? -1 : bytes;
}

bool plan_at_once(Program& program, std::span<std::byte> room) {
  allocate_destinations(program);
  for (Stage* stage = program.first; stage != nullptr; stage = stage->later) {
    make_in_place(stage->box, [&] { return whole(*stage->source); });
    stage->regions = nullptr;
    stage->loops = nullptr;
  }
  if (WholePlanner(program, room).plan()) return true;
  program.calls = nullptr;
  for (Stage* stage = program.first; stage != nullptr; stage = stage->later) stage->box.rank = 0;
  return false;
}

}  // namespace weft::detail::runtime
