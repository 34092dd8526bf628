// Boxes on demand.
#include "worker.hpp"

#include <algorithm>
#include <new>

#include "copy.hpp"

namespace weft::detail::runtime {

Worker::Worker(const Schedule& schedule, const Routines& vector_routines, std::byte* whole_stages, std::byte* room,
               Store** stores)
    : Caller(vector_routines),
      schedule_(schedule),
      whole_stages_(whole_stages),
      begin_(room),
      top_(room + schedule.memo_room),
      end_(top_ + schedule.room),
      stores_(stores) {
  for (const Stage& stage : schedule.stages) {
    *stores++ = nullptr;
    if (stage.memo_bytes > 0) new (room + stage.memo_offset) Memo;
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
    found = memory_of(port, box);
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
  if (Region found; find(port, box, found)) return copy(*this, out, found, box);
  compute(*port.source, box, out);
}

bool Worker::try_compute(const Source& source, const Box& box, const Region& out) {
  const Traits& traits = stage_of(source).traits;
  if (!traits.replays) spoil_tape();
  if (traits.passes_on ||
      (same_bytes(out.lane, source.lane) && (traits.any_layout || has_long_runs(out, box, traits.order)))) {
    return source.kind->compute(*this, source, box, out);
  }
  // Twice, so that the operands have some room too.
  if (!has_room(source, box, 2 * dense_bytes(box, traits.order, bytes_of(source.lane)))) return false;
  const Region values = take(box, traits.order, source.lane);
  if (!source.kind->compute(*this, source, box, values)) return false;
  copy(*this, out, values, box);
  return true;
}

void Worker::compute(const Source& source, const Box& box, const Region& out) {
  visit_in_room(box, stage_of(source).traits.order, [&](const Box& part) {
    return try_compute(source, part, &part == &box ? out : out.within(box, part));
  });
}

void Worker::visit_in_room(const Box& box, Order layout, BoxVisitor visit) {
  const auto attempt = [&](const Box& part) {
    const Loan loan(*this);
    return visit(part);
  };
  if (!attempt(box)) for_each_half(box, layout, attempt);
}

}  // namespace weft::detail::runtime
