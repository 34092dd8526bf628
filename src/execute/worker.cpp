// Boxes on demand.
#include "worker.hpp"

#include <algorithm>
#include <cstdint>
#include <new>

#include "copy.hpp"

namespace weft::detail::runtime {

Worker::Worker(const Schedule& schedule, const Routines& vector_routines, std::byte* whole_stages,
               std::span<std::byte> room, Store** stores)
    : routines(vector_routines),
      schedule_(schedule),
      whole_stages_(whole_stages),
      begin_(room.data()),
      top_(begin_ + schedule.memo_room),
      end_(begin_ + room.size()),
      stores_(stores) {
  for (const Stage& stage : schedule.stages) {
    *stores++ = nullptr;
    if (stage.memo_bytes > 0) new (begin_ + stage.memo_offset) Memo;
  }
}

Region Worker::whole_region(const Stage& stage) const {
  const Source& source = *stage.source;
  Index size = 0;
  Region region =
      dense(source.shape.rank, lengths_of(whole(source)), stage.traits.order, source.lane, bytes_of(source.lane), size);
  region.data = whole_stages_ + stage.whole_offset;
  return region;
}

const Store* Worker::store_holding(int stage, const Box& box) const {
  const Store* store = stores_[stage];
  while (store != nullptr && !store->held.holds(box)) store = store->outer;
  return store;
}

bool Worker::find(const Port& port, const Box& box, Region& found) const {
  const Source* const source = port.source;
  if (source == nullptr) {
    make_in_place(found, [&] { return memory_of(port, box); });
  } else if (stage_of(*source).whole) {
    found = whole_region(stage_of(*source)).within(whole(*source), box);
  } else if (const Store* const store = store_holding(source->stage, box)) {
    found = store->buffer.within(store->held, box);
  } else {
    return source->kind->find != nullptr && source->kind->find(*this, *source, box, found);
  }
  return true;
}

Region Worker::take(const Box& box, Order order, LaneType lane, Index long_row) {
  Index size = 0;
  Region region = dense(box.rank, lengths_of(box), order, lane, bytes_of(lane), size, long_row);
  region.data = take_bytes(size);
  return region;
}

void Worker::write(const Port& port, const Box& box, const Region& out) {
  if (Region found; find(port, box, found)) return copy(routines, out, found, box);
  compute(*port.source, box, out);
}

bool Worker::try_compute(const Source& source, const Box& box, const Region& out) {
  const Traits& traits = stage_of(source).traits;
  if (traits.passes_on ||
      (same_bytes(out.lane, source.lane) && (traits.any_layout || has_long_runs(out, box, traits.order)))) {
    return source.kind->compute(*this, source, box, out);
  }
  // Twice, so that the operands have some room too.
  if (!has_room(source, box, 2 * dense_bytes(box, traits.order, bytes_of(source.lane)))) return false;
  const Region values = take(box, traits.order, source.lane);
  if (!source.kind->compute(*this, source, box, values)) return false;
  copy(routines, out, values, box);
  return true;
}

void Worker::compute(const Source& source, const Box& box, const Region& out) {
  visit_in_parts(source, box, stage_of(source).traits.order, [&](const Box& part) {
    return try_compute(source, part, &part == &box ? out : out.within(box, part));
  });
}

bool Worker::finds_bordered_operands(const Source& source, const Box& box, Region& found) const {
  for (int k = 0; k < source.operand_count; ++k) {
    const Port& port = source.operands[k];
    if (port.source == nullptr || !stage_of(*port.source).bordered) continue;
    Box needed;
    if (source.kind->need(source, stage_of(source).traits, box, k, needed) == Need::AtOnce &&
        !find(port, needed, found))
      return false;
  }
  return true;
}

// The indices on a slot between those that touch a border. There are none if the middle touches one too.
[[gnu::noinline]] Span Worker::middle_of(const Source& source, const Box& box, int slot, Index edge) const {
  const Index length = box[slot].length;
  Region found = {};
  const auto finds = [&](Index index) {
    return finds_bordered_operands(source, box.with(slot, box[slot].part(index, 1)), found);
  };
  if (!finds(length / 2)) return {0, 0, 1};
  Index head = 0;
  Index tail = 0;
  while (3 * tail <= length && !finds(length - 1 - tail)) tail = 2 * tail + edge;
  while (3 * head <= length && !finds(head)) head = 2 * head + edge;
  // A load across two cache lines costs double, and there are more loads than stores.
  if (head > 0 && edge == edge_elements && found.bytes > 0 && found.stride[slot + 1] % cache_line == 0)
    head += static_cast<Index>(-reinterpret_cast<std::uintptr_t>(found.data) % cache_line) / found.bytes;
  return {head, 2 * (head + tail) < length ? length - head - tail : 0, 1};
}

void Worker::visit_in_parts(const Source& source, const Box& box, Order layout, BoxVisitor visit) {
  const int slot = stage_of(source).splits ? slot_to_split(box, layout) : -1;
  const Span middle =
      slot < 0 ? Span{} : middle_of(source, box, slot, divide_up(edge_elements, elements_inside(box, layout, slot)));
  if (middle.length == 0 || middle.length == box[slot].length) return visit_in_room(box, layout, visit);
  for (const Span& part : {middle, Span{0, middle.begin, 1}, span_between(middle.last() + 1, box[slot].length - 1)}) {
    if (part.length > 0) visit_in_room(box.with(slot, box[slot].part(part.begin, part.length)), layout, visit);
  }
}

void Worker::visit_in_room(const Box& box, Order layout, BoxVisitor visit) {
  const auto attempt = [&](const Box& part) {
    const Loan loan(*this);
    return visit(part);
  };
  if (!attempt(box)) for_each_half(box, layout, attempt);
}

}  // namespace weft::detail::runtime
