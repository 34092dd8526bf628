// Copies that rearrange elements in registers. T is an unsigned integer.
#pragma once

#include <weft/simd/int24.hpp>

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

template <int K, int Channels, class T>
WEFT_FUSED Reg<T> channel_at(const std::byte* pixels) {
  if constexpr (Channels == 3 && sizeof(T) == 4 && !simd::shuffles_bytes) {
    // SSE2 takes two lanes from each of two registers in one instruction, and little else.
    const auto at = [&](int element) WEFT_FUSED_LAMBDA { return get<Reg<float>>(pixels + element / 4 * 16); };
    const auto low = simd::shuffle(at(K), at(K + 3), [](int i) { return i < 2 ? K : (K + 3) % 4 + 4; });
    const auto high = simd::shuffle(at(K + 6), at(K + 9), [](int i) { return i < 2 ? (K + 6) % 4 : (K + 9) % 4 + 4; });
    return simd::as<T>(simd::shuffle(simd::opaque(low), simd::opaque(high), [](int i) { return 2 * i; }));
  } else {
    return simd::load_channel<K>(simd::Channels<Channels>{}, reinterpret_cast<const T*>(pixels));
  }
}

// Every `Stride`th element, for a length above one register.
template <class T, int Stride>
void pick(const Cursor& to, const Cursor& from, Index length, Index rows) {
  for_each_row(to, from, rows, [length](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    const Index last = length - lanes<T>;
    for (Index i = 0; i < last; i += lanes<T>) {
      put(out + i * size_of<T>, channel_at<0, Stride, T>(in + i * Stride * size_of<T>));
    }
    // Nothing past the last element may be read, so this load ends on it.
    put(out + last * size_of<T>, channel_at<Stride - 1, Stride, T>(in + (last * Stride - Stride + 1) * size_of<T>));
  });
}

// The reverse, for a length of at least one register. Masked stores leave the elements between untouched.
template <class T, int... K>
void scatter(const Cursor& to, const Cursor& from, Index length, Index rows) {
  constexpr int stride = sizeof...(K);
  constexpr auto mask_of = [](int part) {
    u64 mask = 0;
    for (int i = 0; i < register_bytes; ++i) {
      if ((part * register_bytes + i) / size_of<T> % stride == 0) mask |= u64{1} << i;
    }
    return mask;
  };
  static constexpr u64 masks[] = {mask_of(K)...};
  for_each_row(to, from, rows, [length](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    cover(length, lanes<T>, [&](Index i) WEFT_FUSED_LAMBDA {
      const Reg<T> planes[] = {(static_cast<void>(K), get<Reg<T>>(in + i * size_of<T>))...};
      T spread[stride * lanes<T>];
      simd::store_channels(spread, planes);
      (simd::store_masked(out + i * stride * size_of<T> + K * register_bytes, get<Reg<u8>>(spread + K * lanes<T>),
                          masks[K]),
       ...);
    });
  });
}

// Pixels into one row for each channel.
template <class T, int... K>
void deinterleave(std::byte* to, Index row_bytes, const std::byte* from, Index pixels) {
  constexpr int channels = sizeof...(K);
  cover(pixels, lanes<T>, [=](Index i) WEFT_FUSED_LAMBDA {
    const Reg<T> planes[] = {channel_at<K, channels, T>(from + i * channels * size_of<T>)...};
    (put(to + K * row_bytes + i * size_of<T>, planes[K]), ...);
  });
}

// The reverse. With `row_bytes` zero, it repeats each element.
template <class T, int... K>
void interleave(std::byte* to, const std::byte* from, Index row_bytes, Index pixels) {
  constexpr int channels = sizeof...(K);
  cover(pixels, lanes<T>, [=](Index i) WEFT_FUSED_LAMBDA {
    const Reg<T> planes[] = {get<Reg<T>>(from + K * row_bytes + i * size_of<T>)...};
    simd::store_channels(reinterpret_cast<T*>(to + i * channels * size_of<T>), planes);
  });
}

