// The core workloads in hand-written AVX-512 with VBMI and VNNI; empty for other targets. These mark what the hardware
// can do: they have no tails (n is a multiple of 256, the height of 4), and may read past a row's end.
#if defined(__AVX512BW__) && defined(__AVX512VBMI__) && defined(__AVX512VNNI__)
#include <immintrin.h>

#include <array>
#include <utility>

#include "harness/kernel.hpp"

namespace bench {
namespace {
using Ints = __m512i;
using Floats = __m512;

constexpr Ints zero{};
Ints bytes(int value) { return _mm512_set1_epi8(char(value)); }
Ints words(int value) { return _mm512_set1_epi16(short(value)); }
Ints dwords(int value) { return _mm512_set1_epi32(value); }

Ints load(const void* p) {
  Ints value = _mm512_loadu_si512(p);
  asm("" : "+v"(value));  // or GCC loads it again for every use
  return value;
}
__m256i load_half(const void* p) { return _mm256_load_si256(static_cast<const __m256i*>(p)); }
Floats load_floats(const float* p) { return _mm512_load_ps(p); }
Floats load_floats(const f16* p) { return _mm512_cvtph_ps(load_half(p)); }
Floats load_floats(const u8* p) {
  return _mm512_cvtepi32_ps(_mm512_cvtepu8_epi32(_mm_load_si128(reinterpret_cast<const __m128i*>(p))));
}

template <class Function>
constexpr std::array<u8, 64> byte_table(Function entry) {
  std::array<u8, 64> table{};
  for (int i = 0; i < 64; ++i) table[i] = u8(entry(i));
  return table;
}

// Computes four vectors, then stores them.
template <bool Streaming = false, class T, class Function>
void fill(T* out, Index n, Function at) {
  constexpr Index step = 64 / sizeof(T);
  for (Index i = 0; i < n; i += 4 * step) {
    const Ints values[] = {Ints(at(i)), Ints(at(i + step)), Ints(at(i + 2 * step)), Ints(at(i + 3 * step))};
    for (Index k = 0; k < 4; ++k) {
      auto* const to = reinterpret_cast<Ints*>(out + i + k * step);
      Streaming ? _mm512_stream_si512(to, values[k]) : _mm512_storeu_si512(to, values[k]);
    }
  }
  if (Streaming) _mm_sfence();
}

// Applies `on_words` to the widened halves of two vectors of bytes, and narrows with saturation.
template <class Function>
Ints in_words(Ints x, Ints y, Function on_words) {
  return _mm512_packus_epi16(on_words(_mm512_unpacklo_epi8(x, zero), _mm512_unpacklo_epi8(y, zero)),
                             on_words(_mm512_unpackhi_epi8(x, zero), _mm512_unpackhi_epi8(y, zero)));
}

// min(value, limit) for a positive limit, on the bit patterns: faster than vminps on Zen 4.
Floats at_most(Floats value, float limit) { return Floats(_mm512_min_epi32(Ints(value), Ints(_mm512_set1_ps(limit)))); }

// floor(x / 255 + 1/2) for x <= 255 * 255, given x + 128.
Ints divide_by_255(Ints biased) { return _mm512_mulhi_epu16(biased, words(257)); }

[[gnu::flatten]] KERNEL(mul_u8_255) {
  fill(args.out<u8>(), args.n, [a = args.in<u8>(0), b = args.in<u8>(1)](Index i) {
    return in_words(load(a + i), load(b + i), [](Ints x, Ints y) {
      return divide_by_255(_mm512_add_epi16(_mm512_mullo_epi16(x, y), words(128)));
    });
  });
}

// Stays in 16-bit lanes: the floor from the product's two halves, plus one if it is negative and inexact.
[[gnu::flatten]] KERNEL(mul_q15) {
  fill(args.out<i16>(), args.n, [a = args.in<i16>(0), b = args.in<i16>(1)](Index i) {
    const Ints x = load(a + i), y = load(b + i);
    const Ints high = _mm512_mulhi_epi16(x, y), low = _mm512_mullo_epi16(x, y);
    const Ints floor = _mm512_adds_epi16(high, high) | _mm512_srli_epi16(low, 15);
    return _mm512_add_epi16(floor, _mm512_min_epu16(_mm512_srli_epi16(high, 15), _mm512_add_epi16(low, low)));
  });
}

// Written for the scale 1/256 alone: sign(b) * mulhi(a << 8, |b|).
[[gnu::flatten]] KERNEL(cast_mul) {
  fill(args.out<i16>(), args.n, [a = args.in<u8>(0), b = args.in<i16>(1)](Index i) {
    const Ints x = _mm512_cvtepu8_epi16(load_half(a + i)), y = load(b + i);
    const Ints magnitude = _mm512_mulhi_epu16(_mm512_slli_epi16(x, 8), _mm512_abs_epi16(y));
    return _mm512_mask_sub_epi16(magnitude, _mm512_movepi16_mask(y), zero, magnitude);
  });
}

[[gnu::flatten]] KERNEL(cast_mul_f32) {
  fill(args.out<float>(), args.n, [a = args.in<u8>(0), b = args.in<float>(1), scale = args.params.scale](Index i) {
    return load_floats(a + i) * load_floats(b + i) * scale;
  });
}

[[gnu::flatten]] KERNEL(qmul) {
  const Quant qa = args.params.quant_a, qb = args.params.quant_b, qo = args.params.quant_out;
  const float scale = qa.scale * qb.scale / qo.scale;
  auto scaled = [=](Ints product) { return _mm512_cvtps_epi32(_mm512_cvtepi32_ps(product) * scale); };
  fill(args.out<u8>(), args.n, [=, a = args.in<u8>(0), b = args.in<u8>(1)](Index i) {
    return in_words(load(a + i), load(b + i), [&](Ints code_a, Ints code_b) {
      const Ints x = _mm512_sub_epi16(code_a, words(qa.zero)), y = _mm512_sub_epi16(code_b, words(qb.zero));
      const Ints low = _mm512_mullo_epi16(x, y), high = _mm512_mulhi_epi16(x, y);
      const Ints first = scaled(_mm512_unpacklo_epi16(low, high)), second = scaled(_mm512_unpackhi_epi16(low, high));
      return _mm512_adds_epi16(_mm512_packs_epi32(first, second), words(qo.zero));
    });
  });
}

[[gnu::flatten]] KERNEL(f32_to_u8) {
  const Ints in_order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  fill(args.out<u8>(), args.n, [=, a = args.in<float>(0)](Index i) {
    auto part = [&](Index k) { return _mm512_cvttps_epi32(at_most(load_floats(a + i + 16 * k), 255)); };
    const Ints packed = _mm512_packus_epi16(_mm512_packs_epi32(part(0), part(1)), _mm512_packs_epi32(part(2), part(3)));
    return _mm512_permutexvar_epi32(in_order, packed);
  });
}

[[gnu::flatten]] KERNEL(mul_f16) {
  const f16 *a = args.in<f16>(0), *b = args.in<f16>(1);
  f16* const out = args.out<f16>();
  const float scale = args.params.scale;
#pragma GCC unroll 4
  for (Index i = 0, n = args.n; i < n; i += 16) {
    const Floats product = load_floats(a + i) * load_floats(b + i) * scale;
    _mm256_store_si256(reinterpret_cast<__m256i*>(out + i), _mm512_cvtps_ph(product, _MM_FROUND_TO_NEAREST_INT));
  }
}

// vpmaddubsw does both products and their sum, on pixels shifted to signed.
[[gnu::flatten]] KERNEL(blend) {
  fill(args.out<u8>(), args.n, [a = args.in<u8>(0), b = args.in<u8>(1), masks = args.in<u8>(2)](Index i) {
    const Ints x = load(a + i) ^ bytes(128), y = load(b + i) ^ bytes(128);
    const Ints mask = load(masks + i), rest = mask ^ bytes(255);
    auto mix = [](Ints weights, Ints pixels) {
      return divide_by_255(_mm512_maddubs_epi16(weights, pixels) ^ words(0x8000));
    };
    return _mm512_packus_epi16(mix(_mm512_unpacklo_epi8(mask, rest), _mm512_unpacklo_epi8(x, y)),
                               mix(_mm512_unpackhi_epi8(mask, rest), _mm512_unpackhi_epi8(x, y)));
  });
}

// Unpacks into the high half of each dword; the gains absorb the factor 65536.
[[gnu::flatten]] KERNEL(mix4) {
  const Sources<i16> tracks = std::get<Sources<i16>>(args.sources);
  Floats gain[4], one = _mm512_set1_ps(1);
  asm("" : "+v"(one));
  for (int k = 0; k < 4; ++k) gain[k] = _mm512_set1_ps(args.params.gain[k] / 65536);
  fill(args.out<i16>(), args.n, [&](Index i) {
    Floats low{}, high{};
    for (int k = 0; k < 4; ++k) {
      const Ints x = load(tracks[k] + i);
      const Floats low_term = _mm512_cvtepi32_ps(_mm512_unpacklo_epi16(zero, x)) * gain[k];
      const Floats high_term = _mm512_cvtepi32_ps(_mm512_unpackhi_epi16(zero, x)) * gain[k];
      low = k == 0 ? low_term : low + low_term;
      high = k == 0 ? high_term : _mm512_fmadd_ps(high_term, one, high);  // an exact add, on the less busy FMA pipes
    }
    return _mm512_packs_epi32(_mm512_cvtps_epi32(at_most(low, 32767)), _mm512_cvtps_epi32(at_most(high, 32767)));
  });
}

template <bool Streaming>
void normalize(const Args& args) {
  for (Index c = 0; c < 3; ++c) {
    const u8* a = args.in<u8>(0) + c * args.n;
    const float mean = args.params.mean[c], inv_std = args.params.inv_std[c];
    fill<Streaming>(args.out<float>() + c * args.n, args.n,
                    [=](Index i) { return (load_floats(a + i) - mean) * inv_std; });
  }
}
[[gnu::flatten]] KERNEL(normalize) { normalize<false>(args); }
[[gnu::flatten]] VARIANT(normalize, streaming) { normalize<true>(args); }

[[gnu::flatten]] KERNEL(motion) {
  const Ints threshold = bytes(args.params.threshold);
  fill(args.out<u8>(), args.n, [=, a = args.in<u8>(0), b = args.in<u8>(1)](Index i) {
    const Ints x = load(a + i), y = load(b + i);
    const Ints difference = _mm512_sub_epi8(_mm512_max_epu8(x, y), _mm512_min_epu8(x, y));
    return _mm512_movm_epi8(_mm512_cmpgt_epu8_mask(difference, threshold));
  });
}

[[gnu::flatten]] KERNEL(axpby) {
  const float *x = args.in<float>(0), *y = args.in<float>(1), p = args.params.gain[0], q = args.params.gain[1];
  fill(args.out<float>(), args.n, [=](Index i) { return load_floats(x + i) * p + load_floats(y + i) * q; });
}

// Spreads each pixel to (r, g, b, g), so that one vpdpbusd with the weights (77, 75, 29, 75) sums it.
template <int First>
constexpr auto spread = byte_table([](int i) { return First + i / 4 * 3 + (i % 4 == 3 ? 1 : i % 4); });

[[gnu::flatten]] KERNEL(luma) {
  static constexpr auto second_bytes = byte_table([](int i) { return (4 * i + 1) % 128; });
  const Ints spreads[] = {load(&spread<0>), load(&spread<48>), load(&spread<32>), load(&spread<16>)};
  const Ints pick = load(&second_bytes), weights = dwords(77 | 75 << 8 | 29 << 16 | 75 << 24);
  auto weigh = [&](Ints first, Ints second) {
    return _mm512_permutex2var_epi8(_mm512_dpbusd_epi32(dwords(128), first, weights), pick,
                                    _mm512_dpbusd_epi32(dwords(128), second, weights));
  };
  fill(args.out<u8>(), args.n, [&, rgb = args.in<u8>(0)](Index i) {
    const Ints x = load(rgb + 3 * i), y = load(rgb + 3 * i + 64), z = load(rgb + 3 * i + 128);
    const Ints low = weigh(_mm512_permutexvar_epi8(spreads[0], x), _mm512_permutex2var_epi8(x, spreads[1], y));
    const Ints high = weigh(_mm512_permutex2var_epi8(y, spreads[2], z), _mm512_permutexvar_epi8(spreads[3], z));
    return _mm512_mask_blend_epi64(0xf0, low, high);
  });
}

// |gx| + |gy| = 2 max(|u|, |v|) with u, v = (gx +- gy) / 2, which need only sums of neighbouring pixels. Four output
// rows share six rows of those sums.
[[gnu::flatten]] KERNEL(sobel) {
  static constexpr auto zip = byte_table([](int i) { return i % 16 / 2 + i % 2 * 8; });
  const Ints interleave = load(&zip);
  const Index w = args.width, h = args.height;
  const u8* const in = args.in<u8>(0);
  u8* const out = args.out<u8>();
  for (Index y = 0; y < h; y += 4) {
    for (Index x = 0; x < w; x += 64) {
      Ints pairs[6][3];
#pragma GCC unroll 6
      for (int r = 0; r < 6; ++r) {
        for (int k = 0; k < 3; ++k) pairs[r][k] = _mm512_maddubs_epi16(load(in + (y + r) * (w + 2) + x + k), bytes(1));
        if (r < 2) continue;
        auto larger = [top = pairs[r - 2], mid = pairs[r - 1], low = pairs[r]](int k) {
          const Ints across = _mm512_sub_epi16(mid[k + 1], mid[k]);
          const Ints u = _mm512_add_epi16(_mm512_sub_epi16(low[k + 1], top[k]), across);
          const Ints v = _mm512_add_epi16(_mm512_sub_epi16(top[k + 1], low[k]), across);
          return _mm512_max_epi16(_mm512_abs_epi16(u), _mm512_abs_epi16(v));
        };
        const Ints halved = _mm512_shuffle_epi8(_mm512_packus_epi16(larger(0), larger(1)), interleave);
        u8* const to = out + (y + r - 2) * w + x;
        if (x + 64 <= w) {
          _mm512_storeu_si512(to, _mm512_adds_epu8(halved, halved));
        } else {
          _mm512_mask_storeu_epi8(to, (__mmask64{1} << (w - x)) - 1, _mm512_adds_epu8(halved, halved));
        }
      }
    }
  }
}

// vpdpwssd applies two taps at once, to even and odd outputs separately. The even windows come from valignd and the odd
// ones from loads, which balances the two units.
[[gnu::flatten]] KERNEL(fir16) {
  static constexpr auto zip = byte_table([](int i) { return i % 16 / 4 * 2 + i % 2 + (i & 2) * 4; });
  const Ints interleave = load(&zip);
  Ints taps[8];
  for (Index k = 0; k < 8; ++k) taps[k] = dwords(u16(args.params.taps[2 * k]) | args.params.taps[2 * k + 1] << 16);
  fill(args.out<i16>(), args.n, [&, x = args.in<i16>(0)](Index i) {
    const Ints now = load(x + i), next = load(x + i + 32);
    Ints even = dwords(16384), odd = even;
    [&]<int... K>(std::integer_sequence<int, K...>) {
      ((even = _mm512_dpwssd_epi32(even, K == 0 ? now : _mm512_alignr_epi32(next, now, K), taps[K]),
        odd = _mm512_dpwssd_epi32(odd, taps[K], _mm512_loadu_si512(x + i + 2 * K + 1))),
       ...);
    }(std::make_integer_sequence<int, 8>());
    return _mm512_shuffle_epi8(_mm512_packs_epi32(_mm512_srai_epi32(even, 15), _mm512_srai_epi32(odd, 15)), interleave);
  });
}

// vpmaddwd, read as unsigned, is exact even for (-32768, -32768).
[[gnu::flatten]] KERNEL(iq_power) {
  fill(args.out<float>(), args.n, [iq = args.in<i16>(0), scale = args.params.scale](Index i) {
    const Ints x = load(iq + 2 * i);
    return _mm512_cvtepu32_ps(_mm512_madd_epi16(x, x)) * scale;
  });
}

// Adds pairs of dwords as qwords without widening, then corrects for the high halves once.
KERNEL(energy) {
  Ints both[2] = {}, high[2] = {};
  for (Index i = 0; i < args.n; i += 128) {
    for (Index k = 0; k < 4; ++k) {
      const Ints x = load(args.in<i16>(0) + i + 32 * k), squares = _mm512_madd_epi16(x, x);
      both[k % 2] = _mm512_add_epi64(both[k % 2], squares);
      high[k % 2] += _mm512_srli_epi64(squares, 32);
    }
  }
  const Ints highs = high[0] + high[1];
  const Ints lows = _mm512_sub_epi64(_mm512_add_epi64(both[0], both[1]), _mm512_slli_epi64(highs, 32));
  *args.out<i64>() = _mm512_reduce_add_epi64(lows + highs);
}

KERNEL(sad) {
  const u8 *a = args.in<u8>(0), *b = args.in<u8>(1);
  Ints sums[4] = {};
  for (Index i = 0; i < args.n; i += 256) {
    for (Index k = 0; k < 4; ++k) sums[k] += _mm512_sad_epu8(load(a + i + 64 * k), _mm512_load_si512(b + i + 64 * k));
  }
  *args.out<i64>() = _mm512_reduce_add_epi64(sums[0] + sums[1] + sums[2] + sums[3]);
}

}  // namespace
}  // namespace bench
#endif
