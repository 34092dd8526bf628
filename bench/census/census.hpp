// What the generated rows of the census and its runner share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace census {

using Index = std::ptrdiff_t;

// How an element is filled and compared.
enum class Type : std::uint8_t { u8, i8, u16, i16, i32, i64, f16, f32, f64, c32 };

// The first operand may have a step of 2, and the second may be one row or one column.
enum class Layout : std::uint8_t { dense, strided, row, column };
inline constexpr int layouts = 4;

enum class Form : std::uint8_t { assignment, try_assign, parallel };

inline constexpr Index most_elements = Index{1} << 20;

// The operands `a` and `b` have ordinary values, and `c` has those from 1 to 7. Each has room for four times the
// elements.
struct Job {
  Index h;
  Index w;
  Layout layout;
  Form form;
  bool is_first;  // a stream starts anew
  void* out;
  const void* a;
  const void* b;
  const void* c;
};

using Run = void (*)(const Job& job);

struct Row {
  const char* name;
  Type operands;
  Type result;
  bool is_elementwise;  // so its loop may take dense rows as one
  bool has_forms;       // other than `=`
  Run weft;
  const Run* loops;  // for each layout, or null for one that the row does not take
};

// Each generated file has one.
struct Enlisting {
  explicit Enlisting(std::span<const Row> rows) noexcept;

  std::span<const Row> rows;
  const Enlisting* earlier;
};

}  // namespace census
