// What a Fir, an Iir or a Resampler works out when it is made. A plan is plain data, and the memory that it describes
// is its object's. The layouts suit every register width.
#pragma once

#include <cstddef>
#include <weft/core/element.hpp>
#include <weft/core/result.hpp>

namespace weft {

// For every `down` frames that go in, `up` come out. The ratio is not reduced.
struct Rate {
  std::ptrdiff_t up = 1;
  std::ptrdiff_t down = 1;
};

namespace detail {

// One row of adjacent elements for each channel. The pitch is in bytes.
struct ChannelsIn {
  const void* data;
  Index pitch;
};

// Fir

// A pair of samples times a pair of factors serves a complex sample or a complex tap. If both are complex, the product
// of the swapped pair is added.
enum class Pairing : u8 { Plain, Straight, Crossed };

struct Products {
  bool doubles;
  Pairing pairing;
};

enum class FirMethod : u8 {
  Direct,      // lanes are neighbouring outputs. Under decimation the samples are first dealt into `rows`
  Transposed,  // lanes are the `width` outputs to come, to which each sample adds. It suits few outputs in a block
  Polyphase,   // lanes are the taps of one of the `rows` phases
  Interleaved  // lanes are neighbouring outputs of one phase, and a few phases share their loads.
};

struct FirBlock {
  ChannelsIn samples;  // the plan's history, then the block, then at least its overrun
  Index frames;
  Index first;  // the place of the first output in the block, counted at `up` times the input's rate
  Index outputs;
  void* out;  // dense rows, then room for the plan's overrun
};

struct FirSizes {
  Index taps;
  Index sets;  // of taps: one, or one for each channel
  Index channels;
  Index max_block;
  Rate rate;
};

struct FirPlan {
  void (*run)(const FirPlan& plan, std::byte* memory, const FirBlock& block);
  Products products;
  FirMethod method;
  Index taps;
  Index channels;
  Rate rate;
  Index history;
  Index overrun;  // elements past a row's end that may be read, or written in the output

