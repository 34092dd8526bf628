// Terms on single numbers. A recurrence of one row waits for each step, and scalar instructions make it wait least:
// they are the quicker for integers, and a branch can take a saturation off the way from one step to the next.
//
// Integers are computed in N, which is int64 or Big. A step in int64 that may not fit it is checked.
#pragma once

#include <weft/kernel/variants.hpp>
#include <weft/stream/recurrence.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class T>
concept PlainNumber = Real<T> || (std::integral<T> && !std::same_as<StorageOf<T>, u64>);
template <class V>
concept PlainValue = Real<V> || Exact<V>;

template <class N>
struct ExactSteps {
  WEFT_FUSED N add(N a, N b) { return a + b; }
  WEFT_FUSED N subtract(N a, N b) { return a - b; }
  WEFT_FUSED N multiply(N a, N b) { return a * b; }
  WEFT_FUSED N power_of_two(N count) { return N{1} << static_cast<int>(smaller<N>(count, 130)); }
};
template <>
struct ExactSteps<i64> {
  WEFT_FUSED i64 add(i64 a, i64 b) { return overflowed |= __builtin_add_overflow(a, b, &a), a; }
  WEFT_FUSED i64 subtract(i64 a, i64 b) { return overflowed |= __builtin_sub_overflow(a, b, &a), a; }
  WEFT_FUSED i64 multiply(i64 a, i64 b) { return overflowed |= __builtin_mul_overflow(a, b, &a), a; }
  WEFT_FUSED i64 power_of_two(i64 count) { return overflowed |= count > 62, i64{1} << smaller<i64>(count, 62); }

  bool overflowed = false;
};

template <class T>
struct Scalar {
  static constexpr bool exists = false;
  static constexpr int first_port = 0;
};

// The values of one step's ports, in Slots. A choice between floats that waits for a port below `Awaited` is a branch.
template <class N, class Ports, int Awaited = 0>
struct ScalarStep : ExactSteps<N> {
  using Number = N;
  static constexpr int awaited = Awaited;

  template <class T>
  WEFT_FUSED auto value() {
    return Scalar<T>::value(*this);
  }
  // Modulo 2^64.
  template <class T>
  WEFT_FUSED u64 low_bits() {
    if constexpr (requires { Scalar<T>::low_bits(*this); }) {
      return Scalar<T>::low_bits(*this);
    } else {
      return static_cast<u64>(value<T>());
    }
  }

  const Ports& ports;
  const Param* params;
};

template <class T, class Step>
using NumberFor = std::conditional_t<Real<typename T::Value>, typename T::Value, typename Step::Number>;

template <int At, PlainNumber T>
struct Scalar<Input<At, T>> {
  static constexpr bool exists = true;
  static constexpr int first_port = At;

  template <class Step>
  WEFT_FUSED static NumberFor<Input<At, T>, Step> value(Step& step) {
    return item<At>(step.ports);
  }
};

template <class T>
  requires T::uniform
struct Scalar<T> {
  using Given = decltype(T::value(nullptr));
  static constexpr bool exists = PlainNumber<Given> || (T::known && Fits<T, i64>);
  static constexpr int first_port = highest<int>;

  template <class Step>
  WEFT_FUSED static NumberFor<T, Step> value(Step& step) {
    return static_cast<std::conditional_t<Real<Given>, Given, i64>>(T::value(step.params));
  }
};

// The compiler finds the shared value itself.
template <class Tag, class X>
struct Scalar<Shared<Tag, X>> : Scalar<X> {};
template <class Function, class Definition, class X, class Body>
struct Scalar<Sharing<LetTag<Function, Definition>, X, Body>> : Scalar<Body> {};

template <bool Branches, class F>
WEFT_FUSED F chosen(bool takes_first, F first, F second) {
  if constexpr (Branches) {
    if (takes_first) return keep_the_branch(), first;
  }
  return takes_first ? first : second;
}

template <bool Branches, class F>
WEFT_FUSED F real_operation(auto op, F a, F b) {
  using Op = decltype(op);
  if constexpr (Extreme<Op>) {
    if (__builtin_expect(__builtin_isnan(b), false)) return keep_the_branch(), b;
    return chosen<Branches>(std::same_as<Op, Min> ? b < a : b > a, b, a);
  } else if constexpr (std::same_as<Op, Multiply>) {
    // As in the plans, it is never contracted into a sum.
    return simd::opaque(a * b);
  } else {
    return std::same_as<Op, Add> ? a + b : std::same_as<Op, Subtract> ? a - b : a / b;
  }
}