// The same two for items of three bytes, which pass through 32-bit lanes.
inline constexpr int triples = 2 * simd::width<i32>;

template <int... K>
void deinterleave_triples(std::byte* to, Index row_bytes, const std::byte* from, Index pixels) {
  constexpr int channels = sizeof...(K);
  cover(pixels, triples, [=](Index i) WEFT_FUSED_LAMBDA {
    const simd::Pack<i32, triples> planes[] = {
        simd::load_int24<triples, channels, K>(reinterpret_cast<const int24*>(from) + i * channels)...};
    (simd::store(reinterpret_cast<int24*>(to + K * row_bytes) + i, planes[K]), ...);
  });
}

template <int... K>
void interleave_triples(std::byte* to, const std::byte* from, Index row_bytes, Index pixels) {
  constexpr int channels = sizeof...(K);
  cover(pixels, triples, [=](Index i) WEFT_FUSED_LAMBDA {
    simd::store_pixels(reinterpret_cast<int24*>(to) + i * channels,
                       simd::load_int24<triples>(reinterpret_cast<const int24*>(from + K * row_bytes) + i)...);
  });
}

template <class T>
WEFT_FUSED Reg<T> reversed(Reg<T> a) {
  using simd::as;
  if constexpr (sizeof(T) < 4 && !simd::shuffles_bytes) {
    const auto pairs = reversed<Wider<T>>(as<Wider<T>>(a));
    return as<T>(pairs << bits_of<T> | pairs >> bits_of<T>);
  } else if constexpr (sizeof(T) < 4 && register_bytes > 16) {
    const auto blocks = as<u64>(simd::shuffle(a, a, [](int i) { return i ^ (16 / static_cast<int>(sizeof(T)) - 1); }));
    return as<T>(simd::shuffle(blocks, blocks, [](int i) { return i ^ (simd::width<u64> - 2); }));
  } else {
    return simd::shuffle(a, a, [](int i) { return simd::width<T> - 1 - i; });
  }
}

template <class T>
void reverse(const Cursor& to, const Cursor& from, Index length, Index rows) {
  for_each_row(to, from, rows, [length](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    cover(length, lanes<T>, [&](Index i) WEFT_FUSED_LAMBDA {
      put(out + i * size_of<T>, reversed<T>(get<Reg<T>>(in - (i + lanes<T> - 1) * size_of<T>)));
    });
  });
}

// Transposes work on squares whose sides are 16 bytes, since shuffles within those are the cheapest.
template <class T>
inline constexpr int square = 16 / static_cast<int>(sizeof(T));

template <class T, std::size_t Bytes>
struct Strip {
  using type [[gnu::vector_size(Bytes)]] = T;
};

// For rows shorter than a register, but of at least 16 bytes.
template <class T, int... I>
void reverse_short(const Cursor& to, const Cursor& from, Index length, Index rows,
                   std::integer_sequence<int, I...> /*lanes*/) {
  for_each_row(to, from, rows, [length](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    cover(length, square<T>, [&](Index i) WEFT_FUSED_LAMBDA {
      const auto strip = get<typename Strip<T, 16>::type>(in - (i + square<T> - 1) * size_of<T>);
      put(out + i * size_of<T>, __builtin_shufflevector(strip, strip, (square<T> - 1 - I)...));
    });
  });
}

template <int Half, class T, class V, int... I>
WEFT_FUSED V zip_in_squares(V a, V b, std::integer_sequence<int, I...> /*lanes*/) {
  constexpr int side = square<T>;
  constexpr int count = sizeof...(I);
  return __builtin_shufflevector(a, b, (I / side * side + (I % side + Half * side) / 2 + I % 2 * count)...);
}

