// The settings of the source that finds its operand's values at other positions.
#pragma once

#include <weft/runtime/pass.hpp>

namespace weft::detail {

extern const SourceKind reindex_kind;

// What becomes of the source's axis, before the axes are arranged.
enum class Cut : u8 {
  Whole,
  Range,    // from `begin` to `end` by `step`
  Single,   // `begin` alone
  Channel,  // the same, of an axis that must be `end` long
  Flip,
  Windows,  // of `end` elements, `step` apart; the result's last axis runs through each
  Permute,  // none, but the origins are the user's
};

struct ReindexSettings {
  static constexpr i8 no_origin = -1;

  Index begin = 0;
  Index end = 0;
  Index step = 1;
  // The operand's axis that each axis of the result runs along. Axes that are left out have length 1.
  i8 origin[max_rank] = {0, 1, 2, 3, 4, 5};
  Cut cut = Cut::Whole;
  u8 rank = 0;
  u32 begin_from_end = 0;
  u32 end_from_end = 0;
};

}  // namespace weft::detail
