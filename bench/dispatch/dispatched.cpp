// Enrols the dispatched functions. Their own file cannot, since it is compiled once for each instruction set.
#include "dispatch/functions.hpp"

namespace bench {
namespace {

KERNEL(mul_u8_255) { dispatched::mul_u8_255(args); }
KERNEL(mul_q15) { dispatched::mul_q15(args); }
KERNEL(f32_to_u8) { dispatched::f32_to_u8(args); }

}  // namespace
}  // namespace bench
