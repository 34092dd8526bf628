// Describes a reduction: a source for each axis, one that drops them, and what the kernel above needs for a loop.
#pragma once

#include <weft/eval/describe.hpp>
#include <weft/kernel/float_total.hpp>
#include <weft/kernel/loop_sink.hpp>

namespace weft::detail::inline WEFT_ISA {

// Beneath a source, a reduction needs a kernel to loop in.
template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X>
inline constexpr bool gets_a_pass<Sourced<Reducing<R, Axes, S>, V, X>> = MayLoop<Sourced<Reducing<R, Axes, S>, V, X>>;

template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X>
WEFT_FUSED void walk(const Sourced<Reducing<R, Axes, S>, V, X>& node, auto& visitor) {
  visitor.source(node);
  if constexpr (MayLoop<Sourced<Reducing<R, Axes, S>, V, X>>) walk(node.operand, visitor);
}

// Makes `port` a new source with one operand, and returns that.
inline Port& add_source(Port& port, Vacancies& next) {
  Source& source = *next.sources++;
  source.operands = next.ports++;
  source.operand_count = 1;
  describe_source_port(port, source);
  return *source.operands;
}

// One step for each axis, the first lowest. Floating totals stay double on the way. Returns the port for the operand.
[[gnu::noinline]] inline Port& describe_steps(Port& result, ReducedAxes axes, ReduceSettings last, bool adds_reals,
                                              Vacancies& next) noexcept {
  Port* port = &result;
  if (axes.drops) {
    ReindexSettings kept;
    for (int from = 0; from < axes.rank; ++from) {
      if ((axes.bits >> from & 1U) == 0) kept.origin[kept.rank++] = static_cast<i8>(from);
    }
    port = &add_source(result, next);
    set_kind(*result.source, reindex_kind, 0, kept);
  }
  ReduceSettings step = last;
  for (int along = axes.rank - 1; along >= 0; --along) {
    if ((axes.bits >> along & 1U) == 0) continue;
    Port& operand = add_source(*port, next);
    set_kind(*port->source, reduce_kind, along, step);
    port = &operand;
    const Reduction earlier = last.reduction == Reduction::Mean ? Reduction::Sum : last.reduction;
    step = {nullptr, earlier, 0, adds_reals ? LaneType::F64 : LaneType::Other, 0, 0, {}};
  }
  return *port;
}

// Writes a body's params again, and marks the loops among its ports that are hoisted.
template <ReducedAxes Enclosing>
struct BodyDescriber : Walker {
  Port* port;
  const Port* next_direct;  // the ports before it belong to a loop within the body

  WEFT_FUSED void leaf(const auto& /*node*/) { ++port; }
  WEFT_FUSED void table(const auto& /*entries*/) { ++port; }
  WEFT_FUSED void source(const auto& /*node*/) { ++port; }
  template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X>
  WEFT_FUSED void source(const Sourced<Reducing<R, Axes, S>, V, X>& /*node*/) {
    if (port >= next_direct && port->loop.axes > 0) {
      port->loop.is_hoisted = Axes.is_constant_along(Enclosing);
      next_direct = port + 1 + port->loop.ports;
    }
    ++port;
  }
};

// Takes `port` and the placeholders after it, and params from `params` on.
template <bool WithKernels, Reduction R, ReducedAxes Axes, Spelling S, class V, class X>
[[gnu::noinline]] void describe_reduction(const Sourced<Reducing<R, Axes, S>, V, X>& node, Port* port, Param* params,
                                          Vacancies& next) noexcept {
  using Node = Sourced<Reducing<R, Axes, S>, V, X>;
  constexpr bool adds = R <= Reduction::Mean;
  constexpr LaneType rounded_to = adds && Real<V> ? lane_type_of<V>() : LaneType::Other;
  ReduceSettings settings = {
      nullptr, R, Axes.count() - 1, rounded_to, S == Spelling::ArgMin, Node::loops_over_partial_sums, {}};
  if constexpr (WithKernels && Axes.is_last_alone() && gets_a_pass<X>) settings.summing = row_reducing_kernel<R, X>();
  Port& operand = describe_steps(*port, Axes, settings, adds && Real<typename X::Value>, next);
  Describer<WithKernels>{{nullptr}, &operand, next}.operand(node.operand);
  if constexpr (MayLoop<Node>) {
    port->loop = {Axes.count(), X::needs.ports, gets_a_pass<X>, false};
    for (int i = 1; i <= X::needs.ports; ++i) {
      port[i].source = nullptr;
      port[i].access = Access::Shared;
      port[i].loop = {};
    }
    if constexpr (X::needs.params > 0 || X::needs.loop_depth > 0) {
      BodyDescriber<Axes> body{{params}, operand.source->operands, operand.source->operands};
      walk(node.operand, body);
    }
  }
}

template <Reduction R, ReducedAxes Axes, Spelling S, class V, class X, bool WithKernels>
WEFT_FUSED void walk(const Sourced<Reducing<R, Axes, S>, V, X>& node, Describer<WithKernels>& describer) {
  describe_reduction<WithKernels>(node, describer.port, describer.param, describer.next);
  constexpr Needs needs = Sourced<Reducing<R, Axes, S>, V, X>::needs;
  describer.port += needs.ports;
  describer.param += needs.params;
}

}  // namespace weft::detail::inline WEFT_ISA
