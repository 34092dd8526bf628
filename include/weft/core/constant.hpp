// Integers known at compile time.
#pragma once

#include <concepts>
#include <weft/core/element.hpp>

namespace weft {

template <auto Value>
  requires std::integral<decltype(Value)>
struct Constant {
  static constexpr auto value = Value;

  WEFT_INLINE constexpr operator decltype(Value)() const { return Value; }
};

template <auto Value>
inline constexpr Constant<Value> constant{};  // the braces are for Clang 19, as on axis<k>

namespace detail {

template <class T>
inline constexpr bool is_constant = false;
template <auto Value>
inline constexpr bool is_constant<Constant<Value>> = true;

// In the first of int, int64_t and uint64_t that holds it.
template <i128 Value>
consteval auto constant_of() {
  static_assert(Value >= lowest<i64> && Value <= highest<u64>, "weft: a constant is an integer that fits 64 bits");
  using Long = std::conditional_t<(Value > highest<i64>), u64, i64>;
  return constant<static_cast<std::conditional_t<(Value >= lowest<int> && Value <= highest<int>), int, Long>>(Value)>;
}

// The value of an integer literal, or one past 64 bits if it is none.
consteval i128 parse_literal(const char* text) {
  int base = 10;
  if (text[0] == '0' && text[1] != '\0') {
    const int marker = text[1] | 0x20;
    base = marker == 'x' ? 16 : marker == 'b' ? 2 : 8;
    text += base == 8 ? 1 : 2;
  }
  i128 value = 0;
  for (; *text != '\0'; ++text) {
    if (*text == '\'') continue;
    const int digit = *text <= '9' ? *text - '0' : (*text | 0x20) - 'a' + 10;
    if (digit < 0 || digit >= base || value > highest<u64>) return highest<i128>;
    value = value * base + digit;
  }
  return value;
}

template <char... Digits>
inline constexpr char literal_text[] = {Digits..., '\0'};

}  // namespace detail

template <auto Value>
WEFT_INLINE constexpr auto operator-(Constant<Value> /*constant*/) {
  return detail::constant_of<-detail::i128{Value}>();
}

namespace literals {

template <char... Digits>
WEFT_INLINE constexpr auto operator""_c() {
  return detail::constant_of<detail::parse_literal(detail::literal_text<Digits...>)>();
}

}  // namespace literals
}  // namespace weft
