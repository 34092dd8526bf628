// What the library's own routines ask about the CPU.
#pragma once

namespace weft::detail {

// Whether it has FMA, and AVX-512's VNNI. These take no lock, and make no system call but once on macOS.
bool cpu_has_fma() noexcept;
bool cpu_has_vnni() noexcept;

}  // namespace weft::detail
