// Bands, and the buffers that are kept from one to the next.
#include <cstring>
#include <new>

#include "../geometry/nest.hpp"
#include "../schedule/sweeps.hpp"
#include "worker.hpp"

namespace weft::detail::runtime {
namespace {

static_assert(sizeof(Store) <= bytes_for_each_kept);

bool fits(const Box& box, const Lengths& capacity) {
  for (int slot = 0; slot < box.rank; ++slot) {
    if (box[slot].length > capacity[slot]) return false;
  }
  return true;
}

// Moves the last `count` positions that are held on a slot to the start of the buffer.
void move_to_start(const Store& store, Order order, int slot, Index count) {
  Box outside = store.held;
  for (int place = 0; place == 0 || order[place - 1] != slot; ++place) outside[order[place]].length = 1;
  const Index stride = store.buffer.stride[slot];
  Region region = store.buffer;
  const Nest nest(outside, {&region, 1});
  nest.for_each_index(1, [&] {
    for (Index row = 0; row < nest.length[0]; ++row) {
      std::byte* const start = region.data + row * region.stride[0];
      std::memmove(start, start + (store.held[slot].length - count) * stride, static_cast<std::size_t>(count * stride));
    }
  });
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
    move_to_start(store, filled.traits.order, slide.slot, slide.shared);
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

void Worker::sweep(const Sweep& sweep, const Box& box, BoxVisitor visit) {
  if (sweep.kept.empty() && fits(box, sweep.band)) return visit_in_room(box, sweep.layout, visit);
  const Loan loan(*this);
  const std::span<Store> stores = open_stores(sweep);
  for_each_tile(box, sweep.band, sweep.walk, [&](const Box& band) {
    if (!stores.empty()) update_stores(stores, sweep.root, band);
    visit_in_room(band, sweep.layout, visit);
  });
  close_stores(stores);
}

}  // namespace weft::detail::runtime
