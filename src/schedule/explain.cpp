// A program, in words.
#include <vector>

#include "../execute/launch.hpp"
#include "program.hpp"
#include "tracks.hpp"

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
  if (layout.uses[port].passage == Passage::Streamed) return "layout: " + name + " is streamed past the cache\n";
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

// Where an input will lie, but for its address.
Region model_of(const Stage& reader, const Input& input, LoopSteps& loops) {
  const Stage* const base = input.stage();
  Index bytes = 0;
  const Region beneath = base == nullptr ? memory_of(*input.port, whole(*input.port), input.takes_pixels)
                                         : buffer_of(*base, output_of(*input.port->source), bytes);
  Region region = {nullptr, {}, beneath.bytes, beneath.lane};
  for (int axis = 0; axis < most_axes; ++axis) {
    const int slot = input.lens.slot[axis];
    const Index step = axis < reader.box.rank && input.reach_on(axis) == nullptr ? reader.box[axis].step : 1;
    if (input.lens.factor[axis] == 0) continue;
    (axis < max_rank ? region.stride[axis] : loops.at[axis - max_rank]) =
        input.lens.factor[axis] * step / (base == nullptr ? 1 : base->box[slot].step) * beneath.stride[slot];
  }
  return region;
}

// Of the first step of the root's kernel.
std::string layout_text(const Program& program) {
  const Pass& pass = *program.pass;
  const Stage* const root = program.root;
  Box box = program.box;
  for (int slot = 0; slot < box.rank && root != nullptr; ++slot) box[slot].length = root->sweep->tile[slot];
  Launch launch = {Routines(pass.register_bytes), pass, box, program.may_stream && !is_copy(pass), 8 << 10};
  std::vector<Region> regions(static_cast<std::size_t>(launch.cursors()));
  std::vector<LoopSteps> loops(regions.size());
  for (int i = 0; i < pass.outputs + (root == nullptr ? pass.operand_count : 0); ++i)
    regions[static_cast<std::size_t>(i)] = kernel_region(pass.ports[i], box);
  if (root != nullptr) {
    launch.inputs = root->inputs;
    launch.loops = loops.data();
    for (const Input& input : root->inputs) {
      const auto cursor = static_cast<std::size_t>(input.cursor);
      regions[cursor] = model_of(*root, input, loops[cursor]);
    }
  }
  // Only the strides matter, and a destination may have no address yet.
  std::byte somewhere{};
  for (Region& region : regions) region.data = &somewhere;
  std::vector<CursorUse> uses(regions.size());
  const Layout layout(launch, regions.data(), uses.data());

  const Index rows = box.volume() / layout.nest.length[0];
  std::string text =
      "layout: " + to_string(rows) + (rows == 1 ? " row of " : " rows of ") + to_string(layout.nest.length[0]);
  if (box.volume() < pass.step) return text + ", shorter than one step, through a buffer\n";
  if (rearrange(pass, layout, nullptr)) return text + ", rearranged in registers\n";
  text += layout.row_loop > 0 ? ", packed into longer ones\n" : "\n";
  for (int i = 0; i < launch.cursors(); ++i) {
    const CursorUse& use = uses[static_cast<std::size_t>(i)];
    if (use.passage == Passage::Direct || (use.input != nullptr && use.input->stage() != nullptr)) continue;
    const Index operand = use.input == nullptr ? i - pass.outputs : use.input->operand - pass.operands;
    const std::string name = i >= pass.outputs  ? "operand " + to_string(operand + 1)
                             : pass.outputs > 1 ? "destination " + to_string(i + 1)
                                                : "the destination";
    const std::string passage = passage_text(layout, static_cast<std::size_t>(i), i < pass.outputs, name);
    if (text.find(passage) == std::string::npos) text += passage;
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

std::string number_of(const Stage& stage) { return to_string(stage.source->stage + 1); }

std::string slow_paths_of(const Stage& stage) {
  std::string text;
  const auto add = [&](const std::string& path) {
    const std::string line = "slow path: stage " + number_of(stage) + " " + path + "\n";
    if (text.find(line) == std::string::npos) text += line;
  };
  if (stage.source->lane == LaneType::Wide) add("may not fit 64 bits; cast its operand to a narrower type");
  if (const char* const own = stage.kind().slow_path == nullptr ? nullptr : stage.kind().slow_path(stage)) add(own);
  for (const Input& input : stage.inputs) {
    if (input.stage() == nullptr && has_shape(*input.port) && least_stride(*input.port) > widest_pixel)
      add("gathers an operand with stride " + to_string(least_stride(*input.port)) + "; make it contiguous");
  }
  return text;
}

// What a kernel does in loops of its own.
std::string loops_text(const Stage& stage, const std::string& indent) {
  std::string text;
  for (int i = 0; stage.loops != nullptr && i < stage.cursors; ++i) {
    std::string counts;
    for (const Index count : stage.loops[i].at) counts += count == 0 ? "" : " x " + to_string(count);
    if (!counts.empty()) text += indent + "loop: over" + counts.substr(2) + ", in registers\n";
  }
  return text;
}

std::string keeping_text(const Stage& stage) {
  const std::string size = text_of(stage.box.rank, stage.capacity);
  switch (stage.keeping) {
    case Keeping::Ring:
      return "rolls through a ring of " + size;
    case Keeping::Sliding:
      return "rolls through a buffer of " + size;
    case Keeping::Pointers:
      return "is pointers to its operand's rows";
    case Keeping::Margins:
      return "lies in the rows of stage " + number_of(*stage.only_reader);
    case Keeping::OnDemand:
      return "is made on demand, " + size + " at a time";
    default:
      return "is whole";
  }
}

std::string work_of(const Stage& stage) {
  const Pass* const pass = stage.pass();
  if (pass == nullptr) return stage.kind().name(*stage.source);
  if (pass->siblings != nullptr) return "a kernel of " + to_string(pass->outputs) + " siblings";
  return is_copy(*pass) ? "a copy" : "a kernel";
}

std::string stage_text(const Program& program, const Stage& stage) {
  std::string text = "  stage " + number_of(stage) + ": " + work_of(stage);
  if (stage.outputs() == 1) text += std::string(", in ") + name_of(stage.source->lane);
  std::string reads;
  for (const Input& input : stage.inputs) {
    const std::string operand = input.stage() == nullptr ? "" : " " + number_of(*input.stage()) + ",";
    if (reads.find(operand) == std::string::npos) reads += operand;
  }
  if (!reads.empty()) text += ", of stage" + reads.substr(0, reads.size() - 1);
  return text + "; " + (&stage == program.root ? "goes to the destination" : keeping_text(stage)) + "\n" +
         loops_text(stage, "    ") + slow_paths_of(stage);
}

std::string sweep_text(const Program& program, const Stage& root) {
  const Sweep& sweep = *root.sweep;
  const int rank = root.box.rank;
  std::string text =
      "sweep: steps of " + text_of(rank, sweep.tile) + ", along axis " + to_string(rank - 1 - sweep.walk) + "\n";
  for (const Stage* stage = program.first; stage != nullptr; stage = stage->later) {
    if (stage->root == &root && stage->source != program.pass) text += stage_text(program, *stage);
  }
  return text;
}

}  // namespace

std::string text_of(const Program& program) {
  if (program.route == Route::Nothing) return "layout: empty\n";
  std::string text = program.copied == nullptr ? layout_text(program) : "";
  if (program.root != nullptr && program.copied == nullptr) text += loops_text(*program.root, "");
  int count = 0;
  for (const Stage* stage = program.first; stage != nullptr; stage = stage->later)
    stage->source->stage = stage->root != nullptr && stage->source != program.pass ? count++ : -1;
  for (const Stage* stage = program.first; stage != nullptr && count > 0; stage = stage->later) {
    if (stage->root == stage) text += sweep_text(program, *stage);
  }
  for (const Stage* stage = program.border; stage != nullptr && stage != program.root; stage = stage->inputs[0].stage())
    text += "border: " + stage->kind().name(*stage->source) + ", around it in the destination\n";
  if (program.route == Route::Temporary) {
    text +=
        "slow path: the destination overlaps an input, so the result goes through a temporary; write to other memory\n";
  }
  return text;
}

}  // namespace weft::detail::runtime
