// A recurrence along the last axis, with states that carry over from one call to the next.
#pragma once

#include <weft/stream/scalar_recurrence.hpp>
#include <weft/stream/scan_operands.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// The element types of the ports that a node has captured. A table is read through its params, and stands as a byte.
template <class Node>
struct PortTypes : std::conditional<(Node::needs.ports > 0), List<u8>, List<>> {};
template <class Node>
  requires requires { typename Node::Stored; }
struct PortTypes<Node> : std::type_identity<List<typename Node::Stored>> {};
template <class Node, class Extra>
struct PortTypes<With<Node, Extra>> : PortTypes<Node> {};
template <class Op, class V, class... Args>
struct PortTypes<Apply<Op, V, Args...>>
    : std::type_identity<decltype((List<>{} + ... + typename PortTypes<Args>::type{}))> {};
template <class Tag, class X, class Body>
struct PortTypes<Let<Tag, X, Body>>
    : std::type_identity<decltype(typename PortTypes<X>::type{} + typename PortTypes<Body>::type{})> {};

// A view with no elements, through which a step's values are read or stored as the operand's are.
template <int Rank, class Operand>
WEFT_FUSED auto stand_in_for(const Operand& operand) {
  using T = typename Operand::value_type;
  if constexpr (Quantized<T>) {
    return View<T, Rank>(nullptr, Shape<Rank>(), Strides<Rank>(), operand.quantization());
  } else {
    return View<T, Rank>();
  }
}

// Collects a step's params, and describes what its function has captured.
template <ScanCounts Counts>
struct StepCollector : Walker {
  Strided* operands;
  const Footprint* outputs;
  Index rows;
  bool is_plain = true;
  int port = 0;

  template <class T, int Rank, int Count, int K>
  WEFT_FUSED void leaf(const Leaf<T, Rank, Count, K>& node) {
    if (const int at = port++; at >= Counts.states + Counts.inputs) {
      describe(operands[at], node);
      is_plain &= Rank == 1 && (node.shape[0] == 1 || node.shape[0] == rows);
      WEFT_UNROLL
      for (int o = 0; o < Counts.outputs; ++o) is_plain &= Footprint::of(node).is_apart_from(outputs[o]);
    }
  }
  WEFT_FUSED void table(const auto& /*entries*/) { operands[port++].bytes = 0; }

  // Not through memory, where GCC would lose sight of which params are equal.
  template <class T>
  WEFT_FUSED void put(const T& value) {
    *param++ = __builtin_bit_cast(IntegerOf<8 * sizeof(T), false>, value);
  }
};

// Where a box's rows lie in an operand of a scan whose outputs have rank 1 or 2.
template <int Rank, bool Moves>
WEFT_FUSED Cursor cursor_of(const Strided& operand, Index bytes, const ScanBox& box, Index row) {
  if constexpr (Moves) {
    if (operand.holds_one_box) return {operand.data + row * box.steps * bytes, bytes, box.steps * bytes};
    const Index step = operand.strides[Rank - 1] * bytes;
    if constexpr (Rank == 1) return {operand.data + box.first_step * step, step, 0};
    const auto start = [&](Index at) WEFT_FUSED_LAMBDA {
      return operand.rows != nullptr ? static_cast<std::byte*>(operand.rows[at])
                                     : operand.data + at * operand.strides[0] * bytes;
    };
    std::byte* const first = start(box.first_row + row);
    const u64 pitch = bytes_after(start(box.first_row + smaller(row + 1, box.rows - 1)), first);
    return {first + box.first_step * step, step, static_cast<Index>(pitch)};
  } else {
    Index pitch = 0;
    for (int k = 0; Rank > 1 && k < operand.rank; ++k)
      pitch = operand.shape[k] > 1 ? operand.strides[k] * bytes : pitch;
    return {operand.data + (box.first_row + row) * pitch, 0, pitch};
  }
}

// Runs a box by the first tier whose guesses about the scalars hold, or on single numbers.
template <class Form, int Rank, class... Terms>
WEFT_FUSED void run_box(List<Terms...> /*tiers*/, const Strided* operands, const ScanBox& box, const Param* params) {
  constexpr bool has_scalars = Rank <= 2 && has_scalar_form<Form>();
  bool is_done = false;
  const auto by_tier = [&]<class Term>(Term /*term*/) WEFT_FUSED_LAMBDA {
    if constexpr (has_scalars && Rank == 1) {
      return true;
    } else if constexpr (has_scalars && Recurrence<Form, Term, true>::lanes == 1) {
      return Term::verify({params, nullptr});
    } else {
      is_done = Term::verify({params, nullptr});
      if (is_done) Recurrence<Form, Term, (Rank > 1)>::run(operands, box, params);
      return is_done;
    }
  };
  if (!has_scalars || box.rows > 2) static_cast<void>((by_tier(Terms{}) || ...));
  if constexpr (has_scalars) {
    for (Index row = 0; !is_done && row < (Rank == 1 ? 1 : box.rows); row += 2) {
      Cursor cursors[Form::counts.all()];
      for_each_from<0, Form::counts.all()>([&](auto at) WEFT_FUSED_LAMBDA {
        cursors[at] =
            cursor_of<Rank, Form::counts.moves(at)>(operands[at], sizeof(typename Form::template Type<at>), box, row);
      });
      if (Rank == 1 || row + 1 == box.rows) {
        ScalarRecurrence<Form, 1>::run(cursors, box.steps, params);
      } else if constexpr (Rank > 1) {
        ScalarRecurrence<Form, 2>::run(cursors, box.steps, params);
      }
    }
  }
}

