// One parameter of a formula, with its type erased.
#pragma once

#include <vector>

#include "support/values.hpp"

namespace harness {

// The length of an operand's axis: a trial's rows and columns, each times a factor, plus a constant.
struct Length {
  Index per_row = 0;
  Index per_column = 0;
  Index plus = 0;
};

struct Input {
  enum class Role { Elements, Choice, Position };

  Role role = Role::Elements;
  const exact::Type* type = nullptr;
  weft::Quantization quantization = {};
  // Elements are drawn from the pool. They have the last `rank` axes of the trial's shape, then any channels.
  Pool pool = nullptr;
  int rank = 0;
  Index channels = 0;
  // If there are any, they stand for the trial's two axes.
  std::vector<Length> lengths = {};
  // A Choice is a scalar, a policy, taps or a table. Every combination of choices is tried.
  std::vector<exact::Array> choices = {};
  bool contiguous = false;
  // A Position is index<axis>().
  int axis = 0;
};

Input elements_input(const exact::Type& type, Pool pool, int rank, Index channels = 0,
                     weft::Quantization quantization = {});
Input scalar_input(const exact::Type& type, const void* values, std::size_t count);
Input arrays_input(const exact::Type& type, std::vector<exact::Array> choices, bool contiguous);
Input position_input(int axis, int rank);

exact::Array array_of(const exact::Type& type, const void* values, const Dims& shape);
exact::Array random_array(const exact::Type& type, const Pool& pool, const Dims& shape);

}  // namespace harness
