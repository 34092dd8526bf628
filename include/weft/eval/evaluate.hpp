// One assignment, from its root to its result.
#pragma once

#include <weft/eval/before_turns.hpp>
#include <weft/eval/describe.hpp>
#include <weft/eval/on_codes.hpp>
#include <weft/eval/shared_parts.hpp>
#include <weft/eval/small_stages.hpp>
#include <weft/eval/target.hpp>

namespace weft::detail::inline WEFT_ISA {

// Calls use(pass) with a tree's description, in which costly parts that passes share are stages of their own.
template <class Purpose, class Node>
WEFT_FUSED Result with_description(const Node& node, const auto& use) {
  return with_shared_parts_staged(narrowed_before_turns(node),
                                  [&]<class Staged>(const Staged& staged)
                                      WEFT_FUSED_LAMBDA { return Description<Purpose, Staged>(staged).then(use); });
}

template <class T>
struct PlanarLeaf;

// Whether the rows of any operand or destination may lie anywhere.
template <class Node>
inline constexpr bool may_scatter = false;
template <template <class...> class Node, class... Parts>
inline constexpr bool may_scatter<Node<Parts...>> = (may_scatter<Parts> || ...);
template <class T>
inline constexpr bool may_scatter<PlanarLeaf<T>> = true;

template <int Outputs, class Root>
[[gnu::noinline]] Result evaluate(const Root& root, const Request& request) {
  return with_description<ToDestinations<Outputs>>(root, [&](Pass& pass) WEFT_FUSED_LAMBDA {
    if constexpr (Root::needs.sources == 0 && Root::needs.maps == 0 && !may_scatter<Root>) {
      return run_alone(pass, request);
    } else {
      return run(pass, request);
    }
  });
}

template <int Outputs, class Root>
Result evaluate_erased(const void* root, const Request& request) {
  return evaluate<Outputs>(*static_cast<const Root*>(root), request);
}

// Only a request that may allocate resizes a Tensor.
template <class Root, class... D>
WEFT_FUSED Result evaluate_to(const Root& root, Request request, D&... destinations) {
  // A copy, so that the original need not exist in memory on the short way.
  Root copy(root);
  if constexpr ((is_tensor<D> || ...)) {
    if (request.may_allocate && request.window == nullptr)
      return evaluate_resizing(evaluate_erased<sizeof...(D), Root>, &copy, request, destinations...);
  }
  return evaluate<sizeof...(D)>(copy, request);
}

template <class Destination, class Source>
WEFT_FUSED Result carry_out(Destination& destination, Source&& source, const Request& request) {
  return with_targets(destination, source, request.window == nullptr, [&](auto&&... each) WEFT_FUSED_LAMBDA {
    if ((each.lacks_quantization || ...)) return no_quantization();
    const Result result =
        with_root([&](auto&& root) WEFT_FUSED_LAMBDA { return evaluate_to(root, request, each.owner...); },
                  static_cast<Source&&>(source), each.written...);
    if (result.ok() && request.writes) (each.settle(), ...);
    return result;
  });
}

// Whether threads would cost more than they save, whatever the expression.
template <class Root>
WEFT_FUSED bool is_too_small_to_share(const Root& root) {
  if constexpr (requires { item<0>(item<0>(root.args).args).shape; }) {
    return item<0>(item<0>(root.args).args).shape.size() <= (Root::needs.costly > 0 ? 1 << 10 : 1 << 13);
  }
  return false;
}

// write(root, owners...) throws any error.
template <class Destination, class Source>
WEFT_FUSED void assign_by(Destination& destination, Source&& source, const auto& write) {
  with_targets(destination, source, true, [&](auto&&... each) WEFT_FUSED_LAMBDA {
    if ((each.lacks_quantization || ...)) raise(no_quantization());
    with_root([&](auto&& root) WEFT_FUSED_LAMBDA { write(root, each.owner...); }, static_cast<Source&&>(source),
              each.written...);
    (each.settle(), ...);
  });
}

struct OnThisThread {
  WEFT_FUSED void operator()(const auto& root, auto&... owners) const {
    if (!run_unscheduled<sizeof...(owners)>(root))
      raise_unless_ok(evaluate_to(root, {.may_allocate = true}, owners...));
  }
};

template <class Destination, class Source>
WEFT_FUSED void assign_or_raise(Destination& destination, Source&& source) {
  assign_by(destination, static_cast<Source&&>(source), OnThisThread());
}

}  // namespace weft::detail::inline WEFT_ISA
