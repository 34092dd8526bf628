// Terms: an expression as types alone, with its operands numbered and a range for each integer step.
//
// A range may rest on guesses about scalars and sources. verify() checks those against their values at assignment.
#pragma once

#include <weft/expr/bitwise.hpp>
#include <weft/expr/mapping.hpp>
#include <weft/runtime/variants.hpp>

namespace weft::detail::inline WEFT_ISA {

// What note() writes to: a use for each port, and the distinct Reads if it has room for them. Their operands are ports.
struct Uses {
  static constexpr int most_reads = 128;

  PortUse* ports;
  Read* reads = nullptr;
  int read_count = 0;

  constexpr PortUse& operator[](int port) const { return ports[port]; }
  constexpr void add(const Read& read) {
    if (reads == nullptr) return;
    for (int i = 0; i < read_count; ++i) {
      if (reads[i] == read) return;
    }
    if (read_count == most_reads) refuse("a kernel reads at most 128 rows at offsets; eval a part of the expression");
    reads[read_count++] = read;
  }
};

// A port, as a map reads it.
struct MappedPort {
  int port;
  PackedMap map;

  // Loads that differ only in their offset along the row share a cursor.
  [[nodiscard]] constexpr Read read(bool takes_pixels) const {
    static_assert(max_rank == 6);
    return {
        port, takes_pixels, {map.unpacked().geometry().on[0], map.on(1), map.on(2), map.on(3), map.on(4), map.on(5)}};
  }
};

// The values of a step that fits 128 bits, signed or not.
WEFT_LOCAL inline constexpr Interval any_128_bits = hull(interval_of(128, true), interval_of(128, false));

template <class T>
inline constexpr Interval range_of_type = values_of<std::conditional_t<Integer<T> || OneOf<T, Big>, T, bool>>;

// Whether a term multiplies by something that varies, and whether such a product is likely to fit 16 bits.
enum class Scaling : u8 { Absent, OfWords, OfBytes };

template <class... T>
consteval Scaling scaling_in(Scaling own = Scaling::Absent) {
  ((own = larger(own, T::scaling)), ...);
  return own;
}

// What every term has. The range of one that is no integer means nothing.
struct Plain {
  using Op = void;
  static constexpr bool uniform = false;   // one value for all elements
  static constexpr bool known = false;     // ... at compile time
  static constexpr bool varies = false;    // the true range depends on the facts
  static constexpr bool guesses = false;   // this or a term beneath assumes something that a wider tier would not
  static constexpr bool checked = false;   // ... or may exceed 128 bits
  static constexpr bool small = true;      // measuring it needs no more than i64
  static constexpr bool moderate = false;  // ... or else than i128
  static constexpr bool wide = false;      // this or a step beneath may not fit 32 bits
  static constexpr bool rescales = false;  // ... looks like a product with a Q31 scalar
  static constexpr Scaling scaling = Scaling::Absent;  // of this or a term beneath

  static constexpr void note(Uses& /*uses*/) {}
  WEFT_FUSED static bool verify(const Facts& /*facts*/) { return true; }
};

template <class T>
struct Unvarying {
  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    actual = bounds_as<B>(T::range);
    if constexpr (T::checked) return T::verify(facts);
    return true;
  }
};

// Its measure() sets `actual` to the term's true range. False if that, or one beneath it, breaks an assumption.
template <class T>
using Measurer = std::conditional_t<T::varies, T, Unvarying<T>>;

template <class T, class B>
WEFT_FUSED bool measure_term(const Facts& facts, Between<B>& actual) {
  return Measurer<T>::measure(facts, actual);
}

template <class T>
using BoundsFor = Between<std::conditional_t<T::small, i64, std::conditional_t<T::moderate, i128, Big>>>;

template <class T>
WEFT_FUSED bool verify_by_measuring(const Facts& facts) {
  BoundsFor<T> actual;
  return T::measure(facts, actual);
}

