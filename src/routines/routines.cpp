// Compiled once for each register width, with WEFT_ROUTINES naming the table. It is one file so that the intrinsics are
// parsed once for each. Nothing here may call an inline function that another width's copy could replace.
#include "routines.hpp"

#include "blend.hpp"
#include "convert.hpp"
#include "copy.hpp"
#include "filter_widening.hpp"
#include "operations.hpp"
#include "reduce_across.hpp"
#include "reduce_along.hpp"
#include "running_sum.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES routines_baseline
#endif

namespace weft::detail {
namespace {

// In the order of LaneType.
template <class... T>
consteval Routines table_for() {
  using namespace vector_routines;
  return {copy_routines,
          convert_routines,
          {{filter_routine<T>()...},
           {filter_bytes<u8>, filter_bytes<i8>},
           filter_by_terms<u32, u16>,
           filter_widening,
           filter_widening_twice,
           filter_complex},
          {{along_routines<T>()...}, {across_routines<T>()...}, fold_partials, finish_totals},
          {{running_sum<u32, T>()...}, {running_sum<u64, T>()...}, {running_sum<Big, T>()...}},
          {{{blend_routine<float, T>()...}, {blend_routine<double, T>()...}},
           {round_in_place<float>, round_in_place<double>}},
          {operations_in<i32>(InterpretedOps{}), operations_in<i64>(InterpretedOps{})}};
}

}  // namespace

constinit const Routines WEFT_ROUTINES = table_for<u8, i8, u16, i16, u32, i32, u64, i64, Big, float, double>();

}  // namespace weft::detail
