// The short way for a job whose schedule would take longer than its arithmetic. A stage, the border of one row, the
// extremes of long windows or a product of matrices is computed whole on the stack, and the dense path then reads it as
// memory.
#pragma once

#include <weft/eval/dense_loops.hpp>
#include <weft/eval/moves.hpp>
#include <weft/eval/plain.hpp>
#include <weft/eval/plain_products.hpp>
#include <weft/eval/plain_shape.hpp>
#include <weft/eval/pooling.hpp>
#include <weft/eval/ready_sources.hpp>
#include <weft/eval/siblings.hpp>
#include <weft/eval/stack_room.hpp>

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
template <Real V, class A, class B>
  requires is_plain_matrix<ProductOf<V, A, B>>
inline constexpr int small_sources<ProductOf<V, A, B>> = ProductOf<V, A, B>::needs.sources;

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

// The least or greatest float of each window along the rows.
template <class Node>
inline constexpr bool slides = false;
template <Reduction R, ReducedAxes Axes, Real V, int Rank, int Axis, class X>
inline constexpr bool slides<Sourced<Reducing<R, Axes>, V, Sourced<Windowing<Rank, Axis, 0, 0>, V, X>>> =
    (R == Reduction::Min || R == Reduction::Max) && Axes.is_last_alone() && Axes.drops && Rank <= 3 &&
    Axis == Rank - 2 && has_plain_shape<X>;
template <class Settings, class V, class Operand>
  requires slides<Sourced<Settings, V, Operand>>
inline constexpr int small_sources<Sourced<Settings, V, Operand>> = Sourced<Settings, V, Operand>::needs.sources;

template <class Node>
inline constexpr bool holds_slides = slides<Node>;
template <class Op, class V, class... Args>
inline constexpr bool holds_slides<Apply<Op, V, Args...>> = (holds_slides<Args> || ...);

template <class Root>
WEFT_FUSED bool run_on_memory(const Root& root) {
  return run_dense<ToDestinations<1>>(root) || run_dense_loops<1>(root);
}

// A rule for rebuilt(). The result has the node's values only if `fits` stays true.
class SmallStages : public StackRoom<16 << 10> {
 public:
  WEFT_FUSED SmallStages(const auto& destination, std::byte*& next, bool& fits) : StackRoom(destination, next, fits) {}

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
    const Leaf<V, 1>& row = memory_in(border.operand);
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

  // Short windows are better left to a loop in their reader's kernel.
  template <class Settings, class V, class Windows>
    requires slides<Sourced<Settings, V, Windows>>
  WEFT_FUSED Leaf<V, Settings::rank> computed(const Sourced<Settings, V, Windows>& extremes) const {
    constexpr int rank = Settings::rank;
    constexpr Index least_size = 12;
    const auto& operand = extremes.operand.operand;
    const Index size = extremes.operand.settings.settings.end;
    Shape<rank> shape = ShapeGuesser<rank>::of(operand);
    const Index rows = rank == 2 ? shape[0] : 1;
    const Index pitch = whole_registers<V>(shape[rank - 1]);
    Strides<rank> strides;
    strides[0] = pitch;
    strides[rank - 1] = 1;
    // With one result, a stream's frames must not broadcast.
    fits_ = fits_ && size >= least_size && size < shape[rank - 1] && extremes.operand.settings.settings.step == 1 &&
            rows > 0;
    V* const values = room_for<V>(rows, pitch);
    V* const spare = room_for<V>(1, pitch);
    const Index results = fits_ ? shape[rank - 1] - size + 1 : 0;
    V* const found = room_for<V>(rows, whole_registers<V>(results));
    const View<V, rank> stored_values(values, shape, strides);
    fits_ = fits_ && is_apart(operand) && run_on_memory(root_of(expression(operand), stored_values));
    shape[rank - 1] = results;
    if constexpr (rank == 2) strides[0] = whole_registers<V>(results);
    for (Index y = 0; y < (fits_ ? rows : 0); ++y) {
      slide_extreme(Settings::reduction, lane_type_of<V>(), reinterpret_cast<std::byte*>(found + y * strides[0]),
                    reinterpret_cast<std::byte*>(values + y * pitch), reinterpret_cast<std::byte*>(spare), results,
                    size);
    }
    return {found, shape, strides};
  }

  template <Real V, class A, class B>
    requires is_plain_matrix<ProductOf<V, A, B>>
  WEFT_FUSED Leaf<V, 2> computed(const ProductOf<V, A, B>& product) const {
    // Past this a schedule costs little, and much would be lost if the rest of the job then needed one.
    constexpr Index most_products = 1 << 18;
    const Leaf<V, 2> a = memory_in((*this)(item<0>(product.operand.args)));
    const Leaf<V, 2> b = memory_in((*this)(item<1>(product.operand.args)));
    const Leaf<V, 2> out(room_for<V>(a.shape[0], b.shape[1]), Shape{a.shape[0], b.shape[1]}, Strides{b.shape[1], 1});
    fits_ = fits_ && a.shape[1] <= bytes && a.shape[0] * a.shape[1] * b.shape[1] <= most_products &&
            (a.rigid_axes | b.rigid_axes) == 0 && is_apart(a) && is_apart(b) && multiply_matrices(out, a, b);
    return out;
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
};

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
  if constexpr (needs.sources > 0 && needs.stages <= 1 &&
                (needs.rank == 1 ||
                 (needs.rank == 2 && (needs.stages == 1 || holds_slides<Root> || holds_plain_products<Root>)))) {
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
  } else if constexpr (is_lone_product<Root>) {
    return run_lone_product(root);
  } else if constexpr (Outputs == 1 && has_small_stages<Root>()) {
    return run_moved(root) || run_small_stages(Root(root)) || run_dense_loops<Outputs>(root);
  } else if constexpr (Outputs == 1 && Root::needs.rank >= 3) {
    return run_moved(root) || run_pooled(root) || run_dense_loops<Outputs>(root);
  } else {
    return run_moved(root) || run_dense_loops<Outputs>(root);
  }
}

}  // namespace weft::detail::inline WEFT_ISA
