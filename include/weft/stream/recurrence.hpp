// The vector loop of a scan: its function as a plan, whose lanes are rows and whose states stay in registers.
#pragma once

#include <weft/simd/quads.hpp>
#include <weft/stream/fading.hpp>
#include <weft/stream/scan_job.hpp>

namespace weft::detail::inline WEFT_ISA {

// What a scan's loops know of it. `Types` are those of the operands' elements. `Step` is the node
// of the next states and the outputs. If the only output is the state as cleared, `Emit` is the node that makes it.
template <ScanCounts Counts, class StepNode, class EmitNode, class... Types>
struct ScanForm {
  static constexpr ScanCounts counts = Counts;
  static constexpr bool emits = !std::is_void_v<EmitNode>;
  using Step = StepNode;
  using Emit = EmitNode;
  template <int At>
  using Type = std::tuple_element_t<At, std::tuple<Types...>>;
  template <int At>
  using Raw = typename Input<0, RawOf<Type<At>>>::Stored;
  static constexpr Index largest_bytes = [] {
    Index most = 1;
    ((most = larger<Index>(most, sizeof(Types))), ...);
    return most;
  }();
};

// Calls visit(constant) for each number from First up to End.
template <int First, int End>
WEFT_FUSED void for_each_from(const auto& visit) {
  [&]<int... I>(std::integer_sequence<int, I...>)
      WEFT_FUSED_LAMBDA { (visit(std::integral_constant<int, First + I>{}), ...); }(simd::Upto<End - First>());
}

// Registers that a plan takes for an address of elements of type T.
template <class T, class Pack>
struct InRegisters {
  Pack pack;

  template <class L, int N>
  [[nodiscard]] WEFT_FUSED simd::Pack<L, N> load() const {
    if constexpr (ComplexElement<L>) {
      return pack;
    } else if constexpr (ShortFloat<T>) {
      return simd::decode<T>(pack);
    } else {
      return simd::convert<L>(simd::as<T>(pack));
    }
  }
};

// A state's raw elements between two steps. Those that plans take apart as they load them stay in memory.
template <class Raw, int N>
struct Held {
  template <class T>
  [[nodiscard]] WEFT_FUSED const T* address() const {
    return reinterpret_cast<const T*>(bytes);
  }
  WEFT_FUSED void read(const std::byte* lanes) { __builtin_memcpy(bytes, lanes, sizeof bytes); }
  WEFT_FUSED void write(std::byte* lanes) const { __builtin_memcpy(lanes, bytes, sizeof bytes); }
  WEFT_FUSED void take(const auto& next) { simd::store(reinterpret_cast<Raw*>(bytes), next); }

  alignas(Raw) std::byte bytes[N * sizeof(Raw)];
};

template <class Raw, int N>
  requires(std::is_arithmetic_v<Raw> || Real<typename PartType<Raw>::type>)
struct Held<Raw, N> {
  template <class T>
  [[nodiscard]] WEFT_FUSED InRegisters<T, simd::Pack<Raw, N>> address() const {
    return {pack};
  }
  WEFT_FUSED void read(const std::byte* lanes) {
    using Part = typename PartType<Raw>::type;
    // A lone element fills its register: GCC would pass part of one through memory.
    const auto repeated = [&](int part) WEFT_FUSED_LAMBDA {
      Part value;
      __builtin_memcpy(&value, lanes + part * Index{sizeof value}, sizeof value);
      return simd::repeated<1>(simd::splat(value));
    };
    if constexpr (N == 1 && HasParts<Raw>) {
      pack = {repeated(0), repeated(1)};
    } else if constexpr (N == 1) {
      pack = repeated(0);
    } else if constexpr (HasParts<Raw>) {
      pack = simd::load_complex<Part, N>(reinterpret_cast<const Raw*>(lanes));
    } else {
      pack = simd::load<Raw, N>(lanes);
    }
  }
  WEFT_FUSED void write(std::byte* lanes) const { simd::store(reinterpret_cast<Raw*>(lanes), pack); }
  WEFT_FUSED void take(const simd::Pack<Raw, N>& next) { pack = next; }

  simd::Pack<Raw, N> pack;
};

// A port's lanes are `step` steps into its tile if it moves.
template <class Form, int N, class States>
struct StepPlace {
  const States& states;
  std::byte* const* lanes;
  Index step;

  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED auto address() const {
    if constexpr (At < Form::counts.states) {
      return item<At>(states).template address<T>();
    } else {
      const std::byte* const first = lanes[At] + (Form::counts.moves(At) ? step * N * Count * Index{sizeof(T)} : 0);
      if constexpr (N == 1 && Count == 1 && (std::is_arithmetic_v<T> || Real<typename PartType<T>::type>)) {
        Held<T, 1> lone;
        lone.read(first);
        return lone.template address<T>();
      } else {
        return reinterpret_cast<const T*>(first);
      }
    }
  }
};

// Moves a few steps between a tile's rows and its lanes, as squares of quads.
template <class T, int N>
class Transposer {
  using F = std::conditional_t<sizeof(T) == 4, float, double>;
  using V = simd::Reg<F>;
  static constexpr int side = simd::quad_width<F>;
  static constexpr int width = simd::width<F>;

