// The short way to a kernel, inlined at each assignment: rows of adjacent elements, apart or in place.
#pragma once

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

// An operand that the kernel reads through maps, as rows of adjacent pixels. Distances are in bytes.
struct MappedMemory {
  std::byte* data;
  Index rows;
  Index length;
  Index row_bytes;
  Index pixel_bytes;

  WEFT_INLINE bool operator==(const MappedMemory&) const = default;
};

// The results that an axis gives through a map. It is negative if the axis is too short.
WEFT_FUSED Index mapped_length(Index length, const AxisMap& map) {
  return length < map.least ? -1 : larger<Index>(length - map.halo + map.step - 1, 0) / map.step * map.repeat;
}

// Whether a tree's Reads go through a slot one position at a time, and with `Whole`, through all of it.
template <class Mapped, bool Whole>
consteval bool go_straight_along(int slot) {
  if constexpr (Mapped::count > 0) {
    for (const Read& read : Mapped::list.at) {
      if (read.on[slot].step * read.on[slot].repeat > 1 || (Whole && read.on[slot].halo > 0)) return false;
    }
  }
  return true;
}
// Whether they allow the last two axes to be taken as one.
template <class Mapped>
inline constexpr bool joins_last_axes = go_straight_along<Mapped, true>(0) && go_straight_along<Mapped, false>(1);

struct WaysToRead {
  bool is_plain;
  bool is_mapped;
};

// What a DenseWalker asks about a tree's ports. Most trees have such plain ones, and so share their walker's code.
template <int Rank, int Outputs>
struct PlainPorts {
  using Viewed = NoReads;
  static constexpr int rank = Rank;
  static constexpr int outputs = Outputs;
  static constexpr int guesses = no_guesses;
  static constexpr int mapped = 1;
};

template <class Node, class Purpose>
struct PortsOf {
  static constexpr int rank = Node::needs.rank;
  static constexpr int count = Node::needs.ports;
  static constexpr int first = Purpose::unlisted_outputs;
  static constexpr int outputs = Purpose::outputs - first;
  static constexpr int guesses = guesses_for<Node, Purpose>();
  using Viewed = ViewsOf<Node, outputs>;
  using Equal = EqualParts<Node, Purpose>;
  static constexpr int mapped = Viewed::count > 0 ? count : 1;

  WEFT_LOCAL static constexpr PortNumbers<count> leaders = [] {
    using Groups = typename GroupingFor<Node, Purpose, guesses & shared_pixels>::type;
    PortNumbers<count> table = {};
    for (int port = 0; port < count; ++port) table.at[port] = Groups::leader(first + port) - first;
    return table;
  }();

  struct WaysOfPorts {
    WaysToRead at[Node::needs.ports];
  };
  WEFT_LOCAL static constexpr WaysOfPorts reading = [] {
    WaysOfPorts table = {};
    for (WaysToRead& ways : table.at) ways = {true, false};
    if constexpr (Viewed::count > 0) {
      const auto uses = uses_in<LikelyTerm<Node>, count>();
      for (const Read& view : Viewed::list.at)
        table.at[outputs + view.operand] = {uses[outputs + view.operand].access != Access::Shared, true};
    }
    return table;
  }();
};

// Rank 2 may have padded rows and broadcast operands. Any other rank must be dense, and is one long row; but with
// Reads, rank 3 is rows of whole pixels.
template <class Ports>
class DenseWalkerOf : public Walker {
  static constexpr int rank = Ports::rank;
  static constexpr int outputs = Ports::outputs;
  using Viewed = typename Ports::Viewed;
  static constexpr bool has_pixel_rows = rank == 3 && Viewed::count > 0;

 public:
  static constexpr int guesses = Ports::guesses;

