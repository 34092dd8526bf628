// Guesses about data: a term in the lanes that ordinary values need, with a test wherever others would overflow.
#pragma once

#include <weft/plan/bind.hpp>
#include <weft/plan/casts.hpp>

namespace weft::detail::inline WEFT_ISA {

// Terms

// X, guessed to fit the signed lane L.
template <class L, class X>
struct Narrowed : Plain {
  using Value = Whole;
  WEFT_LOCAL static constexpr Interval range = clamped(X::range, values_of<L>);
};

// The count of a shift, guessed to lie from 0 to 15.
template <class X>
struct ShortCount : Plain {
  using Value = Whole;
  WEFT_LOCAL static constexpr Interval range = {0, 15};
};

// An Input that is found to have no magnitude above the limit before the loop begins.
template <class X, i32 Limit>
struct Measured : Plain {
  using Value = Whole;
  WEFT_LOCAL static constexpr Interval range = clamped(X::range, Interval{-Limit, Limit});
};

// The value of X in the lane of the term that it stands for, where a let's uses expect it.
template <class X, class Original>
struct InLaneOf : Plain {
  using Value = Whole;
  WEFT_LOCAL static constexpr Interval range = Original::range;
};

// Plans

// The Tag of the register in which a step's tests leave their bits. Any bit means that a guess may be wrong.
struct Doubts {};

// A test has the `value` of a step, and `evidence` from that and its operands, of which the bits of a `mask` count.
template <class L, class Test, class A, class B>
struct Testing {
  using Lane = L;
  static constexpr Weight weight = weight_of<L>(2) + A::weight + B::weight;

  WEFT_FUSED explicit Testing(const Param* params) : first(params), second(params) {}

  template <int N>
  WEFT_LEVEL simd::Pack<L, N> eval(const auto& at) const {
    auto a = simd::as<L>(first.template eval<N>(at));
    auto b = simd::as<L>(second.template eval<N>(at));
    auto value = simd::map(WEFT_CALL(Test::value), a, b);
    simd::Reg<L> all = {};
    WEFT_UNROLL
    for (int i = 0; i < simd::Pack<L, N>::count; ++i) all |= Test::evidence(value.reg[i], a.reg[i], b.reg[i]);
    *at.template shared<Doubts>() |= simd::as<i32>(all & Test::template mask<L>);
    return value;
  }
  void explain(Notes& notes) const {
    first.explain(notes);
    second.explain(notes);
    note_lane<L>(notes);
  }

  A first;
  B second;
};

struct BySign {
  template <class L>
  static constexpr L mask = lowest<L>;
};

struct SumTest : BySign {
  WEFT_FUSED static auto value(auto a, auto b) { return simd::add(a, b); }
  WEFT_FUSED static auto evidence(auto sum, auto a, auto b) {
    if constexpr (simd::on_neon) return sum ^ simd::add_saturated(a, b);
    return (sum ^ a) & (sum ^ b);
  }
};

struct DifferenceTest : BySign {
  WEFT_FUSED static auto value(auto a, auto b) { return simd::subtract(a, b); }
  WEFT_FUSED static auto evidence(auto difference, auto a, auto b) {
    if constexpr (simd::on_neon) return difference ^ simd::subtract_saturated(a, b);
    return (a ^ b) & (a ^ difference);
  }
};

// The floating product is scaled so that it reaches 2, which sets the top bit of its exponent, just short of overflow.
struct ProductTest {
  template <class L>
  static constexpr L mask = L{1} << (bits_of<L> - 2);

  WEFT_FUSED static auto value(auto a, auto b) { return simd::multiply(a, b); }
  template <class V>
  WEFT_FUSED static V evidence(V /*product*/, V a, V b) {
    using F = simd::LaneOf<decltype(simd::to_real(a))>;
    constexpr F scale = F{1 + 0x1p-19} / static_cast<F>(mask<simd::LaneOf<V>>);
    return (V)(simd::to_real(a) * (simd::to_real(b) * scale));
  }
};

// With the offset b added, a value has none of the bits of Mask.
template <i64 Mask>
struct RangeTest {
  template <class L>
  static constexpr L mask = static_cast<L>(Mask);

