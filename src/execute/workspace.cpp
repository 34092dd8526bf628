#include "workspace.hpp"

#include <atomic>
#include <functional>
#include <new>
#include <thread>

#include "../schedule/program.hpp"

namespace weft::detail::runtime {
namespace {

constexpr std::align_val_t alignment{cache_line};

// Blocks that wait for a job. They are not thread_local, which would keep a plug-in loaded, and need no lock, which a
// fork could catch held.
constexpr std::size_t spare_places = 251;
constinit std::atomic<std::byte*> spares[spare_places] = {};
constinit std::atomic<bool> spares_closed{false};

// A thread starts its search here, so it mostly finds the block that its cache still holds.
std::size_t own_place() { return std::hash<std::thread::id>()(std::this_thread::get_id()) % spare_places; }

// GCC would call helpers that use Armv8.1's atomics, for which llvm-mca's model of the Neoverse N1 has no timing.
#if defined(__aarch64__) && !defined(__clang__)
#define WEFT_INLINE_ATOMICS [[gnu::target("no-outline-atomics"), gnu::noinline]]
#else
#define WEFT_INLINE_ATOMICS
#endif

WEFT_INLINE_ATOMICS std::byte* take_spare() {
  for (std::size_t i = 0, first = own_place(); i < spare_places; ++i) {
    std::atomic<std::byte*>& place = spares[(first + i) % spare_places];
    if (place.load(std::memory_order_relaxed) == nullptr) continue;
    if (std::byte* const block = place.exchange(nullptr)) return block;
  }
  return nullptr;
}

WEFT_INLINE_ATOMICS bool keep_spare(std::byte* block) {
  for (std::size_t i = 0, first = own_place(); i < spare_places; ++i) {
    std::byte* none = nullptr;
    if (spares[(first + i) % spare_places].compare_exchange_strong(none, block)) return true;
  }
  return false;
}

// At exit, or when weft is unloaded. Static destructors may still run jobs after this.
[[gnu::destructor]] void close_spares() {
  spares_closed = true;
  while (std::byte* const block = take_spare()) ::operator delete(block, alignment);
}

}  // namespace

std::byte* Workspace::acquire(Index bytes) noexcept {
  if (std::byte* const block = bytes <= heap_room_bytes ? take_spare() : nullptr) return block;
  const auto size = static_cast<std::size_t>(std::max(bytes, heap_room_bytes));
  return static_cast<std::byte*>(::operator new(size, alignment, std::nothrow));
}

void Workspace::release() const noexcept {
  if (bytes_ > heap_room_bytes || spares_closed || !keep_spare(data_)) ::operator delete(data_, alignment);
}

}  // namespace weft::detail::runtime
