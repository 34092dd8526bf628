// Compiled once for each register width, which WEFT_ROUTINES names. It is one file so that the intrinsics are
// parsed once for each. Nothing here may call an inline function that another width's copy could replace.
#include "routines.hpp"

#include "blend.hpp"
#include "convert.hpp"
#include "copy.hpp"
#include "filter_widening.hpp"
#include "operations.hpp"
#include "rounding.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES 16
#endif

namespace weft::detail {
namespace {

using namespace vector_routines;

// The lanes are in the order of LaneType.
template <class... T>
struct TablesFor {
  static constexpr CopyRoutines copies = copy_routines;
  static constexpr ConvertRoutines conversions = convert_routines;
  static constexpr FilterRoutines filters = {{filter_routine<T>()...},  {filter_bytes<u8>, filter_bytes<i8>},
                                             filter_by_terms<u32, u16>, filter_widening,
                                             filter_widening_twice,     filter_complex};
  static constexpr BlendRoutines blends = {{{blend_routine<float, T>()...}, {blend_routine<double, T>()...}},
                                           {round_in_place<float>, round_in_place<double>},
                                           {round_narrowing<u8>, round_narrowing<u16>},
                                           {clamp_in_place<float>, clamp_in_place<double>}};
  static constexpr InterpreterRoutines operations = {
      {operations_in<i32>(InterpretedOps{}), operations_in<i64>(InterpretedOps{})}};
};

using Tables = TablesFor<u8, i8, u16, i16, u32, i32, u64, i64, Big, float, double>;

}  // namespace

#define WEFT_TABLE(Table, member)                          \
  template <>                                              \
  const Table& table_of<Table, WEFT_ROUTINES>() noexcept { \
    return Tables::member;                                 \
  }

WEFT_TABLE(CopyRoutines, copies)
WEFT_TABLE(ConvertRoutines, conversions)
WEFT_TABLE(FilterRoutines, filters)
WEFT_TABLE(BlendRoutines, blends)
WEFT_TABLE(InterpreterRoutines, operations)

}  // namespace weft::detail