consteval bool is_small(Interval range) { return within(range, Interval{-(i64{1} << 62) + 1, (i64{1} << 62) - 1}); }

consteval bool is_moderate(Interval range) { return within(range, interval_of(126, true)); }

constexpr int port_number(int port) { return port; }
constexpr int port_number(const MappedPort& at) { return at.port; }
constexpr AxisMap along_row(int /*port*/) { return {}; }
constexpr AxisMap along_row(const MappedPort& at) { return at.map.on(0); }

// Elements at a cursor. At is a port or a MappedPort.
// If Count is above 1, the cursor points at whole pixels and these are channel K.
template <auto At, class T, int Count = 1, int K = 0>
struct Input : Plain {
  using Value = ValueOf<T>;
  using Stored = std::conditional_t<std::same_as<T, bool>, u8, T>;
  static constexpr auto place = At;
  static constexpr bool is_mapped = !std::is_same_v<decltype(At), int>;
  static constexpr int port = port_number(At);
  // In elements, from one that a register takes to the next.
  static constexpr int spacing = !is_mapped ? Count : along_row(At).repeat > 1 ? 1 : Count* along_row(At).step;
  static constexpr int channels = Count;
  static constexpr int channel = K;
  WEFT_LOCAL static constexpr Interval range = range_of_type<T>;
  static constexpr Interval likely = range;

  static constexpr void note(Uses& uses) {
    if constexpr (is_mapped) {
      if (uses[port].channels == 1) uses[port] = {uses[port].access, lane_type_of<T>(), sizeof(T), Count, K};
      uses.add(At.read(Count > 1));
    } else {
      uses[At] = {Count > 1 ? Access::Pixels : Access::Elements, lane_type_of<T>(), sizeof(T), Count, K};
    }
  }
};

// An integer source, assumed to fit the lane T. Bounds has its `widest` and `likely` ranges, and says whether the
// true one `varies`.
template <auto At, class T, class Bounds>
struct Tile : Input<At, T> {
  using Value = Whole;
  WEFT_LOCAL static constexpr Interval range =
      clamped(Bounds::widest, std::same_as<T, Big> ? any_128_bits : values_of<T>);
  static constexpr Interval likely = Bounds::likely;
  static constexpr bool varies = Bounds::varies;
  static constexpr bool guesses = !std::same_as<T, Big> && !within(Bounds::widest, values_of<T>);
  static constexpr bool checked = guesses;
  static constexpr bool small = is_small(range);
  static constexpr Scaling scaling = guesses ? Scaling::OfBytes : Scaling::Absent;

  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    if (facts.ports == nullptr) {
      // On the dense path it is a view of memory.
      constexpr Between<B> all = bounds_as<B>(range);
      actual = all;
      return !guesses;
    }
    const Interval found = facts.ports[Tile::port].source->range;
    actual = {static_cast<B>(found.low), static_cast<B>(found.high)};
    return within(found, range);
  }
  WEFT_FUSED static bool verify(const Facts& facts) { return !checked || verify_by_measuring<Tile>(facts); }
};

template <class T>
inline constexpr bool is_load = false;
template <auto At, class T, int Count, int K>
inline constexpr bool is_load<Input<At, T, Count, K>> = true;
template <auto At, class T, class Bounds>
inline constexpr bool is_load<Tile<At, T, Bounds>> = true;

template <auto V>
struct Known : Plain {
  using Value = ValueOf<decltype(V)>;
  static constexpr bool uniform = true;
  static constexpr bool known = true;
  static constexpr Interval range = {static_cast<i128>(V), static_cast<i128>(V)};
  static constexpr Interval likely = range;

  WEFT_FUSED static constexpr auto value(const Param* /*params*/) { return V; }
};

template <class T>
WEFT_FUSED T from_param(const Param& param) {
  UnsignedOf<T> bits;
  __builtin_memcpy(&bits, &param, sizeof bits);
  return __builtin_bit_cast(T, bits);
}

