// The shapes of a tree, and the errors in them.
#pragma once

#include <weft/runtime/request.hpp>

#include "../geometry/box.hpp"

namespace weft::detail::runtime {

// Sets the shape of each source beneath a pass, and then its own: that of its destinations, or else of its operands
// broadcast together. An unsized destination that needs another shape gets it, with dense strides and no elements.
Result find_shapes(Pass& pass, const Unsized* unsized);

// The shape of a pass without destinations, whose operands have theirs.
Result broadcast_operands(Pass& pass);

Result narrow_to_window(const Port& output, const Window& window, Box& box);

}  // namespace weft::detail::runtime
