// Compiled once for each register width, as routines.cpp is.
#include "reduce_across.hpp"
#include "reduce_rows.hpp"
#include "running_sum.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES 16
#endif

namespace weft::detail {
namespace {

using namespace vector_routines;

// The lanes are in the order of LaneType.
template <class... T>
struct ReduceTablesFor {
  static constexpr ReduceRoutines reductions = {
      {along_routines<T>()...}, {across_routines<T>()...}, fold_partials, finish_totals, means_of_totals};
  static constexpr RowRoutines rows = {{row_routines<T>()...}, {number_routines<float>, number_routines<double>}};
  static constexpr RunningSumRoutines running_sums = {
      {{running_sum<u32, T>()...}, {running_sum<u64, T>()...}, {running_sum<Big, T>()...}}};
  static constexpr AreaRoutines areas = {{area_routine<T>()...}};
};

using ReduceTables = ReduceTablesFor<u8, i8, u16, i16, u32, i32, u64, i64, Big, float, double>;

}  // namespace

template <>
const ReduceRoutines& table_of<ReduceRoutines, WEFT_ROUTINES>() noexcept {
  return ReduceTables::reductions;
}
template <>
const RowRoutines& table_of<RowRoutines, WEFT_ROUTINES>() noexcept {
  return ReduceTables::rows;
}
template <>
const RunningSumRoutines& table_of<RunningSumRoutines, WEFT_ROUTINES>() noexcept {
  return ReduceTables::running_sums;
}
template <>
const AreaRoutines& table_of<AreaRoutines, WEFT_ROUTINES>() noexcept {
  return ReduceTables::areas;
}

}  // namespace weft::detail
