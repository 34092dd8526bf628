// The kinds of source that the library has, and their settings.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft {

enum class Interpolation : std::uint8_t { Nearest, Linear, Area, Cubic };

namespace detail {

extern const SourceKind correlate_kind;  // an Index: 1 if taps of zero are absent
extern const SourceKind decimate_kind;   // the factor
extern const SourceKind repeat_kind;     // the factor
extern const SourceKind reduce_kind;     // ReduceSettings
extern const SourceKind pad_kind;        // PadSettings
extern const SourceKind concat_kind;     // no settings
extern const SourceKind take_kind;       // no settings
extern const SourceKind cumsum_kind;     // no settings
extern const SourceKind resize_kind;     // ResizeSettings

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
  u8 is_last;
  u8 unused[6];
};

}  // namespace detail
}  // namespace weft
