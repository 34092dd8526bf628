// Compiled once for each register width, as routines.cpp is.
#include "products/medians.hpp"
#include "products/panels.hpp"
#include "products/scatter.hpp"
#include "products/sifting.hpp"
#include "products/tiles.hpp"

#ifndef WEFT_ROUTINES
#define WEFT_ROUTINES 16
#endif

namespace weft::detail {
namespace {

using namespace vector_routines;

constexpr ProductRoutines product_routines = {
    {multiplier<FusedProducts<float>>(), multiplier<FusedProducts<double>>()},
    {multiplier<ByteProducts<u8>, simd::may_have_quads>(), multiplier<ByteProducts<i8>, simd::may_have_quads>()},
    {multiplier<ShortProducts<false>>(), multiplier<ShortProducts<simd::on_x86 && simd::may_have_quads>>()},
    multiplier<LongProducts>(),
    simd::quads_mix_signs,
    {turn_lines<float>, turn_lines<double>},
    flip_top_bits,
    {cut_limb<i16, 8>, cut_limb<i64, 16>},
    add_shifted};

template <class T>
consteval OrderRoutines::InLane order_in_lane() {
  if constexpr (has_fixed_networks<T>) {
    return {medians_of_rows<T>, {medians_of_squares<T, 3>, medians_of_squares<T, 5>}, list_above<T>};
  } else {
    return {medians_of_rows<T>, {}, list_above<T>};
  }
}

// In the order of LaneType.
constexpr OrderRoutines order_routines = {{order_in_lane<u8>(),
                                           order_in_lane<i8>(),
                                           order_in_lane<u16>(),
                                           order_in_lane<i16>(),
                                           order_in_lane<u32>(),
                                           order_in_lane<i32>(),
                                           order_in_lane<u64>(),
                                           order_in_lane<i64>(),
                                           {},
                                           order_in_lane<float>(),
                                           order_in_lane<double>()}};
constexpr ScatterRoutines scatter_routines = {scatter_rows<double, float>, scatter_rows<double, double>,
                                              scatter_rows<u64, u64>};

}  // namespace

template <>
const ProductRoutines& table_of<ProductRoutines, WEFT_ROUTINES>() noexcept {
  return product_routines;
}
template <>
const OrderRoutines& table_of<OrderRoutines, WEFT_ROUTINES>() noexcept {
  return order_routines;
}
template <>
const ScatterRoutines& table_of<ScatterRoutines, WEFT_ROUTINES>() noexcept {
  return scatter_routines;
}

}  // namespace weft::detail
