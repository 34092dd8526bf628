// Two ways for a replay to fetch the next band's memory while it works on this one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "../geometry/box.hpp"
#include "../routines/routines.hpp"

namespace weft::detail::runtime {

inline std::intptr_t address_of(const std::byte* data) { return reinterpret_cast<std::intptr_t>(data); }

// Asks for the memory that the next band reads and writes, a little before each call of this one. The processor
// foresees whole rows, but not the short ones of a strip. A hint reads nothing, so it may point past an operand.
class StripPrefetcher {
 public:
  void add(const Cursor& cursor, Index move, Index length, Index rows) {
    const Index bytes = length * cursor.step;
    const bool in_a_strip = bytes > 2 * cache_line && 3 * bytes < 2 * magnitude(cursor.row_bytes);
    if (!in_a_strip || move == 0 || count_ == most_areas) return;
    areas_[count_++] = {address_of(cursor.data) + move, move, cursor.row_bytes, rows, bytes / cache_line + 1};
    lines_ += rows * (bytes / cache_line + 1);
  }

  void start_band() {
    for (Area& area : std::span(areas_, count_)) area.first += area.move;
    area_ = 0;
    row_ = line_ = 0;
  }

  void ask_for_a_share(Index shares) {
    for (Index left = lines_ / shares + 1; left > 0 && area_ < count_;) {
      const Area& area = areas_[area_];
      const Index end = std::min(area.lines, line_ + left);
      left -= end - line_;
      const std::intptr_t row = area.first + row_ * area.row_bytes;
      for (; line_ < end; ++line_) __builtin_prefetch(reinterpret_cast<const void*>(row + line_ * cache_line), 0, 2);
      if (line_ < area.lines) return;
      line_ = 0;
      row_ = row_ + 1 == area.rows ? 0 : row_ + 1;
      area_ += row_ == 0 ? 1 : 0;
    }
  }

 private:
  struct Area {
    std::intptr_t first;
    Index move;
    Index row_bytes;
    Index rows;
    Index lines;  // of each row
  };
  static constexpr std::size_t most_areas = 8;

  Area areas_[most_areas];
  std::size_t count_ = 0;
  Index lines_ = 0;
  std::size_t area_ = 0;
  Index row_ = 0;
  Index line_ = 0;
};

// The unbroken stretches of memory that the next band reads and writes, for its filters to take one after another.
class Stretches {
 public:
  // False if the cursor's rows are too small a part of what it moves over.
  bool add(const Cursor& cursor, Index move, Index length, Index rows) {
    if (move <= 0 || 5 * rows * length * cursor.step < 2 * move || count_ == most) return false;
    const std::intptr_t first = address_of(cursor.data) + move;
    const auto is_same = [&](const Stretch& other) { return 2 * magnitude(other.first - first) <= move; };
    if (std::none_of(stretches_, stretches_ + count_, is_same)) stretches_[count_++] = {first, move};
    return true;
  }

  void start_band(Upcoming& upcoming) {
    for (Stretch& stretch : std::span(stretches_, count_)) stretch.first += stretch.bytes;
    next_ = 0;
    upcoming = {};
  }

  // A small remainder is dropped, so that no call idles for most of its time.
  void refill(Upcoming& upcoming) {
    if (next_ == count_ || (next_ > 0 && 4 * (upcoming.end - upcoming.next) > stretches_[next_ - 1].bytes)) return;
    const Stretch& stretch = stretches_[next_++];
    upcoming = {stretch.first, stretch.first + stretch.bytes};
  }

 private:
  struct Stretch {
    std::intptr_t first;
    Index bytes;
  };
  static constexpr std::size_t most = 4;

  Stretch stretches_[most];
  std::size_t count_ = 0;
  std::size_t next_ = 0;
};

}  // namespace weft::detail::runtime
