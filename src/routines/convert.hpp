// Routines that change the width of integers.
#pragma once

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

template <class To, class From>
void convert_plane(const Cursor& to, const Cursor& from, Index length, Index rows) {
  const Index to_step = to.step;
  const Index from_step = from.step;
  if constexpr (!OneOf<Big, To, From> && sizeof(To) != sizeof(From)) {
    constexpr int unit = larger(simd::width<To>, simd::width<From>);
    if (to_step == size_of<To> && from_step == size_of<From> && length >= unit) {
      return for_each_row(to, from, rows, [length](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
        cover(length, unit, [&](Index i) WEFT_FUSED_LAMBDA {
          simd::store(out + i * size_of<To>, simd::load_as<To, unit>(reinterpret_cast<const From*>(in) + i));
        });
      });
    }
  }
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    for (Index i = 0; i < length; ++i) put(out + i * to_step, static_cast<To>(get<From>(in + i * from_step)));
  });
}

// The sign matters only when widening.
template <class To, class From>
inline constexpr ConvertRoutines::Convert conversion =
    convert_plane<To, std::conditional_t<(sizeof(To) > sizeof(From)), From, WrappingLane<From>>>;

template <class... From>
consteval ConvertRoutines conversions_from() {
  return {{{conversion<u8, From>, conversion<u16, From>, conversion<u32, From>, conversion<u64, From>,
            conversion<Big, From>}...}};
}

inline constexpr ConvertRoutines convert_routines = conversions_from<u8, i8, u16, i16, u32, i32, u64, i64, Big>();

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
