#include "describe.hpp"

#include <algorithm>
#include <bit>
#include <weft/runtime/products.hpp>
#include <weft/runtime/reindex.hpp>
#include <weft/stream/plans.hpp>

namespace trees {

namespace detail = weft::detail;
using detail::Access;
using detail::Cut;
using detail::Port;
using detail::ReindexSettings;

namespace {

Port port_to(detail::Source& source) {
  Port port = {};
  port.source = &source;
  port.channels = 1;
  return port;
}

}  // namespace

class Description::NodeDescriber {
 public:
  NodeDescriber(Description& description, Index number)
      : description_(description), number_(number), node_(description.tree_.nodes[number]) {}

  Port operator()(const Leaf& /*leaf*/) const {
    Port port = description_.leaves_[number_]->port();
    port.is_mask = node_.is_mask;
    return port;
  }

  Port operator()(const Position& position) const {
    Port port = {};
    port.data = std::bit_cast<std::byte*>(detail::position_zero);
    port.bytes = port.channels = 1;
    port.lane = LaneType::S32;
    port.access = Access::Position;
    port.axis = static_cast<std::int8_t>(position.axis);
    return port;
  }

  Port operator()(const Elementwise& /*pass*/) const { return port_to(description_.pass_of(node_, number_, {})); }

  Port operator()(const Pad& pad) const {
    detail::PadSettings settings = {pad.before, pad.after, pad.border, {std::bit_cast<std::uint64_t>(pad.fill), 0}};
    if (is_integer(node_.lane)) {
      settings.fill[0] = static_cast<std::uint64_t>(static_cast<Index>(pad.fill));
      settings.fill[1] = pad.fill < 0 ? 1 : 0;
    }
    return source(detail::pad_kind, pad.axis, settings, operands());
  }

  Port operator()(const Correlate& filter) const {
    return source(detail::correlate_kind, filter.axis, Index{0}, samples_and_taps());
  }
  Port operator()(const Polyphase& filter) const {
    const detail::PolyphaseSettings settings = {
        {filter.up, filter.down}, filter.width, filter.first, node_.shape.back()};
    return source(detail::polyphase_kind, node_.rank() - 1, settings, samples_and_taps());
  }
  Port operator()(const Cumsum& sums) const { return source(detail::cumsum_kind, sums.axis, Index{0}, operands()); }
  Port operator()(const Decimate& rate) const {
    return source(detail::decimate_kind, rate.axis, rate.factor, operands());
  }
  Port operator()(const Repeat& rate) const { return source(detail::repeat_kind, rate.axis, rate.factor, operands()); }
  Port operator()(const Take& take) const { return source(detail::take_kind, take.axis, Index{0}, operands()); }
  Port operator()(const Concat& concat) const { return source(detail::concat_kind, concat.axis, Index{0}, operands()); }

  Port operator()(const Resize& resize) const {
    Port port = operands()[0];
    for (const Index k : resize.axes) {
      const detail::ResizeSettings settings = {
          node_.shape[k], resize.interpolation, k == resize.axes[0], k == resize.axes.back(), {}};
      port = source(detail::resize_kind, k, settings, {port});
    }
    return port;
  }

  Port operator()(const Sample& sample) const {
    const detail::SampleSettings settings = {std::bit_cast<std::uint64_t>(sample.fill),
                                             sample.border,
                                             sample.interpolation,
                                             static_cast<std::uint8_t>(sample.coordinates),
                                             static_cast<std::uint8_t>(node_.rank()),
                                             {}};
    return source(detail::sample_kind, 0, settings, operands());
  }

  Port operator()(const Interleave& turns) const {
    detail::InterleaveSettings settings = {{1, 1, 1, 1, 1, 1}, {}, 0, static_cast<std::uint8_t>(node_.rank())};
    for (Index slot = 0, k = node_.rank() - 1; k >= 0; ++slot, --k) {
      settings.count[slot] = static_cast<std::uint16_t>(turns.counts[k]);
      settings.apart[slot] = static_cast<std::uint16_t>(dense_strides(turns.counts)[k]);
      settings.new_slots |= static_cast<std::uint8_t>(turns.is_new[k] << slot);
    }
    return source(detail::interleave_kind, 0, settings, operands());
  }

  Port operator()(const Reshape& /*reshape*/) const {
    Port shape = {};
    shape.access = Access::Table;
    shape.bytes = shape.channels = 1;
    shape.rank = static_cast<int>(node_.rank());
    std::ranges::copy(node_.shape, shape.shape);
    const Port joined = source(detail::join_axes_kind, 0, Index{0}, {operands()[0], shape});
    return source(detail::split_axes_kind, 0, Index{0}, {joined, shape});
  }

  Port operator()(const Slice& slice) const {
    return reindex(slice.axis, {.begin = slice.begin, .end = slice.end, .step = slice.step, .cut = Cut::Range});
  }
  Port operator()(const Flip& flip) const { return reindex(flip.axis, {.cut = Cut::Flip}); }
  Port operator()(const Pick& pick) const {
    ReindexSettings settings = {.begin = pick.position, .cut = Cut::Single};
    for (Index k = pick.axis; k < node_.rank(); ++k) ++settings.origin[k];
    return reindex(pick.axis, settings);
  }
  Port operator()(const NewAxis& added) const {
    ReindexSettings settings;
    for (Index k = added.axis; k < node_.rank(); ++k) --settings.origin[k];
    settings.origin[added.axis] = ReindexSettings::no_origin;
    return reindex(0, settings);
  }
  Port operator()(const Permute& permute) const {
    ReindexSettings settings = {.cut = Cut::Permute};
    for (Index k = 0; k < node_.rank(); ++k) settings.origin[k] = static_cast<std::int8_t>(permute.order[k]);
    return reindex(0, settings);
  }
  Port operator()(const Windows& windows) const {
    ReindexSettings settings = {.end = windows.size, .step = windows.step, .cut = Cut::Windows};
    settings.origin[node_.rank() - 1] = static_cast<std::int8_t>(windows.axis);
    return reindex(windows.axis, settings);
  }