// Transposes one square, or two that lie side by side in the destination, and keeps so many of their rows.
template <class T, int Squares>
WEFT_FUSED void transpose_squares(std::byte* to, Index to_row_bytes, const std::byte* from, Index from_step,
                                  Index kept = square<T>) {
  constexpr int side = square<T>;
  using V = typename Strip<T, 16 * Squares>::type;
  using Piece = typename Strip<u64, 16>::type;
  V rows[side];
  WEFT_UNROLL
  for (int k = 0; k < side; ++k) {
    const auto first = get<Piece>(from + k * from_step);
    if constexpr (Squares == 1) {
      rows[k] = (V)first;
    } else {
      rows[k] = (V)__builtin_shufflevector(first, get<Piece>(from + (k + side) * from_step), 0, 1, 2, 3);
    }
  }
  WEFT_UNROLL
  for (int round = 1; round < side; round *= 2) {
    V next[side];
    WEFT_UNROLL
    for (int k = 0; k < side / 2; ++k) {
      next[2 * k] = zip_in_squares<0, T>(rows[k], rows[k + side / 2], simd::Upto<side * Squares>());
      next[2 * k + 1] = zip_in_squares<1, T>(rows[k], rows[k + side / 2], simd::Upto<side * Squares>());
    }
    WEFT_UNROLL
    for (int k = 0; k < side; ++k) rows[k] = next[k];
  }
  WEFT_UNROLL
  for (int k = 0; k < side; ++k) {
    if (k < kept) put(to + k * to_row_bytes, rows[k]);
  }
}

// The source's neighbours lie in neighbouring rows. Both sides have at least the squares' length.
template <class T, int Squares>
void transpose(Cursor to, Cursor from, Index length, Index rows) {
  // Blocks of two cache lines each way use up every line while it is at hand, even if the pitch is a power of two.
  const Index block_rows = smaller(rows, 128 / size_of<T>);
  const Index block_length = smaller(length, larger<Index>(128 / size_of<T>, 32));
  constexpr Index side = square<T>;
  for (Index top = 0; top < rows; top += block_rows) {
    for (Index left = 0; left < length; left += block_length) {
      for (Index y = top; y < smaller(top + block_rows, rows); y += side) {
        const Index row = smaller(y, rows - side);
        for (Index x = left; x < smaller(left + block_length, length); x += side * Squares) {
          const Index column = smaller(x, length - side * Squares);
          transpose_squares<T, Squares>(to.data + row * to.row_bytes + column * size_of<T>, to.row_bytes,
                                        from.data + column * from.step + row * size_of<T>, from.step);
        }
      }
    }
  }
}

// A square reaches over fewer than this many pixels after the last of its own.
inline constexpr Index pixels_reached = 4;

// For adjacent pixels of more than four channels, but too few for a square. The last go one element at a time.
template <class T, int Squares>
void transpose_pixels(const Cursor& to, const Cursor& from, Index length, Index channels) {
  cover(length - pixels_reached, square<T> * Squares, [&](Index i) WEFT_FUSED_LAMBDA {
    transpose_squares<T, Squares>(to.data + i * size_of<T>, to.row_bytes, from.data + i * from.step, from.step,
                                  channels);
  });
  for (Index i = length - pixels_reached; i < length; ++i) {
    for (Index k = 0; k < channels; ++k)
      put(to.data + k * to.row_bytes + i * size_of<T>, get<T>(from.data + i * from.step + k * size_of<T>));
  }
}

// One element to a row, for rows of at least 8 bytes.
template <class T>
void fill(const Cursor& to, const Cursor& from, Index length, Index rows) {
  const Index bytes = length * size_of<T>;
  for_each_row(to, from, rows, [bytes](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    const auto values = simd::as<u64>(simd::splat(get<T>(in)));
    if (bytes < register_bytes) return cover(bytes, 8, [&](Index i) WEFT_FUSED_LAMBDA { put(out + i, values[0]); });
    for (Index i = 0; i < bytes - register_bytes; i += register_bytes) put(out + i, values);
    put(out + bytes - register_bytes, values);
  });
}

