// Views with a small step along their rows that are shifted from each other, as the neighbours of one colour of a
// mosaic are. Where their readers move in step, their elements are picked out once, by a stage that those share.
#pragma once

#include "stage_list.hpp"

namespace weft::detail::runtime {

// For an input of `leader`, or of a pass that only that reads. If it reads such a view, makes it read that stage, for
// which it takes no more memory from the list than for any copy.
bool share_stepped_view(Base& input, const Stage& leader, StageList& list);

}  // namespace weft::detail::runtime
