// The general way to a kernel: describes a tree as passes, on the stack, for the compiled part of the library.
#pragma once

#include <weft/eval/runtime.hpp>
#include <weft/eval/variants.hpp>
#include <weft/eval/walk.hpp>
#include <weft/expr/sources.hpp>

namespace weft::detail::inline WEFT_ISA {

// Room for the passes of one tree. Each takes a spare port and a spare param before its own.
struct Arena {
  Port* ports;
  Param* params;
  Source* sources;
  Pass* passes;
};

template <class Node>
class ArenaFor : public Arena {
  static constexpr Needs needs = Node::needs;

 public:
  ArenaFor() : Arena{ports_, params_, sources_, passes_} {}
  ArenaFor(const ArenaFor&) = delete;
  ArenaFor& operator=(const ArenaFor&) = delete;
  ~ArenaFor() = default;

 private:
  Port ports_[needs.ports + needs.nested_ports + needs.sources + 1];
  Param params_[needs.params + needs.nested_params + needs.sources + 1];
  Source sources_[needs.sources + 1];
  Pass passes_[needs.sources + 1];
};

// Which variant a pass runs.
struct Choice {
  bool interleaved;
  int tier;
};

template <class Purpose, class Node>
Result prepare(const Node& node, Pass& pass, Arena& arena) noexcept;

struct Describer : Walker {
  Port* port;
  Arena& arena;
  Result& result;

  WEFT_FUSED void leaf(const auto& node) { describe_port(*port++, node); }
  WEFT_FUSED void table(const auto& entries) {
    describe_port(*port, entries);
    port++->access = Access::Table;
  }

  template <int K>
  WEFT_FUSED void source(const Position<K>& /*node*/) {
    Source& position = begin_source();
    position.kind = SourceKind::Position;
    position.axis = K;
    position.operand = nullptr;
    ++port;
  }
  template <class Settings, class V, class Operand>
  WEFT_FUSED void source(const Sourced<Settings, V, Operand>& node) {
    Source& described = begin_source();
    described.operand = arena.passes++;
    node.settings.describe(described);
    if (result.ok()) result = prepare<ToTile>(node.operand, *described.operand, arena);
    if (result.ok()) result = resolve(*port);
    ++port;
  }

 private:
  WEFT_FUSED Source& begin_source() {
    port->data = nullptr;
    port->source = arena.sources++;
    port->rank = 0;
    port->access = Access::Elements;
    port->channels = 1;
    port->channel = 0;
    port->source->fill = {};
    return *port->source;
  }
};

// Sets all of a pass but its shape and its kernel.
template <class Purpose, class Node>
WEFT_FUSED Result describe(const Node& node, Pass& pass, Arena& arena) {
  Result result;
  Describer describer{{arena.params + 1}, arena.ports + 1, arena, result};
  arena.params += Node::needs.params + 1;
  arena.ports += Node::needs.ports + 1;
  pass.ports = describer.port;
  pass.params = describer.param;
  pass.outputs = Purpose::outputs - Purpose::unlisted_outputs;
  pass.inputs = Node::needs.ports - pass.outputs;
  pass.rank = Node::needs.rank;
  pass.has_rows = Node::needs.rank > 1;
  pass.register_bytes = simd::register_bytes;
  walk(node, describer);
  if (describer.fault != nullptr) result = failure(describer.fault->code, describer.fault->text);
  return result;
}

// Whether two ports are channels of the very same pixels.
inline bool same_pixels(const Port& a, const Port& b) {
  bool same = a.channels > 1 && a.channels == b.channels && a.rank == b.rank &&
              a.data - a.channel * a.bytes == b.data - b.channel * b.bytes;
  for (int k = 0; same && k < a.rank; ++k) same = a.shape[k] == b.shape[k] && a.strides[k] == b.strides[k];
  return same;
}

// `uses` lines up with the pass's ports.
[[gnu::noinline]] inline void adopt(Pass& pass, const Variant& variant, const PortUse* uses) {
  pass.kernel = variant.kernel;
  pass.step = variant.shortest_row;
  pass.cost = variant.cost;
  pass.lane = variant.lane;
  for (int i = 0; i < pass.outputs + pass.inputs; ++i) {
    pass.ports[i].access = uses[i].access;
    if (pass.ports[i].source != nullptr) {
      pass.ports[i].lane = uses[i].lane;
      pass.ports[i].bytes = uses[i].bytes;
    }
  }
}

template <class Purpose, class Node, bool Interleaved>
WEFT_FUSED bool try_variants(Pass& pass, Choice& choice) {
  using Kernels = Variants<Node, Purpose, Interleaved>;
  constexpr int first = Purpose::unlisted_outputs;
  if constexpr (Interleaved) {
    for (int i = 0; i < Node::needs.ports; ++i) {
      const int leader = SharedChannels<Node, Purpose>::leader(first + i);
      if (leader >= 0 && !same_pixels(pass.ports[i], pass.ports[leader - first])) return false;
    }
  }
  choice = {Interleaved, Kernels::choose({pass.params, pass.ports - first})};
  if (choice.tier == Kernels::count) return false;
  adopt(pass, Kernels::at(choice.tier), Kernels::at(choice.tier).uses + first);
  return true;
}

// For a pass that is described and measured.
template <class Purpose, class Node>
WEFT_FUSED Result choose_kernel(Pass& pass, Choice& choice) {
  if constexpr (shares_channels<Node, Purpose>()) {
    if (try_variants<Purpose, Node, true>(pass, choice)) return {};
  }
  if (try_variants<Purpose, Node, false>(pass, choice)) return {};
  return failure(ErrorCode::TooWide,
                 "a step of the expression may not fit 128 bits; cast a part of it to a narrower type");
}

// For the operand of a source or reduction.
template <class Purpose, class Node>
[[gnu::noinline]] Result prepare(const Node& node, Pass& pass, Arena& arena) noexcept {
  Choice choice;
  Result result = describe<Purpose>(node, pass, arena);
  if (result.ok()) result = measure(pass);
  if (result.ok()) result = choose_kernel<Purpose, Node>(pass, choice);
  if constexpr (Exact<typename Node::Value>) {
    if (result.ok()) measure_term<WidestTerm<Node>>({pass.params, pass.ports}, pass.range);
  }
  return result;
}

}  // namespace weft::detail::inline WEFT_ISA
