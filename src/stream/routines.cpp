// Picks the table of stream routines for the running CPU.
#include <weft/dispatch.hpp>

#include "../routines/stream/table.hpp"

namespace weft::detail {

const StreamRoutines& stream_routines() noexcept {
#ifdef WEFT_X86
  if (cpu_level() == CpuLevel::Avx512) return stream_routines_avx512;
  if (cpu_level() == CpuLevel::Avx2) return stream_routines_avx2;
#endif
  return stream_routines_baseline;
}

}  // namespace weft::detail