// x / divisor for a positive divisor, where floor_of(y) is y / divisor rounded down.
template <Mode M, class N>
WEFT_FUSED N rounded_quotient(ExactSteps<N>& checked, N x, N divisor, const auto& floor_of) {
  if constexpr (M == Mode::Down) return floor_of(x);
  const N bias = M == Mode::ToZero                 ? (x < 0 ? divisor - 1 : N{0})
                 : M == Mode::NearestAway && x < 0 ? (divisor - 1) >> 1
                                                   : divisor >> 1;
  const N biased = checked.add(x, bias);
  const N quotient = floor_of(biased);
  const bool ties = M == Mode::NearestEven && (divisor & 1) == 0 && checked.multiply(quotient, divisor) == biased;
  return ties ? quotient & ~N{1} : quotient;
}

template <Mode M, class N>
WEFT_FUSED N scalar_quotient(ExactSteps<N>& checked, N x, N divisor) {
  if (divisor < 0) {
    x = checked.subtract(0, x);
    divisor = checked.subtract(0, divisor);
  }
  if (divisor <= 0) return 0;
  return rounded_quotient<M>(checked, x, divisor, [&](N y) WEFT_FUSED_LAMBDA -> N {
    if constexpr (std::same_as<N, i64>) {
      if ((divisor & (divisor - 1)) == 0) return y >> __builtin_ctzll(static_cast<u64>(divisor));
    }
    return y < 0 ? ~(~y / divisor) : y / divisor;
  });
}

// Each port is one register.
template <class F, std::size_t Ports>
struct ArgumentPlace {
  simd::Reg<F> values[Ports];

  template <class T, int At, int Count>
  [[nodiscard]] WEFT_FUSED InRegisters<F, simd::Pack<F, 1>> address() const {
    return {{{values[At]}}};
  }
};

template <class Op>
inline constexpr bool is_integer_cast = false;
template <PlainNumber T>
inline constexpr bool is_integer_cast<SaturateTo<T>> = true;
template <PlainNumber T>
inline constexpr bool is_integer_cast<WrapTo<T>> = true;

template <class Op, class V, int Limit, class... Args>
struct Scalar<Term<Op, V, Limit, Args...>> {
  using T = Term<Op, V, Limit, Args...>;
  using A = typename T::First;
  using B = typename T::Second;
  using Last = std::tuple_element_t<sizeof...(Args) - 1, std::tuple<Args...>>;

  static constexpr bool is_arithmetic =
      OneOf<Op, Add, Subtract, Multiply, Negate, Abs, Min, Max, FloatDivide, Promote, ToFloating>;
  // Any other function of floats, such as a cosine, takes its plan.
  static constexpr bool takes_plan = Real<V> && !is_arithmetic && (std::same_as<typename Args::Value, V> && ...);
  static constexpr int first_port = [] {
    int first = highest<int>;
    ((first = smaller(first, Scalar<Args>::first_port)), ...);
    return first;
  }();
  static constexpr bool exists =
      PlainValue<V> && (Scalar<Args>::exists && ...) &&
      (is_arithmetic || takes_plan ||
       OneOf<Op, Select, Less, LessOrEqual, Equal, And, Or, Xor, Not, ShiftRight, Remainder> || is_integer_cast<Op> ||
       (std::same_as<Op, ShiftLeft> && (Last::uniform || Fits<T, i64>)) ||
       ((is_division<Op> || std::same_as<Op, ShiftRightRounded>) && Last::known));

  template <class Step>
  WEFT_FUSED static NumberFor<T, Step> value(Step& step) {
    using N = NumberFor<T, Step>;
    if constexpr (std::same_as<Op, Select>) {
      const bool takes_first = step.template value<A>() != 0;
      const N first = step.template value<B>();
      const N second = step.template value<Last>();
      return chosen<(Real<V> && Scalar<A>::first_port < Step::awaited)>(takes_first, first, second);
    } else if constexpr (std::derived_from<Op, Comparison>) {
      const auto a = step.template value<A>();
      const auto b = step.template value<B>();
      return i64{std::same_as<Op, Less> ? a < b : std::same_as<Op, Equal> ? a == b : a <= b};
    } else if constexpr (takes_plan) {
      return by_plan(std::index_sequence_for<Args...>(), {{simd::splat(simd::opaque(step.template value<Args>()))...}});
    } else if constexpr (Real<V> && sizeof...(Args) == 2) {
      return real_operation<(first_port < Step::awaited), V>(Op{}, step.template value<Args>()...);
    } else if constexpr (Real<V>) {
      return real(step.template value<A>());
    } else if constexpr (is_integer_cast<Op>) {
      return cast(Op{}, step);
    } else if constexpr (std::same_as<Op, Not> && std::same_as<V, bool>) {
      return step.template value<A>() ^ 1;
    } else if constexpr (keeps_low_bits<Op> && Fits<T, i64>) {
      return static_cast<i64>(low_bits(step));
    } else if constexpr (sizeof...(Args) == 1) {
      const N a = step.template value<A>();
      return std::same_as<Op, Not> ? ~a : std::same_as<Op, Negate> || a < 0 ? step.subtract(0, a) : a;
    } else {
      const N a = step.template value<A>();
      return whole<N>(step, a, step.template value<B>());
    }
  }