  // The memory starts with a table of factors. Distances are in bytes.
  Index rows;
  Index width;
  Index pitch;
  Index crossed_at;    // a second table, for the swapped pairs
  Index tables_apart;  // from one channel's to the next's, or 0 if they share them
  Index offsets_at;    // Direct: where each tap finds its samples
  Index work_at;       // Direct: the dealt samples. Transposed: each channel's sums
  Index bytes;
};

// For sizes that are positive and at most longest_stream. Sets `bytes` to the highest Index if it would overflow.
FirPlan plan_fir(Products products, const FirSizes& sizes) noexcept;
// Taps are real or complex, in the products' precision. Each set follows the one before.
void set_factors(const FirPlan& plan, std::byte* memory, const void* taps, bool complex_taps) noexcept;
// Must follow a change to the factors or the history. `next` is the coming block's `first`.
void restart_sums(const FirPlan& plan, std::byte* memory, ChannelsIn history, Index next) noexcept;

struct FilterRoutines;
struct StreamRoutines;

// An integer Fir's taps are one reversed row for each phase, for one set after another. Where it is quicker, and the
// sums fit, it filters a block when that arrives: int16 into int32, or int32 into int64.
struct WholeFirPlan {
  // Writes dense rows. False if it leaves the block to a source. `gain` is the taps' gain_of().
  bool (*run)(const WholeFirPlan& plan, const void* factors, Index gain, const FirBlock& block);
  FirSizes sizes;
  Index rows;
  Index width;
  Index largest_sample;  // magnitude
  const FilterRoutines* filters;
  const StreamRoutines* routines;
};
// Samples that it may read past a row, and sums that it may write past the last.
inline constexpr Index whole_fir_overrun = 64;

// For samples and taps that are kept in so many bytes, or 0 if they are too wide to be filtered early.
WholeFirPlan plan_whole_fir(const FirSizes& sizes, Index kept_bytes, Index largest_sample) noexcept;
// The largest sum of magnitudes in any row, or the highest Index where run() must not rely on one.
Index gain_of(const WholeFirPlan& plan, const void* factors, Index kept_bytes) noexcept;

// The sources that give an integer Fir's outputs. Their operands are the samples and the taps.
struct SourceKind;
extern const SourceKind polyphase_kind;       // PolyphaseSettings
extern const SourceKind polyphase_each_kind;  // the same, with a set of taps for each channel
extern const SourceKind filtered_kind;        // FilteredSettings

struct FilteredSettings {
  Rate rate;
  Index outputs;
  const void* sums;  // dense rows, computed already
  Index sum_bytes;
};

struct PolyphaseSettings {
  Rate rate;
  Index width;  // the taps in a phase
  Index first;
  Index outputs;
};

// What taps are rounded to: the integers from `lowest` to just below `limit`, or else floats.
struct TapRange {
  bool whole;
  double lowest = 0;
  double limit = 0;
};

// Whether taps of `parts` doubles each survive that.
Result check_rounded_taps(const double* taps, Index count, int parts, TapRange range) noexcept;
Result tap_out_of_range() noexcept;

// Resampler

// A time in frames, with 64 bits of fraction.
using Moment = u128;

struct ResamplerBlock {
  ChannelsIn samples;  // a width less one of history, then the block
  Index channels;
  Moment first;  // from the start of the block
  Moment step;
  Index outputs;
  void* out;  // rows with room for resampler_overrun more
  Index out_pitch;
};
inline constexpr Index resampler_overrun = 4;

// A bank is a low-pass filter for a range of ratios. The time between two frames is cut into `phases`, and over each of
// those, each of the `width` taps is a parabola.
struct ResamplerPlan {
  void (*run)(const ResamplerPlan& plan, const std::byte* bank, const ResamplerBlock& block);
  bool doubles;
  double ratio;  // the first
  Index banks;
  Index phases;
  Index width;
  Index bank_bytes;
  Index max_output;
};

// The state that a ratio gives.
struct Tuning {
  double ratio;
  Moment step;
  Index bank;
};

Result plan_resampler(double ratio, bool doubles, Index max_block, ResamplerPlan& plan) noexcept;
void design_banks(const ResamplerPlan& plan, std::byte* memory) noexcept;
// An error changes nothing.
Result tune(const ResamplerPlan& plan, double ratio, Tuning& tuning) noexcept;

// Delay

// Makes `copied` at least `wanted`, where it counts the bytes at the start of each row that repeat `length` further on.
// Threads may call it at once.
void extend_mirror(std::byte* rows, Index count, Index pitch, Index length, Index& copied, Index wanted) noexcept;
// The offset of each frame of a block, modulo 2^32.
void number_places(u32* places, Index channels, Index frames, Index pitch) noexcept;

// Iir

enum class IirPrecision : u8 { Float, FloatInDouble, Double };

// Sections lie in groups of 16 bytes, with the unused lanes at the start of the first.
struct IirPlan {
  // Writes dense rows, which may be the very same as the input. `position` counts the frames that came before.
  void (*run)(const IirPlan& plan, std::byte* memory, void* out, ChannelsIn in, Index frames, u64 position);
  IirPrecision precision;
  Index sections;
  Index groups;
  Index channels;

  // The memory starts with b0, b1, b2, a1 and a2 of each group, then s1 and s2 of each. All are rows over the channels.
  Index states_at;
  Index pitch;
  Index work_at;  // FloatInDouble: a block of doubles, if the sections take several passes
  Index bytes;
};

IirPlan plan_iir(IirPrecision precision, Index sections, Index channels, Index max_block) noexcept;
// Takes rows of six, in one set or several. Channel c gets set c modulo their count. An error changes nothing.
Result set_coefficients(const IirPlan& plan, std::byte* memory, const double* sections, Index sets) noexcept;

// No memory holds so many channels, frames or taps, and sums of a few such counts cannot overflow.
inline constexpr Index longest_stream = Index{1} << 48;

// to[column][row] = from[row][column], for items of 1, 2, 3, 4, 8 or 16 bytes. Pitches are in bytes.
void copy_transposed(void* to, Index to_pitch, const void* from, Index from_pitch, Index rows, Index columns,
                     Index item_bytes) noexcept;

}  // namespace detail
}  // namespace weft
