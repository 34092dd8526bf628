// Shifts and bit operations, on two's complement of unlimited width.
#pragma once

#include <weft/expr/arithmetic.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// Every value of the fewest bits that hold both.
template <class B>
constexpr Between<B> envelope(Between<B> a, Between<B> b) {
  const Between<B> both = hull(a, b);
  B ones = larger<B>(both.high, ~both.low);
  WEFT_UNROLL
  for (int shift = 1; shift < bits_of<B>; shift *= 2) ones = ones | ones >> shift;
  return {both.low < 0 ? ~ones : 0, ones};
}

struct And : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    if (a.low < 0 && b.low < 0) return envelope(a, b);
    return {0, a.low < 0 ? b.high : b.low < 0 ? a.high : smaller(a.high, b.high)};
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return a & b; }
};

struct Or : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    return envelope(a, b);
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return a | b; }
};

struct Xor : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a, Between<B> b) {
    return envelope(a, b);
  }
  WEFT_FUSED static auto apply(auto a, auto b) { return a ^ b; }
};

struct Not : Modular {
  template <class B>
  static constexpr Between<B> range(Between<B> a) {
    return {~a.high, ~a.low};
  }
  WEFT_FUSED static auto apply(auto a) { return ~a; }
};

WEFT_LOCAL inline constexpr Fault negative_count = {ErrorCode::BadArgument, "a shift's scalar count is negative"};

struct ByCount {
  template <class Count>
  WEFT_FUSED static const Fault* fault(const auto& /*value*/, const Count& count, const auto&... /*rounding*/) {
    if constexpr (is_uniform<Count>) return Big(+count.value) < 0 ? &negative_count : nullptr;
    return nullptr;
  }

 protected:
  // Larger counts change no bound.
  template <class B>
  static constexpr int effective(B count) {
    return static_cast<int>(smaller<B>(larger<B>(count, 0), std::same_as<B, Big> ? 130 : bits_of<B> - 2));
  }
};

// Modular in its first operand only.
struct ShiftLeft : ByCount {
  template <class B>
  static constexpr Between<B> range(Between<B> x, Between<B> count) {
    return product_of(x, Between<B>{B{1} << effective(count.low), B{1} << effective(count.high)});
  }
};

struct ShiftRight : ByCount {
  template <class B>
  static constexpr Between<B> range(Between<B> x, Between<B> count) {
    const int least = effective(count.low);
    const int most = effective(count.high);
    return {smaller<B>(x.low >> least, x.low >> most), larger<B>(x.high >> least, x.high >> most)};
  }
};

// (value, count, rounding)
struct ShiftRightRounded : ByCount {
  template <class B>
  static constexpr Between<B> range(Between<B> x, Between<B> count, Between<B> /*rounding*/) {
    return {ShiftRight::range(x, count).low, -ShiftRight::range(Negate::range(x), count).low};
  }
};

// A complex integer shifts part by part.
template <class Op, class X, class Count, class... Policy>
WEFT_FUSED auto shifted(const X& x, const Count& count, const Policy&... rounding) {
  if constexpr (WholeComplexNode<X>) {
    return expression(
        each_part(x, [&](auto part) WEFT_FUSED_LAMBDA { return shifted<Op>(part, count, rounding...).node; }));
  } else if constexpr (AllExact<X, Count>) {
    return expression(apply_node<Op, Whole>(x, count, rounding...));
  } else {
    return refused_as_inexact<X, Count>();
  }
}

// Masks alone give a mask.
template <class Op, class... Nodes>
WEFT_FUSED auto on_bits(const Nodes&... nodes) {
  return on_integers<Op, std::conditional_t<(std::same_as<typename Nodes::Value, bool> && ...), bool, Whole>>(nodes...);
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

WEFT_BINARY_FUNCTION(operator&, on_bits<And>(x, y))
WEFT_BINARY_FUNCTION(operator|, on_bits<Or>(x, y))
WEFT_BINARY_FUNCTION(operator^, on_bits<Xor>(x, y))
WEFT_UNARY_FUNCTION(operator~, on_bits<Not>(x))
WEFT_BINARY_FUNCTION(operator<<, shifted<ShiftLeft>(x, y))
WEFT_BINARY_FUNCTION(operator>>, shifted<ShiftRight>(x, y))

template <class X, class Count, Rounding R>
  requires detail::Operands<X, Count>
WEFT_FUSED auto shift_right(X&& x, Count&& count, R rounding) {
  using namespace detail;
  return shifted<ShiftRightRounded>(node_of(static_cast<X&&>(x)), node_of(static_cast<Count&&>(count)),
                                    rounding_node(rounding));
}

}  // namespace WEFT_ISA
}  // namespace weft
