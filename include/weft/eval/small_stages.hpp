// The short way for a job whose schedule would take longer than its arithmetic. A stage, or the border of one row, is
// computed whole on the stack, and the dense path then reads it as memory.
#pragma once

#include <weft/eval/dense_loops.hpp>
#include <weft/eval/plain.hpp>
#include <weft/eval/ready_sources.hpp>
#include <weft/eval/siblings.hpp>

namespace weft::detail::inline WEFT_ISA {

// A stage's values in memory. It binds as the stage does, so the two share their reader's kernel.
template <class Stage, class Lane>
struct OnStack : Leaf<Lane, Stage::needs.rank> {
  using Value = typename Stage::Value;
};
template <class Stage, class Lane, class C, int AtPort, int AtParam>
struct Bind<OnStack<Stage, Lane>, C, AtPort, AtParam> : Bind<Stage, C, AtPort, AtParam> {};

template <class Node>
inline constexpr bool is_one_row = false;
template <Real V>
inline constexpr bool is_one_row<Leaf<V, 1>> = true;
template <class Node>
inline constexpr bool is_one_row<With<Node, Buffer>> = is_one_row<Node>;

// How many of a tree's sources can be computed on the stack.
template <class Node>
inline constexpr int small_sources = 0;
template <class Op, class V, class... Args>
inline constexpr int small_sources<Apply<Op, V, Args...>> = (small_sources<Args> + ...);
template <class Node, class Extra>
inline constexpr int small_sources<With<Node, Extra>> = small_sources<Node>;
template <class Tag, class X, class Body>
inline constexpr int small_sources<Let<Tag, X, Body>> = small_sources<X> + small_sources<Body>;
template <class Settings, class V, class Operand>
inline constexpr int small_sources<Sourced<Settings, V, Operand>> = small_sources<Operand>;
template <class Fill, Real V, class Operand>
inline constexpr int small_sources<Sourced<Padding<Fill, 0>, V, Operand>> = is_one_row<Operand> ? 1 : 0;

// Its lane must not depend on a tier.
template <class Operand>
consteval bool is_small_stage() {
  if constexpr (small_sources<Operand> == Operand::needs.sources && Operand::needs.positions == 0 &&
                !ComplexNode<Operand>) {
    return !SourceBounds<OwnStage, Operand>::varies;
  }
  return false;
}
template <class V, class Operand>
inline constexpr int small_sources<Sourced<OwnStage, V, Operand>> =
    is_small_stage<Operand>() ? Operand::needs.sources + 1 : 0;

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
};

// A rule for rebuilt(). The result has the node's values only if `fits` stays true.
class SmallStages {
 public:
  static constexpr Index bytes = 16 << 10;

  WEFT_FUSED SmallStages(const auto& destination, std::byte*& next, bool& fits)
      : written_(destination.data),
        written_bytes_(OverlapFinder::span_of(destination)),
        next_(next),
        end_(next + bytes),
        fits_(fits) {}

  template <class Node>
  WEFT_FUSED auto operator()(const Node& node) const {
    if constexpr (small_sources<Node> == 0) {
      return node;
    } else {
      return computed(node);
    }
  }
  WEFT_FUSED auto operand(const auto& node) const { return (*this)(node); }

 private:
  WEFT_FUSED auto computed(const auto& node) const { return rebuilt(node, *this); }

  template <class Fill, class V, class Operand>
  WEFT_FUSED Leaf<V, 1> computed(const Sourced<Padding<Fill, 0>, V, Operand>& border) const {
    const Leaf<V, 1>& row = row_of(border.operand);
    fits_ = fits_ && row.strides[0] == 1 && row.shape[0] <= bytes && is_apart(row);
    const Index length = fits_ ? border.settings.short_length(row.shape[0]) : 0;
    V* const values = room_for<V>(1, length);
    if (fits_) border.settings.fill_short(values, row.data, length);
    return {values, Shape{length}, Strides{1}};
  }

