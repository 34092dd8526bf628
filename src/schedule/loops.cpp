#include "loops.hpp"

#include "../sources/reduce.hpp"

namespace weft::detail::runtime {
namespace {

// For one result. Kernels count in 16 bits, and do not flush their partial sums.
constexpr Index most_looped = floats_between_flushes;
// A loop walks down columns. Folding row after row is quicker, unless the processor can fetch ahead in all the rows at
// once, or they are short, or cached.
constexpr Index most_streams = 16;
constexpr Index longest_near_row = 256;
constexpr Index most_cached_elements = 256 << 10;

// The last step of the reduction at a port, beneath the view that drops its axes.
const Source& reduction_at(const Port& port, Lens& lens) {
  const Source* source = port.source;
  for (; source->kind->lens != nullptr; source = source->operands[0].source) lens.look_through(*source->record->lens);
  return *source;
}

// The operand of the first step.
const Port& body_of(const Source& last_step, int steps) {
  return steps == 1 ? last_step.operands[0] : body_of(*last_step.operands[0].source, steps - 1);
}

// Where a loop lies among others.
struct Surroundings {
  Lens lens;  // from the kernel's axes to the slots of the pass that holds its port
  i32 counts[most_loop_depth] = {};
  int depth = 0;
};

class LoopChooser {
 public:
  LoopChooser(const Pass& pass, PortInputs& inputs) : pass_(pass), inputs_(inputs) {}

  bool try_loop(const Port& port, Surroundings around) {
    const std::span<const Port> body(&port + 1, port.loop.ports);
    if (std::ranges::none_of(body, [](const Port& each) { return each.access == Access::Looped; })) return false;
    around.lens.look_through(lens_onto(port));
    const Source& last_step = reduction_at(port, around.lens);
    const double times = times_computed(port, around);
    if (!last_step.record->traits.folds || times > 2) return false;
    const int depth = around.depth;
    Index count = 1;
    if (!enter(last_step, port.loop.axes, around, count) || (times > 1 && count > partial_sums)) return false;

    Input* const first = inputs_.end;
    for (std::size_t i = 0; i < body.size(); i += 1 + body[i].loop.ports) {
      if (body[i].loop.axes == 0 || !try_loop(body[i], around)) add_input(body[i], around);
    }
    if (!pays(last_step, port.loop, {first, inputs_.end}, depth, count)) {
      inputs_.end = first;
      std::fill_n(inputs_.loops + (&port - pass_.ports), 1 + body.size(), LoopSteps{});
      return false;
    }
    std::copy_n(around.counts + depth, port.loop.axes, inputs_.loops[&port - pass_.ports].at + depth);
    return true;
  }

 private:
  // Whether the kernel's rows will lie along a slot, and are so few that it runs a loop once for all of them.
  [[nodiscard]] bool takes_together(int slot) const {
    if (!pass_.has_destinations || pass_.outputs > 1 || length_on(pass_.ports[0], slot) > most_rows_together)
      return false;
    const Port& out = pass_.ports[0];
    const Order order = memory_order(out);
    const Index row = elements_inside(whole(out), order, slot);
    const auto lies_in_rows = [&](const Port& port) {
      if (port.access == Access::Shared || port.access == Access::Table || port.loop.axes > 0) return true;
      return port.source == nullptr && !port.is_scattered && port.access != Access::Position &&
             run_length(memory_of(port, whole(out)), whole(out), order) >= row;
    };
    return row >= max_step && lies_in_rows(out) && std::ranges::all_of(operands_of(pass_), lies_in_rows);
  }

  // A loop runs again for each position that its result is broadcast to, and for each port that names it.
  [[nodiscard]] double times_computed(const Port& port, const Surroundings& around) const {
    double times = port.source->record->named;
    for (int slot = 0; slot < pass_.shape.rank; ++slot) {
      if (around.lens.factor[slot] == 0 && !(around.depth == 0 && takes_together(slot)))
        times *= static_cast<double>(pass_.shape.length[pass_.shape.rank - 1 - slot]);
    }
    for (int depth = 0; depth < around.depth && !port.loop.is_hoisted; ++depth) {
      if (around.lens.factor[max_rank + depth] == 0) times *= around.counts[depth];
    }
    return times;
  }

  // Gives each step's axis a depth. False if there is none that a kernel can loop over.
  static bool enter(const Source& step, int steps, Surroundings& around, Index& count) {
    const Port& operand = step.operands[0];
    if (steps > 1 && !enter(*operand.source, steps - 1, around, count)) return false;
    const Index length = operand.shape[step.axis];
    if (length == 0 || length > most_looped / count) return false;
    const auto settings = settings_of<ReduceSettings>(step);
    const bool in_partials = is_ordered(settings.reduction, operand.lane) && settings.reduction != Reduction::ArgMax &&
                             slot_of(step) == 0 && length > partial_sums;
    if (in_partials && settings.loops_in_partials == 0) return false;
    count *= length;
    around.counts[around.depth] = static_cast<i32>(length);
    around.lens.aim(max_rank + around.depth++, slot_of(step), length == 1 ? 0 : 1);
    return true;
  }

  void add_input(const Port& port, const Surroundings& around) {
    if (port.access != Access::Looped) return;
    Input& input = *new (inputs_.end++)
                       Input{{&port, around.lens}, &port, nullptr, 0, false, static_cast<int>(&port - pass_.ports), {}};
    input.lens.look_through(lens_onto(port));
    std::ranges::copy(around.counts, input.counts);
    look_beneath(input);
  }

