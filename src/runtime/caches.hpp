// Keeps the results of reductions that many tiles read, such as the row maximum in a softmax.
#pragma once

#include <span>
#include <weft/tensor/buffer.hpp>

#include "evaluate.hpp"

namespace weft::detail::runtime {

class ReductionCaches {
 public:
  struct Cache {
    const Port* port;
    std::byte* storage;
    Index capacity;  // in elements
    Index computed;  // elements so far, counting repeats
    Box box;         // held now; its step is 1, and its lengths start as 0
    Block block;
    Buffer allocated;  // replaces the storage, if that proves too small
  };

  ReductionCaches(std::span<Cache> caches, SlotSet reused, bool may_allocate)
      : caches_(caches), reused_(reused), may_allocate_(may_allocate) {}
  ReductionCaches(const ReductionCaches&) = delete;
  ReductionCaches& operator=(const ReductionCaches&) = delete;
  ~ReductionCaches() {
    for (Cache& cache : caches_) cache.~Cache();
  }

  // The slots along which some reduction broadcasts.
  [[nodiscard]] SlotSet reused_slots() const { return reused_; }

  // Gives a box of a port from its cache, filling that if need be. The block lasts until the port is next asked for.
  bool find(const Context& context, const Port& port, const Box& box, Block& found) {
    for (Cache& cache : caches_) {
      if (cache.port == &port) return find(context, cache, box, found);
    }
    return false;
  }

 private:
  bool find(const Context& context, Cache& cache, const Box& box, Block& found) const;

  std::span<Cache> caches_;
  SlotSet reused_;
  bool may_allocate_;
};

SlotSet reused_slots(const Pass& pass);

// Calls task(context, argument) with a context for one thread's work on a pass.
void call_with_context(const Pass& pass, const Order& order, bool may_allocate, void (*task)(const Context&, void*),
                       void* argument);

template <class Task>
void with_context(const Pass& pass, const Order& order, bool may_allocate, Task task) {
  call_with_context(
      pass, order, may_allocate, [](const Context& context, void* self) { (*static_cast<Task*>(self))(context); },
      &task);
}

}  // namespace weft::detail::runtime
