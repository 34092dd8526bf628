// What the library's own routines ask about the CPU.
#pragma once

namespace weft::detail {

// Whether it has FMA, and AVX-512's VNNI. These take no lock, and make no system call but once on macOS.
bool cpu_has_fma() noexcept;
bool cpu_has_vnni() noexcept;

// Whether it has dot products of bytes in registers of that size: VNNI, or Arm's dotprod.
bool cpu_has_dot_products(int register_bytes) noexcept;

}  // namespace weft::detail
