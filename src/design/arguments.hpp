// The checks that designs share. Each is written so that NaN fails it.
#pragma once

#include <cmath>
#include <weft/design/filters.hpp>

namespace weft::detail::designing {

inline constexpr Index longest_design = Index{1} << 27;

inline Result unless(bool holds, const char* text) { return holds ? Result() : failure(ErrorCode::BadArgument, text); }
inline void require(bool holds, const char* text) { raise_unless_ok(unless(holds, text)); }

inline bool is_positive(double x) { return x > 0 && std::isfinite(x); }
inline bool is_below_nyquist(double hz, double rate) { return hz > 0 && hz < rate / 2; }

inline Result check_rate(double rate) {
  return unless(is_positive(rate), "a design's rate must be positive and finite");
}

inline void check_band(design::Band band, double rate) {
  using enum design::Band::Kind;
  raise_unless_ok(check_rate(rate));
  if (band.kind == LowPass || band.kind == HighPass) {
    return require(is_below_nyquist(band.low, rate),
                   "a band's corner, hz, must lie above 0 and below the Nyquist frequency, which is half the rate");
  }
  require(is_below_nyquist(band.low, rate),
          "a band's low corner must lie above 0 Hz and below the Nyquist frequency, which is half the rate");
  require(is_below_nyquist(band.high, rate),
          "a band's high corner must lie above 0 Hz and below the Nyquist frequency, which is half the rate");
  require(band.low < band.high, "a band's low corner must lie below its high one");
}

}  // namespace weft::detail::designing
