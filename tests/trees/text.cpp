// A tree in words, a line for each node.
#include "tree.hpp"

namespace trees {
namespace {

std::string word(const char* text) { return text; }
std::string word(const std::string& text) { return text; }
std::string word(Index number) { return std::to_string(number); }
std::string word(const Dims& numbers) { return text_of(numbers); }

template <class Enum>
std::string named(Enum value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<int>(value)];
}
std::string word(LaneType lane) {
  return named(
      lane, {"uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "integer", "float", "double"});
}
std::string word(Reduction reduction) {
  return named(reduction, {"sum", "mean", "reduce_min", "reduce_max", "argmax", "any_of", "all_of"});
}

std::string word(Interpolation interpolation) { return named(interpolation, {"Nearest", "Linear", "Area", "Cubic"}); }
std::string word(Border border) {
  return named(border, {"a constant", "replicate", "reflect", "symmetric", "periodic"});
}

std::string words(const auto& first, const auto&... rest) {
  std::string text = word(first);
  (text.append(" ").append(word(rest)), ...);
  return text;
}

std::string word(const Layout& layout) {
  std::string text = words(layout.lane, "with strides", layout.strides);
  if (!layout.row_starts.empty()) text += words(", planes at", layout.row_starts);
  if (layout.channels > 1) text += words(", channel", layout.channel, "of", layout.channels);
  return text;
}

std::string line(const Leaf& leaf) { return word(leaf.layout); }
std::string line(const Position& position) { return words("index of axis", position.axis); }
std::string line(const Elementwise& pass) {
  return words(named(pass.operation, {"add", "subtract", "multiply", "max", "greater"}), "in steps of", pass.step,
               "and lanes of at least", pass.least_bytes, pass.reads_pixels ? "bytes, by pixels" : "bytes");
}
std::string line(const Pad& pad) {
  return words("pad axis", pad.axis, "by", pad.before, "and", pad.after, "with", pad.border);
}
std::string line(const Correlate& filter) { return words("correlate axis", filter.axis); }
std::string line(const Polyphase& filter) {
  return words("polyphase by", filter.up, "/", filter.down, "of width", filter.width, "from", filter.first);
}
std::string line(const Cumsum& sums) { return words("cumsum axis", sums.axis); }
std::string line(const Decimate& rate) { return words("decimate axis", rate.axis, "by", rate.factor); }
std::string line(const Repeat& rate) { return words("repeat axis", rate.axis, "by", rate.factor); }
std::string line(const Take& take) { return words("take axis", take.axis); }
std::string line(const Concat& concat) { return words("concat axis", concat.axis); }
std::string line(const Resize& resize) { return words("resize axes", resize.axes, "by", resize.interpolation); }
std::string line(const Sample& sample) {
  return words("sample", sample.coordinates, "axes by", sample.interpolation, "with", sample.border);
}
std::string line(const Interleave& turns) { return words("interleave", turns.counts, "with new axes", turns.is_new); }
std::string line(const Reshape& /*reshape*/) { return "reshape"; }
std::string line(const Slice& slice) {
  return words("slice axis", slice.axis, "from", slice.begin, "to", slice.end, "by", slice.step);
}
std::string line(const Pick& pick) { return words("slice axis", pick.axis, "at", pick.position); }
std::string line(const NewAxis& added) { return words("new axis", added.axis); }
std::string line(const Flip& flip) { return words("flip axis", flip.axis); }
std::string line(const Permute& permute) { return words("permute", permute.order); }
std::string line(const Windows& windows) {
  return words("windows on axis", windows.axis, "of", windows.size, "by", windows.step);
}
std::string line(const Matmul& /*product*/) { return "matmul"; }
std::string line(const Median& median) { return words("median axes", median.axes); }
std::string line(const Reduce& reduce) {
  return words(reduce.reduction, "axes", reduce.axes) + (reduce.sums_in_kernel ? " in the kernel" : "");
}

std::string request_line(const Tree& tree) {
  std::string text = named(
      tree.form, {"assign", "assign to an unsized tensor", "assign windows", "hand over bands", "assign in parallel",
                  "assign on an executor", "whole", "whole sum in the kernel", "histogram"});
  if (tree.form == Form::Reduce) text += words("", tree.reduction);
  if (tree.form == Form::Histogram) text += words(" of", tree.bins, "bins");
  for (const Span& span : tree.window) text += words("", Dims{span.begin, span.end});
  if (!tree.window.empty()) text += words(" in", tree.parts, "parts");
  if (!tree.may_allocate) text += tree.lends_scratch ? ", with scratch" : ", with no allocation";
  return text;
}

}  // namespace

std::string text_of(const Dims& numbers) {
  std::string text = "(";
  for (const Index number : numbers) text.append(text.size() > 1 ? ", " : "").append(word(number));
  return text + ")";
}

std::string text_of(const Tree& tree) {
  std::string text;
  for (Index i = 0; i < tree.nodes.count(); ++i) {
    const Node& node = tree.nodes[i];
    text += words(" ", i, "=", node.is_mask ? "mask" : word(node.lane), node.shape) + ": ";
    text += std::visit([](const auto& settings) { return line(settings); }, node.settings);
    text += node.operands.empty() ? "\n" : words(", of", node.operands) + "\n";
  }
  text += words(" ", request_line(tree)) + "\n";
  for (const Destination& destination : tree.destinations) {
    text += words("  to", tree.shape, word(destination.layout));
    if (destination.shared_leaf >= 0) text += words(", the memory of", destination.shared_leaf);
    if (destination.flipped_axis >= 0) text += words(", flipped on axis", destination.flipped_axis);
    text += "\n";
  }
  return text;
}

}  // namespace trees