// The box after one, among boxes of at most so many elements whose rows are neighbours along one axis. The first comes
// after a box of no rows, and one of no rows after the last.
template <int Rank>
WEFT_FUSED ScanBox box_after(const ScanBox& box, const Shape<Rank>& shape, Index most) {
  const Index length = shape[Rank - 1];
  if (const Index step = box.first_step + box.steps; box.rows > 0 && step < length)
    return {box.first_row, box.rows, step, smaller(box.steps, length - step)};
  const Index row = box.first_row + box.rows;
  if (row * length == shape.size()) return {};
  const Index neighbours = Rank == 1 ? 1 : shape[larger(Rank - 2, 0)];
  const Index rows =
      smaller(larger<Index>(most / length & -most_scan_lanes, most_scan_lanes), neighbours - row % neighbours);
  return {row, rows, 0, smaller(most / rows, length)};
}

// `Outs` are Views or planes, and `States` Views. With `Emits`, the one output is the one state.
template <bool Allocates, bool Emits, class Outs, class States, class Inputs>
class Scan;
template <bool Allocates, bool Emits, class... Outs, class... States, class... X>
class Scan<Allocates, Emits, List<Outs...>, List<States...>, List<X...>> {
  using Out = typename FirstTwo<Outs...>::First;
  static constexpr int rank = rank_v<const Out&>;
  static_assert(((rank_v<const Outs&> == rank) && ...), "weft: a scan's destinations need one rank");
  static_assert((is_writable<const Outs> && ...) && (is_writable<const States> && ...),
                "weft: a scan writes its destination and its state");
  static constexpr int state_rank = rank_v<const typename FirstTwo<States...>::First&>;
  template <class Each>
  using In = ScanInput<Each, Out, sizeof...(X) == 1, Allocates>;

 public:
  WEFT_FUSED static Result run(const Outs&... outs, const States&... states, const X&... inputs, auto& function) {
    auto step = step_node(outs..., states..., function);
    using Step = decltype(step);
    static_assert(Step::needs.sources + Step::needs.maps + Step::needs.positions == 0,
                  "weft: a scan's function is element-wise; put filters, index and reductions in the scanned operand");
    constexpr int given = sizeof...(States) + sizeof...(X);
    constexpr ScanCounts counts = {sizeof...(States), sizeof...(X), Step::needs.ports - given, sizeof...(Outs)};
    auto emit = emit_node(outs..., states...);
    using Form = decltype(form_of<counts, Step, decltype(emit)>(typename PortTypes<Step>::type{},
                                                                simd::Upto<counts.captured>()));

    const Out& out = std::get<0>(tie(outs...));
    const Shape<rank> shape = out.shape();
    Index rows = 1;
    WEFT_UNROLL
    for (int k = 0; k + 1 < rank; ++k) rows *= shape[k];
    Strided operands[counts.all()];
    Strided* next = operands;
    (describe(*next++, leaf_of(states)), ...);
    next = operands + counts.ports();
    (describe_output(*next++, outs), ...);

    const Footprint written[] = {Footprint::of(leaf_of(outs))..., Footprint::of(leaf_of(states))...};
    constexpr int param_count = Step::needs.params + decltype(emit)::needs.params;
    Param collected[param_count + 1];
    StepCollector<counts> collector{{collected}, operands, written, rows};
    walk(step, collector);
    collector.port = 0;
    walk(emit, collector);
    // No call can reach these, as for all that GCC knows it might the collector's.
    Param params[param_count + 1];
    for_each_from<0, param_count>([&](auto at) WEFT_FUSED_LAMBDA { params[at] = collected[at]; });
    if (collector.fault != nullptr) return failure(collector.fault->code, collector.fault->text);
    if (!WidestTerm<Step>::verify({params, nullptr})) {
      return failure(ErrorCode::TooWide,
                     "a step of the scan's function may not fit 128 bits; cast a part of it to a narrower type");
    }
    const bool is_plain = collector.is_plain &&
                          ((outs.shape() == shape && is_plain_destination(leaf_of(outs))) && ...) &&
                          (is_plain_state(leaf_of(states), rows) && ...) && are_all_apart(written);
    if (!is_plain) {
      Result result = check_scan(operands, counts);
      if constexpr (sizeof...(Outs) > 1) {
        if (result.ok()) result = check_destinations(outs...);
      }
      if (!result.ok()) return result;
    }
    return [&](In<X>&&... each) WEFT_FUSED_LAMBDA {
      Result error;
      if (!(passes(each.check(is_plain, outs...), error) && ...)) return error;
      Strided* input = operands + counts.states;
      const auto is_apart = [&](const auto& x) WEFT_FUSED_LAMBDA { return (is_apart_from(x, states) && ...); };
      if (!(passes(each.place(*input++, out, is_apart(inputs)), error) && ...)) return error;
      if (shape.size() == 0) return Result();
      return run_boxes<Form>(operands, shape, rows, params, each...);
    }(In<X>(inputs)...);
  }

