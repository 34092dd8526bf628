// A fused multiply-add of doubles, for a file that is built without the instruction.
#pragma once

namespace weft::detail {

// The instruction if the CPU has it, and else fma_in_integers. The C library's fma is wrong in MinGW and in zig.
double scalar_fma(double a, double b, double c) noexcept;

double fma_in_integers(double a, double b, double c) noexcept;

}  // namespace weft::detail