  Port operator()(const Matmul& /*product*/) const {
    return source(detail::matmul_kind, node_.rank() - 1, Index{0}, operands());
  }
  Port operator()(const Median& median) const {
    Index bits = 0;
    for (const Index axis : median.axes) bits |= Index{1} << axis;
    return source(detail::median_kind, 0, bits, operands());
  }

  // One step for each axis. Floating totals stay double on the way.
  Port operator()(const Reduce& reduce) const {
    const bool adds = reduce.reduction <= Reduction::Mean;
    const bool adds_floats = adds && !is_integer(description_.tree_.nodes[node_.operands[0]].lane);
    Port port = operands()[0];
    for (Index i = 0; i < reduce.axes.count(); ++i) {
      detail::ReduceSettings settings = {
          nullptr, adds ? Reduction::Sum : reduce.reduction, 0, adds_floats ? LaneType::F64 : LaneType::Other, 0, 0,
          {}};
      if (i + 1 == reduce.axes.count()) {
        settings.reduction = reduce.reduction;
        settings.earlier_steps = static_cast<std::uint8_t>(i);
        if (adds && !is_integer(node_.lane)) settings.rounded_to = node_.lane;
      }
      if (adds_floats && reduce.sums_in_kernel && can_sum_itself(port) && reduce.axes.count() == 1 &&
          reduce.axes[0] + 1 == node_.rank())
        settings.summing = sum_rows;
      port = source(detail::reduce_kind, reduce.axes[i], settings, {port});
    }
    return port;
  }

 private:
  static bool can_sum_itself(const Port& port) {
    const detail::Source* const pass = port.source;
    return pass != nullptr && pass->kind == &detail::pass_kind &&
           std::none_of(pass->operands, pass->operands + pass->operand_count,
                        [](const Port& each) { return each.channels > 1 || each.access == Access::Position; });
  }

  [[nodiscard]] List<Port> operands() const {
    List<Port> ports;
    for (const Index operand : node_.operands) ports.push_back(description_.port_of(operand));
    return ports;
  }
  [[nodiscard]] List<Port> samples_and_taps() const {
    List<Port> ports = operands();
    ports[1].access = Access::Table;
    return ports;
  }

  [[nodiscard]] Port source(const detail::SourceKind& kind, Index axis, const auto& settings, List<Port> ports) const {
    detail::Source& made = description_.sources_.emplace_front();
    detail::set_kind(made, kind, static_cast<int>(axis), settings);
    made.operand_count = static_cast<int>(ports.count());
    made.operands = description_.ports_.emplace_front(std::move(ports)).data();
    return port_to(made);
  }
  [[nodiscard]] Port reindex(Index axis, ReindexSettings settings) const {
    settings.rank = static_cast<std::uint8_t>(node_.rank());
    return source(detail::reindex_kind, axis, settings, operands());
  }

  Description& description_;
  const Index number_;
  const Node& node_;
};

Description::Description(const Tree& tree, const Leaves& leaves, const Node& root, const List<Port>& destinations)
    : tree_(tree),
      leaves_(leaves),
      programs_(List<Program>::of(tree.nodes.count() + 1)),
      params_(List<detail::Param>::of(programs_.count())),
      root_(&pass_of(root, tree.nodes.count(), destinations)) {}

detail::Pass& Description::pass_of(const Node& node, Index number, const List<Port>& destinations) {
  programs_[number] = {std::get<Elementwise>(node.settings), node.lane};
  params_[number] = std::bit_cast<detail::Param>(&programs_[number]);
  List<Port>& ports = ports_.emplace_front(destinations.empty() ? List<Port>::of(1) : destinations);
  detail::Pass& pass = passes_.emplace_front();
  pass.kind = &detail::pass_kind;
  pass.outputs = static_cast<int>(ports.count());
  pass.has_destinations = !destinations.empty();
  for (const Index operand : node.operands) ports.push_back(port_of(operand));
  pass.ports = ports.data();
  pass.operands = pass.ports + pass.outputs;
  pass.operand_count = static_cast<int>(node.operands.count());
  pass.params = &params_[number];
  pass.param_count = 1;
  pass.shape.rank = static_cast<int>(node.rank());
  pass.register_bytes = 16;  // the least, which leaves the choice of routines to the CPU
  pass.type = &programs_[number];
  pass.choose = choose_kernel;
  return pass;
}

Index Description::operands() const {
  Index total = 0;
  for (const List<Port>& ports : ports_) total += std::ranges::count(ports, nullptr, &Port::source);
  return total;
}

Index Description::bytes() const {
  Index total = std::ranges::distance(sources_) * Index{sizeof(detail::Source)} +
                std::ranges::distance(passes_) * Index{sizeof(detail::Pass)};
  for (const List<Port>& ports : ports_) total += ports.count() * Index{sizeof(Port)};
  return total;
}

Port Description::port_of(Index number) {
  return std::visit(NodeDescriber(*this, number), tree_.nodes[number].settings);
}

}  // namespace trees
