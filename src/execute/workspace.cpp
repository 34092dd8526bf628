#include "workspace.hpp"

#include <utility>

#include "../schedule/schedule.hpp"

namespace weft::detail::runtime {
namespace {

constexpr std::align_val_t alignment{cache_line};

// The head of a block that waits for its thread's next job.
struct Spare {
  Spare* next;
};

// It has no destructor, so a job may still use it while other objects of the thread are destroyed.
struct Spares {
  Spare* first;
  bool closed;
};
thread_local constinit Spares spares = {};

struct ClosesSpares {
  ~ClosesSpares() {
    spares.closed = true;
    while (spares.first != nullptr) ::operator delete(std::exchange(spares.first, spares.first->next), alignment);
  }
};

}  // namespace

std::byte* Workspace::acquire(Index bytes) noexcept {
  if (bytes <= wide_arena_bytes && spares.first != nullptr) {
    return reinterpret_cast<std::byte*>(std::exchange(spares.first, spares.first->next));
  }
  if (!spares.closed) {
    thread_local const ClosesSpares at_exit;
  }
  const auto size = static_cast<std::size_t>(std::max(bytes, wide_arena_bytes));
  return static_cast<std::byte*>(::operator new(size, alignment, std::nothrow));
}

void Workspace::release() const noexcept {
  if (bytes_ > wide_arena_bytes || spares.closed) return ::operator delete(data_, alignment);
  spares.first = new (data_) Spare{spares.first};
}

}  // namespace weft::detail::runtime