  WEFT_INLINE DenseWalkerOf(Param* params, Cursor* cursors) : Walker{params}, cursors_(cursors) {}

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void leaf(const Leaf<T, Rank, Count, K>& node) {
    int leader = -1;
    if constexpr (Count > 1 && (guesses & shared_pixels) != 0) leader = Ports::leaders.at[port_];
    const int channels = leader < 0 ? 1 : Count;
    const Index bytes = channels * Index{sizeof(T)};
    Cursor cursor = {reinterpret_cast<std::byte*>(const_cast<T*>(node.data)) - (leader < 0 ? 0 : K * sizeof(T)), bytes,
                     0};
    if constexpr (Viewed::count > 0) {
      const WaysToRead ways = Ports::reading.at[port_];
      if (ways.is_mapped) take_mapped(node, cursor.data, leader, channels);
      if (!ways.is_plain) {
        ++port_;
        return;
      }
    }
    if constexpr (Rank == rank) {
      if (port_ == 0 && !begins_mapped()) begin(node.shape);
    }
    if constexpr (rank == 2) {
      fit_rows(node, channels, cursor);
    } else {
      fit_dense(node, channels);
      if constexpr (has_pixel_rows) cursor.row_bytes = length_ * bytes;
    }
    if constexpr (Count > 1) require(node.adjacent);
    if (leader >= 0 && leader != port_) {
      if constexpr (Viewed::count > 0) require(Ports::reading.at[leader].is_plain);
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

  // Whether the ports that a kernel of equal parts reads as one are so.
  [[nodiscard]] WEFT_FUSED bool has_equal_ports() const {
    const auto is_equal = [&](int port, int other) WEFT_FUSED_LAMBDA {
      if (port == other) return true;
      if constexpr (Viewed::count > 0) {
        if (Ports::reading.at[port].is_mapped != Ports::reading.at[other].is_mapped || mapped_[port] != mapped_[other])
          return false;
      }
      const Cursor& a = cursors_[port];
      const Cursor& b = cursors_[other];
      return a.data == b.data && (rank == 1 || (a.step == b.step && a.row_bytes == b.row_bytes));
    };
    return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      return (is_equal(I, Ports::Equal::numbers.port[Ports::first + I] - Ports::first) && ...);
    }(simd::Upto<Ports::count>());
  }

  // Sets a cursor for each Read. False if one would reach past its operand's rows.
  template <class Mapped>
  WEFT_FUSED bool aim(Mapped /*reads*/, Cursor* cursors) const {
    const auto aim_one = [&](Cursor& cursor, const Read& read) WEFT_FUSED_LAMBDA {
      const MappedMemory& memory = mapped_[outputs + read.operand];
      const AxisMap across = read.on[has_pixel_rows ? 2 : 1];
      const AxisMap along = read.on[0];
      cursor = {memory.data + across.offset * memory.row_bytes, 0, across.step * memory.row_bytes};
      if constexpr (has_pixel_rows) cursor.data += read.on[1].offset * shape_[2] * memory.pixel_bytes;
      return (read.takes_pixels || Ports::leaders.at[outputs + read.operand] < 0) &&
             (along.step == 1 ||
              (length_ - 1) * along.step + larger<Index>(along.halo, along.step - 1) < memory.length);
    };
    return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
      return (aim_one(cursors[I], Mapped::list.at[I]) && ...);
    }(simd::Upto<Mapped::count>());
  }

  // Whether each view gives the result's shape.
  [[nodiscard]] WEFT_FUSED bool views_fit() const {
    const auto fits_view = [&](const Read& view) WEFT_FUSED_LAMBDA {
      const MappedMemory& memory = mapped_[outputs + view.operand];
      constexpr int slot = has_pixel_rows ? 1 : 0;
      return mapped_length(memory.length, view.on[slot]) == shape_[rank - 1 - slot] &&
             mapped_length(memory.rows, view.on[slot + 1]) == rows_;
    };
    return [&]<int... I>(std::integer_sequence<int, I...>)
               WEFT_FUSED_LAMBDA { return (fits_view(Viewed::list.at[I]) && ...); }(simd::Upto<Viewed::count>());
  }

  [[nodiscard]] WEFT_INLINE bool has_steps_of_zero() const { return broadcasts_[1] > 0; }
  [[nodiscard]] WEFT_INLINE Extents shape() const { return extents_of(shape_); }
  [[nodiscard]] WEFT_FUSED bool fits() const { return fits_ && fault == nullptr && keeps_its_shape(); }
  [[nodiscard]] WEFT_INLINE Index rows() const { return merges_ ? 1 : rows_; }
  [[nodiscard]] WEFT_INLINE Index length() const { return merges_ ? shape_.size() : length_; }
  [[nodiscard]] WEFT_INLINE u64 bytes_written() const { return output_spans_[0]; }

