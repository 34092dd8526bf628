// Compiled once for each register width, which WEFT_ROUTINES names. Nothing here may call an inline function that
// another width's copy could replace.
#include "vector/in_lanes.hpp"
#include "vector/one_line.hpp"
#include "vector/products.hpp"

namespace weft::detail::spectra {
namespace {

template <class T>
constexpr Routines<T> routines = {width<T>,         one_line<T>,     in_lanes<T>,        untangle<T>,    tangle<T>,
                                  mirror<T>,        multiply<T>,     weigh<T>,           overlap_add<T>, twist<T>,
                                  keep_spectrum<T>, sum_products<T>, untwist_and_add<T>, filter_head<T>};

}  // namespace

constinit const RoutinesOfWidth WEFT_JOIN(routines, _, WEFT_ROUTINES, ) = {routines<float>, routines<double>};

}  // namespace weft::detail::spectra
