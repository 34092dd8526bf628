// What the library's own routines ask about the CPU.
#pragma once

namespace weft::detail {

// Whether it has AVX-512's VNNI. Takes no lock and makes no system call.
bool cpu_has_vnni() noexcept;

}  // namespace weft::detail