  // Whether neighbouring results read some of the same elements at a depth.
  static bool overlaps(const Input& input, int depth) {
    const Lens& lens = input.lens;
    const int axis = max_rank + depth;
    for (int slot = 0; slot < max_rank && lens.factor[axis] != 0; ++slot) {
      if (lens.moves(slot, lens.slot[axis]) &&
          magnitude(lens.factor[slot]) < magnitude(lens.factor[axis]) * input.counts[depth])
        return true;
    }
    return false;
  }

  // Whether the kernel could take an input where it lies, with its lanes along a slot.
  static bool lies_along(const Input& input, int slot) {
    const Index factor = input.lens.factor[slot];
    const int beneath = input.lens.slot[slot];
    if (factor == 0) return true;
    if (input.stage() != nullptr && input.stage()->traits.order[0] != beneath) return false;
    const Index step = factor * (input.stage() != nullptr ? 1 : input.port->strides[input.port->rank - 1 - beneath]);
    return step >= 0 && step <= 2;
  }
  // The longest rows for which no input goes through a tile.
  [[nodiscard]] Index untiled_row(std::span<const Input> inputs) const {
    Index longest = 0;
    for (int slot = 0; slot < pass_.shape.rank; ++slot) {
      // A launch follows its destination, so the inputs of a reversed one run backward.
      if (pass_.has_destinations && pass_.ports[0].strides[pass_.shape.rank - 1 - slot] < 0) continue;
      if (std::ranges::all_of(inputs, [slot](const Input& input) { return lies_along(input, slot); }))
        longest = std::max(longest, pass_.shape.length[pass_.shape.rank - 1 - slot]);
    }
    return longest;
  }

  [[nodiscard]] bool pays(const Source& last_step, LoopShape loop, std::span<const Input> inputs, int depth,
                          Index count) const {
    bool slides = false;
    bool slides_down = false;
    bool reads_a_stage = false;
    for (const Input& input : inputs) {
      for (int each = depth; each < depth + loop.axes; ++each) {
        slides = slides || overlaps(input, each);
        slides_down =
            slides_down || (overlaps(input, each) && input.lens.slot[max_rank + each] != order_of(*input.port)[0]);
        reads_a_stage = reads_a_stage || (input.stage() != nullptr && input.lens.factor[max_rank + each] != 0);
      }
    }
    const Port& body = body_of(last_step, loop.axes);
    const Index results = size_of(last_step);
    // The library's own routines have the running CPU's widest registers, and shortcuts for long windows.
    const bool is_wider = Routines(pass_.register_bytes).register_bytes() > pass_.register_bytes;
    const bool is_shortened = last_step.record->operands.data() != last_step.operands;
    const Index row = elements_inside(whole(body), order_of(body), slot_of(last_step));
    // A loop would have such rows transposed for it. Only few values of a computed body repay that.
    if (goes_by_rows(last_step, last_step.operands[0]) && depth == 0 && !slides && untiled_row(inputs) < pass_.step &&
        (!loop.body_is_pass || last_step.operands[0].shape[last_step.axis] > 4))
      return false;
    // Runs take the rows of a ring or a border as pointers, which a loop cannot.
    const bool slides_down_a_stage = reads_a_stage && slides_down;
    if (!loop.body_is_pass && is_shortened && slides && (count > 9 || is_wider || slides_down_a_stage)) return false;
    if (!loop.body_is_pass && is_wider && (row >= max_step || slides)) return false;
    if (count <= most_streams || (count <= partial_sums && (row < max_step || loop.body_is_pass))) return true;
    if (count > partial_sums && (results < pass_.step || untiled_row(inputs) < pass_.step)) return false;
    if (slides || row < max_step) return slides;
    if (count > partial_sums && reads_a_stage) return false;
    // A computed body would have to be stored and loaded again, which costs as much as the misses.
    return results <= most_cached_elements / count || (!is_wider && (loop.body_is_pass || row <= longest_near_row));
  }

  const Pass& pass_;
  PortInputs& inputs_;
};

void make_copy(Pass& pass) {
  pass.kernel = nullptr;
  Port& only = pass.operands[0];
  pass.lane = only.lane = only.source->lane;
  only.bytes = static_cast<u8>(bytes_of(only.lane));
  for (Port& each : std::span(&only + 1, only.loop.ports)) each.access = Access::Shared;
}

}  // namespace

void fill_loop_ports(const Pass& pass) {
  for (Port& port : operands_of(pass)) {
    if (port.loop.axes == 0) continue;
    Lens unused;
    const Port& body = body_of(reduction_at(port, unused), port.loop.axes);
    std::copy_n(port.loop.body_is_pass ? body.source->operands : &body, port.loop.ports, &port + 1);
    for (Port& each : std::span(&port + 1, port.loop.ports)) {
      each.access = Access::Shared;
      if (!port.loop.body_is_pass) each.loop = {};
    }
  }
}

bool try_loop(const Pass& pass, const Port& port, PortInputs& inputs) {
  Surroundings around;
  for (int slot = 0; slot < pass.shape.rank; ++slot) around.lens.aim(slot, slot, 1);
  return LoopChooser(pass, inputs).try_loop(port, around);
}

void copy_if_only_loop(Pass& pass) {
  if (pass.has_destinations && pass.lane != LaneType::Other && pass.kernel != nullptr) make_copy(pass);
}

void copy_unless_it_loops(Pass& pass) {
  const Port& port = pass.operands[0];
  PortInputs unused = {WEFT_STACK_ARRAY(Input, pass.operand_count),
                       WEFT_STACK_ARRAY(LoopSteps, 1 + pass.operand_count)};
  if (pass.kernel != nullptr && !try_loop(pass, port, unused)) make_copy(pass);
}

}  // namespace weft::detail::runtime
