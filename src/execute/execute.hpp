// Carries a schedule out. It decides nothing.
#pragma once

#include "../schedule/schedule.hpp"

namespace weft::detail::runtime {

class Reducer;

// To the pass's outputs. It fails, before any write, only if memory runs out.
Result execute(const Schedule& schedule);

// Into a reducer.
Result execute(const Schedule& schedule, Reducer& reducer);

}  // namespace weft::detail::runtime
