// Moves of one register to or from an address, which is a pointer or a Bounded one.
#pragma once

#include <weft/simd/native.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

inline constexpr bool has_masked_moves = on_x86 && register_bytes == 64;

#if defined(WEFT_X86) && WEFT_REGISTER_BYTES == 64
// Bit i of a mask stands for byte i. Other bytes are not touched, and load as zero.
WEFT_FUSED u64 first_bytes(Index count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }
WEFT_FUSED Reg<u8> load_masked(const void* from, u64 mask) { return as<u8>(_mm512_maskz_loadu_epi8(mask, from)); }
WEFT_FUSED void store_masked(void* to, Reg<u8> bytes, u64 mask) { _mm512_mask_storeu_epi8(to, mask, raw(bytes)); }
#else
u64 first_bytes(Index count);
Reg<u8> load_masked(const void* from, u64 mask);
void store_masked(void* to, Reg<u8> bytes, u64 mask);
#endif

// A pointer past whose first `bytes` nothing is touched. It needs masked moves.
template <class T>
struct Bounded {
  T* start;
  Index bytes;

  T& operator*() const;
  WEFT_FUSED Bounded operator+(Index count) const { return {start + count, bytes - count * Index{sizeof(T)}}; }
  [[nodiscard]] WEFT_FUSED u64 mask() const { return first_bytes(bytes < 0 ? 0 : bytes); }
};

template <class Address>
using Pointee = std::remove_cvref_t<decltype(*std::declval<Address>())>;

template <class To, class From>
WEFT_FUSED To* recast(From* address) {
  return reinterpret_cast<To*>(address);
}
template <class To, class From>
WEFT_FUSED Bounded<To> recast(Bounded<From> address) {
  return {recast<To>(address.start), address.bytes};
}

template <class T, int Count = width<T>>
WEFT_FUSED Reg<T> load_register(const void* from) {
#if defined(WEFT_X86) && WEFT_REGISTER_BYTES > 16
  // GCC would join these to their zeros on the stack, and wait for that.
  if constexpr (constexpr int bytes = Count * sizeof(T); Count < width<T> && (bytes == 16 || bytes == 32))
    return as<T>(zero_extended(load_bytes<bytes>(from)));
#endif
  Reg<T> value = {};
  __builtin_memcpy(&value, from, Count * sizeof(T));
  return value;
}
template <class T, int Count = width<T>, class From>
WEFT_FUSED Reg<T> load_register(Bounded<From> from) {
  return as<T>(load_masked(from.start, from.mask()));
}

template <class T, int Count = width<T>>
WEFT_FUSED void store_register(void* to, Reg<T> value) {
  __builtin_memcpy(to, &value, Count * sizeof(T));
}
template <class T, int Count = width<T>, class To>
WEFT_FUSED void store_register(Bounded<To> to, Reg<T> value) {
  store_masked(to.start, as<u8>(value), to.mask());
}

}  // namespace weft::detail::inline WEFT_ISA::simd
