// What the rules that compute stages on the stack share.
#pragma once

#include <weft/eval/dense.hpp>

namespace weft::detail::inline WEFT_ISA {

// Keeps what a stage reads apart from the destination. An overlap is left to the schedule, which refuses it.
struct OverlapFinder : Walker {
  const void* written;
  u64 written_bytes;
  bool apart = true;

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED static u64 span_of(const Leaf<T, Rank, Count, K>& node) {
    u64 last = 0;
    WEFT_UNROLL
    for (int k = 0; k < Rank; ++k) last += static_cast<u64>(node.shape[k] - 1) * static_cast<u64>(node.strides[k]);
    return (last + 1) * sizeof(T);
  }
  WEFT_FUSED void leaf(const auto& node) {
    apart = apart && are_apart(bytes_after(node.data, written), span_of(node), written_bytes);
  }
  WEFT_FUSED void table(const auto& entries) { leaf(entries); }
  // The operands of a reduction that may loop are walked after it.
  WEFT_FUSED void source(const auto& /*reduction*/) {}
};

// So many Bytes from `next` on. A rule clears `fits` if they are too few, or for any other reason to schedule.
template <Index Bytes>
class StackRoom {
 public:
  static constexpr Index bytes = Bytes;

  WEFT_FUSED StackRoom(const auto& destination, std::byte*& next, bool& fits)
      : next_(next),
        end_(next + bytes),
        fits_(fits),
        written_(destination.data),
        written_bytes_(OverlapFinder::span_of(destination)) {}

 protected:
  template <class Node>
  [[nodiscard]] WEFT_FUSED bool is_apart(const Node& node) const {
    Param unused[Node::needs.params + 1];
    OverlapFinder finder = {{unused}, written_, written_bytes_};
    walk(node, finder);
    return finder.apart;
  }

  std::byte*& next_;
  std::byte* end_;
  bool& fits_;

 private:
  const void* written_;
  u64 written_bytes_;
};

}  // namespace weft::detail::inline WEFT_ISA
