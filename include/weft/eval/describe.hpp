// The general way to a kernel: describes a tree as passes and sources, on the stack, for the compiled part of the
// library.
#pragma once

#include <weft/eval/siblings.hpp>
#include <weft/eval/walk.hpp>
#include <weft/expr/sourced.hpp>
#include <weft/kernel/rearranging.hpp>
#include <weft/runtime/record.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Purpose, class Node, int Guesses>
consteval VariantSet variant_set_for();

template <class Purpose, class Node, int Guesses>
WEFT_LOCAL inline constexpr VariantSet variant_set = variant_set_for<Purpose, Node, Guesses>();

template <class Purpose, class Node, int Guesses>
consteval VariantSet variant_set_for() {
  using Kernels = Variants<Node, Purpose, Guesses>;
  VariantSet set = {Kernels::table, Kernels::count, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr};
  if constexpr (Kernels::is_checked) set.choose = Kernels::choose_from;
  if constexpr ((Guesses & shared_pixels) != 0) set.leaders = pixel_leaders<Node, Purpose>.at;
  if constexpr ((Guesses & equal_parts) != 0) {
    set.equal_ports = EqualParts<Node, Purpose>::numbers.port;
    set.equal_params = EqualParts<Node, Purpose>::numbers.param;
  }
  if constexpr (Guesses != no_guesses) {
    set.next = &variant_set<Purpose, Node, fewer_guesses(Guesses)>;
  } else if constexpr (std::is_same_v<Purpose, ToDestinations<1>>) {
    if constexpr (!std::is_void_v<RearrangingOf<Node>>) set.rearranging = RearrangingOf<Node>::kernel;
  }
  return set;
}

template <class Node>
WEFT_FUSED void measure_range(Pass& pass) {
  if constexpr (Exact<typename Node::Value>)
    measure_term<WidestTerm<Node>>({pass.params, pass.operands, &pass.shape}, pass.range);
}

template <class Node>
bool choose_as_sibling(Pass& pass) {
  measure_range<Node>(pass);
  pass.lane = lane_type_of<LaneOfStage<Node>>();
  return true;
}

template <class Purpose, class Node>
bool choose_kernel(Pass& pass) {
  if constexpr (std::same_as<Purpose, ToTile>) measure_range<Node>(pass);
  if constexpr (Purpose::unlisted_outputs > 1) Purpose::describe_outputs(pass.ports);
  if (adopt_variant(pass, variant_set<Purpose, Node, guesses_for<Node, Purpose>()>)) return true;
  if constexpr (leaves_tiers_to_library<Node>()) return adopt_bytecode(pass, BytecodeOf<Node>::code.instructions);
  return false;
}

template <class Node>
inline constexpr bool gets_a_pass = true;
template <class T, int Rank, int Count, int K>
inline constexpr bool gets_a_pass<Leaf<T, Rank, Count, K>> = false;
template <class Settings, class V, class Operand>
inline constexpr bool gets_a_pass<Sourced<Settings, V, Operand>> = false;
template <class Node>
inline constexpr bool gets_a_pass<With<Node, Buffer>> = gets_a_pass<Node>;

template <class Node>
WEFT_LOCAL inline constinit char type_tag = 0;

// Where the next port, param, source and pass go, and the first fault so far.
struct Vacancies {
  Port* ports;
  Param* params;
  Source* sources;
  Pass* passes;
  const Fault* fault;
};

template <class Purpose, bool WithKernels, class Node>
Pass& describe_pass(const Node& node, Vacancies& next) noexcept;

inline void describe_source_port(Port& port, Source& source) {
  port.data = nullptr;
  port.source = &source;
  port.loop = {};
  port.is_scattered = false;
  port.access = Access::Elements;
  port.channels = 1;
  port.channel = 0;
}

// Not inlined, so that it is compiled once for each type of operand.
[[gnu::noinline]] void describe_leaf(Port& port, const auto& leaf) noexcept {
  describe_port(port, leaf);
  port.rigid_axes = leaf.rigid_axes;
  port.counted_axes = 0;
}

// Only shapes are wanted without kernels, so none is compiled.
template <bool WithKernels>
struct Describer : Walker {
  static constexpr bool describes_ports = true;

