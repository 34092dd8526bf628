// The loop of every filter whose outputs each meet one row of taps, a phase. The taps are the lanes.
//
// A Clock gives each output's Spot: the offset of its oldest `sample`, and whatever finds its taps. Terms say what a
// vector of samples and taps adds to a partial sum, and how four outputs' partial sums are finished.
#pragma once

#include "products.hpp"

namespace weft::detail::inline WEFT_ISA::stream_loops {

inline constexpr int sums_together = 4;

// Partial sums of so many bytes, whatever the CPU.
template <class Lane, Index Bytes>
struct PartialSums {
  static constexpr int vector_bytes = smaller<int>(register_bytes, Bytes);
  static constexpr int vectors = Bytes / vector_bytes;
  using V = simd::Vector<Lane, vector_bytes>;

  // Each half is added to the other, until a quad is left.
  WEFT_FUSED static Quad<Lane> folded(const V (&sums)[vectors]) {
    constexpr int quads = vector_bytes / 16;
    const auto at = [&]<int K>(Count<K> /*quad*/)
                        WEFT_FUSED_LAMBDA { return simd::quad_at<K % quads>(sums[K / quads]); };
    if constexpr (Bytes == 32) {
      return at(Count<0>{}) + at(Count<1>{});
    } else if constexpr (quads == 1) {
      return (sums[0] + sums[2]) + (sums[1] + sums[3]);
    } else {
      constexpr int half = 32 / sizeof(Lane);
      const auto both = simd::lanes_from<0>(sums[0], sums[vectors - 1], simd::Upto<half>()) +
                        simd::lanes_from<half>(sums[0], sums[vectors - 1], simd::Upto<half>());
      return simd::quad_at<0>(both) + simd::quad_at<1>(both);
    }
  }

  // Writes four adjacent elements of so many bytes.
  template <Index ElementBytes>
  WEFT_FUSED static void finish(std::byte* out, const V (&sums)[sums_together][vectors]) {
    if constexpr (ElementBytes == 16) {
      WEFT_UNROLL
      for (int n = 0; n < sums_together; ++n) store(out + n * ElementBytes, folded(sums[n]));
    } else if constexpr (ElementBytes == 4 && vector_bytes == 64) {
      // The same sums as below, in whole registers.
      const auto halved = [](V a, V b, auto first, auto second)
                              WEFT_FUSED_LAMBDA { return simd::shuffle(a, b, first) + simd::shuffle(a, b, second); };
      const auto low_halves = [](int i) { return i / 8 * 16 + i % 8; };
      const auto high_halves = [](int i) { return i / 8 * 16 + i % 8 + 8; };
      V quads = halved(
          halved(sums[0][0], sums[1][0], low_halves, high_halves),
          halved(sums[2][0], sums[3][0], low_halves, high_halves), [](int i) { return i / 4 * 8 + i % 4; },
          [](int i) { return i / 4 * 8 + i % 4 + 4; });
      quads += simd::shuffle_quads<1, 0, 3, 2>(quads, quads);
      quads += simd::shuffle_quads<2, 3, 0, 1>(quads, quads);
      store(out, simd::quad_at<0>(simd::shuffle(quads, quads, [](int i) { return i % 4 * 4; })));
    } else if constexpr (ElementBytes == 4) {
      using simd::add_neighbours;
      store(out, add_neighbours(add_neighbours(folded(sums[0]), folded(sums[1])),
                                add_neighbours(folded(sums[2]), folded(sums[3]))));
    } else {
      WEFT_UNROLL
      for (int n = 0; n < sums_together; n += 2) {
        Quad<u64> halves[] = {(Quad<u64>)folded(sums[n]), (Quad<u64>)folded(sums[n + 1])};
        simd::transpose_quads(halves);
        store(out + n * ElementBytes, (Quad<Lane>)halves[0] + (Quad<Lane>)halves[1]);
      }
    }
  }
};

// Some channels that share their taps. Distances are in bytes.
struct PhaseRows {
  ChannelsIn samples;
  std::byte* out;
  Index out_pitch;
  Index outputs;
  Index row_bytes;  // of the samples that one output meets
};

// Writes the next outputs of each channel. Past the `wanted` ones, it repeats the last.
template <int Channels, class Terms, class Clock>
WEFT_FUSED void filter_some(Terms& terms, Clock& clock, const PhaseRows& rows, std::byte* out, Index wanted) {
  constexpr int outputs = sums_together / Channels;
  decltype(clock.spot()) spots[outputs];
  typename Terms::Sum sums[sums_together][Terms::vectors];
  const auto take = [&](auto is_first, int n, Index at) WEFT_FUSED_LAMBDA {
    WEFT_UNROLL
    for (int k = 0; k < Terms::vectors; ++k) {
      const Index place = at + k * Terms::vector_bytes;
      const auto taps = terms.taps(spots[n], at, k * Terms::vector_bytes);
      WEFT_UNROLL
      for (int c = 0; c < Channels; ++c) {
        const std::byte* const samples = row_of(rows.samples, c) + spots[n].sample + place;
        auto& sum = sums[c * outputs + n][k];
        if constexpr (is_first) {
          sum = terms.first(samples, taps, spots[n], place);
        } else {
          sum += terms.later(samples, taps);
        }
      }
    }
  };
  WEFT_UNROLL
  for (int n = 0; n < outputs; ++n) {
    spots[n] = clock.spot();
    take(std::true_type{}, n, 0);
    if (n < wanted - 1) clock.advance();
  }
  constexpr Index turn = Terms::vectors * Terms::vector_bytes;
  for (Index at = turn; at < rows.row_bytes; at += turn) {
    WEFT_UNROLL
    for (int n = 0; n < outputs; ++n) take(std::false_type{}, n, at);
  }
  if constexpr (Channels == 1) {
    terms.finish(out, sums);
  } else {
    std::byte results[Channels][outputs * Terms::result_bytes];
    terms.finish(results[0], sums);
    WEFT_UNROLL
    for (int c = 0; c < Channels; ++c) __builtin_memcpy(out + c * rows.out_pitch, results[c], sizeof results[c]);
  }
}

// For at least one output. It may write three more.
template <int Channels, class Terms, class Clock>
WEFT_FUSED void filter_phases(Terms& terms, Clock clock, PhaseRows rows) {
  constexpr Index outputs = sums_together / Channels;
  std::byte* out = rows.out;
  Index left = rows.outputs;
  for (; left > outputs; left -= outputs, out += outputs * Terms::result_bytes)
    filter_some<Channels>(terms, clock, rows, out, outputs + 1);
  filter_some<Channels>(terms, clock, rows, out, left);
}

}  // namespace weft::detail::inline WEFT_ISA::stream_loops
