// Bands, and the buffers that are kept from one to the next.
#include <new>

#include "../schedule/sweeps.hpp"
#include "copy.hpp"
#include "worker.hpp"

namespace weft::detail::runtime {
namespace {

static_assert(sizeof(Store) <= bytes_for_each_kept);

// Fewer bands would not repay the checks.
constexpr Index least_replayed = 4;

bool fits(const Box& box, const Lengths& capacity) {
  for (int slot = 0; slot < box.rank; ++slot) {
    if (box[slot].length > capacity[slot]) return false;
  }
  return true;
}

// Moves the last `count` positions that are held on a slot to the start of the buffer.
void move_to_start(const Caller& caller, const Store& store, Order order, int slot, Index count) {
  Box outside = store.held;
  for (int place = 0; place == 0 || order[place - 1] != slot; ++place) outside[order[place]].length = 1;
  const Index stride = store.buffer.stride[slot];
  Region region = store.buffer;
  const Nest nest(outside, {&region, 1});
  nest.for_each_index(1, [&] {
    move_down(caller, {region.data, 1, region.stride[0]}, (store.held[slot].length - count) * stride, count * stride,
              nest.length[0]);
  });
}

// Whether the third box is the first, moved `bands` times as far as the second is.
bool in_line(const Box& first, const Box& second, const Box& third, Index bands) {
  for (int slot = 0; slot < first.rank; ++slot) {
    const Span& span = first[slot];
    const Index move = second[slot].begin - span.begin;
    if (second[slot] != Span{span.begin + move, span.length, span.step} ||
        third[slot] != Span{span.begin + bands * move, span.length, span.step})
      return false;
  }
  return true;
}

// Whether all that a source reads moves evenly through three boxes, so that no border and no seam lies among them.
bool moves_evenly(std::span<const Stage> stages, const Source& source, const Box (&boxes)[3], Index bands) {
  const Stage& stage = stages[static_cast<std::size_t>(source.stage)];
  bool still = true;
  for (int slot = 0; slot < boxes[0].rank; ++slot) still = still && boxes[0][slot] == boxes[1][slot];
  if (still) return true;
  for (int k = 0; k < source.operand_count; ++k) {
    const Port& operand = source.operands[k];
    if (operand.access == Access::Table || (operand.source == nullptr && source.kind == &pass_kind)) continue;
    Box needs[3];
    for (int i = 0; i < 3; ++i) {
      if (source.kind->need(source, stage.traits, boxes[i], k, needs[i]) != Need::AtOnce) return false;
    }
    if (!in_line(needs[0], needs[1], needs[2], bands)) return false;
    if (operand.source == nullptr || stages[static_cast<std::size_t>(operand.source->stage)].whole) continue;
    if (!moves_evenly(stages, *operand.source, needs, bands)) return false;
  }
  return true;
}

}  // namespace

std::span<Store> Worker::open_stores(const Sweep& sweep) {
  if (sweep.kept.empty()) return {};
  const Source& root = *stage(sweep.root).source;
  const auto records = static_cast<Index>(sweep.kept.size() * sizeof(Store));
  if (whole_lines(records) > room_for(root)) return {};
  auto* const first = reinterpret_cast<Store*>(take_bytes(records));
  Store* next = first;
  for (const Kept& kept : sweep.kept) {
    const Source& source = *stage(kept.stage).source;
    Index size = 0;
    Region buffer = dense(source.shape.rank, kept.capacity, stage(kept.stage).traits.order, source.lane,
                          bytes_of(source.lane), size);
    if (size > room_for(root)) continue;
    buffer.data = take_bytes(size);
    Store& store = *new (next++) Store;
    store.kept = &kept;
    store.outer = std::exchange(stores_[kept.stage], &store);
    store.buffer = buffer;
  }
  return {first, next};
}

// Sets what each store wants. Returns the one nearest the root that must advance further than planned, as at the start
// of a strip. The buffers beneath it could not serve that at once.
[[gnu::noinline]] Store* Worker::note_needs(std::span<Store> stores, int root, const Box& band) const {
  for (Store& store : stores) store.wanted.rank = 0;
  Store* behind = nullptr;
  const int lowest = stores[0].kept->stage;
  propagate_needs<Band::Actual>(
      schedule_.stages, root, band, WEFT_STACK_ARRAY(Box, root + 1), [&](int index, Box& box) {
        Store* const store = stores_[index];
        if (behind != nullptr || index < lowest) return false;
        if (index == root || store == nullptr) return index > lowest;
        if (store_holding(index, box) != nullptr) return false;
        if (store < stores.data() || store >= stores.data() + stores.size() || !fits(box, store->kept->capacity))
          return true;
        const Source& source = *stage(index).source;
        if (Region found; stage(index).in_memory && source.kind->find(*this, source, box, found) &&
                          has_long_runs(found, box, stage(index).traits.order))
          return false;

        store->wanted = box;
        if (index == lowest) return false;
        if (const Slide slide = slide_between(store->held, box); slide.kind == Slide::Forward) {
          box[slide.slot] = box[slide.slot].part(slide.shared, box[slide.slot].length - slide.shared);
        }
        if (store->kept->slot >= 0 && box[store->kept->slot].length > store->kept->advance) behind = store;
        return true;
      });
  return behind;
}

// Advances a store once toward what it wants.
void Worker::catch_up(std::span<Store> stores, Store& store) {
  const int slot = store.kept->slot;
  Box wanted = store.wanted;
  const Slide slide = slide_between(store.held, wanted);
  const Index shared = slide.slot == slot ? slide.shared : 0;
  if (shared == 0) store.held.rank = 0;
  wanted[slot].length = shared + store.kept->advance;
  update_stores(stores, store.kept->stage, wanted.with(slot, wanted[slot].part(shared, store.kept->advance)));
  store.wanted = wanted;
  fill(store);
}

void Worker::fill(Store& store) {
  const Stage& filled = stage(store.kept->stage);
  const Slide slide = slide_between(store.held, store.wanted);
  if (slide.kind != Slide::Forward) {
    store.held.rank = 0;
    compute(*filled.source, store.wanted, store.buffer);
    store.held = store.wanted;
    return;
  }
  Span& held = store.held[slide.slot];
  Span& wanted = store.wanted[slide.slot];
  const Index fresh = wanted.length - slide.shared;
  if (held.length > slide.shared) {
    move_to_start(*this, store, filled.traits.order, slide.slot, slide.shared);
    held = {wanted.begin, slide.shared, wanted.step};
  }
  wanted = wanted.part(slide.shared, fresh);
  compute(*filled.source, store.wanted, store.buffer.at(slide.slot, held.length));
  held.length += fresh;
}

void Worker::update_stores(std::span<Store> stores, int root, const Box& band) {
  while (Store* const behind = note_needs(stores, root, band)) catch_up(stores, *behind);
  for (Store& store : stores) {
    if (store.wanted.rank > 0) fill(store);
  }
}

void Worker::close_stores(std::span<const Store> stores) {
  for (const Store& store : stores) stores_[store.kept->stage] = store.outer;
}

void Worker::visit_band(const Sweep& sweep, std::span<Store> stores, const Box& band, BoxVisitor visit) {
  if (!stores.empty()) update_stores(stores, sweep.root, band);
  visit_in_room(band, sweep.layout, visit);
}

void Worker::sweep(const Sweep& sweep, const Box& box, BoxVisitor visit) {
  if (sweep.kept.empty() && fits(box, sweep.band)) return visit_in_room(box, sweep.layout, visit);
  const Loan loan(*this);
  const std::span<Store> stores = open_stores(sweep);
  for_each_tile(box, sweep.band, sweep.walk, [&](const Box& band) { visit_band(sweep, stores, band, visit); });
  close_stores(stores);
}

// Records a band and compares the next, until two agree. Then replays as many as move evenly.
void Worker::walk_strip(const Sweep& sweep, std::span<Store> stores, const Box& strip, bool only_strip, Tape& tape,
                        BoxVisitor visit) {
  const int slot = sweep.walk[0];
  const Index length = sweep.band[slot];
  const Index whole_bands = strip[slot].length / length;
  const auto band = [&](Index i) {
    return strip.with(slot, strip[slot].part(i * length, std::min(length, strip[slot].length - i * length)));
  };
  const auto visit_on_tape = [&](Index i) {
    tape_ = &tape;
    visit_band(sweep, stores, band(i), visit);
    tape_ = nullptr;
    return tape.is_good();
  };
  // The first band fills the stores, and one after a failure is likely to fail too.
  for (Index next = 0, pause = 1; next * length < strip[slot].length;) {
    for (const Index end = next + pause; next < end && next * length < strip[slot].length; ++next) {
      visit_band(sweep, stores, band(next), visit);
    }
    pause *= 2;
    Index last = whole_bands - 1;
    for (Index cut = 1; last >= next + least_replayed; last -= cut, cut *= 2) {
      if (moves_evenly(schedule_.stages, *stage(sweep.root).source, {band(next), band(next + 1), band(last)},
                       last - next))
        break;
    }
    if (last < next + least_replayed) continue;

    tape.start_recording();
    if (!visit_on_tape(next++)) continue;
    for (Store& store : stores) {
      for (int k = 0; k < max_rank; ++k) store.earlier[k] = k < store.held.rank ? store.held[k].begin : -1;
    }
    tape.start_comparing();
    if (!visit_on_tape(next++)) continue;
    tape.replay(last + 1 - next, only_strip);
    for (Store& store : stores) {
      for (int k = 0; k < store.held.rank; ++k)
        store.held[k].begin += (last + 1 - next) * (store.held[k].begin - store.earlier[k]);
    }
    next = last + 1;
  }
}

void Worker::sweep_with_replay(const Sweep& sweep, const Box& box, BoxVisitor visit) {
  const int slot = sweep.walk[0];
  if (box[slot].length < (least_replayed + 2) * sweep.band[slot] ||
      room_for(*stage(sweep.root).source) < 2 * Tape::bytes) {
    return Worker::sweep(sweep, box, visit);
  }
  const Loan loan(*this);
  Tape tape(take_bytes(Tape::bytes), {begin_, end_});
  const std::span<Store> stores = open_stores(sweep);
  Lengths strip = sweep.band;
  strip[slot] = box[slot].length;
  for_each_tile(box, strip, sweep.walk,
                [&](const Box& each) { walk_strip(sweep, stores, each, fits(box, strip), tape, visit); });
  close_stores(stores);
}

}  // namespace weft::detail::runtime