// A scalar. An integer is assumed to lie from Low to High.
template <int At, class T, i128 Low = static_cast<i128>(range_of_type<T>.low),
          i128 High = static_cast<i128>(range_of_type<T>.high)>
struct Parameter : Plain {
  using Value = ValueOf<T>;
  static constexpr bool uniform = true;
  static constexpr Interval range = {Low, High};
  // The smallest value that is not special.
  static constexpr Interval likely = clamped(Interval{2, 2}, range);
  static constexpr bool varies = std::integral<T>;
  static constexpr bool guesses = !within(range_of_type<T>, range);
  static constexpr bool checked = guesses;
  static constexpr bool small = is_small(range);
  static constexpr bool moderate = true;

  WEFT_FUSED static T value(const Param* params) { return from_param<T>(params[At]); }

  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    const auto found = +value(facts.params);
    actual = {static_cast<B>(found), static_cast<B>(found)};
    return verify(facts);
  }
  WEFT_FUSED static bool verify(const Facts& facts) {
    if constexpr (checked) {
      const T found = value(facts.params);
      return static_cast<T>(Low) <= found && found <= static_cast<T>(High);
    }
    return true;
  }
};

// A table: its address and size are params, followed for bytes by a copy of 256 entries, padded with the last.
template <int AtPort, int AtParam, class T>
struct Entries : Plain {
  using Value = void;
  static constexpr Interval range = {0, 0};
  static constexpr Interval likely = range;

  static constexpr void note(Uses& uses) { uses[AtPort] = {Access::Table, lane_type_of<T>(), sizeof(T)}; }
  WEFT_FUSED static const void* data(const Param* params) { return from_param<const void*>(params[AtParam]); }
  WEFT_FUSED static u64 size(const Param* params) { return params[AtParam + 1]; }
  WEFT_FUSED static const u8* padded(const Param* params) { return reinterpret_cast<const u8*>(params + AtParam + 2); }
};

// What a step assumes of its own result: nothing, that it is not negative, or that it fits so many bits.
inline constexpr int no_limit = 0;
inline constexpr int not_negative = 1;

// The interval arithmetic of one operation. A result past 128 bits is `unbounded`.
template <class Op, class V, class B, class... Ranges>
constexpr Between<B> range_rule(Ranges... operands) {
  if constexpr (!std::same_as<V, Whole>) {
    return {0, 1};
  } else if constexpr (requires { Op::fixed_range; }) {
    return bounds_as<B>(Op::fixed_range);
  } else if constexpr (std::same_as<B, Big>) {
    const Interval result = Op::range(operands...);
    return fits_bits(result, 128) ? result : within(result, any_128_bits) ? any_128_bits : unbounded;
  } else {
    return Op::range(operands...);
  }
}

// A narrow product of a term with itself is not negative, which lets i * i + q * q fit 32 bits.
template <class Op, class... Args>
inline constexpr bool is_square = false;
template <class X>
inline constexpr bool is_square<Multiply, X, X> = lane_bits(X::range) <= 32;

// It does not name the operands' terms, so that all steps of one operation share it.
template <class Op, class V, bool IsSquare, class B>
constexpr Between<B> result_range(Between<B> first, auto... more) {
  Between<B> result = range_rule<Op, V, B>(first, more...);
  if (IsSquare && result.low < 0) result.low = 0;
  return result;
}
template <class Op, class V, bool IsSquare, class B, std::size_t... I>
WEFT_FUSED Between<B> result_range(const Between<B>* operands, std::index_sequence<I...> /*places*/) {
  return result_range<Op, V, IsSquare>(operands[I]...);
}

template <Mode M>
struct Divide;
template <class Op>
inline constexpr bool is_quotient = false;
template <Mode M>
inline constexpr bool is_quotient<Divide<M>> = true;

