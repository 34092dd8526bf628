// The kinds of source that the library has, and their settings.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft {

enum class Interpolation : std::uint8_t { Nearest, Linear, Area, Cubic };

namespace detail {

extern const SourceKind correlate_kind;   // an Index: 1 if taps of zero are absent
extern const SourceKind decimate_kind;    // the factor
extern const SourceKind repeat_kind;      // the factor
extern const SourceKind reduce_kind;      // ReduceSettings
extern const SourceKind pad_kind;         // PadSettings
extern const SourceKind concat_kind;      // no settings
extern const SourceKind take_kind;        // no settings
extern const SourceKind cumsum_kind;      // no settings
extern const SourceKind resize_kind;      // ResizeSettings
extern const SourceKind sample_kind;      // SampleSettings
extern const SourceKind interleave_kind;  // InterleaveSettings
extern const SourceKind join_axes_kind;   // no settings; a table has the new shape
extern const SourceKind split_axes_kind;  // the same

enum class Border : u64 { Constant, Replicate, Reflect, Symmetric, Periodic };

struct PadSettings {
  Index before, after;
  Border border;
  u64 fill[2];  // an integer and whether it is negative, or the bits of two doubles
};

// For one axis. The steps for earlier axes lie directly beneath, and only the last one rounds.
struct ResizeSettings {
  Index length;
  Interpolation interpolation;
  u8 is_first;
  u8 is_last;
  u8 unused[5];
};

struct SampleSettings {
  u64 fill;  // the bits of a double
  Border border;
  Interpolation interpolation;
  u8 coordinates;
  u8 rank;
  u8 unused[5];
};

// On each slot of the result, so many operands take turns, which lie so far `apart` in the list of operands.
struct InterleaveSettings {
  u16 count[max_rank];
  u16 apart[max_rank];
  u8 new_slots;  // a bit for each that the operands lack
  u8 rank;
};

}  // namespace detail
}  // namespace weft
