// Portable arithmetic and comparisons on registers. Integer results wrap unless the name says otherwise.
#pragma once

#include <weft/simd/native.hpp>
// After the overrides, which must come first.
#include <weft/simd/batch.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

template <class V>
concept Floating = Real<LaneOf<V>>;

template <class V>
WEFT_FUSED V add(V a, V b) {
  if constexpr (Floating<V>) return a + b;
  return (V)(bits(a) + bits(b));
}
template <class V>
WEFT_FUSED V subtract(V a, V b) {
  if constexpr (Floating<V>) return a - b;
  return (V)(bits(a) - bits(b));
}
template <class V>
WEFT_FUSED V negate(V a) {
  if constexpr (Floating<V>) return -a;
  return (V)(-bits(a));
}
// A floating product is never contracted into a later sum.
template <class V>
WEFT_FUSED V multiply(V a, V b) {
  if constexpr (Floating<V>) {
    return opaque(a * b);
  } else {
    return (V)(bits(a) * bits(b));
  }
}

template <class V>
WEFT_FUSED MaskOf<V> less(V a, V b) {
  return (MaskOf<V>)(a < b);
}
template <class V>
WEFT_FUSED MaskOf<V> equal(V a, V b) {
  return (MaskOf<V>)(a == b);
}
WEFT_FUSED Big less(Big a, Big b) { return a < b ? -1 : 0; }
WEFT_FUSED Big equal(Big a, Big b) { return a == b ? -1 : 0; }

template <class V>
WEFT_FUSED MaskOf<V> less_or_equal(V a, V b) {
  if constexpr (sizeof(LaneOf<V>) >= 8 && !Floating<V>) {
    return ~less(b, a);
  } else {
    return (MaskOf<V>)(a <= b);
  }
}

template <class V>
WEFT_FUSED MaskOf<V> is_negative(V a) {
  if constexpr (!is_signed<LaneOf<V>>) return MaskOf<V>{};
  return less(a, V{});
}

// For a limit that is not NaN. A NaN in `a` passes.
template <class V>
WEFT_FUSED V at_most(V a, V limit) {
  if constexpr (Floating<V> || sizeof(LaneOf<V>) >= 8) {
    return select(less(limit, a), limit, a);
  } else {
    return a < limit ? a : limit;
  }
}
template <class V>
WEFT_FUSED V at_least(V a, V limit) {
  if constexpr (Floating<V> || sizeof(LaneOf<V>) >= 8) {
    return select(less(a, limit), limit, a);
  } else {
    return a > limit ? a : limit;
  }
}

// These pass NaN on from either side.
template <class V>
WEFT_FUSED V minimum(V a, V b) {
  if constexpr (Floating<V>) return select(equal(b, b), at_most(a, b), b);
  return at_most(a, b);
}
template <class V>
WEFT_FUSED V maximum(V a, V b) {
  if constexpr (Floating<V>) return select(equal(b, b), at_least(a, b), b);
  return at_least(a, b);
}

template <class V>
WEFT_FUSED V negate_where(MaskOf<V> mask, V a) {
  return subtract(a ^ (V)mask, (V)mask);
}

// -a where `sign` is negative. Where that is 0, so is `a`.
template <class V>
WEFT_FUSED V signed_like(V a, V sign) {
  return negate_where(is_negative(sign), a);
}

// The lowest integer gives its magnitude when read as unsigned.
template <class V>
WEFT_FUSED V absolute(V a) {
  using T = LaneOf<V>;
  if constexpr (Floating<V>) {
    return (V)(as<MaskLane<T>>(a) & highest<MaskLane<T>>);
  } else if constexpr (!is_signed<T>) {
    return a;
  } else if constexpr (sizeof(T) >= 8 || !shuffles_bytes) {
    return negate_where(is_negative(a), a);
  } else {
    return from_batch(xsimd::abs(to_batch(a)));
  }
}

// |a - b|, as unsigned.
template <class V>
WEFT_FUSED auto distance(V a, V b) {
  // Opaque, or GCC loads each operand twice.
  if constexpr (on_x86) {
    a = opaque(a);
    b = opaque(b);
  }
  return bits(subtract(maximum(a, b), minimum(a, b)));
}

// xsimd's wider ssub mishandles the minimum, and in 8.1 its AVX-512 forms do not compile without optimisation.
template <class T>
inline constexpr bool xsimd_saturates = sizeof(T) <= 2 && register_bytes < 64;

template <class V>
WEFT_FUSED V add_saturated(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (xsimd_saturates<T>) {
    return from_batch(xsimd::sadd(to_batch(a), to_batch(b)));
  } else if constexpr (is_signed<T>) {
    const V sum = add(a, b);
    return select(is_negative((sum ^ a) & (sum ^ b)), is_negative(a) ^ highest<T>, sum);
  } else {
    return minimum(a, ~b) + b;
  }
}
template <class V>
WEFT_FUSED V subtract_saturated(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (xsimd_saturates<T>) {
    return from_batch(xsimd::ssub(to_batch(a), to_batch(b)));
  } else if constexpr (is_signed<T>) {
    const V difference = subtract(a, b);
    return select(is_negative((a ^ b) & (a ^ difference)), is_negative(a) ^ highest<T>, difference);
  } else {
    return maximum(a, b) - b;
  }
}

