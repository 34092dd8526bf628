#include <atomic>
#include <weft/simd/subnormals.hpp>
#include <weft/stream/flush_to_zero.hpp>

namespace weft {
namespace {

using namespace detail::simd;

// The same register holds exception flags and the rounding mode, which stay as they are. The fences keep loads and
// stores on their side of the change, even if the linker inlines this.
void set_flush_bits(std::uint64_t bits) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  set_floating_mode((floating_mode() & ~flush_bits) | bits);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace

FlushToZero::FlushToZero() noexcept : previous_(floating_mode() & flush_bits) { set_flush_bits(flush_bits); }

FlushToZero::~FlushToZero() { set_flush_bits(previous_); }

}  // namespace weft
