// The designs that take only numbers. The library computes them with weft's own maths, so their bits never vary.
#pragma once

#include <array>
#include <complex>
#include <weft/core/result.hpp>
#include <weft/tensor/tensor.hpp>

namespace weft::design {

// What a filter passes. A low-pass or high-pass has its one corner in both `low` and `high`.
struct Band {
  enum class Kind : std::uint8_t { LowPass, HighPass, BandPass, BandStop };

  Kind kind;
  double low;
  double high;
};

WEFT_INLINE constexpr Band low_pass(double hz) { return {Band::Kind::LowPass, hz, hz}; }
WEFT_INLINE constexpr Band high_pass(double hz) { return {Band::Kind::HighPass, hz, hz}; }
WEFT_INLINE constexpr Band band_pass(double low, double high) { return {Band::Kind::BandPass, low, high}; }
WEFT_INLINE constexpr Band band_stop(double low, double high) { return {Band::Kind::BandStop, low, high}; }

// n x 6 sections, for an Iir.
[[nodiscard]] Tensor<double, 2> butter(std::ptrdiff_t order, Band band, double rate);
[[nodiscard]] Tensor<double, 2> cheby1(std::ptrdiff_t order, double ripple_db, Band band, double rate);
[[nodiscard]] Tensor<double, 2> ellip(std::ptrdiff_t order, double ripple_db, double stop_db, Band band, double rate);

// b0, b1, b2, a0, a1 and a2, with an a0 of 1.
using Section = std::array<double, 6>;

// The Audio EQ Cookbook's. None allocates, and an error leaves `section` as it was.
Result try_peak(double hz, double q, double db, double rate, Section& section) noexcept;
Result try_low_shelf(double hz, double q, double db, double rate, Section& section) noexcept;
Result try_high_shelf(double hz, double q, double db, double rate, Section& section) noexcept;
Result try_notch(double hz, double q, double rate, Section& section) noexcept;
Result try_all_pass(double hz, double q, double rate, Section& section) noexcept;

[[nodiscard]] Section peak(double hz, double q, double db, double rate);
[[nodiscard]] Section low_shelf(double hz, double q, double db, double rate);
[[nodiscard]] Section high_shelf(double hz, double q, double db, double rate);
[[nodiscard]] Section notch(double hz, double q, double rate);
[[nodiscard]] Section all_pass(double hz, double q, double rate);

// Taps, under Hamming's window.
[[nodiscard]] Tensor<double> firwin(std::ptrdiff_t count, Band band, double rate);

// An odd count of symmetric taps, whose gain is within 10^(-stop_db / 20) of 1 up to pass_hz, and of 0 from stop_hz on.
[[nodiscard]] Tensor<double> kaiser_low_pass(double pass_hz, double stop_hz, double stop_db, double rate);

}  // namespace weft::design

namespace weft::detail {

enum class WindowEnds : u8 { Symmetric, Periodic };

// a0 - a1 cos x + a2 cos 2x, over one turn of x.
Tensor<double> cosine_window(std::ptrdiff_t n, WindowEnds ends, double a0, double a1, double a2);
Tensor<double> kaiser_window(std::ptrdiff_t n, WindowEnds ends, double beta);

Tensor<double> windowed_sinc(std::ptrdiff_t count, design::Band band, double rate, View<const double> window);

Tensor<ComplexDouble> response_of_sections(View<const double, 2> sections, View<const double> hz, double rate);
Tensor<ComplexDouble> response_of_taps(View<const ComplexDouble> taps, View<const double> hz, double rate);

}  // namespace weft::detail
