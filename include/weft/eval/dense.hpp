// The short way to a kernel, inlined at each assignment: rows of adjacent elements, apart or in place.
#pragma once

#include <weft/eval/medians.hpp>
#include <weft/eval/walk.hpp>
#include <weft/kernel/variants.hpp>
#include <weft/runtime/request.hpp>

namespace weft::detail::inline WEFT_ISA {

// How far `a` lies after `b`, modulo 2^64.
WEFT_FUSED u64 bytes_after(const void* a, const void* b) {
  return reinterpret_cast<std::uintptr_t>(a) - reinterpret_cast<std::uintptr_t>(b);
}

// Whether two spans of bytes, neither of them empty, have none in common. The first starts `offset` after the second.
WEFT_FUSED bool are_apart(u64 offset, u64 first_bytes, u64 second_bytes) {
  return offset + first_bytes - 1 >= second_bytes + first_bytes - 1;
}

// Rank 2 may have padded rows and broadcast operands. Any other rank must be dense, and is one long row.
template <class Node, class Purpose>
class DenseWalker : public Walker {
  static constexpr int rank = Node::needs.rank;
  static constexpr int outputs = Purpose::outputs - Purpose::unlisted_outputs;
  static constexpr bool takes_broadcasts = kernel_takes_broadcasts(rank > 1, Node::needs.ports - outputs);

 public:
  static constexpr bool interleaved = shares_channels<Node, Purpose>();

  WEFT_INLINE DenseWalker(Param* params, Cursor* cursors) : Walker{params}, cursors_(cursors) {}

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void leaf(const Leaf<T, Rank, Count, K>& node) {
    const int leader = leaders.at[port_];
    const int channels = leader < 0 ? 1 : Count;
    const Index bytes = channels * Index{sizeof(T)};
    Cursor cursor = {reinterpret_cast<std::byte*>(const_cast<T*>(node.data)) - (leader < 0 ? 0 : K * sizeof(T)), bytes,
                     0};
    if constexpr (Rank == rank) {
      if (port_ == 0) begin(node.shape);
    }
    if constexpr (rank == 2) {
      fit_rows(node, channels, cursor);
    } else {
      fit_dense(node, channels);
    }
    if constexpr (Count > 1) require(node.adjacent);
    if (leader >= 0 && leader != port_) {
      require(cursors_[leader].data == cursor.data && (rank != 2 || cursors_[leader].row_bytes == cursor.row_bytes));
    } else {
      place(cursor, bytes, channels);
    }
    ++port_;
  }

  template <class T>
  WEFT_FUSED void table(const Leaf<T, 1>& entries) {
    const Cursor cursor = {reinterpret_cast<std::byte*>(const_cast<T*>(entries.data)), 0, 0};
    keep_apart(cursor, static_cast<u64>(entries.shape[0]) * sizeof(T), 0);
    ++port_;
  }

  WEFT_FUSED void position(int axis) {
    const bool along_row = axis == -1 || axis == rank - 1;
    require(port_ > 0 && rank <= 2 && (along_row ? length_ : rows_) <= Index{1} << 31);
    merges_ = rank == 1;
    cursors_[port_++] = {reinterpret_cast<std::byte*>(position_zero), along_row ? 1 : 0, along_row ? 0 : 1};
  }

  [[nodiscard]] WEFT_INLINE Extents shape() const { return extents_of(shape_); }
  [[nodiscard]] WEFT_FUSED bool fits() const { return fits_ && fault == nullptr && keeps_its_shape(); }
  [[nodiscard]] WEFT_INLINE Index rows() const { return merges_ ? 1 : rows_; }
  [[nodiscard]] WEFT_INLINE Index length() const { return merges_ ? shape_.size() : length_; }
  [[nodiscard]] WEFT_INLINE u64 bytes_written() const { return output_spans_[0]; }