 private:
  // The raw elements of the next states, and of the outputs.
  WEFT_FUSED static auto step_node(const Outs&... outs, const States&... states, auto& function) {
    const auto body = [&](auto... values) WEFT_FUSED_LAMBDA {
      if constexpr (Emits) {
        return expression(all_stored(node_of(function(values...)), stand_in_for<state_rank>(states)...));
      } else {
        auto results = node_of(function(values...));
        static_assert(std::same_as<typename decltype(results)::Value, Together>,
                      "weft: a scan's function returns a tuple: the next states, then a value for each destination");
        return expression(all_stored(results, stand_in_for<state_rank>(states)..., stand_in_for<state_rank>(outs)...));
      }
    };
    return node_of(let(stand_in_for<state_rank>(states)..., View<const typename In<X>::Value>()..., body));
  }

  WEFT_FUSED static auto emit_node(const Outs&... outs, const States&... states) {
    if constexpr (Emits) {
      return stored(stand_in_for<1>(outs)..., node_of(stand_in_for<1>(states))...);
    } else {
      return Fixed<0>{};
    }
  }

  template <ScanCounts Counts, class Step, class Emit, class... Ports, int... I>
  static auto form_of(List<Ports...>, std::integer_sequence<int, I...>) -> ScanForm<
      Counts, Step, std::conditional_t<Emits, Emit, void>, typename States::value_type..., typename In<X>::Value...,
      std::tuple_element_t<Counts.states + Counts.inputs + I, std::tuple<Ports...>>..., typename Outs::value_type...>;

  template <class Each>
  WEFT_FUSED static void describe_output(Strided& elements, const Each& out) {
    describe(elements, leaf_of(out));
    if constexpr (SeparateRows<Each>) elements.rows = static_cast<void* const*>(leaf_of(out).addresses);
  }

  template <class T, int Rank>
  WEFT_FUSED static bool is_plain_state(const Leaf<T, Rank>& state, Index rows) {
    return Rank == 1 && state.shape[0] == rows && state.strides[0] > 0;
  }
  template <std::size_t Count>
  WEFT_FUSED static bool are_all_apart(const Footprint (&each)[Count]) {
    bool apart = true;
    WEFT_UNROLL
    for (std::size_t i = 1; i < Count; ++i) {
      WEFT_UNROLL
      for (std::size_t k = 0; k < i; ++k) apart &= each[i].is_apart_from(each[k]);
    }
    return apart;
  }
  template <class Each>
  WEFT_FUSED static bool is_apart_from(const Each& x, const auto& state) {
    if constexpr (ScannedInPlace<Each>) return Footprint::of(leaf_of(x)).is_apart_from(Footprint::of(leaf_of(state)));
    return true;
  }

  template <class Form>
  WEFT_FUSED static Result run_boxes(const Strided* operands, const Shape<rank>& shape, Index rows, const Param* params,
                                     In<X>&... each) {
    constexpr bool may_stage = (In<X>::may_be_staged || ...);
    constexpr Index most = [] {
      Index least = highest<Index>;
      ((least = smaller(least, In<X>::may_be_staged ? In<X>::most_staged : least)), ...);
      return least;
    }();
    const bool in_boxes = may_stage && shape.size() > most;
    ScanBox box = in_boxes ? box_after({}, shape, most) : ScanBox{0, rows, 0, shape[rank - 1]};
    do {
      const Strided* input = operands + Form::counts.states;
      if (Result error; !(passes(each.stage(*input++, shape, box), error) && ...)) return error;
      run_box<Form, rank>(decltype(ladder<typename Form::Step, SeparateChannels, 0, all_tiers>()){}, operands, box,
                          params);
      if (in_boxes) box = box_after(box, shape, most);
    } while (in_boxes && box.rows > 0);
    return {};
  }
};

