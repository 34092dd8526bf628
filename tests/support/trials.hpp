// The shapes, values and layouts that a scenario is tried with.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "support/placement.hpp"
#include "support/scenario.hpp"

namespace harness {

struct Trial {
  Dims shape;
  // For each input, its stored values and its strides.
  std::vector<exact::Array> values;
  std::vector<Dims> strides;
  // The layout of every operand, if they share one.
  std::optional<Layout> layout;
  // Whether the destination may be longer on axes where the result has length 1.
  bool stretches = false;
  std::vector<Guard> guards;

  [[nodiscard]] Dims choose_strides(const Dims& of_shape, Random& random) const;
};

// Stops when `attempt` returns false.
void for_each_trial(const Scenario& scenario, Random& random, const std::function<bool(const Trial&)>& attempt);

}  // namespace harness
