// Questions about an expression: its plan, its shape and its type.
#pragma once

#include <string>
#include <weft/eval/assign.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

template <int Outputs, class Root>
std::string explanation(const Root& root, const Unsized* outputs) {
  using Purpose = ToDestinations<Outputs>;
  if constexpr (has_median<Root>) {
    bool proven = true;
    if (auto shorter = WithMedians{proven}(root); proven) return explanation<Outputs>(shorter, outputs);
  }
  if constexpr (HasSharedParts<Root>) {
    return explanation<Outputs>(with_shared_parts_staged(root), outputs);
  } else {
    std::string text;
    const Result result = Description<Purpose, Root>(root).then([&](Pass& pass) {
      const Result scheduled = explain_schedule(pass, {.may_allocate = true, .unsized = outputs}, text);
      if (!scheduled.ok()) return scheduled;
      Notes notes;
      using Interleaved = Variants<Root, Purpose, shares_channels<Root, Purpose>()>;
      const auto explain = pass.interleaved ? Interleaved::explain : Variants<Root, Purpose, false>::explain;
      const int step = pass.bytecode.code == nullptr ? explain(pass.tier, pass.params, notes)
                                                     : notes.add_interpreter(pass.bytecode.lane);
      text = notes.text(simd::back_end, step, text);
      return scheduled;
    });
    return result.ok() ? text : "error: " + result.message() + "\n";
  }
}

template <class Node>
Result measure_shape(const Node& node, Shape<Node::needs.rank>& shape) noexcept {
  return Description<ToTile, Node, false>(node).then([&](Pass& pass) {
    const Result result = find_shape(pass);
    for (int k = 0; result.ok() && k < Node::needs.rank; ++k) shape[k] = pass.shape.length[k];
    return result;
  });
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

// The Scratch with which try_assign takes no longer than `=`. Throws the errors that `=` would.
template <detail::Destinations D, detail::Values X>
std::size_t scratch_bytes(D&& destination, X&& values) {
  return detail::with_destinations(destination, [&](auto&... each) {
    const detail::Unsized outputs[] = {detail::unsized(each)...};
    std::size_t bytes = 0;
    detail::raise_unless_ok(detail::with_description<detail::ToDestinations<sizeof...(each)>>(
        detail::root_of(static_cast<X&&>(values), each...),
        [&](detail::Pass& pass) { return detail::find_scratch_bytes(pass, outputs, bytes); }));
    return bytes;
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