  Port* port;
  Vacancies& next;
  Pass* siblings = nullptr;
  unsigned unread_siblings = 0;  // a bit for each

  WEFT_FUSED void leaf(const auto& node) { describe_leaf(*port++, node); }
  WEFT_FUSED void table(const auto& entries) {
    describe_port(*port, entries);
    port++->access = Access::Table;
  }
  WEFT_FUSED void scatter_last_leaf(const void* addresses) { scatter_rows(port[-1], addresses); }
  WEFT_FUSED void position(int axis) { describe_position(*port++, axis, !in_linspace); }
  template <class Settings, class V, class Operand>
  WEFT_FUSED void source(const Sourced<Settings, V, Operand>& node) {
    if constexpr (std::same_as<Settings, OwnStage>) {
      // A sibling stands for the first stage of its type.
      for (int k = 0; unread_siblings >> k != 0; ++k) {
        if ((unread_siblings >> k & 1U) == 0 || siblings[k].type != &type_tag<Operand>) continue;
        unread_siblings ^= 1U << k;
        return describe_source_port(*port++, siblings[k]);
      }
    }
    describe_source_port(*port++, describe_source(node, next));
  }

  template <class Settings, class V, class Operand>
  [[gnu::noinline]] static Source& describe_source(const Sourced<Settings, V, Operand>& node,
                                                   Vacancies& next) noexcept {
    if constexpr (std::same_as<Settings, OwnStage>) {
      return describe_pass<ToTile, WithKernels>(node.operand, next);
    } else {
      Source& source = *next.sources++;
      source.operands = next.ports;
      source.operand_count = count_of_operands<Operand> + (requires { node.settings.table; } ? 1 : 0);
      next.ports += source.operand_count;
      node.settings.describe(source);
      Describer describer{{nullptr}, source.operands, next};
      describer.operand(node.operand);
      if constexpr (requires { node.settings.table; }) describer.table(node.settings.table);
      return source;
    }
  }

  // What is memory or a source already needs no pass around it.
  WEFT_FUSED void operand(const auto& node) {
    describe_source_port(*port++, describe_pass<ToTile, WithKernels>(node, next));
  }
  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void operand(const Leaf<T, Rank, Count, K>& node) {
    leaf(node);
  }
  template <class Settings, class V, class Operand>
  WEFT_FUSED void operand(const Sourced<Settings, V, Operand>& node) {
    if constexpr (gets_a_pass<Sourced<Settings, V, Operand>>) {
      describe_source_port(*port++, describe_pass<ToTile, WithKernels>(node, next));
    } else {
      walk(node, *this);
    }
  }
  template <class Node>
  WEFT_FUSED void operand(const With<Node, Buffer>& node) {
    operand(node.node);
  }
  template <class... Each>
  WEFT_FUSED void operand(const Apply<Several, Several, Each...>& node) {
    [&]<std::size_t... I>(std::index_sequence<I...>)
        WEFT_FUSED_LAMBDA { (operand(item<I>(node.args)), ...); }(std::index_sequence_for<Each...>());
  }
};

// Finds the first stage of each of some types.
template <class... Members>
struct StageFinder : Walker {
  Slots<const Members*...> found = {};

  WEFT_FUSED void leaf(const auto& /*node*/) {}
  WEFT_FUSED void table(const auto& /*entries*/) {}
  WEFT_FUSED void source(const auto& /*node*/) {}
  template <class V, OneOf<Members...> Member>
  WEFT_FUSED void source(const Sourced<OwnStage, V, Member>& node) {
    const Member*& first = item<place_in<Member>(List<Members...>{})>(found);
    if (first == nullptr) first = &node.operand;
  }
};

// What a pass takes from the type of its tree, of whose ports so many are `Destinations`.
template <class Node, int Destinations>
WEFT_FUSED void describe_type(Pass& pass, Port* operands, const Param* params) {
  pass.kind = &pass_kind;
  pass.has_destinations = Destinations > 0;
  pass.is_only_loop = false;
  pass.operands = operands;
  pass.operand_count = Node::needs.ports - Destinations;
  pass.params = params;
  pass.param_count = Node::needs.params;
  pass.shape.rank = Node::needs.rank;
  pass.register_bytes = simd::register_bytes;
  pass.type = &type_tag<Node>;
  pass.views = ViewsOf<Node, Destinations>::all;
  pass.group = pass.siblings = nullptr;
}