 public:
  static constexpr bool exists = N >= width && (sizeof(T) == 4 || sizeof(T) == 8);

  template <bool ToLanes>
  WEFT_FUSED static void move(const ScanTile& tile, std::byte* lanes, Index step, Index rows) {
    WEFT_UNROLL
    for (int lane = 0; lane < N; lane += width) {
      WEFT_UNROLL
      for (int i = 0; i < steps_transposed; i += side) {
        const Square square = {tile.rows + lane, (step + i) * Index{sizeof(F)},
                               lanes + ((step + i) * N + lane) * Index{sizeof(F)}};
        if (width == 16 && rows <= 8) {
          ToLanes ? square.template read<2>() : square.template write<2>();
        } else {
          ToLanes ? square.template read<simd::quads_in_register>() : square.template write<simd::quads_in_register>();
        }
      }
    }
  }

 private:
  struct Square {
    std::byte* const* rows;
    Index offset;
    std::byte* lanes;

    template <int Quads>
    WEFT_FUSED void read() const {
      V square[side];
      WEFT_UNROLL
      for (int k = 0; k < side; ++k) {
        square[k] = simd::from_quads([&](int q) WEFT_FUSED_LAMBDA {
          simd::Quad<F> quad = {};
          if (q < Quads) __builtin_memcpy(&quad, rows[q * side + k] + offset, sizeof quad);
          return quad;
        });
      }
      simd::transpose_quads(square);
      WEFT_UNROLL
      for (int k = 0; k < side; ++k) simd::store_register<F>(lanes + k * N * Index{sizeof(F)}, square[k]);
    }

    template <int Quads>
    WEFT_FUSED void write() const {
      V square[side];
      WEFT_UNROLL
      for (int k = 0; k < side; ++k) square[k] = simd::load_register<F>(lanes + k * N * Index{sizeof(F)});
      simd::transpose_quads(square);
      WEFT_UNROLL
      for (int k = 0; k < side; ++k) {
        simd::for_each_quad(square[k], [&](int q, simd::Quad<F> quad) WEFT_FUSED_LAMBDA {
          if (q < Quads) __builtin_memcpy(rows[q * side + k] + offset, &quad, sizeof quad);
        });
      }
    }
  };
};

template <class Form, class Term,
          class Indices = simd::Upto<Form::counts.states + (Form::emits ? 0 : Form::counts.outputs)>>
struct StepPlan;
template <class Form, class Term, int... I>
struct StepPlan<Form, Term, std::integer_sequence<int, I...>>
    : LowerBundle<Term,
                  Input<0, typename Form::template Raw<(
                               I < Form::counts.states ? I : I - Form::counts.states + Form::counts.ports())>>...> {};

// The loop of one tier's term. It melts into the function that built the step, so that the compiler sees which scalars
// are the same, and computes once what the step repeats.
template <class Form, class Term, bool HasRows>
class Recurrence {
  using Plan = typename StepPlan<Form, Term>::type;
  static constexpr ScanCounts counts = Form::counts;

 public:
  static constexpr int lanes = HasRows && Plan::weight.widest <= 8 ? larger(8, simd::width<float>) : 1;
  static constexpr Index tile_steps =
      smaller<Index>(4096 / lanes, lanes == 1 ? 2048 : most_transposed_bytes) / larger<Index>(Form::largest_bytes, 4) &
      -steps_transposed;

  WEFT_FUSED static void run(const Strided* operands, const ScanBox& box, const Param* params) {
    decltype(lanes_for(simd::Upto<counts.all()>())) memory;
    std::byte* first[counts.all()];
    ScanTile tiles[counts.all()];
    for_each_from<0, counts.all()>([&](auto at)
                                       WEFT_FUSED_LAMBDA { tiles[at].lanes = first[at] = item<at>(memory).bytes; });
    ScanTiles tiling(operands, tiles, counts, box, lanes, tile_steps);
    while (tiling.next()) {
      for (Index row = 0, rows = tiling.rows(); row < rows; row += lanes) {
        copy_held<true, counts.ports()>(tiles, first, row);
        // Subnormal states are rare, so they are only watched for. The tile still holds its inputs if one shows.
        for (bool clears = false; !take_tile(tiles, first, row, rows, tiling.steps(), params, clears);) clears = true;
        copy_held<false, counts.states>(tiles, first, row);
      }
    }
  }

 private:
  template <int At>
  struct Lanes {
    // With a little to spare, as a load waits for a store that is a multiple of 4 KiB away.
    static constexpr Index count = lanes * (counts.moves(At) ? tile_steps + 3 * steps_transposed : 1);

    alignas(simd::register_bytes) std::byte bytes[count * sizeof(typename Form::template Raw<At>)];
  };