// (a + b) / 2 without overflow.
template <class V>
WEFT_FUSED V average_down(V a, V b) {
  return add(a & b, (a ^ b) >> 1);
}
template <class V>
WEFT_FUSED V average_up(V a, V b) {
  return subtract(a | b, (a ^ b) >> 1);
}

// Ties go up, without overflow, for a count below the lane's width.
template <class V>
WEFT_FUSED V shift_right_rounded(V a, int count) {
  return add(a >> count, (V)(bits(a) << 1 >> count & 1));
}

// x86 shifts no bytes. It shifts pairs of them, and clears the bits that crossed over.
class ByteShift {
 public:
  WEFT_FUSED explicit ByteShift(int count)
      : count_(count), kept_(splat(static_cast<u8>(0xff >> count))), sign_(splat(static_cast<u8>(0x80 >> count))) {}

  template <class V>
  WEFT_FUSED friend V operator<<(V x, const ByteShift& by) {
    return (V)(as<u16>(bits(x) & by.kept_) << by.count_);
  }
  template <class V>
  WEFT_FUSED friend V operator>>(V x, const ByteShift& by) {
    const Reg<u8> moved = as<u8>(as<u16>(x) >> by.count_) & by.kept_;
    return (V)(is_signed<LaneOf<V>> ? (moved ^ by.sign_) - by.sign_ : moved);
  }

 private:
  int count_;
  Reg<u8> kept_, sign_;
};

// One count for every lane of T. Intel shifts faster by a register of counts than by one that is known only at run
// time.
template <class T, bool Known>
WEFT_FUSED auto shift_count(int count) {
  constexpr bool has_instruction = sizeof(T) <= 8 && register_bytes * sizeof(T) >= 128;
  if constexpr (on_x86 && !Known && sizeof(T) == 1) {
    return ByteShift(count);
  } else if constexpr (on_x86 && !Known && has_instruction && (register_bytes == 64 || sizeof(T) == 4)) {
    return opaque(splat(static_cast<BitsLane<T>>(count)));
  } else {
    return count;
  }
}
template <class T, bool Known>
using ShiftCount = decltype(shift_count<T, Known>(0));

// Shifts each lane by its own count, which is below the lane's width.
template <bool Left, class V>
WEFT_FUSED V shift_each(V a, V counts) {
  using T = LaneOf<V>;
  const auto shift = [](V x, auto count) WEFT_FUSED_LAMBDA { return Left ? (V)(bits(x) << count) : x >> count; };
  if constexpr (std::same_as<T, Big>) {
    return shift(a, static_cast<int>(counts));
  } else if constexpr (on_neon || register_bytes * sizeof(T) >= 128) {
    return Left ? (V)(bits(a) << bits(counts)) : a >> counts;
  } else {
    WEFT_UNROLL
    for (int bit = 1; bit < bits_of<T>; bit *= 2)
      a = select(equal(counts & static_cast<T>(bit), V{}), a, shift(a, bit));
    return a;
  }
}

// The shifts that a lane can make are below this.
template <class T>
inline constexpr int shift_limit = std::same_as<T, Big> ? 190 : bits_of<T>;

// Whether x86's overrides of the next function are one instruction for unsigned lanes as wide as T.
template <class T>
inline constexpr bool shifts_each_far = on_x86 && register_bytes > 16 && (sizeof(T) == 4 || sizeof(T) == 8);

// The same for any unsigned counts.
template <bool Left, class V, class Counts>
WEFT_FUSED V shift_each_far(V a, Counts counts) {
  using T = LaneOf<V>;
  if constexpr (shifts_each_far<T> && is_signed<T>) {
    const Counts flip = Left ? Counts{} : bits(is_negative(a));
    return (V)(shift_each_far<Left>(bits(a) ^ flip, counts) ^ flip);
  } else {
    const Counts last = splat(static_cast<BitsLane<T>>(shift_limit<T> - 1));
    const V moved = shift_each<Left>(a, (V)minimum(counts, last));
    return !Left && is_signed<T> ? moved : moved & (V)less_or_equal(counts, last);
  }
}

// For counts up to the bits of the lane.
template <class V, class Counts>
WEFT_FUSED V shift_left_saturated(V a, Counts counts) {
  const V moved = shift_each_far<true>(a, counts);
  return shift_each_far<false>(moved, counts) == a ? moved : (V)is_negative(a) ^ highest<LaneOf<V>>;
}

template <class V>
WEFT_FUSED bool any_bit(V a) {
  u64 any = 0;
  for (int i = 0; i < width<u64>; ++i) any |= as<u64>(a)[i];
  return any != 0;
}

// Only NEON defines this: the bytes of four registers at some positions.
template <class V>
Reg<u8> look_up_in_four(const Reg<u8> (&parts)[4], V index);

// Only NEON defines this: a left shift by the signed low byte of each count, with ties up.
template <class V, class Counts>
V shift_each_rounded(V a, Counts counts);

}  // namespace weft::detail::inline WEFT_ISA::simd
