// From a tree of sources to a list of stages, in which equal sources are one.
#pragma once

#include "../geometry/nest.hpp"
#include "schedule.hpp"

namespace weft::detail::runtime {

// For a pass that has its shapes. Points ports at the first of equal sources, and sets lanes, ranges and kernels.
Result list_stages(Pass& pass, Stage* table, std::span<Stage>& stages);

inline Order order_of(std::span<const Stage> stages, const Port& port) {
  return port.source == nullptr ? memory_order(port)
                                : stages[static_cast<std::size_t>(port.source->stage)].traits.order;
}

}  // namespace weft::detail::runtime
