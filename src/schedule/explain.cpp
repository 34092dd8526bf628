// A schedule, in words.
#include <string>
#include <vector>

#include "layout.hpp"
#include "schedule.hpp"
#include "shapes.hpp"

namespace weft::detail::runtime {
namespace {

using std::to_string;

// Strides of up to so many elements are taken apart in registers.
constexpr Index widest_pixel = 4;

std::string text_of(int rank, const Lengths& lengths) {
  std::string text;
  for (int slot = rank - 1; slot >= 0; --slot) text += to_string(lengths[slot]) + (slot > 0 ? " x " : "");
  return text;
}

// How a port that is not direct reaches the kernel.
std::string passage_text(const Layout& layout, std::size_t port, bool out, const std::string& name) {
  const Region& region = layout.nest.regions[port];
  const Index stride = region.stride[0];
  const Index elements = stride / region.bytes;
  if (layout.passages[port] == Passage::Streamed) return "layout: " + name + " is streamed past the cache\n";
  if (layout.row_loop > 0) {
    if (region.stride[layout.row_loop] == 0) return "layout: " + name + " is periodic, and expanded once\n";
    return "layout: " + name + (stride == 0 ? " is repeated along" : " is copied to and from") + " the packed rows\n";
  }
  if (stride == 0) return "layout: " + name + " is one element, expanded once\n";
  if (layout.crossed && magnitude(region.stride[1]) == region.bytes)
    return "layout: " + name + " is transposed in tiles\n";
  if (stride == -region.bytes) return "layout: " + name + " is reversed in tiles\n";
  if (!out && stride % region.bytes == 0 && elements >= 2 && elements <= widest_pixel) {
    return "layout: " + name + " is deinterleaved from stride " + to_string(elements) + "\n";
  }
  return "slow path: " + name + (out ? " is scattered" : " is gathered") + " with stride " + to_string(elements) +
         "; make it contiguous\n";
}

// Of the root's first band.
std::string layout_text(const Schedule& schedule) {
  const Pass& pass = *schedule.pass;
  Box box = schedule.box;
  for (int slot = 0; slot < box.rank; ++slot) box[slot].length = schedule.root().own.band[slot];
  std::vector<Region> regions;
  for (const Port& port : std::span(pass.ports, pass.operands + pass.operand_count)) {
    if (port.source == nullptr) {
      regions.push_back(kernel_region(port, box));
      continue;
    }
    Box part;
    collapse(box, port, part);
    Index size = 0;
    const Order order = schedule.stages[static_cast<std::size_t>(port.source->stage)].traits.order;
    broadcast(regions.emplace_back(dense(part.rank, lengths_of(part), order, port.lane, port.bytes, size)), port);
  }
  // Only the strides matter, and a destination may have no address yet.
  std::byte somewhere{};
  for (Region& region : regions) region.data = &somewhere;
  std::vector<Passage> passages(regions.size());
  const Layout layout(pass, box, regions.data(), passages.data(), schedule.may_stream && !is_copy(pass));

  const Index rows = box.volume() / layout.nest.length[0];
  std::string text =
      "layout: " + to_string(rows) + (rows == 1 ? " row of " : " rows of ") + to_string(layout.nest.length[0]);
  if (box.volume() < pass.step) return text + ", shorter than one step, through a buffer\n";
  text += layout.row_loop > 0 ? ", packed into longer ones\n" : "\n";
  for (int i = 0; i < pass.outputs + pass.operand_count; ++i) {
    const auto port = static_cast<std::size_t>(i);
    if (passages[port] == Passage::Direct || pass.ports[i].source != nullptr) continue;
    const std::string name = i >= pass.outputs  ? "operand " + to_string(i - pass.outputs + 1)
                             : pass.outputs > 1 ? "destination " + to_string(i + 1)
                                                : "the destination";
    text += passage_text(layout, port, i < pass.outputs, name);
  }
  return text;
}

std::string sweep_text(const Schedule& schedule, const Sweep& sweep, const std::string& indent) {
  const int rank = schedule.stages[static_cast<std::size_t>(sweep.root)].source->shape.rank;
  std::string text = indent + "sweep: bands of " + text_of(rank, sweep.band) + ", along axis " +
                     to_string(rank - 1 - sweep.walk[0]) + "\n";
  for (const Kept& kept : sweep.kept) {
    const Source& source = *schedule.stages[static_cast<std::size_t>(kept.stage)].source;
    text += indent + "  keeps stage " + to_string(kept.stage + 1) + " in a" + (kept.slot >= 0 ? " line" : "") +
            " buffer of " + text_of(source.shape.rank, kept.capacity) + "\n";
  }
  return text;
}

// The least distance between neighbours, in elements, or 0 if it has none.
Index least_stride(const Port& port) {
  Index least = 0;
  for (int k = 0; k < port.rank; ++k) {
    const Index stride = port.shape[k] > 1 ? magnitude(port.strides[k]) : 0;
    if (stride != 0 && (least == 0 || stride < least)) least = stride;
  }
  return least;
}

std::string slow_paths_of(const Stage& stage) {
  const Source& source = *stage.source;
  std::string text;
  const auto add = [&](const std::string& path) {
    text += "slow path: stage " + to_string(source.stage + 1) + " " + path + "\n";
  };
  if (source.lane == LaneType::Wide) add("may not fit 64 bits; cast its operand to a narrower type");
  if (const char* const own =
          source.kind->slow_path == nullptr ? nullptr : source.kind->slow_path(source, stage.traits))
    add(own);
  for (const Port& port : operands_of(source)) {
    if (port.source == nullptr && has_shape(port) && least_stride(port) > widest_pixel)
      add("gathers an operand with stride " + to_string(least_stride(port)) + "; make it contiguous");
  }
  return text;
}

std::string stage_text(const Schedule& schedule, const Stage& stage) {
  constexpr const char* places[] = {"on the stack", "in the scratch", "in allocated memory"};
  const Source& source = *stage.source;
  std::string text =
      "stage " + to_string(source.stage + 1) + ": " + source.kind->name(source) + ", in " + name_of(source.lane);
  std::string reads;
  for (const Port& port : operands_of(source)) {
    const std::string operand = port.source == nullptr ? "" : " " + to_string(port.source->stage + 1) + ",";
    if (reads.find(operand) == std::string::npos) reads += operand;
  }
  if (!reads.empty()) text += ", of stage" + reads.substr(0, reads.size() - 1);
  if (stage.readers > 1) text += "; shared by " + to_string(stage.readers);
  if (stage.whole) text += std::string("; computed first, ") + places[static_cast<int>(schedule.whole_place)];
  text += "\n";
  if (stage.whole) text += sweep_text(schedule, stage.own, "  ");
  if (stage.has_inner) text += sweep_text(schedule, stage.inner, "  ");
  return text + slow_paths_of(stage);
}

}  // namespace

std::string text_of(const Schedule& schedule) {
  if (schedule.route == Route::Nothing) return "layout: empty\n";
  std::string text = layout_text(schedule);
  for (const Stage& stage : schedule.stages.first(schedule.stages.size() - 1)) text += stage_text(schedule, stage);
  if (schedule.stages.size() > 1) text += sweep_text(schedule, schedule.root().own, "");
  if (schedule.route == Route::Temporary) {
    text +=
        "slow path: the destination overlaps an input, so the result goes through a temporary; write to other memory\n";
  }
  return text;
}

std::string recomputed_text(const Schedule& schedule) {
  std::string text;
  for (const Stage& stage : schedule.stages) {
    if (!stage.recomputed) continue;
    const auto tenths = static_cast<Index>(10 * stage.computed / static_cast<double>(size_of(*stage.source)));
    text += "slow path: without enough Scratch, try_assign computes stage " + to_string(stage.source->stage + 1) +
            " about " + to_string(tenths / 10) + "." + to_string(tenths % 10) +
            " times over; lend it scratch_bytes(dst, x)\n";
  }
  return text;
}

}  // namespace weft::detail::runtime
