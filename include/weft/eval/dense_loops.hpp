// The short way for filters and borders on one row of floats, whose schedule would take longer than their arithmetic.
// Each source is computed whole on the stack, and the dense path then reads it as memory.
#pragma once

#include <weft/eval/dense.hpp>
#include <weft/eval/destination.hpp>

namespace weft::detail::inline WEFT_ISA {

// A row of V in memory, or a chain of sources above one whose settings all have `short_length` and `fill_short`.
template <class Node, class V>
inline constexpr bool is_short_chain = std::same_as<Node, Leaf<V, 1>>;
template <class Node, class V>
inline constexpr bool is_short_chain<With<Node, Buffer>, V> = is_short_chain<Node, V>;
template <class Settings, Real V, class Operand>
  requires requires(const Settings& settings, V* row) { settings.fill_short(row, row, Index{}); }
inline constexpr bool is_short_chain<Sourced<Settings, V, Operand>, V> = is_short_chain<Operand, V>;

template <class Node>
inline constexpr bool has_only_short_chains = Node::needs.sources == 0 || is_short_chain<Node, typename Node::Value>;
template <class Op, class V, class... Args>
inline constexpr bool has_only_short_chains<Apply<Op, V, Args...>> = (has_only_short_chains<Args> && ...);

// The result has the node's values only if `fits` stays true.
class WithSourcesComputed {
 public:
  static constexpr Index bytes = 8 << 10;

  template <class T>
  WEFT_FUSED WithSourcesComputed(const Leaf<T, 1>& destination, std::byte*& next, bool& fits)
      : written_(destination.data),
        written_bytes_(static_cast<u64>(destination.shape[0]) * sizeof(T)),
        next_(next),
        end_(next + bytes),
        fits_(fits) {}

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (Node::needs.sources == 0) {
      return node;
    } else if constexpr (is_short_chain<Node, typename Node::Value>) {
      return row_of(node);
    } else {
      return rebuilt(node, *this);
    }
  }

 private:
  // An overlap is left to the schedule, which refuses it whatever the length.
  template <class V>
  WEFT_FUSED Leaf<V, 1> row_of(const Leaf<V, 1>& row) const {
    const u64 span = static_cast<u64>(row.shape[0]) * sizeof(V);
    fits_ = fits_ && row.strides[0] == 1 && are_apart(bytes_after(row.data, written_), span, written_bytes_);
    return row;
  }
  template <class Node>
  WEFT_FUSED auto row_of(const With<Node, Buffer>& owner) const {
    return row_of(owner.node);
  }
  template <class Settings, class V, class Operand>
  WEFT_FUSED Leaf<V, 1> row_of(const Sourced<Settings, V, Operand>& source) const {
    auto operand = row_of(source.operand);
    if constexpr (requires { source.settings.table; }) row_of(source.settings.table);
    constexpr Index most = bytes / sizeof(V);
    const Index length = fits_ && operand.shape[0] <= most ? source.settings.short_length(operand.shape[0]) : 0;
    V* const row = reinterpret_cast<V*>(next_);
    fits_ = length >= simd::width<V> && length <= (end_ - next_) / Index{sizeof(V)};
    if (fits_) {
      source.settings.fill_short(row, operand.data, length);
      next_ += (length * Index{sizeof(V)} + simd::register_bytes - 1) & -simd::register_bytes;
    }
    return {row, Shape{length}, Strides{1}};
  }

  const void* written_;
  u64 written_bytes_;
  std::byte*& next_;
  std::byte* end_;
  bool& fits_;
};

// Never inlined, so that its buffer is not on the stack beneath a schedule's.
template <class Root>
[[gnu::noinline]] bool run_short_row(const Root& root) {
  const auto& destination = item<0>(item<0>(root.args).args);
  alignas(simd::register_bytes) std::byte buffer[WithSourcesComputed::bytes];
  std::byte* next = buffer;
  bool fits = destination.strides[0] == 1 && destination.shape[0] > 0;
  auto computed = WithSourcesComputed(destination, next, fits)(root);
  return fits && run_dense<ToDestinations<1>>(computed);
}

// False, with nothing written, if the job needs a schedule or has an error.
template <int Outputs, class Root>
WEFT_FUSED bool run_unscheduled(const Root& root) {
  return run_dense<ToDestinations<Outputs>>(root);
}
template <int Outputs, class T, class Values>
  requires(Values::needs.sources > 0 && has_only_short_chains<Values>)
WEFT_FUSED bool run_unscheduled(const Apply<Store, void, Apply<Together, Together, Leaf<T, 1>>, Values>& root) {
  return run_short_row(root);
}

}  // namespace weft::detail::inline WEFT_ISA
