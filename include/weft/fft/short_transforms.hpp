// The short way for transforms of rows, whose schedule would take longer than their arithmetic. What lies between them
// and memory is computed on the stack, by the dense path.
#pragma once

#include <weft/fft/transforms.hpp>

namespace weft::detail::inline WEFT_ISA {

// How many of a tree's sources are transforms along the last axis, with no other source above them.
template <class Node>
inline constexpr int row_transforms = 0;
template <class Op, class V, class... Args>
inline constexpr int row_transforms<Apply<Op, V, Args...>> = (row_transforms<Args> + ...);
template <class Node, class Extra>
inline constexpr int row_transforms<With<Node, Extra>> = row_transforms<Node>;
template <class Tag, class X, class Body>
inline constexpr int row_transforms<Let<Tag, X, Body>> = row_transforms<X> + row_transforms<Body>;
template <Transform Kind, int Axis, class V, class Operand>
  requires(Axis == Operand::needs.rank - 1 && Operand::needs.positions == 0)
inline constexpr int row_transforms<Sourced<Transforming<Kind, Axis>, V, Operand>> = 1 + row_transforms<Operand>;

// Rows of adjacent elements.
template <class T>
struct DenseRows {
  T* data = nullptr;
  Index count = 0;
  Index pitch = 0;  // in elements
};

template <class T, int Rank>
WEFT_FUSED bool find_rows(const Leaf<T, Rank>& leaf, Index length, DenseRows<T>& rows) {
  rows = {const_cast<T*>(leaf.data), Rank == 1 ? 1 : leaf.shape[0], Rank == 1 ? length : leaf.strides[0]};
  return leaf.shape[Rank - 1] == length && leaf.strides[Rank - 1] == 1 && rows.count > 0 && rows.pitch >= length;
}

// A rule for rebuilt(). The result has the node's values only if `fits` stays true.
// It has less room than a schedule, so it never serves a job that needs a Scratch.
class ShortTransforms : public StackRoom<40 << 10> {
 public:
  WEFT_FUSED ShortTransforms(const auto& destination, std::byte*& next, bool& fits)
      : StackRoom(destination, next, fits) {}

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (row_transforms<Node> == 0) {
      return node;
    } else {
      return computed(node);
    }
  }

  // find_output(rows, length, out) says where the results go, or false.
  template <Transform Kind, int Axis, class V, class Operand>
  WEFT_FUSED void run(const Sourced<Transforming<Kind, Axis>, V, Operand>& source, const auto& find_output) const {
    using In = typename Operand::Value;
    const FftPlan& plan = *source.settings.plan;
    DenseRows<In> in;
    DenseRows<V> out;
    auto operand = (*this)(source.operand);
    fits_ = fits_ && is_apart(operand) && lay_down(operand, input_length(Kind, plan.length), in) &&
            find_output(in.count, output_length(Kind, plan.length), out) &&
            (in.count == 1 ? plan.work_bytes[is_real(Kind)] : work_bytes_for(plan, Kind, in.count)) <= end_ - next_;
    if (!fits_) return;
    transform(plan, Kind, {out.data, in.data, in.count, out.pitch * Index{sizeof(V)}, in.pitch * Index{sizeof(In)}},
              next_);
  }

 private:
  WEFT_FUSED auto computed(const auto& node) const { return rebuilt(node, *this); }

  template <class Settings, class V, class Operand>
  WEFT_FUSED auto computed(const Sourced<Settings, V, Operand>& source) const {
    DenseRows<V> rows;
    Index columns = 0;
    run(source, [&](Index count, Index length, DenseRows<V>& out) WEFT_FUSED_LAMBDA {
      const bool has_room = take_room(count, columns = length, rows);
      out = rows;
      return has_room;
    });
    if constexpr (Operand::needs.rank == 1) {
      return Leaf<V, 1>(rows.data, Shape{columns}, Strides{1});
    } else {
      return Leaf<V, 2>(rows.data, Shape{rows.count, columns}, Strides{rows.pitch, 1});
    }
  }

  template <class T, int Rank>
  WEFT_FUSED bool lay_down(const Leaf<T, Rank>& leaf, Index length, DenseRows<T>& rows) const {
    return find_rows(leaf, length, rows);
  }
  template <class Node, class T>
  WEFT_FUSED bool lay_down(const With<Node, Buffer>& owner, Index length, DenseRows<T>& rows) const {
    return lay_down(owner.node, length, rows);
  }
  template <class Node, class T>
  WEFT_FUSED bool lay_down(const Node& node, Index length, DenseRows<T>& rows) const {
    constexpr int rank = Node::needs.rank;
    return run_dense_into<ToTile>(node, nullptr, [&](const auto& visitor, Cursor& output) WEFT_FUSED_LAMBDA {
      const Extents shape = visitor.shape();
      if (shape.length[rank - 1] != length || !take_room(rank == 1 ? 1 : shape.length[0], length, rows)) return false;
      output = {reinterpret_cast<std::byte*>(rows.data), sizeof(T), length * Index{sizeof(T)}};
      return true;
    });
  }

  template <class T>
  WEFT_FUSED bool take_room(Index count, Index length, DenseRows<T>& rows) const {
    if (count > bytes || count * length * Index{sizeof(T)} > end_ - next_) return false;
    rows = {reinterpret_cast<T*>(next_), count, length};
    next_ += (count * length * Index{sizeof(T)} + 63) & -64;
    return true;
  }
};

template <class Node>
WEFT_FUSED const auto& without_owner(const Node& node) {
  return node;
}
template <class Node>
WEFT_FUSED const auto& without_owner(const With<Node, Buffer>& owner) {
  return owner.node;
}

template <class Out, class Node>
inline constexpr bool writes_in_place = false;
template <class V, int Rank, class Settings, class Operand>
inline constexpr bool writes_in_place<Leaf<V, Rank>, Sourced<Settings, V, Operand>> = Operand::needs.rank == Rank;

template <class Out, class Node>
using OneStore = Apply<Store, void, Apply<Together, Together, Out>, Apply<Together, Together, Node>>;

// Never inlined, so that its buffer is not on the stack beneath a schedule's.
template <class T, int Rank, class Node>
[[gnu::noinline]] bool run_short_transforms(const OneStore<Leaf<T, Rank>, Node>& root) {
  alignas(64) std::byte buffer[ShortTransforms::bytes];
  std::byte* next = buffer;
  bool fits = true;
  const Leaf<T, Rank>& destination = item<0>(item<0>(root.args).args);
  const auto& values = without_owner(item<0>(item<1>(root.args).args));
  const ShortTransforms rule(destination, next, fits);
  if constexpr (writes_in_place<Leaf<T, Rank>, std::remove_cvref_t<decltype(values)>>) {
    rule.run(values, [&](Index count, Index length, DenseRows<T>& out)
                         WEFT_FUSED_LAMBDA { return find_rows(destination, length, out) && out.count == count; });
    return fits;
  } else {
    auto computed = rule(root);
    return fits && run_dense<ToDestinations<1>>(computed);
  }
}

// Every unscheduled assignment with a source ends here, and finds this overload by its argument.
template <int Outputs, class T, int Rank, class Node>
  requires(Rank <= 2 && row_transforms<Node> > 0 && row_transforms<Node> == Node::needs.sources)
WEFT_FUSED bool run_dense_loops(const OneStore<Leaf<T, Rank>, Node>& root) {
  return run_short_transforms(OneStore<Leaf<T, Rank>, Node>(root));
}

}  // namespace weft::detail::inline WEFT_ISA