  WEFT_FUSED static auto value(auto a, auto /*b*/) { return a; }
  WEFT_FUSED static auto evidence(auto /*value*/, auto a, auto b) { return simd::add(a, b); }
};

template <class L, class X>
using Fitted = std::conditional_t<Fits<X, L>, X, Narrowed<L, X>>;

// Whether one lane of L holds a term's bits, as signed or as unsigned.
template <class X, class L>
concept HasBitsOf = sizeof(LaneFor<X>) <= sizeof(L);

template <class X, class L>
concept HasTest = OneOf<typename X::Op, Add, Subtract, Multiply> && HasBitsOf<typename X::First, L> &&
                  HasBitsOf<typename X::Second, L>;

template <class L, class X>
consteval auto checking() {
  if constexpr (HasTest<X, L>) {
    using Test =
        std::conditional_t<Is<X, Add>, SumTest, std::conditional_t<Is<X, Subtract>, DifferenceTest, ProductTest>>;
    using A = std::conditional_t<Is<X, Multiply>, Multiplicand<X>, typename X::First>;
    using B = std::conditional_t<Is<X, Multiply>, Multiplier<X>, typename X::Second>;
    return use<Testing<L, Test, Wrapped<L, Fitted<L, A>>, Wrapped<L, Fitted<L, B>>>>;
  } else if constexpr (HasBitsOf<X, L>) {
    return use<Testing<L, RangeTest<lowest<L>>, Wrapped<L, X>, Splat<L, Known<0>>>>;
  } else {
    using Plan = Testing<i64, RangeTest<-(i64{1} << 32)>, Wrapped<i64, X>, Splat<i64, Known<i64{1} << 31>>>;
    return finish<Into<L>, Narrowed<L, X>, Plan>();
  }
}

template <class Wanted, class L, class X>
struct LowerWrapped<Wanted, Narrowed<L, X>>
    : decltype(finish<Into<Wanted>, Narrowed<L, X>, typename decltype(checking<L, X>())::type>()) {};
template <class L, class X>
struct LowerWrapped<L, ShortCount<X>>
    : decltype(finish<Into<L>, ShortCount<X>, Testing<i32, RangeTest<~15>, Wrapped<i32, X>, Splat<i32, Known<0>>>>()) {
};
template <class L, class X, i32 Limit>
struct LowerWrapped<L, Measured<X, Limit>> : LowerWrapped<L, X> {};
template <class L, class X, class Original>
struct LowerWrapped<L, InLaneOf<X, Original>> : LowerWrapped<L, X> {};

// Where to guess

// For each of the first ports, the limit that it must be measured against, or 0.
struct Limits {
  static constexpr int ports = 16;

  i32 of[ports] = {};

  friend consteval Limits operator+(Limits a, const Limits& b) {
    for (int i = 0; i < ports; ++i) {
      if (a.of[i] == 0 || (b.of[i] != 0 && b.of[i] < a.of[i])) a.of[i] = b.of[i];
    }
    return a;
  }
};

// What the steps above a term make of it.
struct Outlook {
  int bits;                // that its steps are guessed to fit: 32 or 64
  unsigned small_ports;    // a bit for each that has a lower rank than the result
  bool low_bits = false;   // nothing else counts
  bool saturated = false;  // a sum needs no wider lane anyway
  bool scaled = false;     // it is shifted right or becomes a float, so a product is meant to be long
  bool factor = false;     // a product or a shift is quicker if this fits 32 bits
};

template <class Op>
consteval Outlook beneath(Outlook above, std::size_t position, bool is_integer) {
  Outlook outlook = {above.bits, above.small_ports};
  constexpr bool sums = OneOf<Op, Add, Subtract, Negate>;
  outlook.low_bits = lifts_operand<Op>(above.low_bits, position);
  // A count may saturate, which only NEON does for less than a test.
  const bool is_count = std::derived_from<Op, ByCount> && position == 1;
  outlook.saturated = saturates<Op> || std::same_as<Op, Abs> || (is_count && simd::on_neon);
  outlook.scaled = (above.scaled && !saturates<Op> && !wraps<Op> && !is_division<Op>) ||
                   OneOf<Op, ShiftRight, ShiftRightRounded, Promote, ToFloating>;
  outlook.factor = (std::same_as<Op, Multiply> && is_integer) || (is_count && !simd::on_neon) || (sums && above.factor);
  return outlook;
}

template <class T>
struct AsItIs {
  using type = T;
  static constexpr Limits limits = {};
};

template <class T, Outlook O>
struct Ordinary : AsItIs<T> {};

template <class X, i32 Limit>
struct Measuring {
  using type = Measured<X, Limit>;
  static constexpr Limits limits = [] {
    Limits one;
    one.of[X::port] = Limit;
    return one;
  }();
};

template <class X, unsigned SmallPorts>
inline constexpr bool is_measurable = false;
template <int At, Integer T, unsigned SmallPorts>
inline constexpr bool is_measurable<Input<At, T>, SmallPorts> =
    sizeof(T) >= 4 && At < Limits::ports && (SmallPorts >> At % Limits::ports & 1U) != 0;

// A sum of a few int32, or a product that a shift has brought back.
template <class X>
concept JustOver32Bits = !X::uniform && sizeof(LaneFor<X>) == 8 && within(X::range, interval_of(35, true));

template <class T, Outlook O>
consteval auto guess_about_step() {
  using Op = typename T::Op;
  constexpr bool narrow = O.bits == 32 || (O.factor && JustOver32Bits<T>);
  using L = IntegerOf<narrow ? 32 : 64, true>;
  if constexpr (HasBitsOf<T, L> || (O.low_bits && keeps_low_bits<Op>)) {
    return use<T>;
  } else if constexpr (std::same_as<Op, Negate>) {
    using Difference = Step<Subtract, Known<0>, typename T::First>;
    return use<std::conditional_t<HasTest<Difference, L> && !O.saturated, Narrowed<L, Difference>, T>>;
  } else if constexpr (std::same_as<Op, ShiftLeft>) {
    using Product = Step<Multiply, typename T::First, Step<ShiftLeft, Known<1>, typename T::Second>>;
    constexpr bool is_long = O.saturated || (narrow && O.scaled);
    return use<std::conditional_t<HasTest<Product, L> && !is_long, Narrowed<L, Product>, T>>;
  } else if constexpr (HasTest<T, L>) {
    constexpr bool is_long = std::same_as<Op, Multiply> ? narrow && O.scaled : O.saturated;
    return use<std::conditional_t<is_long, T, Narrowed<L, T>>>;
  } else {
    return use<std::conditional_t<O.bits == 64 && O.factor && JustOver32Bits<T>, Narrowed<i32, T>, T>>;
  }
}

template <class T, Outlook O, class Indices>
struct OrdinaryStep;
template <class Op, class V, int Limit, class... Args, Outlook O, std::size_t... I>
struct OrdinaryStep<Term<Op, V, Limit, Args...>, O, std::index_sequence<I...>> {
  static constexpr bool is_integer = std::same_as<V, Whole>;
  using Rebuilt = Term<Op, V, Limit, typename Ordinary<Args, beneath<Op>(O, I, is_integer)>::type...>;