// The shape that some inputs broadcast to, if they do.
template <int Rank, class... X>
WEFT_FUSED Result shape_of_inputs(Shape<Rank>& shape, const X&... inputs) {
  for (int k = 0; k < Rank; ++k) shape[k] = 1;
  Result error;
  const auto widen = [&]<class Each>(const Each& x) WEFT_FUSED_LAMBDA {
    Shape<rank_v<const Each&>> own;
    if (!passes(shape_to_assign(x, own), error)) return false;
    for (int k = 1; k <= smaller(own.rank(), Rank); ++k) {
      if (own[own.rank() - k] != 1) shape[Rank - k] = own[own.rank() - k];
    }
    return true;
  };
  return (widen(inputs) && ...) ? Result() : error;
}

// One function from the user's own to the loop, so that the compiler sees all of the step.
template <bool Allocates, bool Emits, class... Outs, class... States, class... X>
[[gnu::noinline, gnu::flatten]] Result scan_to(tuple<Outs&...> outs, tuple<States&...> states,
                                               tuple<const X&...> inputs, auto& function) {
  static_assert((ScanDestination<Outs> && ...), "weft: a scan's destinations are tensors, views or planes");
  static_assert((Stored<States> && ...), "weft: a scan's states are tensors or views");
  static_assert((Expression<X> && ...), "weft: a scan's inputs are expressions; capture a scalar in its function");
  return [&]<std::size_t... O, std::size_t... S, std::size_t... I>(std::index_sequence<O...>, std::index_sequence<S...>,
                                                                   std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
    if ((Target<Outs>(std::get<O>(outs), nullptr).lacks_quantization || ...) ||
        (Target<States>(std::get<S>(states), nullptr).lacks_quantization || ...))
      return no_quantization();
    return [&](ScanOutput<Outs>&&... each) WEFT_FUSED_LAMBDA {
      constexpr bool has_full_rank =
          ((NodeOf<const X&>::needs.operand_rank == rank_v<typename FirstTwo<Outs...>::First&>) || ...);
      const auto find_shape = [&](auto& shape)
                                  WEFT_FUSED_LAMBDA { return shape_of_inputs(shape, std::get<I>(inputs)...); };
      Result error;
      if (!(passes(each.template take_shape<Allocates>(has_full_rank, find_shape), error) && ...)) return error;
      using Typed = Scan<Allocates, Emits, List<decltype(each.written)...>,
                         List<decltype(view(std::declval<States&>()))...>, List<X...>>;
      if (!passes(Typed::run(each.written..., view(std::get<S>(states))..., std::get<I>(inputs)..., function), error))
        return error;
      (each.settle(), ...);
      return Result();
    }(ScanOutput<Outs>(std::get<O>(outs))...);
  }(std::index_sequence_for<Outs...>(), std::index_sequence_for<States...>(), std::index_sequence_for<X...>());
}

template <bool ReadOnly, class... T>
WEFT_FUSED tuple<std::conditional_t<ReadOnly, const T&, T&>...> tuple_of(T&... items) {
  return {items...};
}
// References to a tuple's items, or to the one thing that stands in its place.
template <bool ReadOnly, class T>
WEFT_FUSED auto tied(T& items) {
  if constexpr (Tuple<T>) {
    return std::apply([](auto&... each) WEFT_FUSED_LAMBDA { return tuple_of<ReadOnly>(each...); }, items);
  } else {
    return tuple_of<ReadOnly>(items);
  }
}

template <class Out, class State, class X>
concept ScanOperands = (ScanDestination<Out> && Stored<State> && Expression<X>) ||
                       ((ScanDestination<Out> || Tuple<Out>) && Tuple<State> && (Expression<X> || Tuple<X>));

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// Along the last axis: state = function(state, x[i]), then out[i] = state. `state` has one element for each row.
// With a tie of states, `x` and `out` may be ties too. The function takes the states, then the inputs, and returns a
// tuple of the next states, then a value for each output.
template <class Out, class State, class X, class Function>
  requires detail::ScanOperands<Out, State, X>
WEFT_FUSED void scan(Out&& out, State&& state, const X& x, Function function) {
  using namespace detail;
  raise_unless_ok(scan_to<true, !Tuple<State>>(tied<false>(out), tied<false>(state), tied<true>(x), function));
}

template <class Out, class State, class X, class Function>
  requires detail::ScanOperands<Out, State, X>
WEFT_FUSED Result try_scan(Out&& out, State&& state, const X& x, Function function) noexcept {
  using namespace detail;
  return scan_to<false, !Tuple<State>>(tied<false>(out), tied<false>(state), tied<true>(x), function);
}

}  // namespace WEFT_ISA
}  // namespace weft
