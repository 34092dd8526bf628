// The traversal of a pass, in words.
#include <string>
#include <vector>
#include <weft/eval/runtime.hpp>

#include "evaluate.hpp"
#include "lanes.hpp"
#include "overlap.hpp"

namespace weft::detail {
namespace runtime {
namespace {

using std::to_string;

std::string name_of(LaneType lane) {
  constexpr const char* names[] = {"uint8", "int8",     "uint16", "int16",  "uint32",  "int32", "uint64",
                                   "int64", "192 bits", "float",  "double", "complex", "other"};
  return names[index_of(lane)];
}

// How a staged track reaches the kernel.
std::string staging_of(const Nest& nest, const Nest::Track& track, const std::string& name) {
  const bool out = is_output(track.role);
  const Index stride = track.stride[0];
  const Index elements = stride / track.bytes;
  if (track.role == Role::FarOutput) return "layout: " + name + " is streamed past the cache\n";
  if (nest.row_loop > 0) {
    if (track.stride[nest.row_loop] == 0) return "layout: " + name + " is periodic, and expanded once\n";
    return "layout: " + name + (stride == 0 ? " is repeated along" : " is copied to and from") + " the packed rows\n";
  }
  if (stride == 0) return "layout: " + name + " is one element, expanded once\n";
  if (nest.crossed && magnitude(track.stride[1]) == track.bytes) return "layout: " + name + " is transposed in tiles\n";
  if (stride == -track.bytes) return "layout: " + name + " is reversed in tiles\n";
  if (!out && stride % track.bytes == 0 && elements >= 2 && elements <= 4) {
    return "layout: " + name + " is deinterleaved from stride " + to_string(elements) + "\n";
  }
  return "slow path: " + name + (out ? " is scattered" : " is gathered") + " with stride " + to_string(elements) +
         "; make it contiguous\n";
}

std::string describe_layout(const Pass& pass) {
  const Box box = whole(pass);
  if (is_empty(box.length)) return "layout: empty\n";
  const Order order = memory_order(pass);
  std::vector<Stream> streams;
  for (const Port& port : outputs_of(pass)) {
    Stream& stream = streams.emplace_back(stream_of(pass, port, box, true));
    if (should_bypass_cache(pass, port)) stream.role = Role::FarOutput;
  }
  for (const Port& port : inputs_of(pass)) {
    if (port.source == nullptr) {
      streams.push_back(stream_of(pass, port, box, false));
      continue;
    }
    // A source's tiles are dense, in the destination's order.
    Axes length = box.length;
    const SlotSet varying = varying_slots(port, pass);
    for (int slot = 0; slot < max_rank; ++slot) length[slot] = has(varying, slot) ? length[slot] : 1;
    Block block = dense(nullptr, length, order, 1);
    for (int slot = 0; slot < max_rank; ++slot) block.stride[slot] *= has(varying, slot) ? 1 : 0;
    streams.push_back({block, 1, Role::Input});
  }
  Pass shaped = pass;
  if (pass.kernel == nullptr) {
    shaped.step = 1;
    shaped.has_rows = true;
  }
  std::vector<Nest::Track> tracks(streams.size());
  const Nest nest = plan_nest(shaped, streams, box.length, tracks.data());

  const Index rows = volume(box.length) / nest.length[0];
  std::string text = "layout: " + to_string(rows) + (rows == 1 ? " row of " : " rows of ") + to_string(nest.length[0]);
  if (volume(box.length) < shaped.step) return text + ", shorter than one step, through a buffer\n";
  text += nest.row_loop > 0 ? ", packed into longer ones\n" : "\n";
  for (int i = 0; i < pass.outputs + pass.inputs; ++i) {
    const Nest::Track& track = tracks[static_cast<std::size_t>(i)];
    if (!track.staged || pass.ports[i].source != nullptr) continue;
    const std::string name = i >= pass.outputs  ? "operand " + to_string(i - pass.outputs + 1)
                             : pass.outputs > 1 ? "destination " + to_string(i + 1)
                                                : "the destination";
    text += staging_of(nest, track, name);
  }
  return text;
}

std::string describe_source(const Source& source) {
  constexpr const char* borders[] = {"a constant", "replicate", "reflect"};
  constexpr const char* reductions[] = {"sum", "mean", "reduce_min", "reduce_max", "argmax", "any_of", "all_of"};
  switch (source.kind) {
    case SourceKind::Position:
      return "index";
    case SourceKind::Pad:
      return "pad by " + to_string(source.before) + " and " + to_string(source.after) + " with " +
             borders[static_cast<int>(source.border)];
    case SourceKind::Repeat:
      return "repeat by " + to_string(source.factor);
    case SourceKind::Decimate:
      return "decimate by " + to_string(source.factor);
    case SourceKind::Reduce:
      return reductions[static_cast<int>(source.reduction)];
    default:
      return "correlate with " + to_string(source.taps.shape[0]) +
             (source.taps.rank == 2 ? " x " + to_string(source.taps.shape[1]) : "") + " taps";
  }
}

std::string describe_sources(const Pass& pass, const std::string& indent) {
  std::string text;
  for (const Port& port : inputs_of(pass)) {
    if (port.source == nullptr) continue;
    const Source& source = *port.source;
    const bool filters = source.kind == SourceKind::Correlate;
    text += "source: " + indent + describe_source(source) + " along axis " + to_string(source.axis);
    if (filters) text += ", " + name_of(source.samples) + " samples into " + name_of(source.accumulator) + " sums";
    text += ", read as " + name_of(port.lane) + "\n";
    if (filters && source.accumulator == LaneType::Wide) {
      text += "slow path: the filter's sums may not fit 64 bits; cast its operand to a narrower type\n";
    }
    if (const Pass* const operand = operand_of(port)) text += describe_sources(*operand, indent + "  ");
  }
  return text;
}

}  // namespace
}  // namespace runtime

std::string describe_traversal(const Pass& pass) {
  using namespace runtime;
  std::string text = describe_layout(pass) + describe_sources(pass, "");
  if (!is_empty(whole(pass).length) && find_hazard(pass).sharing == Sharing::Input) {
    text += "slow path: the destination overlaps an input, so the result goes through a temporary\n";
  }
  return text;
}

}  // namespace weft::detail
