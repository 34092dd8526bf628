// Connects each stage to what it reads, from the root down, and finds the box that the job needs of each.
#include "inputs.hpp"

#include <numeric>

#include "loops.hpp"
#include "stepped_views.hpp"

namespace weft::detail::runtime {
namespace {

// Whether a stage can compute every other position of a slot, or the like.
bool can_step(const Stage& stage, int slot) {
  const Pass* const pass = stage.pass();
  if (pass == nullptr) return stage.traits.steps || slot != stage.own_slot();
  if (pass->shape.rank == 1 && std::ranges::count(operands_of(*pass), Access::Position, &Port::access) > 0)
    return false;
  return std::ranges::none_of(reads_of(*pass), [slot](const Read& read) {
    return slot == 0 ? is_applied_in_kernel(read) : read.on[slot].repeat > 1;
  });
}

// Until now a step of 0 has stood for a single position.
void settle_box(Stage& stage) {
  for (int slot = 0; slot < stage.box.rank; ++slot) {
    Span& span = stage.box[slot];
    if (span.step != 1 && (span.step == 0 || !can_step(stage, slot))) span = span_between(span.begin, span.last());
  }
  if (const int line = stage.traits.line_slot; line >= 0) stage.box[line] = whole(*stage.source)[line];
  if (!stage.traits.is_sequential) return;
  Span& along = stage.box[stage.own_slot()];
  along = span_between(
      0, stage.traits.folds ? std::max<Index>(length_on(stage.operands[0], stage.own_slot()), 1) - 1 : along.last());
}

// The box of its base that an input reads. False if that is nothing.
bool find_need(const Stage& reader, const Input& input, Box& need) {
  Index last[max_rank];
  need.rank = input.port->rank;
  for (int slot = 0; slot < need.rank; ++slot) need[slot] = {last[slot] = input.lens.origin[slot], 1, 0};
  for (int axis = 0; axis < reader.axes(); ++axis) {
    const Index factor = input.lens.factor[axis];
    const bool reaches = axis < max_rank && input.reach_on(axis) != nullptr;
    if (factor == 0 && !reaches) continue;
    const Span span = reached(reader, input, axis);
    if (span.length <= 0) return false;
    if (factor == 0) continue;
    const int slot = input.lens.slot[axis];
    need[slot].begin += factor * (factor > 0 ? span.begin : span.last());
    last[slot] += factor * (factor > 0 ? span.last() : span.begin);
    if (span.length > 1 || reaches) need[slot].step = gcd(need[slot].step, magnitude(factor) * span.step);
  }
  for (int slot = 0; slot < need.rank; ++slot) {
    if (need[slot].step != 0) need[slot].length = exact_quotient(last[slot] - need[slot].begin, need[slot].step) + 1;
  }
  return true;
}

void merge_need(Box& box, const Box& need) {
  if (box.rank == 0) return make_in_place(box, [&] { return need; });
  for (int slot = 0; slot < box.rank; ++slot) {
    Span& span = box[slot];
    const Index begin = std::min(span.begin, need[slot].begin);
    const Index step = gcd(gcd(span.step, need[slot].step), magnitude(span.begin - need[slot].begin));
    span = {begin, step == 0 ? 1 : exact_quotient(std::max(span.last(), need[slot].last()) - begin, step) + 1, step};
  }
}

// Stands for the operands of siblings that a run of their group does not serve.
const Port& zeros_like(const Port& port, StageList& list) {
  alignas(Big) static constinit std::byte zeros[4 * sizeof(Big)] = {};
  Port& made = *new (list.take<Port>()) Port(port);
  made.data = zeros + made.channel * made.bytes;
  made.source = nullptr;
  std::fill_n(made.strides, made.rank, 0);
  return made;
}

class Connection {
 public:
  Connection(StageList& list, Stage& stage) : list_(list), stage_(stage) {}

  void connect_pass(Pass& pass) {
    const int ports = pass.outputs + pass.operand_count;
    stage_.cursors = ports + pass.reads.count;
    const bool has_loops = std::ranges::any_of(operands_of(pass), [](const Port& port) { return port.loop.axes > 0; });
    begin(stage_.cursors - pass.outputs);
    PortInputs looped = {end_, has_loops ? list_.take<LoopSteps>(stage_.cursors) : nullptr};
    if (has_loops) std::fill_n(looped.loops, stage_.cursors, LoopSteps{});
    stage_.loops = looped.loops;
    for (const Port& port : operands_of(pass)) {
      if (port.access == Access::Shared || port.access == Access::Table) continue;
      looped.end = end_;
      if (port.loop.axes > 0 && serves(port) && try_loop(pass, port, looped)) {
        end_ = looped.end;
      } else {
        if (port.loop.axes > 0) copy_if_only_loop(pass);
        add_read(port, {.takes_pixels = port.access == Access::Pixels}, static_cast<int>(&port - pass.ports));
      }
    }
    int cursor = ports;
    for (const Read& read : reads_of(pass)) add_read(pass.operands[read.operand], read, cursor++);
    // A plain copy converts by itself.
    for (Input* input = first_; input != end_ && !is_copy(pass); ++input) {
      const Port& base = *input->port;
      if ((base.source == nullptr ? base.bytes : bytes_of(base.source->lane)) != input->operand->bytes)
        input->port = &converted(base, input->operand->lane);
    }
    finish();
  }