  template <int... At>
  static Slots<Lanes<At>...> lanes_for(std::integer_sequence<int, At...>);
  template <int... At>
  static Slots<Held<typename Form::template Raw<At>, lanes>...> states_for(std::integer_sequence<int, At...>);
  template <int... At>
  static Slots<SubnormalWatch<typename Form::template Type<At>, lanes>...> watches_for(
      std::integer_sequence<int, At...>);
  using States = decltype(states_for(simd::Upto<counts.states>()));
  using Watches = decltype(watches_for(simd::Upto<counts.states>()));
  using Place = StepPlace<Form, lanes, States>;

  // One step of a group of adjacent rows.
  template <bool ToLanes, int At>
  WEFT_FUSED static void copy(std::byte* in_lanes, std::byte* in_rows, Index row) {
    constexpr Index bytes = sizeof(typename Form::template Raw<At>);
    in_rows += row * bytes;
    __builtin_memcpy(ToLanes ? in_lanes : in_rows, ToLanes ? in_rows : in_lanes, lanes * bytes);
  }

  // The ports before End that do not move.
  template <bool ToLanes, int End>
  WEFT_FUSED static void copy_held(const ScanTile* tiles, std::byte* const* first, Index row) {
    for_each_from<0, (lanes > 1 ? End : 0)>([&](auto at) WEFT_FUSED_LAMBDA {
      if constexpr (!counts.moves(at)) {
        if (tiles[at].mover == ScanMover::KernelCopying) copy<ToLanes, at>(first[at], tiles[at].rows[0], row);
      }
    });
  }

  // The steps from `begin` up to `end`, of the operands that the library has left.
  template <int First, int End>
  WEFT_FUSED static void move(const ScanTile* tiles, std::byte* const* first, Index begin, Index end, Index row,
                              Index rows) {
    for_each_from<First, (lanes > 1 ? End : First)>([&](auto at) WEFT_FUSED_LAMBDA {
      using Raw = typename Form::template Raw<at>;
      const ScanTile& tile = tiles[at];
      if constexpr (Transposer<Raw, lanes>::exists) {
        if (tile.mover == ScanMover::KernelTransposing)
          return Transposer<Raw, lanes>::template move<counts.is_input(First)>(tile, first[at], begin, rows);
      }
      if (tile.mover != ScanMover::KernelCopying) return;
      std::byte* in_rows = tile.rows[0] + begin * tile.step_bytes;
      for (Index step = begin, apart = tile.step_bytes; step < end; ++step, in_rows += apart)
        copy<counts.is_input(First), at>(first[at] + step * lanes * Index{sizeof(Raw)}, in_rows, row);
    });
  }

  // False, with the states as they were, if one was subnormal and it did not clear them.
  WEFT_FUSED static bool take_tile(const ScanTile* tiles, std::byte* const* first, Index row, Index rows, Index steps,
                                   const Param* params, bool clears) {
    const Plan plan(params);
    States states;
    Watches watches = {};
    for_each_from<0, counts.states>([&](auto at) WEFT_FUSED_LAMBDA { item<at>(states).read(first[at]); });
    for (Index begin = 0, end = 0; begin < steps; begin = end) {
      end = lanes == 1 ? steps : smaller(begin + steps_transposed, steps);
      if (!clears) move<counts.states, counts.states + counts.inputs>(tiles, first, begin, end, row, rows);
      Index step = begin;
      do {
        take_step(plan, states, watches, first, step, params, clears);
      } while (++step < end);
      move<counts.ports(), counts.all()>(tiles, first, begin, end, row, rows);
    }
    bool saw_one = false;
    for_each_from<0, counts.states>([&](auto at) WEFT_FUSED_LAMBDA { saw_one |= item<at>(watches).saw_one(); });
    if (saw_one && !clears) return false;
    for_each_from<0, counts.states>([&](auto at) WEFT_FUSED_LAMBDA { item<at>(states).write(first[at]); });
    return true;
  }

  WEFT_FUSED static void take_step(const Plan& plan, States& states, Watches& watches, std::byte* const* first,
                                   Index step, const Param* params, bool clears) {
    auto results = plan.template eval<lanes>(Place{states, first, step});
    for_each_from<0, counts.states>([&](auto at) WEFT_FUSED_LAMBDA {
      if constexpr (Fades<typename Form::template Type<at>>) {
        item<at>(watches).see(item<at>(results));
        if (__builtin_expect(clears, false)) {
          keep_the_branch();
          // The state before comes from memory, so that the usual steps need not keep it.
          item<at>(states).read(first[at]);
          item<at>(states).take(item<at>(results) = without_faded(item<at>(results), item<at>(states).pack));
          item<at>(states).write(first[at]);
        }
      }
      item<at>(states).take(item<at>(results));
    });
    for_each_from<counts.ports(), counts.all()>([&](auto at) WEFT_FUSED_LAMBDA {
      using Raw = typename Form::template Raw<at>;
      Raw* const out = reinterpret_cast<Raw*>(first[at]) + step * lanes;
      if constexpr (Form::emits) {
        const LoweredTo<Raw, WidestTerm<typename Form::Emit>> emit(params + Form::Step::needs.params);
        simd::store(out, emit.template eval<lanes>(Place{states, first, step}));
      } else {
        simd::store(out, item<at - counts.ports() + counts.states>(results));
      }
    });
  }
};

}  // namespace weft::detail::inline WEFT_ISA
