// The interpreter's loops: each of its operations on its own, lowered as any expression is.
#pragma once

#include <weft/plan/bytecode.hpp>
#include <weft/plan/division.hpp>
#include <weft/plan/rounding_shifts.hpp>

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// A lane's lowest value is left out, so that no quotient or magnitude needs a wider one.
template <class L>
inline constexpr Interval interpreted_values = {-highest<L>, highest<L>};
template <>
inline constexpr Interval interpreted_values<Big> = any_128_bits;

template <int At, class L>
struct Argument : Input<At, L> {
  using Value = Whole;
  static constexpr Interval range = interpreted_values<L>;
};

template <class Op, class L, class Second>
consteval auto term_of_operation() {
  using First = Argument<0, L>;
  using Rounds = Parameter<1, RoundingPolicy>;
  if constexpr (OneOf<Op, Negate, Not, Abs>) {
    return Step<Op, First>{};
  } else if constexpr (std::derived_from<Op, Comparison>) {
    return detail::Term<Op, bool, no_limit, First, Second>{};
  } else if constexpr (std::same_as<Op, Select>) {
    return Step<Op, detail::Term<Less, bool, no_limit, Known<0>, First>, Second, Argument<2, L>>{};
  } else if constexpr (std::same_as<Op, Divide<Mode::ToZero>>) {
    return Step<Op, First, Second, PolicyOf<Mode::ToZero>>{};
  } else if constexpr (OneOf<Op, Divide<Mode::Down>, Divide<Mode::AtRunTime>>) {
    return Step<Divide<Mode::AtRunTime>, First, Second, Rounds>{};
  } else if constexpr (std::same_as<Op, ShiftRightRounded>) {
    return Step<Op, First, Second, Rounds>{};
  } else {
    return Step<Op, First, Second>{};
  }
}

struct PlaceInArguments {
  const std::byte* data[3];
  Index moves[3];
  Index offset;

  template <class T, int At, int Channels>
  [[nodiscard]] WEFT_FUSED const T* address() const {
    return reinterpret_cast<const T*>(data[At] + (offset & moves[At]));
  }
};

template <class L, class Plan>
WEFT_FLAT void run_operation(std::byte* to, const Cursor* arguments, const Param* params, Index length) {
  constexpr int step = (Integer<L> && Plan::weight.cost <= 6 ? 2 : 1) * simd::width<L>;
  static_assert(step * sizeof(L) <= widest_operation_bytes);
  const Plan plan(params);
  const auto moves = [arguments](int i) WEFT_FUSED_LAMBDA { return arguments[i].step == 0 ? Index{0} : Index{-1}; };
  PlaceInArguments at = {{arguments[0].data, arguments[1].data, arguments[2].data}, {moves(0), moves(1), moves(2)}, 0};
  for (; at.offset < length * size_of<L>; at.offset += step * size_of<L>) {
    if constexpr (Integer<L>) {
      simd::store(to + at.offset, plan.template eval<step>(at));
    } else {
      put(to + at.offset, plan.template eval<step>(at).reg[0]);
    }
  }
}

template <class Op, class L>
consteval OperationRoutines operation_routines() {
  OperationRoutines routines = {run_operation<L, Wrapped<L, decltype(term_of_operation<Op, L, Argument<1, L>>())>>};
  if constexpr (std::derived_from<Op, ByCount> || (Integer<L> && is_division<Op>)) {
    using Word = std::conditional_t<Integer<L>, L, i64>;
    using Scalar = Parameter<0, Word, -highest<Word>, highest<Word>>;
    routines.by_scalar = run_operation<L, Wrapped<L, decltype(term_of_operation<Op, L, Scalar>())>>;
  }
  return routines;
}

template <class L, class... Ops>
consteval OperationTable operations_in(List<Ops...> /*ops*/) {
  static_assert(sizeof...(Ops) <= most_operations);
  return {{operation_routines<Ops, L>()...}};
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