 private:
  struct Leaders {
    int at[Node::needs.ports];
  };
  WEFT_LOCAL static constexpr Leaders leaders = [] {
    using Groups = std::conditional_t<interleaved, SharedChannels<Node, Purpose>, SeparateChannels>;
    Leaders table = {};
    constexpr int first = Purpose::unlisted_outputs;
    for (int port = 0; port < Node::needs.ports; ++port) table.at[port] = Groups::leader(first + port) - first;
    return table;
  }();

  WEFT_INLINE void require(bool condition) { fits_ = fits_ && condition; }

  WEFT_FUSED void begin(const Shape<rank>& shape) {
    WEFT_UNROLL
    for (int k = 0; k < rank; ++k) shape_[k] = shape[k];
    rows_ = rank == 2 ? shape[0] : 1;
    length_ = rank == 2 ? shape[rank - 1] : shape.size();
    require(rows_ > 0);
  }

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void fit_dense(const Leaf<T, Rank, Count, K>& node, int channels) {
    require(Rank == rank);
    auto stride = static_cast<u64>(channels);
    WEFT_UNROLL
    for (int k = Rank - 1; k >= 0; --k) {
      require(node.shape[k] == shape_[k] && node.strides[k] == static_cast<Index>(stride));
      stride *= static_cast<u64>(shape_[k]);
    }
  }

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void fit_rows(const Leaf<T, Rank, Count, K>& node, int channels, Cursor& cursor) {
    const bool input = port_ >= outputs;
    // The first port gives the shape, so it may not be broadcast.
    require(port_ > 0 || Rank == 2);
    if (input) {
      ++inputs_;
      has_full_rank_ = has_full_rank_ || Rank == 2;
    } else {
      rigid_outputs_ |= node.rigid_axes;
    }
    if (const Index rows = Rank == 2 ? node.shape[0] : 1; rows != rows_)
      broadcast(0, input && rows == 1, node.rigid_axes);
    if constexpr (Rank == 2) {
      const Index pitch = node.shape[0] == 1 ? 0 : node.strides[0];
      require(pitch >= 0 && (input || rows_ == 1 || pitch >= length_ * channels));
      cursor.row_bytes = pitch * Index{sizeof(T)};
    }
    if (node.shape[Rank - 1] == length_ && node.strides[Rank - 1] == channels) return;
    broadcast(1, takes_broadcasts && input && channels == 1 && node.shape[Rank - 1] == 1, node.rigid_axes);
    if (takes_broadcasts) cursor.step = 0;
  }

  // No input broadcasts along a rigid axis.
  WEFT_FUSED void broadcast(int axis, bool can, AxisBits rigid_axes) {
    require(can && (rigid_axes & bit_of_axis(axis, 2)) == 0);
    ++broadcasts_[axis];
  }

  // A rigid output has the shape of the inputs together, if they have its rank.
  [[nodiscard]] WEFT_FUSED bool keeps_its_shape() const {
    return rigid_outputs_ == 0 || !has_full_rank_ || (broadcasts_[0] < inputs_ && broadcasts_[1] < inputs_);
  }

  WEFT_FUSED void place(const Cursor& cursor, Index bytes, int channels) {
    cursors_[port_].data = cursor.data;
    if constexpr (rank > 1) {
      cursors_[port_].row_bytes = cursor.row_bytes;
      cursors_[port_].step = cursor.step;
    }
    const u64 row = static_cast<u64>(length_) * static_cast<u64>(cursor.step);
    if constexpr (rank == 2) merges_ = merges_ && static_cast<u64>(cursor.row_bytes) == row;
    const u64 span = static_cast<u64>(rows_ - 1) * static_cast<u64>(cursor.row_bytes) +
                     (cursor.step == 0 ? static_cast<u64>(bytes) : row);
    const bool input = port_ >= outputs;
    keep_apart(cursor, span, input && cursor.step != 0 && channels == output_channels_ ? bytes : 0);
    if (!input) {
      output_bytes_[port_] = bytes;
      output_spans_[port_] = span;
      output_channels_ = channels;
    }
  }

