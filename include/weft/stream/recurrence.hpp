// The loop of a scan: its function as a plan, whose lanes are rows and whose state stays in registers.
#pragma once

#include <weft/eval/inspect.hpp>
#include <weft/expr/let.hpp>
#include <weft/stream/fading.hpp>

namespace weft::detail {

// Elements in memory, of any type and rank. Strides count elements.
struct Strided {
  std::byte* data;
  Index bytes;
  int rank;
  const Index* shape;
  const Index* strides;
};

// A scan's operands are its state, then whatever its function has captured, which must broadcast to the state.
// Checks their shapes, and that none shares memory with `out`.
Result check_scan(const Strided& out, const Strided* operands, int count) noexcept;
// Between adjacent lanes and the elements that go with so many of the state's, in row-major order.
void gather_lanes(std::byte* lanes, const Strided& operand, const Strided& state, Index first, Index count) noexcept;
void scatter_lanes(const Strided& state, const std::byte* lanes, Index first, Index count) noexcept;

inline namespace WEFT_ISA {

// The ports of a step: the state, the value, then those that the function has captured.
inline constexpr int value_port = 1;
inline constexpr int most_scan_lanes = larger(8, simd::width<float>);

// One element of a port for each row.
struct Lanes {
  alignas(simd::register_bytes) std::byte bytes[most_scan_lanes * 16];
};

struct StepPlace {
  const Lanes* ports;
  const std::byte* values;

  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED const T* address() const {
    return reinterpret_cast<const T*>(At == value_port ? values : ports[At].bytes);
  }
};

// `values` and `states` have N elements for each step. The first port holds the state, before and after.
template <class Raw, class Value, int N, class Tag, class L, class Source, class Stored, class Body>
  requires(Source::port == 0 && std::same_as<L, typename Body::Lane> && !ComplexInteger<Raw>)
WEFT_FUSED void take_steps(const Share<Tag, Load<L, Source, Stored>, Body>& plan, Lanes* ports, const std::byte* values,
                           std::byte* __restrict states, Index steps, auto& watch) {
  using State = simd::Pack<L, N>;
  State state = plan.definition.template eval<N>(StepPlace{ports, nullptr});
  for (Index i = 0; i < steps; ++i, values += N * sizeof(Value), states += N * sizeof(Raw)) {
    const StepPlace at = {ports, values};
    state = plan.body.template eval<N>(PlaceWith<Tag, State, StepPlace>{at, state});
    watch.see(state);
    simd::store(reinterpret_cast<Raw*>(states), state);
  }
  simd::store(reinterpret_cast<Raw*>(ports[0].bytes), state);
}

// A state whose value is not its raw elements, such as a half, is loaded anew for each step.
template <class Raw, class Value, int N, class Plan>
WEFT_FUSED void take_steps(const Plan& plan, Lanes* ports, const std::byte* values, std::byte* states, Index steps,
                           auto& watch) {
  for (Index i = 0; i < steps; ++i, values += N * sizeof(Value), states += N * sizeof(Raw)) {
    const auto state = plan.template eval<N>(StepPlace{ports, values});
    watch.see(state);
    simd::store(reinterpret_cast<Raw*>(states), state);
    simd::store(reinterpret_cast<Raw*>(ports[0].bytes), state);
  }
}

struct StepKernel {
  // Returns whether a state was subnormal.
  bool (*run)(const Param* params, Lanes* ports, const std::byte* values, std::byte* states, Index steps);
  int lanes;
};

template <class Plan, class State, class Value, int N>
[[gnu::flatten]] bool step_kernel(const Param* params, Lanes* ports, const std::byte* values, std::byte* states,
                                  Index steps) {
  SubnormalWatch<State, N> watch;
  take_steps<typename Input<0, RawOf<State>>::Stored, Value, N>(Plan(params), ports, values, states, steps, watch);
  return watch.saw_one();
}

template <class Term, class State, class Value, bool Rows>
consteval StepKernel step_kernel_for() {
  using Plan = LoweredTo<typename Input<0, RawOf<State>>::Stored, Term>;
  constexpr int lanes = Rows && Plan::weight.widest <= 8 ? most_scan_lanes : 1;
  return {step_kernel<Plan, State, Value, lanes>, lanes};
}

// The steps one at a time, so that a state that fades away can be cleared between them.
template <class State, class Value>
[[gnu::noinline]] void take_fading_steps(const StepKernel& kernel, const Param* params, Lanes* ports,
                                         const std::byte* values, std::byte* states, Index steps) {
  const Index bytes = kernel.lanes * Index{sizeof(State)};
  for (Index i = 0; i < steps; ++i, values += kernel.lanes * Index{sizeof(Value)}, states += bytes) {
    const Lanes before = ports[0];
    if (!kernel.run(params, ports, values, states, 1)) continue;
    clear_faded(states, before.bytes, bytes, sizeof(typename PartType<State>::type));
    __builtin_memcpy(ports[0].bytes, states, static_cast<std::size_t>(bytes));
  }
}

template <class T, int Rank>
WEFT_FUSED Strided strided(const T* data, const Shape<Rank>& shape, const Strides<Rank>& strides) {
  return {reinterpret_cast<std::byte*>(const_cast<T*>(data)), sizeof(T), Rank, shape.begin(), strides.begin()};
}

// A step's node, made ready to run. It refers to the node.
template <class Node, class State, class Value, bool Rows>
class Recurrence {
  static_assert(Node::needs.sources + Node::needs.maps + Node::needs.positions == 0,
                "weft: a scan's function is element-wise; put filters, index and reductions in the scanned operand");
  static constexpr int ports = Node::needs.ports;

 public:
  WEFT_FUSED explicit Recurrence(const Node& node) {
    Collector collector{{params_}, operands_};
    walk(node, collector);
    fault_ = collector.fault;
    choose(decltype(ladder<Node, SeparateChannels, 0, 8>()){});
    // The value's leaf only stands for its tiles.
    operands_[value_port].data = nullptr;
  }

  WEFT_FUSED Result check(const Strided& out) const {
    if (fault_ != nullptr) return failure(fault_->code, fault_->text);
    if (kernel_.run == nullptr) {
      return failure(ErrorCode::TooWide,
                     "a step of the scan's function may not fit 128 bits; cast a part of it to a narrower type");
    }
    return check_scan(out, operands_, ports);
  }

  [[nodiscard]] WEFT_FUSED int lanes() const { return kernel_.lanes; }

  WEFT_FUSED void begin(Index first_row, Index rows) {
    for (int port = 0; port < ports; ++port) {
      if (operands_[port].data == nullptr) continue;
      lanes_[port] = {};
      gather_lanes(lanes_[port].bytes, operands_[port], operands_[0], first_row, rows);
    }
  }
  WEFT_FUSED void run(const std::byte* values, std::byte* states, Index steps) {
    const Lanes before = lanes_[0];
    if (!kernel_.run(params_, lanes_, values, states, steps)) return;
    lanes_[0] = before;
    take_fading_steps<State, Value>(kernel_, params_, lanes_, values, states, steps);
  }
  WEFT_FUSED void end(Index first_row, Index rows) const {
    scatter_lanes(operands_[0], lanes_[0].bytes, first_row, rows);
  }

 private:
  struct Collector : Walker {
    Strided* operand;

    WEFT_FUSED void leaf(const auto& node) { *operand++ = strided(node.data, node.shape, node.strides); }
    // The plan reads a table through its params.
    WEFT_FUSED void table(const auto& /*entries*/) { *operand++ = {}; }
  };

  // The first tier whose guesses about the scalars hold.
  template <class... Terms>
  WEFT_FUSED void choose(List<Terms...> /*tiers*/) {
    static_cast<void>(
        ((Terms::verify({params_, nullptr}) && (kernel_ = step_kernel_for<Terms, State, Value, Rows>(), true)) || ...));
  }

  Lanes lanes_[ports];
  Strided operands_[ports];
  Param params_[Node::needs.params + 1];
  const Fault* fault_;
  StepKernel kernel_ = {};
};

}  // namespace WEFT_ISA
}  // namespace weft::detail
