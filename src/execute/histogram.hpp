// Counts integers that arrive in runs.
#pragma once

#include <weft/core/result.hpp>

#include "../geometry/region.hpp"

namespace weft::detail::runtime {

class Histogram {
 public:
  Histogram(LaneType lane, u64* totals, Index bins) : lane_(lane), totals_(totals), bins_(bins) {}

  void add(const std::byte* values, Index count);
  [[nodiscard]] bool is_decided() const { return bins_ == 0; }

  // Completes the totals, and refuses one above `most`.
  Result finish(u64 most);

 private:
  // Neighbours are often equal, so they go to different tables rather than wait for each other's stores.
  static constexpr int ways = 8;
  static constexpr Index small_bins = 256;

  void add_bytes(const std::byte* values, Index count);
  template <class T>
  void add_integers(const std::byte* values, Index count);
  void flush();

  const LaneType lane_;
  u64* const totals_;
  const Index bins_;
  Index unflushed_ = 0;
  // The last entry takes what lies outside, and keeps the tables off each other's cache sets.
  u32 tables_[ways][small_bins + 1] = {};
};

}  // namespace weft::detail::runtime
