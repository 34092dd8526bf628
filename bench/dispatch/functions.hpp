// Three core workloads as functions that pick their instruction set when called.
#pragma once

#include "harness/kernel.hpp"

namespace bench::dispatched {

void mul_u8_255(const Args& args);
void mul_q15(const Args& args);
void f32_to_u8(const Args& args);

}  // namespace bench::dispatched
