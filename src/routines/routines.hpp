// The vector routines of the runtime, as tables for each register width.
#pragma once

#include <cstddef>
#include <weft/runtime/pass.hpp>
#include <weft/runtime/reduction.hpp>

namespace weft::detail {

// Arrays of routines are indexed by LaneType, or by the logarithm of an integer's size in bytes.
inline constexpr int lane_types = static_cast<int>(LaneType::Other);
inline constexpr int integer_sizes = 4;

// How one small pixel is made from another.
struct PixelPattern {
  static constexpr Index most_bytes = 16;
  static constexpr u8 filled = 0xFF;

  Index bytes;                 // that it writes
  Index span;                  // that it reads
  u8 places[most_bytes] = {};  // of each byte within the span, or `filled`
  u8 fill[most_bytes] = {};    // 0 where a byte has a place
};

struct CopyRoutines {
  // Items have any size and alignment. Reads only between the first and last item, and writes only items.
  void (*copy)(const Cursor& to, const Cursor& from, Index length, Index rows, Index item_bytes);
  // Writes pixels side by side, and returns how many. It leaves the last few, whose loads or stores would go too far,
  // and all of a few. Null where there is no byte shuffle.
  Index (*shuffle_pixels)(std::byte* to, const std::byte* from, Index count, Index pitch, const PixelPattern& pattern);
  // Stores past the cache; `fence` must follow. Both are null where that gains nothing.
  void (*stream)(std::byte* to, const std::byte* from, Index bytes);
  void (*fence)();
  // to[i] = first + i * step, as int32.
  void (*count)(std::byte* to, Index length, Index first, Index step);
};

struct ConvertRoutines {
  using Convert = void (*)(const Cursor& to, const Cursor& from, Index length, Index rows);
  // Integers, modulo the size of the result: [from's lane][to's size, with Big last].
  Convert convert[static_cast<int>(LaneType::Wide) + 1][integer_sizes + 1];
};

inline constexpr Index most_taps = 128;

// to[i] = from[i + offsets[0]] * taps[0] + from[i + offsets[1]] * taps[1] + ..., for each row of adjacent elements.
struct Filter {
  const void* taps;      // of the samples' type, unless the routine says otherwise
  const Index* offsets;  // in bytes
  int count;             // at most most_taps
  bool continues;        // from the values in `to`
};

struct FilterRoutines {
  using Apply = void (*)(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows);
  Apply same_lane[lane_types];
  Apply from_bytes[2];   // uint8 or int8 samples and int16 taps into 16 bits
  Apply from_words;      // uint16 samples and 32-bit taps into 32 bits
  Apply widening;        // int16 samples into 32 bits
  Apply widening_twice;  // ... into 64
  Apply complex_taps;    // over the parts of complex samples
};

// Folds row after row into `length` adjacent totals.
struct Columns {
  std::byte* totals;
  std::byte* positions;  // of each maximum, in unsigned integers as wide as the values; for ArgMax only
  const std::byte* values;
  Index length;
  Index row_bytes;
  Index rows;
  Index first_row;                 // 0 to start afresh, whatever the totals hold
  const Index* offsets = nullptr;  // of the rows, if they do not lie evenly; not for ArgMax