// Returns the members.
template <class Node, std::size_t... I, class... Members>
Pass* describe_siblings(const Node& reader, Vacancies& next, std::index_sequence<I...> /*places*/,
                        List<Members...> /*members*/) {
  Param unused[Node::needs.params + 1];
  StageFinder<Members...> finder{{unused}};
  walk(reader, finder);
  Pass* const members = std::exchange(next.passes, next.passes + sizeof...(Members));
  Pass& group = describe_pass<ToTiles<LaneOfStage<Members>...>, true>(
      apply_node<Together, Together>(*item<I>(finder.found)...), next);
  group.siblings = members;
  const auto describe_member = [&]<class Member>(std::size_t place, int ports_before, int params_before,
                                                 const Member* /*node*/) {
    Pass& member = members[place];
    describe_type<Member, 0>(member, group.operands + ports_before, group.params + params_before);
    member.ports = group.ports + place;
    member.outputs = 1;
    member.group = &group;
    member.choose = choose_as_sibling<Member>;
  };
  (describe_member(I, sum_before(I, Members::needs.ports...), sum_before(I, Members::needs.params...),
                   item<I>(finder.found)),
   ...);
  return members;
}

template <class Purpose, bool WithKernels, class Node>
[[gnu::noinline]] Pass& describe_pass(const Node& node, Vacancies& next) noexcept {
  constexpr int unlisted = Purpose::unlisted_outputs;
  Pass& pass = *next.passes++;
  pass.ports = std::exchange(next.ports, next.ports + unlisted + Node::needs.ports);
  pass.outputs = Purpose::outputs;
  Param* const params = std::exchange(next.params, next.params + Node::needs.params);
  describe_type<Node, Purpose::outputs - unlisted>(pass, pass.ports + Purpose::outputs, params);
  if constexpr (WithKernels) pass.choose = choose_kernel<Purpose, Node>;
  if constexpr (std::same_as<Purpose, ToTile> && requires { requires Node::may_loop; }) pass.is_only_loop = true;
  if constexpr (unlisted > 0) {
    for (int i = 0; i < unlisted; ++i) {
      pass.ports[i].rank = 0;
      pass.ports[i].is_scattered = false;
      pass.ports[i].access = Purpose::output_access;
    }
  }
  Describer<WithKernels> describer{{params}, pass.ports + unlisted, next};
  using Members = typename Siblings<std::conditional_t<WithKernels, Node, Fixed<0>>>::type;
  if constexpr (constexpr int count = length_of(Members{}); count > 0) {
    describer.siblings = describe_siblings(node, next, std::make_index_sequence<count>(), Members{});
    describer.unread_siblings = (1U << count) - 1;
  }
  RouteOf<Node>::follow(&node, describer);
  if (next.fault == nullptr) next.fault = describer.fault;
  return pass;
}

// A tree, described. Each source may take a pass for its operand, a port for that and for its output, and one for a
// table. Siblings take one more pass between them.
template <class Purpose, class Node, bool WithKernels = true>
class Description {
  static constexpr Needs needs = Node::needs;

 public:
  WEFT_FUSED explicit Description(const Node& node) {
    Vacancies next = {ports_, params_, sources_, passes_, nullptr};
    describe_pass<Purpose, WithKernels>(node, next);
    fault_ = next.fault;
  }
  Description(const Description&) = delete;
  Description& operator=(const Description&) = delete;
  ~Description() = default;

  // Calls use(pass), unless a scalar is at fault.
  WEFT_FUSED Result then(const auto& use) {
    return fault_ == nullptr ? use(passes_[0]) : failure(fault_->code, fault_->text);
  }

 private:
  Port ports_[needs.ports + needs.nested_ports + 3 * needs.sources + 1];
  Param params_[needs.params + needs.nested_params + 1];
  Source sources_[needs.sources + 1];
  Pass passes_[needs.sources + needs.stages / 2 + 1];
  const Fault* fault_;
};

}  // namespace weft::detail::inline WEFT_ISA
