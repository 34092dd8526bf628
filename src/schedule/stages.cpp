// From a tree of sources to a list of stages, in which equal sources are one.
#include "loops.hpp"
#include "stage_list.hpp"

namespace weft::detail::runtime {
namespace {

// The most stages that a source adds to shorten itself: one for each factor of 4 in its axis, a few more, and a copy
// of the first few borders beneath it.
Index most_shortcuts(const Source& source) {
  Index borders = 0;
  for (const Source* each = &source; each != nullptr; each = each->operands[0].source) {
    borders += each->kind->run_at != nullptr ? 1 : 0;
    if (each->operand_count == 0) break;
  }
  return 3 + std::min<Index>(borders, most_moved_borders) +
         static_cast<Index>(std::bit_width(static_cast<u32>(source.operands[0].shape[source.axis]))) / 2;
}

bool same_operand(const Port& a, const Port& b) {
  if (a.source != b.source) return false;
  return a.source != nullptr ||
         (a.data == b.data && a.rank == b.rank && a.lane == b.lane && a.is_mask == b.is_mask &&
          a.is_scattered == b.is_scattered && a.channels == b.channels &&
          std::equal(a.shape, a.shape + a.rank, b.shape) && std::equal(a.strides, a.strides + a.rank, b.strides));
}

// For sources of one kind, whose operands are stages already.
bool same_source(const Source& a, const Source& b) {
  if (a.operand_count != b.operand_count) return false;
  if (a.kind == &pass_kind) {
    const auto& first = static_cast<const Pass&>(a);
    const auto& second = static_cast<const Pass&>(b);
    if (first.type != second.type || !std::equal(first.params, first.params + first.param_count, second.params))
      return false;
  } else if (a.axis != b.axis || !std::ranges::equal(a.settings, b.settings)) {
    return false;
  }
  return std::ranges::all_of(operands_of(a),
                             [&](const Port& port) { return same_operand(port, b.operands[&port - a.operands]); });
}

std::span<Pass> siblings_of(const Source& source) {
  if (source.kind != &pass_kind) return {};
  const auto& group = static_cast<const Pass&>(source);
  return {group.siblings, group.siblings == nullptr ? 0 : static_cast<std::size_t>(group.outputs)};
}

Source* find_equal(const Source& source, Stage* first) {
  for (const Stage* stage = first; stage != nullptr; stage = stage->later) {
    if (stage->source->kind != source.kind || stage->named < 0) continue;
    if (same_source(*stage->source, source)) return stage->source;
    for (Pass& sibling : siblings_of(*stage->source)) {
      if (same_source(sibling, source)) return &sibling;
    }
  }
  return nullptr;
}

void point_at_first_equals(const Source& source) {
  for (Port& port : operands_of(source)) {
    if (port.source == nullptr) continue;
    port.source = port.source->first_equal;
    port.lane = port.source->lane;
    port.bytes = static_cast<u8>(bytes_of(port.lane));
  }
}

Order order_of_largest(const Source& source) {
  if (source.shape.rank == 1) return {};
  const Port* largest = nullptr;
  for (const Port& port : operands_of(source)) {
    if (has_shape(port) && (largest == nullptr || size_of(port) > size_of(*largest))) largest = &port;
  }
  return largest == nullptr ? Order() : order_of(*largest);
}

// Slots follow those that they move along, the shorter moves and then the longer slots first. The still ones come last.
Order order_through(const Lens& lens, const Source& view, Order beneath) {
  const int rank = view.shape.rank;
  const auto key = [&](int slot) {
    int place = 0;
    while (place < max_rank && !lens.moves(slot, beneath[place])) ++place;
    return std::tuple(place, magnitude(lens.factor[slot]), -view.shape.length[rank - 1 - slot]);
  };
  int slots[] = {0, 1, 2, 3, 4, 5};
  for (int next = 1; next < rank; ++next) {
    for (int i = next; i > 0 && key(slots[i]) < key(slots[i - 1]); --i) std::swap(slots[i], slots[i - 1]);
  }
  Order order;
  for (int place = 0; place < rank; ++place) order.set(place, slots[place]);
  return order;
}

}  // namespace

int count_sources(const Source& source) {
  int count = 1;
  for (const Port& port : operands_of(source)) count += port.source == nullptr ? 0 : count_sources(*port.source);
  return count;
}

Source** list_sources(Source& source, Source** list) {
  for (const Port& port : operands_of(source)) {
    if (port.source == nullptr) continue;
    Pass* const group = port.source->kind == &pass_kind ? static_cast<Pass*>(port.source)->group : nullptr;
    // A group is listed once, for whichever sibling is read first.
    if (group != nullptr && std::exchange(group->first_equal, group) != nullptr) continue;
    list = list_sources(group != nullptr ? *group : *port.source, list);
  }
  *list = &source;
  return list + 1;
}

Port port_of(const Stage& stage) {
  Port port = {};
  port.source = stage.source;
  port.rank = stage.source->shape.rank;
  port.lane = stage.source->lane;
  port.bytes = static_cast<u8>(bytes_of(port.lane));
  port.channels = 1;
  std::copy_n(stage.source->shape.length, port.rank, port.shape);
  return port;
}

void look_beneath(Base& base) {
  for (const Stage* view = base.stage(); view != nullptr && view->lens != nullptr; view = base.stage()) {
    base.lens.look_through(*view->lens);
    base.port = view->operands.data();
  }
}

Index StageList::bytes_to_add(const Source& source) {
  constexpr Index each = sizeof(Stage) + sizeof(Lens) + 2 * alignof(Source);
  const Index others = source.kind->shorten != nullptr ? most_shortcuts(source) : std::ssize(siblings_of(source));
  return each + others * (each + Index{std::max(sizeof(Pass), sizeof(Source) + 2 * sizeof(Port))});
}

Stage& StageList::link(Source& source, Stage* before) {
  Stage& stage = *take<Stage>();
  source.record = &stage;
  source.first_equal = &source;
  source.stage = 0;
  stage.source = &source;
  stage.operands = {source.operands, static_cast<std::size_t>(source.operand_count)};
  stage.lens = nullptr;
  stage.named = stage.readers = 0;
  stage.root = nullptr;
  stage.later = before;
  stage.earlier = std::exchange(before == nullptr ? last : before->earlier, &stage);
  (stage.earlier == nullptr ? first : stage.earlier->later) = &stage;
  return stage;
}

Stage& StageList::insert(const SourceKind& kind, std::initializer_list<Port> operands, Stage* before) {
  Source& source = *take<Source>();
  const Port& like = *operands.begin();
  set_kind(source, kind, 0, Index{0});
  source.operand_count = static_cast<int>(operands.size());
  source.operands = take<Port>(source.operand_count);
  std::ranges::copy(operands, source.operands);
  for (Port& port : std::span(source.operands, operands.size())) port.loop = {};
  source.operands[0].access = Access::Elements;
  source.shape = shape_of(like);
  source.lane = like.source == nullptr ? like.lane : like.source->lane;
  if (is_integer(source.lane)) source.range = range_of(like);
  Stage& stage = link(source, before);
  // It equals nothing, whatever its settings.
  stage.named = lowest<int>;
  stage.traits.order = order_of(like);
  return stage;
}

Result StageList::type(Stage& stage) {
  Source& source = *stage.source;
  for (const Port& port : operands_of(source)) {
    if (port.source != nullptr) ++port.source->record->named;
  }
  stage.traits.order = order_of_largest(source);
  if (const Pass* const pass = stage.pass(); pass != nullptr) {
    fill_loop_ports(*pass);
  } else {
    source.lane = source.operands[0].lane;
    if (is_integer(source.lane)) source.range = range_of(source.operands[0]);
  }
  if (source.kind->lens != nullptr) {
    stage.lens = new (take<Lens>()) Lens(source.kind->lens(source));
    stage.traits.order = order_through(*stage.lens, source, order_of(source.operands[0]));
    return {};
  }
  if (const Result result = source.kind->type(source, stage.traits); !result.ok()) return result;
  const Pass* const pass = stage.pass();
  if (pass != nullptr && pass->is_only_loop) copy_unless_it_loops(static_cast<Pass&>(source));
  const bool only_copies = pass != nullptr ? is_copy(*pass) && !pass->has_destinations : stage.traits.is_identity;
  if (only_copies && !source.operands[0].is_scattered)
    stage.lens = new (take<Lens>()) Lens(lens_onto(source.operands[0]));
  if (source.kind->shorten != nullptr) source.kind->shorten(stage, *this);
  return {};
}

// Siblings of another shape than the first, which is rare, get a run of the group's kernel to themselves.
Result StageList::add_group(Pass& group) {
  const std::span<Pass> siblings = siblings_of(group);
  for (Pass& sibling : siblings) {
    sibling.first_equal = &sibling;
    fill_loop_ports(sibling);
    sibling.choose(sibling);
    const auto same_shape = [&](const Pass& other) {
      return std::equal(other.shape.length, other.shape.length + other.shape.rank, sibling.shape.length);
    };
    if (const Pass& like = *std::ranges::find_if(siblings, same_shape); &like != &sibling)
      sibling.record = like.record;
    else
      sibling.record = nullptr;
    if (sibling.record != nullptr) continue;
    Pass& shaped = &sibling == siblings.data() ? group : *new (take<Pass>()) Pass(group);
    shaped.shape = sibling.shape;
    sibling.record = &link(shaped, nullptr);
    if (const Result result = type(*sibling.record); !result.ok()) return result;
  }
  for (Pass& sibling : siblings) sibling.lane = group.ports[output_of(sibling)].lane;
  return {};
}

Result StageList::add(Source& source) {
  point_at_first_equals(source);
  source.first_equal = find_equal(source, first);
  if (source.first_equal == nullptr)
    return siblings_of(source).empty() ? type(link(source, nullptr)) : add_group(static_cast<Pass&>(source));
  for (Pass& sibling : siblings_of(source))
    sibling.first_equal = &siblings_of(*source.first_equal)[static_cast<std::size_t>(output_of(sibling))];
  return {};
}

}  // namespace weft::detail::runtime
