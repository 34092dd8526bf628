#include "ports.hpp"

namespace weft::detail::runtime {
namespace {

const Port* larger_port(const Port* a, const Port* b) {
  if (a == nullptr || b == nullptr) return a == nullptr ? b : a;
  return volume(whole(*b).length) > volume(whole(*a).length) ? b : a;
}

const Port* largest_memory(const Pass& pass) {
  const Port* largest = nullptr;
  for (const Port& port : inputs_of(pass)) {
    if (port.access == Access::Table || is_position(port)) continue;
    largest = larger_port(largest, port.source == nullptr ? &port : largest_memory(*port.source->operand));
  }
  return largest;
}

}  // namespace

Order memory_order(const Pass& pass) {
  Order order = row_major;
  if (pass.rank == 1) return order;
  const Port* const lead = pass.outputs > 0 ? pass.ports : largest_memory(pass);
  if (lead == nullptr) return order;

  // Slots on which the lead broadcasts keep their places.
  const Axes stride = memory_of(*lead, whole(*lead)).stride;
  for (int i = 0; i < lead->rank; ++i) {
    for (int j = i + 1; j < lead->rank; ++j) {
      const Index later = magnitude(stride[order[j]]);
      if (later != 0 && later < magnitude(stride[order[i]])) std::swap(order[i], order[j]);
    }
  }
  return order;
}

}  // namespace weft::detail::runtime
