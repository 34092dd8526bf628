// Loads and stores of int24, which registers hold in lanes of int32. They touch those elements and no others.
#pragma once

#include <weft/simd/interleave.hpp>

namespace weft::detail::inline WEFT_ISA::simd {

// Bytes move cheaply only within 16-byte blocks, so each block gets four elements. Without a byte shuffle, each 64-bit
// lane gets two.
inline constexpr bool int24_in_blocks = shuffles_bytes && (register_bytes <= 32 || has_masked_moves);

using Block [[gnu::vector_size(16)]] = u64;

// How far a piece at `start` must move back to end within the first `total` bytes.
constexpr int overhang(int start, int piece, int total) {
  return total < piece ? start : start + piece > total ? start + piece - total : 0;
}

template <class Piece, int Start, int Total>
WEFT_FUSED Piece load_piece(const int24* from) {
  constexpr int size = sizeof(Piece);
  Piece piece = {};
  __builtin_memcpy(&piece, recast<const u8>(from) + Start - overhang(Start, size, Total), Total < size ? Total : size);
  return piece;
}
template <int Start, int Total, class Piece>
WEFT_FUSED void store_piece(int24* to, Piece piece) {
  constexpr int size = sizeof(Piece);
  if constexpr (Start < Total)
    __builtin_memcpy(recast<u8>(to) + Start, &piece, Total - Start < size ? Total - Start : size);
}

template <class T>
WEFT_FUSED Bounded<T> at_most_bytes(T* address, Index bytes) {
  return {address, bytes};
}
template <class T>
WEFT_FUSED Bounded<T> at_most_bytes(Bounded<T> address, Index bytes) {
  return {address.start, address.bytes < bytes ? address.bytes : bytes};
}

// Register I of Count adjacent elements.
template <int Count, int I, class Address>
WEFT_FUSED Reg<i32> unpack_int24(Address from) {
  constexpr int start = 3 * I * width<i32>;
  constexpr int total = 3 * Count;
  if constexpr (int24_in_blocks) {
    Reg<u8> blocks;
    if constexpr (has_masked_moves) {
      const auto words = load_register<u32>(at_most_bytes(at_most_bytes(from, total) + I * width<i32>, 3 * width<i32>));
      blocks = as<u8>(shuffle(words, words, [](int i) { return i / 4 * 3 + i % 4; }));
    } else {
      blocks = [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
        return (Reg<u8>)__builtin_shufflevector(load_piece<Block, start, total>(from),
                                                load_piece<Block, start + 12, total>(from), K...);
      }(Upto<width<u64>>());
    }
    const auto raised = shuffle(blocks, blocks, [](int i) {
      const int skipped = has_masked_moves ? 0 : overhang(start + i / 16 * 12, 16, total);
      return i / 16 * 16 + (skipped + i % 16 / 4 * 3 + (i + 3) % 4 % 3) % 16;
    });
    return as<i32>(raised) >> 8;
  } else {
    const auto pairs = [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
      return Reg<u64>{load_piece<u64, start + 6 * K, total>(from) >> 8 * overhang(start + 6 * K, 8, total) % 64 ...};
    }(Upto<width<u64>>());
    return as<i32>((pairs << 8 & 0xffffffffU) | (pairs << 16 & 0xffffffff00000000U)) >> 8;
  }
}

// The four elements of each block, side by side at its start.
WEFT_FUSED Reg<u8> closed_up_in_blocks(auto values) {
  return shuffle(as<u8>(values), as<u8>(values), [](int i) { return i / 16 * 16 + i % 16 % 12 * 4 / 3; });
}

// The reverse, for register I of the bytes that are stored. They come from two registers of values.
template <int Count, int I, class Address>
  requires has_masked_moves
WEFT_FUSED void pack_int24(Address to, const Reg<u32>* values) {
  constexpr int first = 4 * I / 3;
  const Reg<u32> low = values[first];
  const Reg<u32> high = values[(first + 1) * width<u32> < Count ? first + 1 : first];
  Reg<u8> bytes;
  if constexpr (permutes_bytes) {
    bytes = shuffle(as<u8>(low), as<u8>(high), [](int i) { return (I % 3 * 16 + i) * 4 / 3; });
  } else {
    bytes = as<u8>(shuffle(as<u32>(closed_up_in_blocks(low)), as<u32>(closed_up_in_blocks(high)),
                           [](int i) { return (I % 3 * 4 + i) * 4 / 3; }));
  }
  if constexpr ((I + 1) * register_bytes <= 3 * Count) {
    store_register<u8>(recast<u8>(to) + I * register_bytes, bytes);
  } else {
    store_register<u8>(at_most_bytes(recast<u8>(to), 3 * Count) + I * register_bytes, bytes);
  }
}

// The reverse, for register I of the values. It may write into the next one's elements, so they are stored in order.
template <int Count, int I, class Address>
WEFT_FUSED void pack_int24(Address to, const Reg<u32>* values) {
  constexpr int start = 3 * I * width<i32>;
  constexpr int total = 3 * Count;
  if constexpr (int24_in_blocks) {
    [&]<int... K>(std::integer_sequence<int, K...>) WEFT_FUSED_LAMBDA {
      const auto halves = as<u64>(closed_up_in_blocks(values[I]));
      (store_piece<start + 12 * K, total>(to, __builtin_shufflevector(halves, halves, 2 * K, 2 * K + 1)), ...);
    }(Upto<register_bytes / 16>());
  } else {
    const auto pairs = (as<u64>(values[I]) & 0xffffffU) | (as<u64>(values[I]) >> 8 & 0xffffff000000U);
    [&]<int... K>(std::integer_sequence<int, K...>)
        WEFT_FUSED_LAMBDA { (store_piece<start + 6 * K, total>(to, u64{pairs[K]}), ...); }(Upto<width<u64>>());
  }
}

// Channel K of N pixels.
template <int N, int Count = 1, int K = 0, class Address>
WEFT_FUSED Pack<i32, N> load_int24(Address pixels) {
  return [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
    const Reg<i32> mixed[] = {unpack_int24<N * Count, I>(pixels)...};
    return generate<N>([&](int i) WEFT_FUSED_LAMBDA {
      if constexpr (Count == 1) {
        return mixed[i];
      } else if constexpr (Count == 2) {
        return K == 0 ? unzip_even(mixed[2 * i], mixed[2 * i + 1]) : unzip_odd(mixed[2 * i], mixed[2 * i + 1]);
      } else {
        return as<i32>(load_channel<K>(Channels<Count>{}, recast<const u32>(mixed + Count * i)));
      }
    });
  }(Upto<Count * Pack<i32, N>::count>());
}

template <class Address>
concept Int24Address = std::same_as<Pointee<Address>, int24>;

// One pack for each channel.
template <Int24Address Address, class T, int N, class... Others>
WEFT_FUSED void store_pixels(Address to, const Pack<T, N>& first, const Others&... others) {
  constexpr int count = 1 + sizeof...(Others);
  Reg<u32> mixed[count * Pack<T, N>::count];
  WEFT_UNROLL
  for (int i = 0; i < Pack<T, N>::count; ++i) {
    const Reg<u32> planes[] = {bits(first[i]), bits(others[i])...};
    if constexpr (count == 1) {
      mixed[i] = planes[0];
    } else if constexpr (count == 2) {
      mixed[2 * i] = zip_low(planes[0], planes[1]);
      mixed[2 * i + 1] = zip_high(planes[0], planes[1]);
    } else {
      store_channels(recast<u32>(mixed + count * i), planes);
    }
  }
  constexpr int bytes = has_masked_moves ? 3 * N * count : 4 * N * count;
  [&]<int... I>(std::integer_sequence<int, I...>) WEFT_FUSED_LAMBDA {
    (pack_int24<N * count, I>(to, mixed), ...);
  }(Upto<(bytes + register_bytes - 1) / register_bytes>());
}

template <int N>
WEFT_FUSED void store(Int24Address auto to, const Pack<i32, N>& pack) {
  store_pixels(to, pack);
}

}  // namespace weft::detail::inline WEFT_ISA::simd
