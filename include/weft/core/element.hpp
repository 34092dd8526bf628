// The types that a tensor may hold, and their classification.
#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <weft/core/float16.hpp>
#include <weft/core/int24.hpp>
#include <weft/core/quantization.hpp>

namespace weft {
namespace detail {

using Index = std::ptrdiff_t;
using i8 = std::int8_t;
using u8 = std::uint8_t;
using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using i128 = __int128_t;
using u128 = __uint128_t;
using c32 = std::complex<float>;
using ComplexDouble = std::complex<double>;

// Stands in for c32's members. Unoptimised, those have symbols, which files with different -m flags would share.
struct ComplexParts {
  float real, imaginary;
};
template <class T>
struct PartsOf {
  T part[2];
};

template <class T, class... Choices>
concept OneOf = (__is_same(T, Choices) || ...);

template <class...>
inline constexpr bool never = false;

template <class T>
concept Quantized = OneOf<std::remove_const_t<T>, qasymm8, qasymm8_signed, qasymm16, qsymm16>;
template <class T>
concept ShortFloat = OneOf<T, half, bfloat16>;
template <class T>
concept Real = OneOf<T, float, double>;
template <class T>
concept ComplexInteger = OneOf<T, std::complex<i16>, std::complex<i32>, std::complex<i64>>;
template <class T>
concept ComplexElement = OneOf<T, c32, ComplexDouble> || ComplexInteger<T>;
// The standard traits know 128-bit integers only in GNU mode.
template <class T>
concept Integer = (std::integral<T> && !std::same_as<T, bool>) || OneOf<T, i128, u128>;

template <class T>
inline constexpr int bits_of = 8 * static_cast<int>(sizeof(T));
template <class T>
inline constexpr bool is_signed = std::is_signed_v<T> || std::same_as<T, i128>;

template <int Bits, bool Signed>
consteval auto integer_of() {
  if constexpr (Bits == 8) return std::conditional_t<Signed, i8, u8>{};
  if constexpr (Bits == 16) return std::conditional_t<Signed, i16, u16>{};
  if constexpr (Bits == 32) return std::conditional_t<Signed, i32, u32>{};
  if constexpr (Bits == 64) return std::conditional_t<Signed, i64, u64>{};
  if constexpr (Bits == 128) return std::conditional_t<Signed, i128, u128>{};
}
template <int Bits, bool Signed>
using IntegerOf = decltype(integer_of<Bits, Signed>());
template <class T>
using SignedOf = IntegerOf<bits_of<T>, true>;
template <class T>
using UnsignedOf = IntegerOf<bits_of<T>, false>;
template <class T>
using Wider = IntegerOf<bits_of<T> * 2, is_signed<T>>;
template <class T>
using Narrower = IntegerOf<bits_of<T> / 2, is_signed<T>>;

template <Integer T>
inline constexpr T highest = static_cast<T>(~u128{} >> (128 - bits_of<T> + is_signed<T>));
template <Integer T>
inline constexpr T lowest = static_cast<T>(~highest<T>);

template <class T>
struct Storage {
  using type = T;
};
template <Integer T>
struct Storage<T> {
  using type = IntegerOf<bits_of<T>, is_signed<T>>;
};
template <Quantized T>
struct Storage<T> {
  using type = decltype(T::code);
};
// What an element is in memory: a quantized type's code, and one name for `long` and `long long`.
template <class T>
using StorageOf = typename Storage<std::remove_const_t<T>>::type;

template <class From, class T>
using ConstLike = std::conditional_t<std::is_const_v<From>, const T, T>;

}  // namespace detail

// A type that a Tensor or View may hold.
template <class T>
concept Element = (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, int24> || detail::Real<T> ||
                  detail::ShortFloat<T> || detail::Quantized<T> || detail::ComplexElement<T>;

}  // namespace weft
