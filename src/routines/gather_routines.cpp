// Compiled once for each register width, as routines.cpp is.
#include "cells.hpp"
#include "zip.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES 16
#endif

namespace weft::detail {
namespace {

using namespace vector_routines;

// The lanes are in the order of LaneType.
template <class... T>
consteval GatherRoutines routines_for() {
  GatherRoutines routines = {
      {neighbour_routines<float, T...>, neighbour_routines<double, T...>}, cell_routines<T...>(), {}};
  constexpr simd::Upto<most_zipped + 1> counts;
  list_zip_routines<u8>(routines.zip[0], counts);
  list_zip_routines<u16>(routines.zip[1], counts);
  list_zip_routines<u32>(routines.zip[2], counts);
  list_zip_routines<u64>(routines.zip[3], counts);
  return routines;
}

constexpr GatherRoutines gather_routines = routines_for<u8, i8, u16, i16, u32, i32, u64, i64, Big, float, double>();

}  // namespace

template <>
const GatherRoutines& table_of<GatherRoutines, WEFT_ROUTINES>() noexcept {
  return gather_routines;
}

}  // namespace weft::detail