 private:
  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void take_mapped(const Leaf<T, Rank, Count, K>& node, std::byte* data, int leader, int channels) {
    const Index rows = Rank > 1 ? node.shape[0] : 1;
    const MappedMemory memory = {data, rows, node.shape[Rank > 1 ? 1 : 0],
                                 rows > 1 ? node.strides[0] * Index{sizeof(T)} : 0, channels * Index{sizeof(T)}};
    mapped_[port_] = memory;
    require(Rank == rank && node.strides[Rank - 1] == channels && memory.row_bytes >= 0 &&
            (Count == 1 || node.adjacent));
    require(leader < 0 || (Ports::reading.at[leader].is_mapped && mapped_[leader] == memory));
    if constexpr (outputs == 0 && Rank == rank) {
      // With no destination, the first operand gives the shape.
      if (port_ == 0) {
        constexpr Read view = first_view();
        Shape<rank> shape;
        WEFT_UNROLL
        for (int k = 0; k < rank; ++k) shape[k] = larger<Index>(mapped_length(node.shape[k], view.on[rank - 1 - k]), 0);
        begin(shape);
      }
    }
    ++inputs_;
    has_full_rank_ = true;
    u64 row = static_cast<u64>(memory.length) * static_cast<u64>(memory.pixel_bytes);
    if constexpr (Rank == 3) {
      require(node.shape[2] == shape_[rank - 1] && node.strides[1] == node.shape[2] * channels);
      row *= static_cast<u64>(node.shape[2]);
    }
    merges_ =
        merges_ && (rank == 1 || (rank == 2 && joins_last_axes<Viewed> && static_cast<u64>(memory.row_bytes) == row));
    const u64 span = static_cast<u64>(rows - 1) * static_cast<u64>(memory.row_bytes) + row;
    keep_apart({data, 0, 0}, span, 0);
  }
  static consteval bool begins_mapped() {
    if constexpr (Viewed::count > 0) return Ports::reading.at[0].is_mapped;
    return false;
  }
  static consteval Read first_view() {
    for (const Read& view : Viewed::list.at) {
      if (view.operand == 0) return view;
    }
    return {};
  }

  WEFT_INLINE void require(bool condition) { fits_ = fits_ && condition; }

  WEFT_FUSED void begin(const Shape<rank>& shape) {
    WEFT_UNROLL
    for (int k = 0; k < rank; ++k) shape_[k] = shape[k];
    rows_ = rank == 2 || has_pixel_rows ? shape[0] : 1;
    length_ = rank == 2 ? shape[rank - 1] : has_pixel_rows ? shape[rank / 2] * shape[rank - 1] : shape.size();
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
    broadcast(1, input && channels == 1 && node.shape[Rank - 1] == 1, node.rigid_axes);
    cursor.step = 0;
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
  MappedMemory mapped_[Ports::mapped] = {};
};

template <class Node, class Purpose>
using DenseWalker =
    DenseWalkerOf<std::conditional_t<Node::needs.maps == 0 && guesses_for<Node, Purpose>() == no_guesses,
                                     PlainPorts<Node::needs.rank, Purpose::outputs - Purpose::unlisted_outputs>,
                                     PortsOf<Node, Purpose>>>;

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

// How many rows of results in turn read the same rows of operands, or 0 if Reads differ in that.
template <class Mapped, int Slot>
consteval int rows_in_a_group() {
  int group = 1;
  for (const Read& read : Mapped::list.at) {
    const int repeat = read.on[Slot].repeat;
    if (repeat > 1) group = group == 1 || group == repeat ? repeat : 0;
  }
  return group;
}

// A kernel's cursors move evenly, so where rows repeat it is called for each group of them.
template <class Mapped, int Slot, int Ports>
WEFT_FUSED void run_in_groups(Kernel kernel, Cursor* cursors, const Param* params, Index length, Index rows) {
  constexpr int group = rows_in_a_group<Mapped, Slot>();
  Index advances[Ports + Mapped::count];
  for (int i = 0; i < Ports + Mapped::count; ++i) {
    const bool repeats = i >= Ports && Mapped::list.at[i - Ports].on[Slot].repeat > 1;
    advances[i] = repeats ? std::exchange(cursors[i].row_bytes, 0) : group * cursors[i].row_bytes;
  }
  for (Index y = 0;;) {
    kernel(cursors, params, length, group, nullptr);
    if ((y += group) == rows) return;
    for (int i = 0; i < Ports + Mapped::count; ++i) cursors[i].data += advances[i];
  }
}

// Runs the kernel that makes some guesses, which hold, on what a DenseWalker has found.
template <class Purpose, class Node, int Guesses>
WEFT_FUSED bool launch_dense(const DenseWalker<Node, Purpose>& visitor, Cursor* cursors, const Param* params,
                             Index* count) {
  using Kernels = Variants<Node, Purpose, Guesses>;
  constexpr int first = Purpose::unlisted_outputs;
  const Extents shape = visitor.shape();
  const int tier = Kernels::choose({params, nullptr, Node::needs.positions > 0 ? &shape : nullptr});
  if (__builtin_expect(tier == Kernels::count, false)) return false;
  const Variant& variant = Kernels::table[tier];
  if (variant.kernel == nullptr) {
    if constexpr (first > 0 || Node::needs.ports != 2) return false;
    return copy_rows<Node::needs.rank>(cursors, visitor.length() * variant.uses[0].bytes, visitor.rows());
  }
  if constexpr (requires { Purpose::takes_one_row; }) {
    if (visitor.rows() > 1 || visitor.length() < variant.step) return false;
    if constexpr (requires { Purpose::most_elements; }) {
      if (visitor.length() > Purpose::most_elements) return false;
    }
    *count = visitor.length();
  }
  const bool too_short = visitor.length() < (simd::has_masked_moves && visitor.rows() == 1 ? 1 : variant.shortest_row);
  const bool streams = simd::on_x86 && visitor.bytes_written() >= streaming_bytes;
  if (__builtin_expect(too_short || streams || (visitor.has_steps_of_zero() && !variant.takes_broadcasts), false))
    return false;
  if constexpr (Node::needs.maps > 0) {
    bool done = false;
    Kernels::with_reads(tier, [&]<class Mapped>(Mapped reads) WEFT_FUSED_LAMBDA {
      constexpr int ports = first + Node::needs.ports;
      constexpr int slot = larger(Node::needs.rank - 1, 1);
      done = rows_in_a_group<Mapped, slot>() > 0 && visitor.aim(reads, cursors + ports);
      if (!done) return;
      if constexpr (rows_in_a_group<Mapped, slot>() > 1) {
        run_in_groups<Mapped, slot, ports>(variant.kernel, cursors, params, visitor.length(), visitor.rows());
      } else {
        variant.kernel(cursors, params, visitor.length(), visitor.rows(), nullptr);
      }
    });
    return done;
  } else {
    variant.kernel(cursors, params, visitor.length(), visitor.rows(), nullptr);
    return true;
  }
}

template <class Node>
consteval bool may_be_dense() {
  constexpr Needs needs = Node::needs;
  if constexpr (needs.sources == 0 && needs.maps > 0 && needs.rank == 3) return joins_last_axes<ViewsOf<Node, 0>>;
  return needs.sources == 0 && (needs.maps == 0 || needs.rank <= 2);
}

struct OutputAt {
  void* total;

