#include "caches.hpp"

#include <algorithm>
#include <new>

namespace weft::detail::runtime {
namespace {

using Cache = ReductionCaches::Cache;

constexpr Index most_bytes_each = 16 << 10;
constexpr Index most_bytes_together = 64 << 10;

// Calls visit(port, slots) for each reduction that several tiles may ask for, with the slots on which it broadcasts.
template <class Visitor>
void for_each_reused(const Pass& pass, SlotSet broadcast_above, bool reread_above, const Visitor& visit) {
  for (const Port& port : inputs_of(pass)) {
    const Pass* const operand = operand_of(port);
    if (operand == nullptr) continue;
    const SlotSet varying = varying_slots(port, pass);
    SlotSet broadcast = broadcast_above;
    for (int k = 0; k < pass.rank; ++k) {
      if (pass.shape.length[k] > 1) broadcast |= only(max_rank - pass.rank + k) & ~varying;
    }
    if (port.source->kind == SourceKind::Reduce) {
      if (broadcast != 0 || reread_above) visit(port, broadcast);
      for_each_reused(*operand, 0, false, visit);
    } else {
      for_each_reused(*operand, broadcast, reread_above || port.source->kind != SourceKind::Decimate, visit);
    }
  }
}

bool holds(const Box& outer, const Box& inner) {
  for (int slot = 0; slot < max_rank; ++slot) {
    const Index last = inner.begin[slot] + (inner.length[slot] - 1) * inner.step[slot];
    if (inner.begin[slot] < outer.begin[slot] || last >= outer.begin[slot] + outer.length[slot]) return false;
  }
  return true;
}

void make_room(Cache& cache, Index elements) {
  Index bytes = 0;
  if (__builtin_mul_overflow(elements, cache.port->bytes, &bytes)) return;
  cache.allocated = Buffer(static_cast<std::size_t>(bytes));
  if (cache.allocated.data() == nullptr) return;
  cache.storage = cache.allocated.data();
  cache.capacity = elements;
}

}  // namespace

bool ReductionCaches::find(const Context& context, Cache& cache, const Box& box, Block& found) const {
  if (!holds(cache.box, box)) {
    // Computing only what is asked for keeps its operand in the processor's cache. Once that has cost more than the
    // whole result would, the tiles are evidently coming back for the same values.
    const Box everything = whole(*cache.port);
    const Index size = volume(everything.length);
    cache.computed += volume(box.length);
    const bool repeating = cache.computed > size;
    if (repeating && size > cache.capacity && may_allocate_) make_room(cache, size);

    const Box& wanted = repeating && size <= cache.capacity ? everything : box;
    if (volume(wanted.length) > cache.capacity || !std::ranges::equal(wanted.step, ones)) return false;
    cache.box = wanted;
    cache.block = dense(cache.storage, wanted.length, context.order, cache.port->bytes);
    write_reduce(context, *cache.port, wanted, cache.block);
  }
  found = cache.block;
  for (int slot = 0; slot < max_rank; ++slot) {
    found.data += (box.begin[slot] - cache.box.begin[slot]) * found.stride[slot];
    found.stride[slot] *= box.step[slot];
  }
  return true;
}

SlotSet reused_slots(const Pass& pass) {
  SlotSet reused = 0;
  for_each_reused(pass, 0, false, [&reused](const Port&, SlotSet slots) { reused |= slots; });
  return reused;
}

void call_with_context(const Pass& pass, const Order& order, bool may_allocate, void (*task)(const Context&, void*),
                       void* argument) {
  Index count = 0;
  SlotSet reused = 0;
  for_each_reused(pass, 0, false, [&](const Port&, SlotSet slots) {
    ++count;
    reused |= slots;
  });
  const Index bytes_each = count == 0 ? 0 : std::min(most_bytes_each, most_bytes_together / count) & -cache_line;
  std::byte* storage = WEFT_STACK_TILE(count * bytes_each);
  Cache* const first = WEFT_STACK_ARRAY(Cache, count);
  Cache* next = first;
  if (count > 0) {
    for_each_reused(pass, 0, false, [&](const Port& port, SlotSet) {
      new (next++) Cache{&port, storage, bytes_each / port.bytes, 0, {}, {}, {}};
      storage += bytes_each;
    });
  }
  ReductionCaches caches({first, next}, reused, may_allocate);
  task({routines_for(pass), order, caches}, argument);
}

}  // namespace weft::detail::runtime
