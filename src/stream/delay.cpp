// The compiled parts of a Delay and its ring.
#include <cstring>
#include <weft/stream/plans.hpp>

namespace weft::detail {

// GCC would call a function for the exchange, which a block cannot spare the time for.
#if defined(__aarch64__) && !defined(__clang__)
#define WEFT_INLINE_ATOMICS [[gnu::target("no-outline-atomics")]]
#else
#define WEFT_INLINE_ATOMICS
#endif

// Only another reader of the same line can make this wait, and then for one copy.
WEFT_INLINE_ATOMICS void extend_mirror(std::byte* rows, Index count, Index pitch, Index length, Index& copied,
                                       Index wanted) noexcept {
  constexpr Index busy = -1;
  Index from = busy;
  do {
    from = __atomic_load_n(&copied, __ATOMIC_ACQUIRE);
    if (from >= wanted) return;
  } while (from == busy ||
           !__atomic_compare_exchange_n(&copied, &from, busy, true, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED));
  for (Index row = 0; row < count; ++row, rows += pitch)
    std::memcpy(rows + length + from, rows + from, static_cast<std::size_t>(wanted - from));
  __atomic_store_n(&copied, wanted, __ATOMIC_RELEASE);
}

void number_places(u32* places, Index channels, Index frames, Index pitch) noexcept {
  for (Index channel = 0; channel < channels; ++channel) {
    for (Index i = 0; i < frames; ++i) *places++ = static_cast<u32>(channel * pitch + i);
  }
}

}  // namespace weft::detail
