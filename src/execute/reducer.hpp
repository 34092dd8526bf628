// Reduces a sequence of values that arrives in runs.
#pragma once

#include "../geometry/region.hpp"
#include "../routines/routines.hpp"

namespace weft::detail::runtime {

inline double mean_of(double total, Index count) { return total / static_cast<double>(count); }

double mean_of_large(const Big& total, Index count);

// Rounds once, whatever the magnitude.
inline double mean_of(const Big& total, Index count) {
  constexpr i64 exact = i64{1} << 53;
  if (total < -exact || total > exact) return mean_of_large(total, count);
  return mean_of(static_cast<double>(static_cast<i64>(total)), count);
}

// Why there is no result for no values, or null if there is one.
const char* refusal_of_nothing(Reduction reduction);

class Reducer {
 public:
  // If reversed, an ArgMax finds the first minimum.
  Reducer(const Routines& routines, Reduction reduction, LaneType lane, bool is_reversed = false)
      : routines_(routines.reductions()),
        along_(routines_.along[index_of(real_lane(lane))]),
        reduction_(reduction),
        lane_(lane),
        seeks_least_(is_reversed || reduction == Reduction::Min || reduction == Reduction::All) {}

  void add(const std::byte* values, Index count);

  // Starts another sequence.
  void restart() { count_ = 0; }

  [[nodiscard]] bool is_decided() const;

  // Floats are not yet rounded to their lane. Ends the sequence.
  Number result();

 private:
  void add_floats(const std::byte* values, Index count);
  void flush_partials(bool first);
  void add_extreme(const std::byte* values, Index count);
  Number float_total();

  const ReduceRoutines& routines_;
  const ReduceRoutines::Along& along_;
  const Reduction reduction_;
  const LaneType lane_;
  const bool seeks_least_;
  Index count_ = 0;  // of values; a complex one counts twice
  Number value_;     // an integer total or the extreme so far
  Index position_ = 0;
  alignas(cache_line) double partials_[partial_sums];
  alignas(cache_line) double totals_[partial_sums];
};

}  // namespace weft::detail::runtime
