// What the runtime asks of each kind of source. A file in src/sources answers for one kind.
#pragma once

#include <string>
#include <weft/core/result.hpp>

#include "../geometry/ports.hpp"

namespace weft::detail {
namespace runtime {

class Worker;

// What the schedule knows of a source before it plans any sweep.
struct Traits {
  Order order;              // in which its values are best laid out; that of its largest operand, unless its kind says
  double cost = 0;          // roughly the vector instructions for one element, its operands aside
  bool shares = false;      // whether another source reads one of those beneath it
  bool is_view = false;     // it finds every box where its operand lies, so it never needs a buffer
  bool passes_on = false;   // its operand writes straight into its result, in any lane and layout
  bool any_layout = false;  // it writes any region as fast as a copy would; other sources get long runs
  bool uneven = false;      // boxes of one size may need one position more or fewer
  bool picks = false;       // it reads single elements from all over its first operand
  bool seamed = false;      // its operands lie one after another along its axis
  bool reads_once = false;  // it reads what a box needs once, and remembers nothing
  bool sequential = false;  // it starts from the head of its axis, unless a box resumes where the last one ended
  Index memo_bytes = 0;     // that it would like to keep from one box to the next
  Index working_bytes = 0;  // that it would like for itself, beside its operands' values
  u64 method = 0;           // the bytes of a struct in which its kind keeps what it has chosen
};

template <class Method>
u64 method_bytes(const Method& method) {
  static_assert(sizeof method <= sizeof(u64));
  u64 bytes = 0;
  std::memcpy(&bytes, &method, sizeof method);
  return bytes;
}
template <class Method>
Method method_of(const Traits& traits) {
  Method method;
  std::memcpy(&method, &traits.method, sizeof method);
  return method;
}

// How a source reads the box that it needs of an operand.
enum class Need : u8 {
  Nothing,       // or pieces of its own choice
  AtOnce,        // as part of the sweep that reads the source
  Swept,         // in a sweep of its own; for the first operand only
  SweptInOrder,  // ... in which the source's axis varies fastest, and tiles follow that order exactly
};

inline Result too_wide() {
  return failure(ErrorCode::TooWide,
                 "a filter, border or sum may not fit 128 bits; cast its operand to a narrower type");
}

// For names.
inline std::string along(const Source& source) { return " along axis " + std::to_string(source.axis); }

}  // namespace runtime

struct SourceKind {
  // Checks the settings, and changes source.shape, which starts as that of the first operand.
  Result (*shape)(Source& source);

  // Changes the lane and range, which start as those of the first operand, and sets the traits.
  Result (*type)(Source& source, runtime::Traits& traits);

  // The box of an operand that a box of the source depends on. It only guides what is kept: a source may read any box.
  runtime::Need (*need)(const Source& source, const runtime::Traits& traits, const runtime::Box& box, int operand,
                        runtime::Box& needed);

  // Finds values that already lie in memory, in any lane. Null for a source whose values never do.
  bool (*find)(const runtime::Worker& worker, const Source& source, const runtime::Box& box, runtime::Region& found);

  // Writes a box, in the source's lane. False, before any work, if the worker has no room for so large a one.
  bool (*compute)(runtime::Worker& worker, const Source& source, const runtime::Box& box, const runtime::Region& out);

  // For explain().
  std::string (*name)(const Source& source);

  // The bytes of its memo with which a box spares the next one work. Bands shrink until that fits.
  Index (*memo)(const Source& source, const runtime::Traits& traits, const runtime::Box& box) = nullptr;

  // For explain(): what it does slowly and the remedy, to follow "stage 1", or null.
  const char* (*slow_path)(const Source& source, const runtime::Traits& traits) = nullptr;
};

}  // namespace weft::detail