  void connect_source() {
    stage_.loops = nullptr;
    begin(most_inputs(stage_));
    for (std::size_t i = 0; i < stage_.operands.size(); i += 1 + stage_.operands[i].loop.ports) {
      if (stage_.operands[i].access != Access::Table) add_operand(stage_.operands[i]);
    }
    stage_.cursors = 1 + static_cast<int>(end_ - first_);
    finish();
  }

  static Index most_inputs(const Stage& stage) {
    if (const Pass* const pass = stage.pass()) return pass->operand_count + pass->reads.count;
    Index count = 0;
    for (int k = 0; k < std::ssize(stage.operands); ++k)
      count += stage.kind().reach == nullptr ? 1 : std::max(stage.kind().reach(stage, k, stage.own_slot()).terms, 1);
    return count;
  }

 private:
  void begin(Index most) { first_ = end_ = list_.take<Input>(most); }

  void finish() {
    Input* kept = first_;
    for (const Input& input : std::span(first_, end_)) {
      Box need;
      if (size_of(*input.operand) == 0 || !find_need(stage_, input, need)) continue;
      if (Stage* const base = input.stage()) {
        merge_need(base->box, need);
        ++base->readers;
      }
      if (kept != &input) *kept = input;
      ++kept;
    }
    stage_.inputs = {first_, kept};
  }

  [[nodiscard]] bool serves(const Port& viewed) const {
    return stage_.pass()->siblings == nullptr || broadcasts_to(viewed, stage_.source->shape);
  }

  Input& add_input(const Port& port, int cursor) {
    return *new (end_++) Input{{&port, lens_onto(port)}, &port, nullptr, 0, false, cursor, {}};
  }

  void add_reach(Input& input, int slot, const Reach& reach) {
    input.add_reach(slot, *new (list_.take<Reach>()) Reach(reach));
  }

  void add_read(const Port& port, const Read& read, int cursor) {
    Input& input = add_input(port, cursor);
    input.takes_pixels = read.takes_pixels;
    if (stage_.pass()->siblings != nullptr && !serves(viewed(port, read))) {
      make_in_place(input.lens, [] { return Lens(); });
      input.port = input.operand = &zeros_like(port, list_);
      return;
    }
    for (int slot = 0; slot < port.rank; ++slot) {
      const AxisMap& map = read.on[slot];
      if (map == AxisMap()) continue;
      const Index step = step_through(map, length_on(port, slot));
      if (has_reach(map, slot)) {
        add_reach(input, slot, reach_of(map, step));
      } else {
        input.lens.origin[slot] = map.offset;
        input.lens.factor[slot] = step;
      }
    }
    look_beneath(input);
    if (stage_.traits.leader != nullptr && input.port == &port) share_stepped_view(input, *stage_.traits.leader, list_);
  }

  void add_operand(const Port& port) {
    const int operand = static_cast<int>(&port - stage_.operands.data());
    Input& input = add_input(port, 1 + static_cast<int>(end_ - first_));
    Reach spread;
    for (int slot = 0; slot < stage_.box.rank && stage_.kind().reach != nullptr; ++slot) {
      const Reach reach = stage_.kind().reach(stage_, operand, slot);
      if (reach.slot == Reach::same_slot) continue;
      if (reach.slot != Reach::bounded) {
        const bool moves = reach.slot != Reach::no_slot && length_on(port, reach.slot) != 1;
        input.lens.aim(slot, moves ? reach.slot : 0, moves ? 1 : 0);
      } else if (reach.terms > 0) {
        spread = reach;
      } else {
        if (reach.onto != Reach::same_slot) input.lens.aim(slot, reach.onto, length_on(port, reach.onto) == 1 ? 0 : 1);
        add_reach(input, slot, reach);
      }
    }
    const Lens above = input.lens;
    const Port* beneath = &port;
    look_beneath(input);
    if (stage_.traits.reads != LaneType::Other && !stage_.traits.gathers && !leads(input) && !suits(stage_, input))
      beneath = &gathered(port);
    // The last is first, since it is the pattern for the others.
    end_ += std::max(spread.terms, 1) - 1;
    for (int term = std::max(spread.terms, 1) - 1; term >= 0 && (spread.terms > 0 || beneath != &port); --term) {
      Input& each = term == 0 ? input : *new (&input + term) Input(input);
      each.cursor += term;
      each.port = beneath;
      each.lens = above;
      each.lens.origin[stage_.own_slot()] += spread.position_of(term);
      look_beneath(each);
    }
  }