  template <class V, class Operand>
  WEFT_FUSED auto computed(const Sourced<OwnStage, V, Operand>& stage) const {
    using Lane = LaneOfStage<Operand>;
    constexpr int rank = Operand::needs.rank;
    auto node = (*this)(stage.operand);
    Shape<rank> shape;
    Strides<rank> strides;
    Lane* values = nullptr;
    fits_ = fits_ && is_apart(node) &&
            run_dense_into<ToTile>(node, nullptr, [&](const auto& visitor, Cursor& output) WEFT_FUSED_LAMBDA {
              const Extents extents = visitor.shape();
              WEFT_UNROLL
              for (int k = 0; k < rank; ++k) shape[k] = extents.length[k];
              const Index pitch = visitor.rows() == 1 ? shape[rank - 1] : whole_registers<Lane>(shape[rank - 1]);
              strides[0] = pitch;
              strides[rank - 1] = 1;
              values = room_for<Lane>(rank == 2 ? shape[0] : 1, pitch);
              output = {reinterpret_cast<std::byte*>(values), sizeof(Lane), pitch * Index{sizeof(Lane)}};
              return fits_;
            });
    return OnStack<Sourced<OwnStage, V, Operand>, Lane>{{values, shape, strides}};
  }

  template <class V>
  WEFT_FUSED static const Leaf<V, 1>& row_of(const Leaf<V, 1>& row) {
    return row;
  }
  template <class Node>
  WEFT_FUSED static const auto& row_of(const With<Node, Buffer>& owner) {
    return row_of(owner.node);
  }

  template <class T>
  WEFT_FUSED static Index whole_registers(Index length) {
    return (smaller(length, bytes + 1) + simd::width<T> - 1) & -simd::width<T>;
  }
  template <class T>
  WEFT_FUSED T* room_for(Index rows, Index pitch) const {
    fits_ = fits_ && pitch > 0 && pitch <= bytes && rows <= bytes && rows * pitch * Index{sizeof(T)} <= end_ - next_;
    return reinterpret_cast<T*>(
        std::exchange(next_, next_ + (fits_ ? whole_registers<T>(rows * pitch) * Index{sizeof(T)} : 0)));
  }
  template <class Node>
  [[nodiscard]] WEFT_FUSED bool is_apart(const Node& node) const {
    Param unused[Node::needs.params + 1];
    OverlapFinder finder = {{unused}, written_, written_bytes_};
    walk(node, finder);
    return finder.apart;
  }

  const void* written_;
  u64 written_bytes_;
  std::byte*& next_;
  std::byte* end_;
  bool& fits_;
};

template <class Root>
WEFT_FUSED bool run_on_memory(const Root& root) {
  return run_dense<ToDestinations<1>>(root) || run_dense_loops<1>(root);
}

// Never inlined, so that its buffer is not on the stack beneath a schedule's.
template <class Root>
[[gnu::noinline]] bool run_small_stages(const Root& root) {
  alignas(simd::register_bytes) std::byte buffer[SmallStages::bytes];
  std::byte* next = buffer;
  bool fits = true;
  auto computed = SmallStages(item<0>(item<0>(root.args).args), next, fits)(root);
  return fits && run_on_memory(computed);
}

// Several stages are left to the schedule, which shares equal ones and runs siblings together.
template <class Root>
consteval bool has_small_stages() {
  constexpr Needs needs = Root::needs;
  if constexpr (needs.sources > 0 && needs.stages <= 1 && (needs.rank == 1 || (needs.rank == 2 && needs.stages == 1))) {
    if constexpr (small_sources<Root> > 0) {
      using Computed = decltype(std::declval<SmallStages>()(std::declval<Root>()));
      return Computed::needs.sources == 0 || HasDenseLoops<Computed>;
    }
  }
  return false;
}

// False, with nothing written, if the job needs a schedule or has an error.
template <int Outputs, class Root>
WEFT_FUSED bool run_unscheduled(const Root& root) {
  if constexpr (Root::needs.sources == 0) {
    return run_dense<ToDestinations<Outputs>>(root) || run_plain<Outputs>(root);
  } else if constexpr (has_ready_sources<Root>) {
    bool are_ready = true;
    auto in_memory = ReadySources{are_ready}(root);
    return are_ready && run_unscheduled<Outputs>(in_memory);
  } else if constexpr (Outputs == 1 && has_small_stages<Root>()) {
    return run_small_stages(Root(root));
  } else {
    return run_dense_loops<Outputs>(root);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
