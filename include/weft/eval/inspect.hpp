// Questions about an expression: its plan, its shape and its type.
#pragma once

#include <string>
#include <weft/eval/assign.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

inline std::string as_explanation(const Result& error) { return "error: " + error.message() + "\n"; }

// Returns the step.
template <class Purpose, class Node, int Guesses = guesses_for<Node, Purpose>()>
int explain_kernel(const Pass& pass, Notes& notes) {
  if (pass.bytecode.code != nullptr) return notes.add_interpreter(pass.bytecode.lane);
  using Kernels = Variants<Node, Purpose, Guesses>;
  if constexpr (Guesses != no_guesses) {
    if (pass.tier >= Kernels::count || Kernels::table[pass.tier].kernel != pass.kernel)
      return explain_kernel<Purpose, Node, fewer_guesses(Guesses)>(pass, notes);
    if ((Guesses & equal_parts) != 0) notes.add_idiom("equal parts computed once");
  }
  // The library has computed a reduction that was all the kernel's work.
  if (pass.kernel == nullptr && Kernels::table[pass.tier].kernel != nullptr) return notes.add_lane(pass.lane), 0;
  return Kernels::explain(pass.tier, pass.params, notes);
}

// Notes the slow paths of each pass beneath a source that was described from a Node.
template <class Node>
void note_passes_of_type(const Source& reader, Notes& notes) {
  for (int i = 0; i < reader.operand_count; ++i) {
    const Source* const source = reader.operands[i].source;
    if (source == nullptr) continue;
    note_passes_of_type<Node>(*source, notes);
    if (source->kind != &pass_kind) continue;
    const auto& pass = static_cast<const Pass&>(*source);
    if (pass.choose != choose_kernel<ToTile, Node>) continue;
    if (pass.kernel == nullptr && pass.bytecode.code == nullptr) continue;
    Notes own;
    explain_kernel<ToTile, Node>(pass, own);
    notes.add_slow_paths(own, pass.stage);
  }
}

// A rule for rebuilt() that changes nothing, and so visits every operand of a source.
struct InnerPassNotes {
  const Pass& root;
  Notes& notes;

  template <class Node>
  Node operator()(const Node& node) const {
    if constexpr (Node::needs.sources > 0) rebuilt(node, *this);
    return node;
  }
  template <class Node>
  Node operand(const Node& node) const {
    if constexpr (gets_a_pass<Node>) note_passes_of_type<Node>(root, notes);
    return (*this)(node);
  }
  template <class... Each>
  auto operand(const Apply<Several, Several, Each...>& node) const {
    return rebuilt(node, [this](const auto& each) { return this->operand(each); });
  }
};

template <int Outputs, class Root>
std::string explanation(const Root& root, const Unsized* outputs) {
  using Purpose = ToDestinations<Outputs>;
  return with_shared_parts_staged(narrowed_before_turns(root), [&]<class Staged>(const Staged& staged) {
    std::string text;
    const Result result = Description<Purpose, Staged>(staged).then([&](Pass& pass) {
      const Result scheduled = explain_schedule(pass, {.may_allocate = true, .unsized = outputs}, text);
      if (!scheduled.ok()) return scheduled;
      Notes notes;
      const int step = explain_kernel<Purpose, Staged>(pass, notes);
      InnerPassNotes{pass, notes}(staged);
      if constexpr (Root::needs.sources > 0 && !HasDenseLoops<Root> && !has_ready_sources<Root> &&
                    !has_small_stages<Root>())
        notes.add_set_up(pass.shape);
      text = notes.text(simd::back_end, step, text);
      return scheduled;
    });
    return result.ok() ? text : as_explanation(result);
  });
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
  return detail::with_targets(destination, values, true, [&](auto&&... each) {
    if ((each.lacks_quantization || ...)) return detail::as_explanation(detail::no_quantization());
    const detail::Unsized outputs[] = {detail::unsized(each.owner)...};
    return detail::with_root([&](auto&& root) { return detail::explanation<sizeof...(each)>(root, outputs); },
                             static_cast<X&&>(values), each.written...);
  });
}

// The room that try_assign needs in its Scratch: with less, it returns BadArgument. Throws the errors that `=` would.
template <detail::Destinations D, detail::Values X>
std::size_t scratch_bytes(D&& destination, X&& values) {
  return detail::with_targets(destination, values, true, [&](auto&&... each) {
    if ((each.lacks_quantization || ...)) detail::raise(detail::no_quantization());
    const detail::Unsized outputs[] = {detail::unsized(each.owner)...};
    std::size_t bytes = 0;
    const auto measure = [&](auto&& root) {
      return detail::with_description<detail::ToDestinations<sizeof...(each)>>(
          root, [&](detail::Pass& pass) { return detail::find_scratch_bytes(pass, outputs, bytes); });
    };
    detail::raise_unless_ok(detail::with_root(measure, static_cast<X&&>(values), each.written...));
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
