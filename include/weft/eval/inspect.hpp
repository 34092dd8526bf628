// Questions about an expression: its plan, its shape and its type.
#pragma once

#include <string>
#include <weft/eval/assign.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <int Outputs, class Root>
std::string explanation(const Root& root, const Unsized* outputs) {
  using Purpose = ToDestinations<Outputs>;
  Assignment<Root, Outputs> job(root, outputs);
  if (!job.result.ok()) return "error: " + job.result.message() + "\n";
  Notes notes;
  using Interleaved = Variants<Root, Purpose, shares_channels<Root, Purpose>()>;
  const auto explain = job.choice.interleaved ? Interleaved::explain : Variants<Root, Purpose, false>::explain;
  const int step = explain(job.choice.tier, job.pass.params, notes);
  for (int i = 0; job.grows && i < Outputs; ++i) {
    Index stride = 1;
    for (int k = job.pass.rank - 1; outputs[i].tensor != nullptr && k >= 0; --k) {
      job.pass.ports[i].strides[k] = stride;
      stride *= job.pass.ports[i].shape[k];
    }
  }
  return notes.text(simd::back_end, step, describe_traversal(job.pass));
}

template <class Node>
Result measure_shape(const Node& node, Shape<Node::needs.rank>& shape) noexcept {
  ArenaFor<Node> arena;
  Pass pass;
  Result result = describe<ToTile>(node, pass, arena);
  if (result.ok()) result = measure(pass);
  for (int k = 0; result.ok() && k < pass.rank; ++k) shape[k] = pass.shape.length[k];
  return result;
}

template <class Node>
consteval auto value_type_of() {
  if constexpr (std::same_as<typename Node::Value, Whole>) {
    return std::conditional_t<std::same_as<LaneFor<WidestTerm<Node>>, u64>, u64, i64>{};
  } else {
    return typename Node::Value{};
  }
}

}  // namespace detail::inline WEFT_ISA

// bool for a mask, int64_t for an integer (uint64_t for uint64 values), or the floating or complex type.
template <Expression X>
using value_type_t = decltype(detail::value_type_of<detail::NodeOf<X&>>());

inline namespace WEFT_ISA {

template <detail::Destinations D, detail::Values X>
std::string explain(D&& destination, X&& values) {
  return detail::with_destinations(destination, [&](auto&... each) {
    const detail::Unsized outputs[] = {detail::unsized(each)...};
    return detail::explanation<sizeof...(each)>(detail::root_of(static_cast<X&&>(values), each...), outputs);
  });
}

template <Expression X>
Shape<rank_v<const X&>> shape_of(const X& x) {
  Shape<rank_v<const X&>> shape;
  detail::raise_unless_ok(detail::measure_shape(detail::node_of(x), shape));
  return shape;
}

}  // namespace WEFT_ISA
}  // namespace weft