  static consteval auto guessed() {
    if constexpr (is_integer) {
      return guess_about_step<Rebuilt, O>();
    } else {
      return use<Rebuilt>;
    }
  }
  using type = typename decltype(guessed())::type;
  static constexpr Limits limits = (Ordinary<Args, beneath<Op>(O, I, is_integer)>::limits + ...);
};

template <class Op, class V, int Limit, class... Args, Outlook O>
  requires Term<Op, V, Limit, Args...>::wide
struct Ordinary<Term<Op, V, Limit, Args...>, O>
    : OrdinaryStep<Term<Op, V, Limit, Args...>, O, std::index_sequence_for<Args...>> {};

// Short data times a small operand, such as a gain for each channel, fits 32 bits if that operand is moderate.
template <class Data, class Gain, Outlook O>
concept ShortTimesSmall =
    O.bits == 32 && !O.low_bits && is_measurable<Gain, O.small_ports> && within(Data::range, interval_of(18, true));

template <class Data, class Gain, Outlook O>
struct MeasuredProduct {
  using Factor = Ordinary<Data, beneath<Multiply>(O, 0, true)>;
  using Small = Measuring<Gain, static_cast<i32>(Big(highest<i32>) / larger<Big>(largest_magnitude(Data::range), 1))>;
  using type = Step<Multiply, typename Factor::type, typename Small::type>;
  static constexpr Limits limits = Factor::limits + Small::limits;
};

template <int Limit, class A, class B, Outlook O>
  requires Term<Multiply, Whole, Limit, A, B>::wide && (ShortTimesSmall<A, B, O> || ShortTimesSmall<B, A, O>)
struct Ordinary<Term<Multiply, Whole, Limit, A, B>, O>
    : std::conditional_t<ShortTimesSmall<A, B, O>, MeasuredProduct<A, B, O>, MeasuredProduct<B, A, O>> {};

// Short data shifted by little needs no saturation, for which only NEON has an instruction. The guess stands in for the
// bound on the count.
template <int Limit, class X, int CountLimit, class Count, auto Most, Outlook O>
  requires(!simd::on_neon && O.bits == 32 && O.saturated && within(X::range, interval_of(17, true)) &&
           Fits<Count, i32> && Count::range.high > 16 && !Count::uniform && Most > 16)
struct Ordinary<Term<ShiftLeft, Whole, Limit, X, Term<Min, Whole, CountLimit, Count, Known<Most>>>, O>
    : AsItIs<Step<ShiftLeft, X, ShortCount<Count>>> {};

template <class Function, class Definition, class X, class Body, Outlook O>
struct Ordinary<Sharing<LetTag<Function, Definition>, X, Body>, O> {
  using Value = Ordinary<X, Outlook{.bits = O.bits, .small_ports = O.small_ports, .scaled = true}>;
  using Kept = std::conditional_t<std::same_as<typename X::Value, Whole> && !std::same_as<typename Value::type, X>,
                                  InLaneOf<typename Value::type, X>, typename Value::type>;
  using type = Sharing<LetTag<Function, Definition>, Kept, typename Ordinary<Body, O>::type>;
  static constexpr Limits limits = Value::limits + Ordinary<Body, O>::limits;
};

template <class Policy, class Saturating, class Wrapping, Outlook O>
struct Ordinary<Either<Policy, Saturating, Wrapping>, O> {
  using type = Either<Policy, typename Ordinary<Saturating, O>::type, typename Ordinary<Wrapping, O>::type>;
  static constexpr Limits limits = Ordinary<Saturating, O>::limits + Ordinary<Wrapping, O>::limits;
};

}  // namespace weft::detail::inline WEFT_ISA
