// Arrays laid out in guarded memory.
#pragma once

#include <string>
#include <vector>

#include "support/exact/arithmetic.hpp"
#include "support/guarded_memory.hpp"
#include "support/values.hpp"

namespace harness {

enum class Layout { Dense, PaddedRows, Stepped, Mirrored, UpsideDown, Transposed, Planar, Scrambled };
inline constexpr int layout_count = 8;

// Strides under which no two elements meet. Scrambled ones have any order of axes, with gaps and either sign.
Dims strides_for(const Dims& shape, Layout layout, Random& random);

// A strided box whose first or last element touches a guard page. All else near it is noise.
class Placement {
 public:
  Placement(const exact::Type& type, Dims shape, Dims strides, Guard guard);

  [[nodiscard]] std::byte* data() const { return memory_.data() - lowest_offset_ * type_.bytes; }
  [[nodiscard]] const Dims& shape() const { return shape_; }
  [[nodiscard]] const Dims& strides() const { return strides_; }

  void write(const exact::Array& values);
  [[nodiscard]] exact::Array read() const;

  // Whether any byte has changed since the last write.
  [[nodiscard]] bool changed() const;
  [[nodiscard]] bool changed_outside_its_elements() const;

 private:
  const exact::Type& type_;
  Dims shape_;
  Dims strides_;
  Dims offsets_;
  Index lowest_offset_;
  GuardedMemory memory_;
  std::vector<std::byte> snapshot_;
};

// The position of the first element that is not what was expected, or -1.
Index first_difference(const exact::Array& found, const exact::Stored& expected);

}  // namespace harness
