// A box of a destination, for writing it in parts.
#pragma once

#include <concepts>
#include <cstddef>
#include <weft/core/result.hpp>
#include <weft/core/shape.hpp>

namespace weft {

class Window {
 public:
  template <int Rank>
  WEFT_INLINE explicit constexpr Window(const Shape<Rank>& shape) : rank_(Rank) {
    for (int k = 0; k < Rank; ++k) end_[k] = shape[k];
  }

  template <std::same_as<Range>... Ranges>
    requires(sizeof...(Ranges) >= 1 && sizeof...(Ranges) <= max_rank)
  WEFT_INLINE explicit constexpr Window(Ranges... ranges)
      : rank_(sizeof...(Ranges)), begin_{ranges.begin...}, end_{ranges.end...} {
    if (((ranges.step != 1) || ...)) detail::refuse("a Window is a box, so its ranges take no step");
  }

  [[nodiscard]] WEFT_INLINE constexpr int rank() const { return rank_; }
  [[nodiscard]] WEFT_INLINE constexpr std::ptrdiff_t begin(int k) const { return begin_[k]; }
  [[nodiscard]] WEFT_INLINE constexpr std::ptrdiff_t end(int k) const { return end_[k]; }
  [[nodiscard]] std::ptrdiff_t size() const noexcept;

  // Part `part` of `parts`. The parts tile this window exactly and are as equal as boxes allow.
  [[nodiscard]] WEFT_INLINE Window split(std::integral auto part, std::integral auto parts) const {
    const auto i = static_cast<std::ptrdiff_t>(part);
    const auto n = static_cast<std::ptrdiff_t>(parts);
    if (i < 0 || i >= n) detail::refuse("there is no part %d of %d; parts count from 0", i, n);
    return part_of(i, n);
  }

 private:
  [[nodiscard]] Window part_of(std::ptrdiff_t part, std::ptrdiff_t parts) const noexcept;

  int rank_;
  std::ptrdiff_t begin_[max_rank] = {};
  std::ptrdiff_t end_[max_rank] = {};
};

}  // namespace weft
