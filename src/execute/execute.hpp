// Carries a program out. It decides nothing.
#pragma once

#include "../schedule/program.hpp"

namespace weft::detail::runtime {

// It fails, before any write, only for lack of memory.
Result execute(const Program& program, const Consumer* consumer = nullptr);
Result execute_lone_kernel(const Program& program);

}  // namespace weft::detail::runtime
