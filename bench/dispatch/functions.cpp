#include "dispatch/functions.hpp"

#include <weft/dispatch.hpp>

#include "harness/views.hpp"

namespace bench::dispatched {
using namespace weft;
using namespace weft::literals;

void WEFT_DISPATCH(mul_u8_255, (const Args& args), (args)) {
  out<u8>(args) = divide(in<u8>(args, 0) * in<u8>(args, 1), 255_c, nearest_up);
}

void WEFT_DISPATCH(mul_q15, (const Args& args), (args)) {
  out<i16>(args) = in<i16>(args, 0) * in<i16>(args, 1) / 32768_c;
}

void WEFT_DISPATCH(f32_to_u8, (const Args& args), (args)) { out<u8>(args) = cast<u8>(in<float>(args, 0), saturate); }

}  // namespace bench::dispatched