  WEFT_FUSED bool operator()(const auto& /*visitor*/, Cursor& output) const {
    output = {static_cast<std::byte*>(total), 0, 0};
    return true;
  }
};

// False, with nothing done, if the job is not of that kind or has an error. For a purpose that has no destination,
// find_output(visitor, cursor) says where the output goes, or false. `count` gets the number of elements.
template <class Purpose, class Node, class FindOutput = OutputAt>
WEFT_FUSED bool run_dense_into(const Node& root, Index* count = nullptr, const FindOutput& find_output = {}) {
  if constexpr (!may_be_dense<Node>()) {
    return false;
  } else {
    using Visitor = DenseWalker<Node, Purpose>;
    constexpr int first = Purpose::unlisted_outputs;
    Cursor cursors[first + Node::needs.ports + ViewsOf<Node, Purpose::outputs - first>::count];
    Param params[Node::needs.params + 1];
    if constexpr (Node::needs.params == 0) params[0] = 0;
    if constexpr (Node::needs.maps > 0) __builtin_memset(cursors, 0, sizeof(Cursor) * (first + Node::needs.ports));
    Visitor visitor(params, cursors + first);
    RouteOf<Node>::follow(&root, visitor);
    if (__builtin_expect(!visitor.fits(), false)) return false;
    if constexpr (Node::needs.maps > 0) {
      if (!visitor.views_fit()) return false;
    }
    if constexpr (first > 0) {
      if (!find_output(visitor, cursors[0])) return false;
    }
    if constexpr ((Visitor::guesses & equal_parts) != 0) {
      if (!visitor.has_equal_ports() || !EqualParts<Node, Purpose>::have_equal_params(params))
        return launch_dense<Purpose, Node, fewer_guesses(Visitor::guesses)>(visitor, cursors, params, count);
    }
    return launch_dense<Purpose, Node, Visitor::guesses>(visitor, cursors, params, count);
  }
}

template <class Purpose, class Node>
WEFT_FUSED bool run_dense(const Node& root, void* total = nullptr, Index* count = nullptr) {
  return run_dense_into<Purpose>(root, count, OutputAt{total});
}

}  // namespace weft::detail::inline WEFT_ISA