  template <class Step>
    requires(keeps_low_bits<Op> && std::same_as<V, Whole>) || OneOf<Op, And, Or, Xor>
  WEFT_FUSED static u64 low_bits(Step& step) {
    const u64 a = step.template low_bits<A>();
    if constexpr (sizeof...(Args) == 1) {
      return std::same_as<Op, Not> ? ~a : -a;
    } else if constexpr (std::same_as<Op, ShiftLeft>) {
      const auto count = step.template value<B>();
      return count > 63 ? 0 : count < 0 ? a : a << static_cast<int>(count);
    } else if constexpr (OneOf<Op, And, Or, Xor>) {
      return Op::apply(a, step.template low_bits<B>());
    } else {
      const u64 b = step.template low_bits<B>();
      return std::same_as<Op, Add> ? a + b : std::same_as<Op, Subtract> ? a - b : a * b;
    }
  }

 private:
  template <std::size_t... I, class F = V>
  WEFT_FUSED static F by_plan(std::index_sequence<I...> /*args*/,
                              const ArgumentPlace<std::type_identity_t<F>, sizeof...(I)>& place) {
    const Floating<Term<Op, F, no_limit, Input<static_cast<int>(I), F>...>> plan(nullptr);
    return plan.template eval<1>(place).reg[0][0];
  }

  WEFT_FUSED static V real(auto a) {
    if constexpr (std::same_as<Op, Abs>) {
      return sizeof(V) == 4 ? __builtin_fabsf(static_cast<float>(a)) : static_cast<V>(__builtin_fabs(a));
    } else if constexpr (std::same_as<Op, Negate>) {
      return -a;
    } else {
      return static_cast<V>(a);
    }
  }

  template <class To, class Step>
  WEFT_FUSED static typename Step::Number cast(WrapTo<To> /*op*/, Step& step) {
    return i64{static_cast<To>(step.template low_bits<A>())};
  }
  template <class To, class Step>
  WEFT_FUSED static typename Step::Number cast(SaturateTo<To> /*op*/, Step& step) {
    const auto a = step.template value<A>();
    if (__builtin_expect(a >= i64{lowest<To>} && a <= i64{highest<To>}, true)) return a;
    keep_the_branch();
    return a < 0 ? i64{lowest<To>} : i64{highest<To>};
  }

  template <class N>
  WEFT_FUSED static N whole(ExactSteps<N>& checked, N a, N b) {
    const N count = larger<N>(b, 0);
    const auto shifted = [&](N y) WEFT_FUSED_LAMBDA -> N {
      return y >> static_cast<int>(smaller<N>(count, std::same_as<N, Big> ? 130 : 63));
    };
    if constexpr (OneOf<Op, And, Or, Xor>) {
      return Op::apply(a, b);
    } else if constexpr (Extreme<Op>) {
      return std::same_as<Op, Min> ? smaller(a, b) : larger(a, b);
    } else if constexpr (std::same_as<Op, ShiftRight>) {
      return shifted(a);
    } else if constexpr (std::same_as<Op, ShiftLeft>) {
      return checked.multiply(a, checked.power_of_two(count));
    } else if constexpr (std::same_as<Op, ShiftRightRounded>) {
      return rounded_quotient<mode_in<Last>>(checked, a, checked.power_of_two(count), shifted);
    } else if constexpr (std::same_as<Op, Remainder>) {
      return b == 0 ? b : checked.subtract(a, checked.multiply(scalar_quotient<Mode::ToZero>(checked, a, b), b));
    } else if constexpr (is_division<Op>) {
      return scalar_quotient<mode_in<Last>>(checked, a, b);
    } else if constexpr (std::same_as<Op, Multiply>) {
      return checked.multiply(a, b);
    } else {
      return std::same_as<Op, Add> ? checked.add(a, b) : checked.subtract(a, b);
    }
  }
};

// The values for several destinations.
template <class... Each>
struct Scalar<Term<Together, Together, no_limit, Each...>> {
  static constexpr bool exists = (Scalar<Each>::exists && ...);

  template <class Step>
  WEFT_FUSED static auto value(Step& step) {
    return Slots<NumberFor<Each, ScalarStep<i64, int>>...>{
        {static_cast<NumberFor<Each, ScalarStep<i64, int>>>(step.template value<Each>())}...};
  }
};

}  // namespace weft::detail::inline WEFT_ISA
