// The values that operands are filled with.
#pragma once

#include <memory>
#include <vector>

#include "support/exact/array.hpp"

namespace harness {

using exact::Dims;
using exact::Index;

// SplitMix64, which unlike the standard distributions draws the same numbers everywhere.
class Random {
 public:
  explicit Random(u64 seed) : state_(seed) {}

  u64 bits();
  Index between(Index lowest, Index highest);
  bool one_in(Index count) { return between(1, count) == 1; }

 private:
  u64 state_;
};

// Values of one type, the likeliest to show a fault first.
using Pool = std::shared_ptr<const std::vector<exact::Number>>;

// Every value of a type of one or two bytes. For a wider one, its edges, ties and random values of every magnitude.
Pool values_of(const exact::Type& type);
// Both bounds, then evenly spread random values.
Pool values_between(const exact::Type& type, double lowest, double highest);
// Each midpoint of two neighbours of `narrow` that `source` holds, with the values of `source` on either side.
Pool values_at_ties(const exact::Type& source, const exact::Type& narrow);

const exact::Number& draw(const Pool& pool, Random& random);

}  // namespace harness
