// The vector routines of Fir, Iir and Resampler, as one table for each register width.
#pragma once

#include <weft/stream/plans.hpp>

namespace weft::detail {

inline constexpr Index widest_register = 64;

struct StreamRoutines {
  struct Filters {
    decltype(FirPlan::run) by_method[4];
  };
  Filters filters[2][3];               // float, double; then by Pairing
  decltype(IirPlan::run) cascades[2];  // float, double
  decltype(ResamplerPlan::run) resamplers[2];
  // Of int16, at any rate. False if a sum does not fit int32.
  bool (*whole_phases[2])(const WholeFirPlan& plan, const std::byte* factors,
                          const FirBlock& block);  // the second checks
  // Of int32 into int64, at the input's rate.
  void (*long_directly)(const WholeFirPlan& plan, const i32* factors, const FirBlock& block);
};

// Only x86 has the last two.
extern const StreamRoutines stream_routines_16;
extern const StreamRoutines stream_routines_32;
extern const StreamRoutines stream_routines_64;

// Those for the CPU that is running, with registers no wider than the work can fill, where there is a choice.
const StreamRoutines& stream_routines(Index useful_bytes = widest_register) noexcept;

WEFT_INLINE constexpr Index element_bytes(Products products) {
  return Index{products.doubles ? 8 : 4} * (products.pairing == Pairing::Plain ? 1 : 2);
}

WEFT_INLINE constexpr Index rounded_up(Index value, Index unit) { return (value + unit - 1) / unit * unit; }

// How many phases the interleaved method takes at once, or 1 for a rate that it does not take.
WEFT_INLINE constexpr int phases_together(Index up) {
  return up > 16 ? 1 : up % 4 == 0 ? 4 : up % 3 == 0 ? 3 : up % 2 == 0 ? 2 : 1;
}
inline constexpr Index most_interleaved_registers = 4;

// An output of a polyphase filter has this many bytes of partial sums, on every CPU.
inline constexpr Index partial_sum_bytes = 32;
inline constexpr Index resampler_sum_bytes = 64;
// So many bytes of the constant terms of its taps are followed by their linear terms, and then their square ones.
inline constexpr Index resampler_terms = 3;
// The most registers of channels that a cascade takes at once.
inline constexpr Index most_cascade_registers = 4;
// The most groups that a cascade takes in one pass over a block: 16 sections.
template <class T>
inline constexpr int deepest_cascade = sizeof(T);
// Each section of an Iir is searched for a subnormal state once in so many frames.
inline constexpr Index clearing_period = 256;

}  // namespace weft::detail
