// A fixed count of elements, in as many registers as their lanes need.
#pragma once

#include <weft/simd/register.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// N is a power of two. If it fills less than a register, the other lanes hold anything.
template <class T, int N>
struct Pack {
  using Lane = T;
  static constexpr int count = (N + width<T> - 1) / width<T>;

  Reg<T> reg[static_cast<std::size_t>(count)];

  // A pack of one register stands for its own second half.
  [[nodiscard]] WEFT_FUSED Reg<T> operator[](int i) const { return reg[i % count]; }
};

template <class T, int N>
struct Pack<std::complex<T>, N> {
  using Lane = std::complex<T>;

  Pack<T, N> real;
  Pack<T, N> imaginary;
};

template <int N, class Make, int... I>
WEFT_FUSED auto generate(const Make& make, std::integer_sequence<int, I...> /*registers*/) {
  return Pack<LaneOf<decltype(make(0))>, N>{{make(I)...}};
}
// Register i is make(i). The usual counts are written out, here and below, since every level of calls slows compiling.
template <int N, class Make>
WEFT_FUSED auto generate(const Make& make) {
  using Result = Pack<LaneOf<decltype(make(0))>, N>;
  if constexpr (Result::count == 1) {
    return Result{{make(0)}};
  } else if constexpr (Result::count == 2) {
    return Result{{make(0), make(1)}};
  } else if constexpr (Result::count == 4) {
    return Result{{make(0), make(1), make(2), make(3)}};
  } else {
    return generate<N>(make, Upto<Result::count>());
  }
}

// Applies a function of registers to packs whose lanes have one width.
template <class Function, int N, class... T>
WEFT_FUSED auto map(const Function& function, const Pack<T, N>&... packs) {
  using Result = Pack<LaneOf<decltype(function(packs.reg[0]...))>, N>;
  if constexpr (Result::count == 1) {
    return Result{{function(packs.reg[0]...)}};
  } else if constexpr (Result::count == 2) {
    return Result{{function(packs.reg[0]...), function(packs.reg[1]...)}};
  } else if constexpr (Result::count == 4) {
    return Result{
        {function(packs.reg[0]...), function(packs.reg[1]...), function(packs.reg[2]...), function(packs.reg[3]...)}};
  } else {
    return generate<N>([&](int i) WEFT_FUSED_LAMBDA { return function(packs.reg[i]...); });
  }
}

template <int N, class V>
WEFT_FUSED auto repeated(V value) {
  return generate<N>([&](int /*register*/) WEFT_FUSED_LAMBDA { return value; });
}

template <class To, class From, int N>
WEFT_FUSED Pack<To, N> as(const Pack<From, N>& pack) {
  if constexpr (std::same_as<To, From>) {
    return pack;
  } else {
    return generate<N>([&](int i) WEFT_FUSED_LAMBDA { return as<To>(pack.reg[i]); });
  }
}

// For functions that give the low and the high half of their operands in lanes twice as wide.
template <class Low, class High, int N, class... T>
WEFT_FUSED auto map_halves(const Low& low, const High& high, const Pack<T, N>&... packs) {
  return generate<N>(
      [&](int i) WEFT_FUSED_LAMBDA { return i % 2 == 0 ? low(packs.reg[i / 2]...) : high(packs.reg[i / 2]...); });
}

// For functions that join two registers into one, of lanes half as wide.
template <class Function, class T, int N>
WEFT_FUSED auto map_pairs(const Function& function, const Pack<T, N>& pack) {
  return generate<N>([&](int i) WEFT_FUSED_LAMBDA { return function(pack[2 * i], pack[2 * i + 1]); });
}

}  // namespace weft::detail::inline WEFT_ISA::simd

// An overloaded function, with any leading arguments, as one callable value.
#define WEFT_CALL(function, ...) \
  [](auto... operands) WEFT_FUSED_LAMBDA { return function(__VA_ARGS__ __VA_OPT__(, ) operands...); }
