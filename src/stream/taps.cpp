// Refuses taps that would be another filter once they are rounded to a Fir's type.
#include <algorithm>
#include <cmath>
#include <weft/stream/plans.hpp>

namespace weft::detail {

Result tap_out_of_range() noexcept {
  return failure(ErrorCode::BadArgument,
                 "a tap is outside the range of the Fir's tap type; scale the taps down, or name a wider type as the "
                 "second template argument");
}

Result check_rounded_taps(const double* taps, Index count, int parts, TapRange range) noexcept {
  double largest = 0;
  double worst_move = 0;
  Index worst = 0;
  for (Index k = 0; k < count; ++k) {
    double size = 0;
    double move = 0;
    for (int part = 0; part < parts; ++part) {
      const double wanted = taps[k * parts + part];
      // A float holds these as they are.
      if (!range.whole && !std::isfinite(wanted)) continue;
      if (std::isnan(wanted)) return failure(ErrorCode::BadArgument, "tap %d of a Fir of integer taps is NaN", k);
      const double kept = range.whole ? std::nearbyint(wanted) : static_cast<float>(wanted);
      if (range.whole ? kept < range.lowest || kept >= range.limit : std::isinf(kept)) return tap_out_of_range();
      size = part == 0 ? std::abs(wanted) : std::hypot(size, wanted);
      move = part == 0 ? std::abs(kept - wanted) : std::hypot(move, kept - wanted);
    }
    largest = std::max(largest, size);
    if (move > worst_move) {
      worst_move = move;
      worst = k;
    }
  }
  if (20 * worst_move <= largest) return {};
  return failure(
      ErrorCode::BadArgument,
      "rounding to the Fir's tap type moves tap %d by over a twentieth of the largest; scale the taps up, or "
      "name a type that holds them as the second template argument, as in Fir<int16_t, float>",
      worst);
}

}  // namespace weft::detail
