// The kinds of source that the library has, and their settings.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

extern const SourceKind correlate_kind;  // no settings
extern const SourceKind decimate_kind;   // the factor
extern const SourceKind repeat_kind;     // the factor
extern const SourceKind reduce_kind;     // a Reduction
extern const SourceKind pad_kind;

enum class Border : u64 { Constant, Replicate, Reflect, Symmetric, Periodic };

struct PadSettings {
  Index before, after;
  Border border;
  u64 fill[2];  // an integer and whether it is negative, or the bits of two doubles
};

}  // namespace weft::detail
