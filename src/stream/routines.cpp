// Picks the table of stream routines for the running CPU.
#include <weft/dispatch.hpp>

#include "../routines/stream/table.hpp"

namespace weft::detail {

const StreamRoutines& stream_routines([[maybe_unused]] Index useful_bytes) noexcept {
#ifdef WEFT_X86
  if (cpu_level() == CpuLevel::Avx512 && useful_bytes > 32) return stream_routines_64;
  if (cpu_level() != CpuLevel::Baseline) return stream_routines_32;
#endif
  return stream_routines_16;
}

}  // namespace weft::detail