// Returns false if no shuffle suits the layout.
template <class T>
bool copy_by_shuffles(const Cursor& to, const Cursor& from, Index length, Index rows) {
  constexpr Index size = size_of<T>;
  constexpr int most = register_bytes > 16 ? 2 : 1;  // squares at once
  if (to.step != size) {
    if constexpr (simd::has_masked_moves) {
      if (from.step == size && length >= lanes<T> &&
          (to.step == 2 * size || to.step == 3 * size || to.step == 4 * size)) {
        (to.step == 2 * size   ? scatter<T, 0, 1>
         : to.step == 3 * size ? scatter<T, 0, 1, 2>
                               : scatter<T, 0, 1, 2, 3>)(to, from, length, rows);
        return true;
      }
    }
    return false;
  }
  const bool crossed = from.row_bytes == size;
  if (crossed && length >= 2 && length <= 4 && to.row_bytes == length * size && rows >= lanes<T>) {
    (length == 2   ? interleave<T, 0, 1>
     : length == 3 ? interleave<T, 0, 1, 2>
                   : interleave<T, 0, 1, 2, 3>)(to.data, from.data, from.step, rows);
  } else if (crossed && rows >= 2 && rows <= 4 && from.step == rows * size && length >= lanes<T>) {
    (rows == 2   ? deinterleave<T, 0, 1>
     : rows == 3 ? deinterleave<T, 0, 1, 2>
                 : deinterleave<T, 0, 1, 2, 3>)(to.data, to.row_bytes, from.data, length);
  } else if (from.step == 0 && length * size >= 8) {
    fill<T>(to, from, length, rows);
  } else if (from.step == -size && length >= lanes<T>) {
    reverse<T>(to, from, length, rows);
  } else if (register_bytes > 16 && from.step == -size && length >= square<T>) {
    reverse_short<T>(to, from, length, rows, simd::Upto<square<T>>());
  } else if ((from.step == 2 * size || from.step == 3 * size || from.step == 4 * size) && length > lanes<T>) {
    (from.step == 2 * size ? pick<T, 2> : from.step == 3 * size ? pick<T, 3> : pick<T, 4>)(to, from, length, rows);
  } else if constexpr (simd::on_x86 && register_bytes == 64) {
    // Transposes gain nothing from more than 32 bytes, and that copy has no more under any flags.
    if (!crossed || rows <= (size <= 2 ? 4 : square<T> - 1) || length < square<T>) return false;
    table_of<CopyRoutines, 32>().copy(to, from, length, rows, size);
  } else if (crossed && rows >= square<T> && length >= square<T>) {
    (length >= most * square<T> ? transpose<T, most> : transpose<T, 1>)(to, from, length, rows);
  } else if constexpr (size <= 2) {
    if (!crossed || rows <= 4 || from.step != rows * size || length < most * square<T> + pixels_reached) return false;
    transpose_pixels<T, most>(to, from, length, rows);
  } else {
    return false;
  }
  return true;
}

inline bool copy_triples_by_shuffles(const Cursor& to, const Cursor& from, Index length, Index rows) {
  // Without a byte shuffle, plain moves are faster.
  if (!simd::int24_in_blocks || to.step != 3 || from.row_bytes != 3) return false;
  if (length >= 2 && length <= 4 && to.row_bytes == length * 3 && rows >= triples) {
    (length == 2   ? interleave_triples<0, 1>
     : length == 3 ? interleave_triples<0, 1, 2>
                   : interleave_triples<0, 1, 2, 3>)(to.data, from.data, from.step, rows);
  } else if (rows >= 2 && rows <= 4 && from.step == rows * 3 && length >= triples) {
    (rows == 2   ? deinterleave_triples<0, 1>
     : rows == 3 ? deinterleave_triples<0, 1, 2>
                 : deinterleave_triples<0, 1, 2, 3>)(to.data, to.row_bytes, from.data, length);
  } else {
    return false;
  }
  return true;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
