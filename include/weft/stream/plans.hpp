// What a floating Fir or an Iir works out when it is made. A plan is plain data, and the memory that it describes is
// its object's. The layouts suit every register width.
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
  Polyphase    // lanes are the taps of one of the `rows` phases
};

struct FirBlock {
  ChannelsIn samples;  // the plan's history, then the block, then at least its overrun
  Index frames;
  Index first;  // the place of the first output in the block, counted at `up` times the input's rate
  Index outputs;
  void* out;  // dense rows, then room for the plan's overrun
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
  Index crossed_at;  // a second table, for the swapped pairs
  Index offsets_at;  // Direct: where each tap finds its samples
  Index work_at;     // Direct: the dealt samples. Transposed: each channel's sums
  Index bytes;
};

// For sizes that are positive and at most longest_stream. Sets `bytes` to the highest Index if it would overflow.
FirPlan plan_fir(Products products, Index taps, Index channels, Index max_block, Rate rate) noexcept;
// Taps are real or complex, in the products' precision.
void set_factors(const FirPlan& plan, std::byte* memory, const void* taps, bool complex_taps) noexcept;
// Must follow a change to the factors or the history. `next` is the coming block's `first`.
void restart_sums(const FirPlan& plan, std::byte* memory, ChannelsIn history, Index next) noexcept;

// The source that gives the outputs of an integer Fir whose `up` is above 1.
struct SourceKind;
extern const SourceKind polyphase_kind;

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

  // The memory starts with b0, b1, b2, a1 and a2 of each group. Then come s1 and s2 of each, for all channels.
  Index states_at;
  Index state_pitch;
  Index work_at;  // FloatInDouble: a block of doubles, if the sections take several passes
  Index bytes;
};

IirPlan plan_iir(IirPrecision precision, Index sections, Index channels, Index max_block) noexcept;
// Takes rows of six. An error changes nothing.
Result set_coefficients(const IirPlan& plan, std::byte* memory, const double* sections) noexcept;

// No memory holds so many channels, frames or taps, and sums of a few such counts cannot overflow.
inline constexpr Index longest_stream = Index{1} << 48;

// to[column][row] = from[row][column], for items of 1, 2, 3, 4, 8 or 16 bytes. Pitches are in bytes.
void copy_transposed(void* to, Index to_pitch, const void* from, Index from_pitch, Index rows, Index columns,
                     Index item_bytes) noexcept;

}  // namespace detail
}  // namespace weft