  [[nodiscard]] WEFT_INLINE const std::byte* row(Index index) const {
    return values + (offsets == nullptr ? index * row_bytes : offsets[index]);
  }
};

struct ReduceRoutines {
  // Along adjacent values, of which there is at least one. Min and max pass NaN on.
  struct Along {
    Big (*sum)(const std::byte* values, Index count);  // integers only
    void (*min)(const std::byte* values, Index count, std::byte* result);
    void (*max)(const std::byte* values, Index count, std::byte* result);
    // The first position of a value that is there. NaN finds NaN.
    Index (*find)(const std::byte* values, Index count, const std::byte* value);
    // Floats only: adds value i to partials[i % partial_sums], which start from zero if `fresh`.
    void (*add_to_partials)(double* partials, const std::byte* values, Index count, bool fresh);
    // The same from zero, then fold_partials.
    void (*sum_to_pair)(const std::byte* values, Index count, double* pair);
  };
  struct Across {
    using Fold = void (*)(const Columns& columns);
    Fold sum;                      // floats in double, and integers in their own lane
    Fold widening[integer_sizes];  // integers into 2 or 4 times their size, by that size; else null
    Fold min, max;
    Fold argmin, argmax;  // from 32 bits up
  };
  Along along[lane_types];
  Across across[lane_types];
  // Folds partial sums in halves until two are left.
  void (*fold_partials)(const double* partials, double* pair);
  // Divides doubles in place, and packs them as floats if asked.
  void (*finish_totals)(std::byte* totals, Index count, Index divisor, bool to_float);
  // to[i] = totals[i] / divisor, from int32 to doubles.
  void (*means)(std::byte* to, const std::byte* totals, Index count, Index divisor);
};

// Adds `length` values of each line to its total, and writes the total after each. The cursors' rows are the lines, and
// `to` may be `from`. Floats keep their lane, and have double totals.
using RunningSum = void (*)(const Cursor& to, const Cursor& from, const Cursor& totals, Index length, Index lines);

// Output i is first[i] * first_weight[i] + (all between them) * between_weight + last[i] * last_weight[i].
struct Blend {
  const i32* first;  // positions
  const i32* last;
  const void* first_weight;  // of the outputs' type
  const void* last_weight;
  double between_weight;
  Index most_between;  // 0 to leave that term out
  Index count;
  Index positions;  // that may be read
  Index advance;    // about how many lie between one output and the next
  Index items;      // adjacent elements at each position
  // Whether an output is kept between the least and the greatest value that it reads. Rounded weights do not add up to
  // 1, so a constant would not stay itself. For floating values only.
  bool bounded;
  // Of a cubic blend, which has two terms between and bounds only a constant: `count` of each for one, then the other.
  const i32* middle = nullptr;
  const void* middle_weights = nullptr;
  // Of an enlargement: for each output, the next that reads other positions.
  const i32* run_ends = nullptr;
  // If not 0, the one output that is listed stands for so many, which are more than a register of adjacent ones. Each
  // reads `advance` further than the one before, which is 2 to 4.
  Index alike = 0;
};

struct BlendRoutines {
  using Apply = void (*)(const Blend& blend, const Cursor& to, const Cursor& from, Index rows);
  Apply into[2][lane_types];  // floats or doubles, by the lane of the values; null for most
  // In place, to the nearest integers of the same size.
  void (*round[2])(std::byte* values, Index count);
  // Floats that round to integers of one or two bytes, of which there are at least max_step.
  void (*narrow[2])(std::byte* to, const std::byte* values, Index count);
  void (*clamp[2])(std::byte* values, Index count, double least, double most);
};

// The most that one step of an operation's loop takes.
inline constexpr Index widest_operation_bytes = 128;
inline constexpr std::size_t most_operations = 24;

// One operation of the interpreter, in one lane. It takes whole steps, and three arguments whatever it reads. One with
// a step of 0 holds a whole step's copies of its value. `to` may be the first.
struct OperationRoutines {
  using Apply = void (*)(std::byte* to, const Cursor* arguments, const Param* params, Index length);
  Apply by_elements;
  Apply by_scalar = nullptr;  // for a positive count or divisor in the first param
};
struct OperationTable {
  OperationRoutines at[most_operations];  // as in InterpretedOps
};

struct RunningSumRoutines {
  RunningSum into[3][lane_types];  // by totals of 4, 8 or more bytes, and the values' lane; null for most
};

struct InterpreterRoutines {
  OperationTable in_lane[2];  // int32 and int64
};

// Each table is a symbol of its own, so that a program links only those that its sources use. Only x86 has the wider.
template <class Table, int RegisterBytes>
const Table& table_of() noexcept;

// The tables for the widest registers that this CPU has, and at least those that the caller was compiled for.
class Routines {
 public:
  explicit Routines(int callers_register_bytes) noexcept;

  [[nodiscard]] int register_bytes() const { return register_bytes_; }

  [[nodiscard]] const CopyRoutines& copies() const { return table<CopyRoutines>(); }
  [[nodiscard]] const ConvertRoutines& conversions() const { return table<ConvertRoutines>(); }
  [[nodiscard]] const FilterRoutines& filters() const { return table<FilterRoutines>(); }
  [[nodiscard]] const ReduceRoutines& reductions() const { return table<ReduceRoutines>(); }
  [[nodiscard]] const RunningSumRoutines& running_sums() const { return table<RunningSumRoutines>(); }
  [[nodiscard]] const BlendRoutines& blends() const { return table<BlendRoutines>(); }
  [[nodiscard]] const InterpreterRoutines& operations() const { return table<InterpreterRoutines>(); }

  template <class Table>
  [[nodiscard]] const Table& table() const {
#ifdef WEFT_X86
    if (register_bytes_ == 64) return table_of<Table, 64>();
    if (register_bytes_ == 32) return table_of<Table, 32>();
#endif
    return table_of<Table, 16>();
  }

 private:
  int register_bytes_;
};

}  // namespace weft::detail