  // Lets the passes of a stage that leads share stepped views. True if the input itself now reads a shared one.
  bool leads(Input& input) {
    if (!stage_.traits.leads) return false;
    Stage* const named = input.operand->source == nullptr ? nullptr : input.operand->source->record;
    if (named != nullptr && (named->pass() == nullptr || named->named > 1)) return false;
    if (named != nullptr) named->traits.leader = &stage_;
    return (named == nullptr || input.port == named->operands.data()) &&
           same_bytes(input.port->lane, stage_.traits.reads) && share_stepped_view(input, stage_, list_);
  }

  Stage& add_copy(const Port& port, LaneType lane, Stage* before) {
    Stage& copy = list_.insert(copy_kind, {port}, before);
    copy.source->lane = lane;
    (void)copy.kind().type(*copy.source, copy.traits);  // a copy takes every lane
    return copy;
  }

  // An operand in the lane and the order that its reader wants.
  const Port& gathered(const Port& port) {
    Stage& copy = add_copy(port, stage_.traits.reads, &stage_);
    copy.traits.order = stage_.traits.order;
    return *new (list_.take<Port>()) Port(port_of(copy));
  }

  // A base in another lane, once for all the inputs of this stage that want it so.
  const Port& converted(const Port& base, LaneType lane) {
    for (const Input& other : std::span(first_, end_)) {
      const Source* const copy = other.port->source;
      if (copy == nullptr || copy->kind != &copy_kind || !same_bytes(copy->lane, lane)) continue;
      if (base.source != nullptr && copy->operands[0].source == base.source) return *other.port;
    }
    return *new (list_.take<Port>()) Port(port_of(add_copy(base, lane, &stage_)));
  }

  StageList& list_;
  Stage& stage_;
  Input* first_ = nullptr;
  Input* end_ = nullptr;
};

}  // namespace

bool reads_long_runs(const Stage& reader, const Input& input) {
  const Port& base = *input.port;
  const Stage* const stage = input.stage();
  Region beneath = {nullptr, {}, 1, LaneType::Other};
  Index stride = 1;
  for (int place = 0; place < base.rank; ++place) {
    const int slot = stage == nullptr ? place : stage->traits.order[place];
    beneath.stride[slot] = stage == nullptr ? base.strides[base.rank - 1 - slot] : stride;
    if (stage != nullptr) stride *= length_on(base, slot);
  }
  // A stage with no other reader leaves out the positions that this one skips.
  const bool follows_steps = stage != nullptr && stage->named <= 1;
  Region region = {nullptr, {}, 1, LaneType::Other};
  Box box = reader.box;
  for (int slot = 0; slot < box.rank; ++slot) {
    const int along = input.lens.slot[slot];
    Index factor = input.lens.factor[slot];
    if (input.reach_on(slot) != nullptr) {
      box[slot] = reached(reader, input, slot);
    } else if (factor != 0) {
      factor = follows_steps && factor > 0 && can_step(*stage, along) ? 1 : factor * box[slot].step;
    }
    region.stride[slot] = factor * beneath.stride[along];
  }
  const Order order = reader.traits.order;
  if (reader.traits.folds && order[0] != reader.own_slot()) box[reader.own_slot()].length = 1;
  return has_long_runs(region, box, order);
}

bool suits(const Stage& reader, const Input& input) {
  const LaneType lane = input.port->source == nullptr ? input.port->lane : input.port->source->lane;
  return same_bytes(lane, reader.traits.reads) && reads_long_runs(reader, input);
}

Index StageList::bytes_to_connect(const Stage& stage) {
  constexpr Index for_a_copy = sizeof(Stage) + sizeof(Source) + alignof(Source) + 2 * sizeof(Port);
  const Index rank = stage.box.rank;
  const Index operands = std::ssize(stage.operands) + (stage.pass() == nullptr ? 0 : stage.pass()->reads.count);
  return Connection::most_inputs(stage) * Index{sizeof(Input)} + rank * Index{sizeof(Track)} +
         operands * (rank * Index{sizeof(Reach)} + for_a_copy) +
         (operands + stage.outputs()) * Index{sizeof(LoopSteps)};
}

void StageList::connect(Stage& stage) {
  settle_box(stage);
  stage.tracks = take<Track>(stage.box.rank);
  stage.keeping = Keeping::OnDemand;
  Connection connection(*this, stage);
  stage.pass() != nullptr ? connection.connect_pass(static_cast<Pass&>(*stage.source)) : connection.connect_source();
}

}  // namespace weft::detail::runtime