template <class A, class B = void, class... Rest>
struct FirstTwo {
  using First = A;
  using Second = B;
};

template <class T>
concept VaryingProduct = OneOf<typename T::Op, Multiply> && T::varies;

template <class Op, class V, class... Args>
inline constexpr Interval likely_range = result_range<Op, V, is_square<Op, Args...>>(Args::likely...);
// A shift by a scalar is likely to undo a product with one, and no more.
template <OneOf<ShiftRight, ShiftRightRounded> Op, class V, VaryingProduct X, class Count, class... Rest>
  requires(Count::varies)
inline constexpr Interval likely_range<Op, V, X, Count, Rest...> = clamped(
    ShiftRight::range(X::likely, Interval{1, 1}), result_range<Op, V, false>(X::range, Count::range, Rest::range...));
// A ratio of wide data may well be above 1, and a guess about that data narrows it better.
template <Mode M, class V, VaryingProduct X, class... Rest>
  requires(!fits_bits(X::likely, 32))
inline constexpr Interval likely_range<Divide<M>, V, X, Rest...> =
    clamped(X::likely, result_range<Divide<M>, V, false>(X::range, Rest::range...));

// The terms that have assumptions of their own to verify. The steps above them take no function.
template <class... T>
struct Checks {
  WEFT_FUSED static bool verify([[maybe_unused]] const Facts& facts) { return (T::verify(facts) && ...); }
};
template <class... A, class... B>
Checks<A..., B...> operator+(Checks<A...> first, Checks<B...> second);

template <class T, bool = T::checked>
struct ChecksIn {
  using type = Checks<>;
};
template <class T>
struct ChecksIn<T, true> {
  using type = Checks<T>;
};
template <class T>
using ChecksOf = typename ChecksIn<T>::type;

template <class O, class V, int Limit, class... Args>
struct Term;
template <class Op, class V, class... Args>
struct ChecksIn<Term<Op, V, no_limit, Args...>, true> {
  using type = decltype((ChecksOf<Args>{} + ...));
};

template <class O, class V, int Limit, class... Args>
struct Term : Plain, FirstTwo<Args...> {
  using Op = O;
  using Value = V;

  static constexpr Interval unlimited = result_range<Op, V, is_square<Op, Args...>>(Args::range...);
  static constexpr Interval range = Limit == no_limit       ? unlimited
                                    : Limit == not_negative ? clamped(unlimited, interval_of(128, false))
                                    : Limit == 128          ? clamped(unlimited, any_128_bits)
                                                            : clamped(unlimited, interval_of(Limit, unlimited.low < 0));
  static constexpr Interval likely = likely_range<Op, V, Args...>;
  static constexpr bool varies = OneOf<V, Whole> && !requires { Op::fixed_range; } && (Args::varies || ...);
  static constexpr bool guesses = (Limit != no_limit && Limit != 128) || (Args::guesses || ...);
  static constexpr bool checked = Limit != no_limit || (Args::checked || ...);
  static constexpr bool small =
      is_small(unlimited) && ((is_small(Args::range) && (Args::small || !Args::varies)) && ...);
  static constexpr bool moderate =
      is_moderate(unlimited) && ((is_moderate(Args::range) && (Args::small || Args::moderate || !Args::varies)) && ...);
  static constexpr bool wide =
      (Args::wide || ...) || (OneOf<V, Whole> && !within(range, values_of<i32>) && !within(range, values_of<u32>));
  static constexpr bool rescales = (Args::rescales || ...) ||
                                   (OneOf<Op, ShiftRightRounded> && ((Args::scaling != Scaling::Absent) || ...)) ||
                                   (OneOf<Op, Multiply> && varies && (Args::uniform || ...) &&
                                    ((Args::varies && OneOf<typename Args::Op, Multiply, ShiftLeft>) || ...));
  static constexpr Scaling scaling = scaling_in<Args...>(!varies || !OneOf<Op, Multiply> ? Scaling::Absent
                                                         : lane_bits(likely) > 16        ? Scaling::OfWords
                                                                                         : Scaling::OfBytes);

