// Kernels over every second, third or fourth pixel of a few channels.
#pragma once

#include "../schedule/stage.hpp"

namespace weft::detail::runtime {

// Computes the pixels between too, from the operands where they lie, and then picks from the results. That is one
// copy, in the place of one for each neighbour that is read. False, with nothing done, if it would not pay.
bool compute_thinned(const Piece& piece);

}  // namespace weft::detail::runtime
