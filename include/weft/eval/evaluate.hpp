// One assignment, from its root to its result.
#pragma once

#include <weft/eval/describe.hpp>
#include <weft/eval/destination.hpp>
#include <weft/eval/shared_parts.hpp>
#include <weft/eval/short_row.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T, int Rank>
void allocate_for(void* tensor, Port& port) {
  Shape<Rank> shape;
  for (int k = 0; k < Rank; ++k) shape[k] = port.shape[k];
  auto& sized = *static_cast<Tensor<T, Rank>*>(tensor) = Tensor<T, Rank>(shape);
  port.data = reinterpret_cast<std::byte*>(sized.data());
  for (int k = 0; k < Rank; ++k) port.strides[k] = sized.strides()[k];
}

template <class D>
WEFT_FUSED Unsized unsized(D& /*destination*/) {
  return {};
}
template <class T, int Rank>
WEFT_FUSED Unsized unsized(Tensor<T, Rank>& tensor) {
  return TensorAccess::sized(tensor) ? Unsized{} : Unsized{&tensor, allocate_for<T, Rank>};
}

// Calls use(pass) with a tree's description, in which costly parts that a reduction shares are stages of their own.
template <class Purpose, class Node>
WEFT_FUSED Result with_description(const Node& node, const auto& use) {
  if constexpr (HasSharedParts<Node>) {
    auto staged = with_shared_parts_staged(node);
    return Description<Purpose, decltype(staged)>(staged).then(use);
  } else {
    return Description<Purpose, Node>(node).then(use);
  }
}

template <int Outputs, class Root>
[[gnu::noinline]] Result evaluate(const Root& root, const Request& request) {
  if constexpr (has_median<Root>) {
    bool proven = true;
    auto shorter = WithMedians{proven}(root);
    const bool at_once = request.writes && request.window == nullptr && request.executor == nullptr;
    if (proven)
      return at_once && run_dense<ToDestinations<Outputs>>(shorter) ? Result() : evaluate<Outputs>(shorter, request);
  }
  return with_description<ToDestinations<Outputs>>(root,
                                                   [&](Pass& pass) WEFT_FUSED_LAMBDA { return run(pass, request); });
}

// Only a request that may allocate sizes a Tensor.
template <class Root, class... D>
WEFT_FUSED Result evaluate_to(const Root& root, Request request, D&... destinations) {
  const Unsized outputs[] = {unsized(destinations)...};
  if (request.may_allocate && request.window == nullptr && (is_tensor<D> || ...)) request.unsized = outputs;
  // A copy, so that the original need not exist in memory on the short way.
  return evaluate<sizeof...(D)>(Root(root), request);
}

// Calls function(destinations...) for one destination or a tuple of them.
template <class Destination>
WEFT_FUSED decltype(auto) with_destinations(Destination& destination, const auto& function) {
  if constexpr (Tuple<Destination>) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
      return function(std::get<I>(destination)...);
    }(std::make_index_sequence<std::tuple_size_v<std::remove_const_t<Destination>>>());
  } else {
    return function(destination);
  }
}

template <class Destination, class Source>
WEFT_FUSED Result carry_out(Destination& destination, Source&& source, const Request& request) {
  return with_destinations(destination, [&](auto&... each) WEFT_FUSED_LAMBDA {
    return evaluate_to(root_of(static_cast<Source&&>(source), each...), request, each...);
  });
}

template <class Destination, class Source>
WEFT_FUSED void assign_or_raise(Destination& destination, Source&& source) {
  with_destinations(destination, [&](auto&... each) WEFT_FUSED_LAMBDA {
    auto root = root_of(static_cast<Source&&>(source), each...);
    if (run_unscheduled<sizeof...(each)>(root)) return;
    raise_unless_ok(evaluate_to(root, {.may_allocate = true}, each...));
  });
}

// As try_assign(dst, x, box) for a `dst` of shape `whole`, of which only the box exists: as `tile`, apart from all
// else.
template <class T, int Rank, class X>
WEFT_FUSED Result try_read_window(const View<T, Rank>& tile, const X& x, const Shape<Rank>& whole, const Window& box) {
  auto root = root_of(x, tile);
  item<0>(item<0>(root.args).args).shape = whole;
  return evaluate<1>(root, {.window = &box, .window_alone = true});
}

}  // namespace weft::detail::inline WEFT_ISA