  static constexpr void note(Uses& uses) { (Args::note(uses), ...); }

  WEFT_FUSED static bool verify(const Facts& facts) {
    if constexpr (Limit == no_limit) {
      return ChecksOf<Term>::verify(facts);
    } else if constexpr (varies) {
      BoundsFor<Term> actual;
      return measure(facts, actual);
    } else {
      return false;
    }
  }

  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    Between<B> operands[sizeof...(Args)];
    Between<B>* next = operands;
    if (!(Measurer<Args>::measure(facts, *next++) && ...)) return false;
    actual = result_range<Op, V, is_square<Op, Args...>>(operands, std::index_sequence_for<Args...>());
    if constexpr (Limit == 128) {
      return fits_bits(actual, 128);
    } else {
      return Limit == no_limit || within(actual, bounds_as<B>(range));
    }
  }
};

template <class T, class Op>
concept Is = std::same_as<typename T::Op, Op>;

// A step that lowering makes up. It assumes nothing of its own.
template <class Op, class... Args>
using Step = Term<Op, Whole, no_limit, Args...>;

// The properties of X under another name.
template <class X>
struct Like : X {
  using Op = void;
  static constexpr bool uniform = false;
  static constexpr bool known = false;
};

// The value of X, as the enclosing Sharing has computed it.
template <class Tag, class X>
struct Shared : Like<X> {
  static constexpr bool checked = false;

  static constexpr void note(Uses& /*uses*/) {}
  WEFT_FUSED static bool verify(const Facts& /*facts*/) { return true; }
};

template <class Tag, class X, class Body>
struct Sharing : Like<Body> {
  static constexpr bool guesses = X::guesses || Body::guesses;
  static constexpr bool checked = X::checked || Body::checked;
  static constexpr bool wide = X::wide || Body::wide;
  static constexpr bool rescales = X::rescales || Body::rescales;
  static constexpr Scaling scaling = scaling_in<X, Body>();

  static constexpr void note(Uses& uses) {
    X::note(uses);
    Body::note(uses);
  }
  WEFT_FUSED static bool verify(const Facts& facts) { return X::verify(facts) && Body::verify(facts); }
  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    return X::verify(facts) && Body::measure(facts, actual);
  }
};

// One of two casts, by a ConvertPolicy that is known at assignment.
template <class Policy, class Saturating, class Wrapping>
struct Either : Plain {
  using Value = Whole;
  static constexpr Interval range = hull(Saturating::range, Wrapping::range);
  static constexpr Interval likely = hull(Saturating::likely, Wrapping::likely);
  static constexpr bool varies = Saturating::varies;
  static constexpr bool guesses = Saturating::guesses || Wrapping::guesses;
  static constexpr bool checked = Saturating::checked || Wrapping::checked;
  static constexpr bool small = is_small(range) && Saturating::small && Wrapping::small;
  static constexpr bool wide = Saturating::wide;
  static constexpr bool rescales = Saturating::rescales;
  static constexpr Scaling scaling = Saturating::scaling;

  WEFT_FUSED static bool holds(const Param* params) { return Policy::value(params) == ConvertPolicy::Saturate; }

  static constexpr void note(Uses& uses) { Saturating::note(uses); }
  WEFT_FUSED static bool verify(const Facts& facts) {
    return holds(facts.params) ? Saturating::verify(facts) : Wrapping::verify(facts);
  }
  template <class B>
  WEFT_FUSED static bool measure(const Facts& facts, Between<B>& actual) {
    return holds(facts.params) ? measure_term<Saturating>(facts, actual) : measure_term<Wrapping>(facts, actual);
  }
};

}  // namespace weft::detail::inline WEFT_ISA
