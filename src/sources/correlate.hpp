// One piece of a filter, for the sources that are made of filters.
#pragma once

#include "../schedule/stage.hpp"

namespace weft::detail::runtime {

struct Filtering {
  const Source& source;
  const Port& taps;
  const Box& box;
  const Region& out;
  const Region* samples;  // as a piece's inputs
  bool is_spread;         // each row of taps has an input of its own
};

// With the working memory and the lanes of correlate_kind.
void apply_filter(const Piece& piece, const Filtering& filtering, std::span<std::byte> working);

inline constexpr Index least_filter_working_bytes = 6 << 10;

}  // namespace weft::detail::runtime
