// The short way to a kernel, inlined at each assignment: dense operands of one shape, apart or in place.
#pragma once

#include <weft/eval/runtime.hpp>
#include <weft/eval/variants.hpp>
#include <weft/eval/walk.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Node, class Purpose>
struct DenseWalker : Walker {
  static constexpr int rank = Node::needs.rank;
  static constexpr bool interleaved = shares_channels<Node, Purpose>();
  using Groups = std::conditional_t<interleaved, SharedChannels<Node, Purpose>, SeparateChannels>;
  static constexpr auto leaders = [] {
    struct {
      int at[Node::needs.ports + 1];
    } table = {};
    for (int port = 0; port < Node::needs.ports; ++port) table.at[port] = Groups::leader(port);
    return table;
  }();

  Cursor* cursors;
  Shape<rank> shape = {};
  int port = 0;
  bool dense = true;
  // Of each output's pixel, or 0 if it is reached through another's.
  Index output_bytes[Purpose::outputs + 1] = {};
  int output_channels = 1;

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void leaf(const Leaf<T, Rank, Count, K>& node) {
    if constexpr (Rank != rank) {
      dense = false;
    } else {
      const int leader = leaders.at[port];
      const int channels = leader < 0 ? 1 : Count;
      auto* const start = reinterpret_cast<std::byte*>(const_cast<T*>(node.data)) - (leader < 0 ? 0 : K * sizeof(T));
      if (port == 0) shape = node.shape;
      Index stride = channels;
      WEFT_UNROLL
      for (int k = rank - 1; k >= 0; --k) {
        dense = dense && node.shape[k] == shape[k] && node.strides[k] == stride;
        stride = static_cast<Index>(static_cast<u64>(stride) * static_cast<u64>(shape[k]));
      }
      dense = dense && node.adjacent;
      if (leader >= 0 && leader != port) {
        dense = dense && cursors[leader].data == start;
      } else {
        place(start, channels * Index{sizeof(T)}, channels);
      }
    }
    ++port;
  }

  template <class T>
  WEFT_FUSED void table(const Leaf<T, 1>& entries) {
    keep_apart(entries.data, static_cast<u64>(entries.shape[0]) * sizeof(T), 0);
    ++port;
  }

 private:
  WEFT_FUSED void place(std::byte* start, Index bytes, int channels) {
    cursors[port].data = start;
    if constexpr (rank > 1) cursors[port] = {start, 0, false};
    const bool input = port >= Purpose::outputs;
    keep_apart(start, static_cast<u64>(shape.size()) * static_cast<u64>(bytes),
               input && channels == output_channels ? bytes : 0);
    if (!input) {
      output_bytes[port] = bytes;
      output_channels = channels;
    }
  }

  // From each output so far, unless that starts at the same place with elements of `same_bytes`.
  WEFT_FUSED void keep_apart(const void* start, u64 span, Index same_bytes) {
    WEFT_UNROLL
    for (int out = 0; out < Purpose::outputs; ++out) {
      if (output_bytes[out] == 0) continue;
      const u64 offset = reinterpret_cast<std::uintptr_t>(start) - reinterpret_cast<std::uintptr_t>(cursors[out].data);
      const u64 output_span = static_cast<u64>(shape.size()) * static_cast<u64>(output_bytes[out]);
      dense =
          dense && (offset + span - 1 >= output_span + span - 1 || (output_bytes[out] == same_bytes && offset == 0));
    }
  }
};

// False, with nothing done, if the job is not of that kind or has an error. `extra` is the param before the first.
template <class Purpose, class Node>
WEFT_FUSED bool run_dense(const Node& root, Param extra = 0) {
  if constexpr (Node::needs.sources > 0) {
    return false;
  } else {
    using Visitor = DenseWalker<Node, Purpose>;
    using Kernels = Variants<Node, Purpose, Visitor::interleaved>;
    Cursor cursors[Node::needs.ports];
    Param params[Node::needs.params + 1];
    if constexpr (Purpose::outputs == 0) params[0] = extra;
    Visitor visitor{{params + 1}, cursors};
    walk(root, visitor);
    if (!visitor.dense || visitor.fault != nullptr) [[unlikely]]
      return false;
    const int tier = Kernels::choose({params + 1, nullptr});
    if (tier == Kernels::count) [[unlikely]]
      return false;
    const Variant& variant = Kernels::at(tier);
    const Index size = visitor.shape.size();
    const bool streams =
        simd::on_x86 && Purpose::outputs > 0 && size >= streaming_bytes / larger<Index>(visitor.output_bytes[0], 1);
    if (variant.kernel == nullptr || size < variant.step || streams) [[unlikely]]
      return false;
    variant.kernel(cursors, params + 1, size, 1);
    return true;
  }
}

}  // namespace weft::detail::inline WEFT_ISA
