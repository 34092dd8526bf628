#include "summing.hpp"

#include <algorithm>

#include "../schedule/layout.hpp"

namespace weft::detail::runtime {
namespace {

// Whether the kernel can take a region's rows where they lie.
bool suits(const Pass& pass, const Port& port, const Region& region) {
  return port.access == Access::Table || region.stride[0] == region.bytes ||
         (region.stride[0] == 0 && kernel_takes_broadcasts(pass.shape.rank > 1, pass.operand_count));
}

// Memory is judged first, so that sources are seldom computed in vain. They must be found, or be broadcast along the
// reduced slot, and so small.
bool locate_operands(Worker& worker, const Source& reduction, const Pass& pass, const Box& box, Region* regions) {
  for (int i = 0; i < pass.operand_count; ++i) {
    const Port& port = pass.operands[i];
    if (port.source != nullptr) continue;
    if (port.is_scattered) return false;
    regions[i] = kernel_region(port, box);
    if (!suits(pass, port, regions[i])) return false;
  }
  for (int i = 0; i < pass.operand_count; ++i) {
    const Port& port = pass.operands[i];
    if (port.source == nullptr) continue;
    Box part;
    collapse(box, port, part);
    if (!worker.find(port, part, regions[i]) || regions[i].bytes != port.bytes) {
      if (length_on(port, slot_of(reduction)) > 1 || 2 * dense_bytes(part, {}, port.bytes) > worker.room_for(reduction))
        return false;
      regions[i] = worker.read(port, part, port.lane, {});
    }
    broadcast(regions[i], port);
    if (!suits(pass, port, regions[i])) return false;
  }
  return true;
}

}  // namespace

bool sum_in_kernel(Worker& worker, const Source& reduction, const Box& results, const Region& totals) {
  const Kernel kernel = settings_of<ReduceSettings>(reduction).summing;
  if (kernel == nullptr) return false;
  const Port& operand = reduction.operands[0];
  const auto& pass = static_cast<const Pass&>(*operand.source);
  const int slot = slot_of(reduction);
  const Box box = results.with(slot, {0, operand.shape[reduction.axis], 1});
  // A last axis this short is added in index order.
  if (box[0].length < partial_sums + (slot == 0 ? 1 : 0)) return false;
  if (Region kept; (slot != 0 && totals.stride[0] != totals.bytes) || worker.find(operand, box, kept)) return false;

  const Worker::Loan loan(worker);
  const auto count = static_cast<std::size_t>(pass.operand_count) + 1;
  Region* const regions = WEFT_STACK_ARRAY(Region, count);
  if (!locate_operands(worker, reduction, pass, box, regions + 1)) return false;
  regions[0] = totals;
  regions[0].stride[slot] = 0;
  Cursor* const cursors = WEFT_STACK_ARRAY(Cursor, count);
  for (std::size_t i = 0; i < count; ++i) cursors[i] = {nullptr, regions[i].stride[0], regions[i].stride[slot]};

  // The kernel's rows follow the reduced slot, or else the nest's first loop.
  const Nest nest(box.with(0, {0, 1, 1}).with(slot, {0, 1, 1}), {regions, count});
  if (slot == 0) {
    for (std::size_t i = 0; i < count; ++i) cursors[i].row_bytes = regions[i].stride[0];
  } else {
    std::fill_n(totals.data, results.volume() * totals.bytes, std::byte{});
  }
  nest.for_each_index(slot == 0 ? 1 : 0, [&] {
    for (std::size_t i = 0; i < count; ++i) cursors[i].data = regions[i].data;
    kernel(cursors, pass.params, box[0].length, slot == 0 ? nest.length[0] : box[slot].length, nullptr);
  });
  return true;
}

}  // namespace weft::detail::runtime
