#include <weft/simd/subnormals.hpp>
#include <weft/stream/flush_to_zero.hpp>

namespace weft {

using namespace detail::simd;

FlushToZero::FlushToZero() noexcept : previous_(floating_mode() & flush_bits) {
  set_floating_mode(floating_mode() | flush_bits);
}

// The same register holds exception flags and the rounding mode, which stay as the scope left them.
FlushToZero::~FlushToZero() { set_floating_mode((floating_mode() & ~flush_bits) | previous_); }

}  // namespace weft