  // From each output so far, unless that has the same cursor and elements of `same_bytes`.
  WEFT_FUSED void keep_apart(const Cursor& cursor, u64 span, Index same_bytes) {
    WEFT_UNROLL
    for (int out = 0; out < outputs; ++out) {
      if (output_bytes_[out] == 0) continue;
      const u64 offset = bytes_after(cursor.data, cursors_[out].data);
      const bool in_place =
          output_bytes_[out] == same_bytes && offset == 0 && (rank != 2 || cursor.row_bytes == cursors_[out].row_bytes);
      require(are_apart(offset, span, output_spans_[out]) || in_place);
    }
  }

  Cursor* cursors_;
  Shape<rank> shape_;
  Index rows_ = 1;
  Index length_ = 0;
  int port_ = 0;
  bool fits_ = true;
  bool merges_ = true;
  AxisBits rigid_outputs_ = 0;
  int inputs_ = 0;
  int broadcasts_[2] = {};  // inputs, along each axis
  bool has_full_rank_ = false;
  // Of each output's element or pixel, or 0 if it is reached through another's.
  Index output_bytes_[outputs + 1] = {};
  u64 output_spans_[outputs + 1] = {};
  int output_channels_ = 1;
};

// A plain copy. False, with nothing done, if it broadcasts along its rows or has many short ones.
template <int Rank>
WEFT_FUSED bool copy_rows(const Cursor* cursors, Index bytes, Index rows) {
  if (Rank > 1 && (cursors[1].step == 0 || (rows > 8 && bytes < 256))) return false;
  for (Index y = 0; y < rows && bytes > 0; ++y) {
    __builtin_memmove(cursors[0].data + (Rank > 1 ? y * cursors[0].row_bytes : 0),
                      cursors[1].data + (Rank > 1 ? y * cursors[1].row_bytes : 0), static_cast<std::size_t>(bytes));
  }
  return true;
}

// False, with nothing done, if the job is not of that kind or has an error. `total` is the output of a purpose that
// has no destination, and `count` gets the number of elements.
template <class Purpose, class Node>
WEFT_FUSED bool run_dense(const Node& root, void* total = nullptr, Index* count = nullptr) {
  if constexpr (Node::needs.sources > 0 || (has_median<Node> && Purpose::unlisted_outputs == 0)) {
    return false;
  } else {
    using Visitor = DenseWalker<Node, Purpose>;
    using Kernels = Variants<Node, Purpose, Visitor::interleaved>;
    constexpr int first = Purpose::unlisted_outputs;
    Cursor cursors[first + Node::needs.ports];
    Param params[Node::needs.params + 1];
    if constexpr (Node::needs.params == 0) params[0] = 0;
    if constexpr (first > 0) cursors[0] = {static_cast<std::byte*>(total), 0, 0};
    Visitor visitor(params, cursors + first);
    walk(root, visitor);
    const Extents shape = visitor.shape();
    const Facts facts = {params, nullptr, Node::needs.positions > 0 ? &shape : nullptr};
    const int tier = visitor.fits() ? Kernels::choose(facts) : Kernels::count;
    if (__builtin_expect(tier == Kernels::count, false)) return false;
    const Variant& variant = Kernels::at(tier);
    if (variant.kernel == nullptr) {
      if constexpr (first > 0 || Node::needs.ports != 2) return false;
      return copy_rows<Node::needs.rank>(cursors, visitor.length() * variant.uses[0].bytes, visitor.rows());
    }
    if constexpr (requires { Purpose::takes_one_row; }) {
      if (visitor.rows() > 1 || visitor.length() < variant.step) return false;
      *count = visitor.length();
    }
    const bool too_short =
        visitor.length() < (simd::has_masked_moves && visitor.rows() == 1 ? 1 : variant.shortest_row);
    const bool streams = simd::on_x86 && visitor.bytes_written() >= streaming_bytes;
    if (__builtin_expect(too_short || streams, false)) return false;
    variant.kernel(cursors, params, visitor.length(), visitor.rows(), nullptr);
    return true;
  }
}

}  // namespace weft::detail::inline WEFT_ISA
