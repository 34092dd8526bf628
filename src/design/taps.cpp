// Windows, and the FIR filters that are a sinc under one.
#include <algorithm>

#include "arguments.hpp"
#include "numbers.hpp"

namespace weft::detail {
namespace {

using namespace designing;
using design::Band;
using enum Band::Kind;

constexpr Index longest_kaiser = Index{1} << 20;

// value_at(x) takes the distance from the middle, from 0 to 1, so the two halves have the same bits.
Tensor<double> window_of(Index n, WindowEnds ends, const auto& value_at) {
  if (n < 1 || n > longest_design) refuse("a window's length n must be 1 to %d, not %d", longest_design, n);
  Tensor<double> window(n);
  const Index span = ends == WindowEnds::Periodic ? n : n - 1;
  for (Index i = 0; i <= span / 2; ++i) {
    window(i) = n == 1 ? 1 : value_at(static_cast<double>(span - 2 * i) / static_cast<double>(span));
    if (span - i < n) window(span - i) = window(i);
  }
  return window;
}

double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; term > sum * 0x1p-54; ++k) {
    term *= x * x / (4. * k * k);
    sum += term;
  }
  return sum;
}

void check_count(Index count) {
  if (count < 1 || count > longest_design) refuse("firwin's count must be 1 to %d, not %d", longest_design, count);
}

// Kaiser's two rules of thumb. `width` is the transition's, in cycles for each sample.
double kaiser_decibels(double count, double width) { return 2.285 * 2 * pi * width * (count - 1) + 7.95; }
double kaiser_beta(double db) {
  if (db > 50) return 0.1102 * (db - 8.7);
  return db > 21 ? 0.5842 * designing::exp(0.4 * designing::log(db - 21)) + 0.07886 * (db - 21) : 0;
}

struct Gains {
  double least = 1e300;
  double most = -1e300;
};

// Those of odd, symmetric taps from `edge` to `end`, or boundless ones once they are `spread` apart. The ripple under a
// Kaiser window shrinks as it leaves the edge, and its first lobes are the narrowest.
Gains gains_between(const Tensor<double>& taps, double beta, double edge, double end, double spread) {
  const Index middle = taps.size() / 2;
  const double lobe = std::copysign(1 / static_cast<double>(taps.size()), end - edge);
  Gains gains;
  for (double lobes = 0; lobes < 8 + beta; lobes += lobes < 1 ? 1. / 64 : 1. / 16) {
    const bool is_last = lobes * std::abs(lobe) >= std::abs(end - edge);
    const double at = is_last ? end : edge + lobes * lobe;
    const Complex half =
        polynomial_at({cos_pi(2 * at), sin_pi(2 * at)}, middle + 1, [&](Index k) { return Complex{taps(middle + k)}; });
    const double gain = 2 * half.re - taps(middle);
    gains = {std::min(gains.least, gain), std::max(gains.most, gain)};
    if (gains.most - gains.least > spread) return {-1e300, 1e300};
    if (is_last) break;
  }
  return gains;
}

// Scales taps as little as keeps both bands within the tolerance. False if no scale does.
bool fit(Tensor<double>& taps, double beta, double pass, double stop, double tolerance) {
  const Gains stopped = gains_between(taps, beta, stop, 0.5, 3 * tolerance);
  const double leak = std::max(stopped.most, -stopped.least);
  if (leak > tolerance * (1 + tolerance)) return false;
  const Gains passed = gains_between(taps, beta, pass, 0, 4 * tolerance);
  const double least = (1 - tolerance) / passed.least, most = std::min((1 + tolerance) / passed.most, tolerance / leak);
  if (!(passed.least > 0 && least <= most)) return false;
  for (double& tap : taps) tap *= std::clamp(1., least, most);
  return true;
}

// No window is steeper than none. Where that ripples less than it may, the gains are spread until the bands' edges
// pass.
bool stretch(Tensor<double>& taps, double pass, double stop, double tolerance) {
  const Gains stopped = gains_between(taps, 0, stop, 0.5, 1), passed = gains_between(taps, 0, pass, 0, 1);
  const double gap = passed.least - stopped.most;
  if (!(gap > 0)) return false;
  const double scale = std::max((1 - 2 * tolerance) / gap, 1.), offset = 0.5 - scale * (stopped.most + gap / 2);
  if (scale * passed.most + offset > 1 + tolerance || scale * stopped.least + offset < -tolerance) return false;
  for (double& tap : taps) tap *= scale;
  taps(taps.size() / 2) += offset;
  return true;
}

}  // namespace

Tensor<double> cosine_window(Index n, WindowEnds ends, double a0, double a1, double a2) {
  return window_of(n, ends, [&](double x) { return (a0 + a2 * cos_pi(2 * x)) + a1 * cos_pi(x); });
}

Tensor<double> kaiser_window(Index n, WindowEnds ends, double beta) {
  require(beta >= 0 && beta <= 700, "a Kaiser window's beta must be 0 to 700");
  const double peak = bessel_i0(beta);
  return window_of(n, ends, [&](double x) { return bessel_i0(beta * std::sqrt((1 - x) * (1 + x))) / peak; });
}

Tensor<double> windowed_sinc(Index count, Band band, double rate, View<const double> window) {
  check_count(count);
  check_band(band, rate);
  if (window.size() != count)
    raise(
        failure(ErrorCode::ShapeMismatch, "firwin's window has %d values, but its count is %d", window.size(), count));
  if ((band.kind == HighPass || band.kind == BandStop) && count % 2 == 0)
    refuse("firwin's count must be odd for a band that passes the Nyquist frequency, not %d", count);

  // Frequencies are shares of the Nyquist frequency. The gain is made 1 at `reference`.
  const double low = 2 * band.low / rate, high = 2 * band.high / rate;
  const double reference = band.kind == HighPass ? 1 : band.kind == BandPass ? (low + high) / 2 : 0;
  Tensor<double> taps(count);
  double gain = 0;
  for (Index i = 0; i < count; ++i) {
    require(std::isfinite(window(i)), "firwin's window must be finite");
    const double time = std::abs(static_cast<double>(2 * i + 1 - count)) / 2;
    const auto up_to = [&](double corner) { return time == 0 ? corner : sin_pi(corner * time) / (pi * time); };
    const double inside = band.kind == LowPass || band.kind == HighPass ? up_to(low) : up_to(high) - up_to(low);
    taps(i) = (band.kind == LowPass || band.kind == BandPass ? inside : up_to(1) - inside) * window(i);
    gain += reference == 0 ? taps(i) : taps(i) * cos_pi(reference * time);
  }
  require(is_positive(std::abs(gain)), "firwin's window leaves its band no gain");
  for (double& tap : taps) tap /= gain;
  return taps;
}

}  // namespace weft::detail

namespace weft::design {

Tensor<double> firwin(std::ptrdiff_t count, Band band, double rate) {
  using namespace detail;
  check_count(count);
  const Tensor<double> window = cosine_window(count, WindowEnds::Symmetric, 0.54, 0.46, 0);
  return windowed_sinc(count, band, rate, window);
}

// Kaiser's rules miss by up to several decibels, so the filter is measured, and lengthened until it passes.
Tensor<double> kaiser_low_pass(double pass_hz, double stop_hz, double stop_db, double rate) {
  using namespace detail;
  raise_unless_ok(check_rate(rate));
  require(is_below_nyquist(pass_hz, rate), "pass_hz must lie above 0 and below the Nyquist frequency, half the rate");
  require(stop_hz > pass_hz && stop_hz <= rate / 2,
          "stop_hz must lie above pass_hz, and not past the Nyquist frequency, half the rate");
  require(stop_db > 0 && stop_db <= 240, "stop_db must be above 0 and at most 240");
  const double pass = pass_hz / rate, stop = stop_hz / rate, width = stop - pass;
  const double tolerance = 0.98 * designing::exp10(-stop_db / 20);  // a peak may lie between the points measured
  const double estimate = std::max(stop_db - 7.95, 1.) / (kaiser_decibels(2, width) - 7.95) + 1;
  for (auto count = static_cast<Index>(std::min(estimate, 2. * longest_kaiser)) | 1; count < longest_kaiser;
       count += 2 + count / 100 * 2) {
    // The spare length goes partly to a lower ripple, and partly to a narrower transition.
    const double spare = kaiser_decibels(static_cast<double>(count), width) - stop_db;
    for (const double share : {0.5, 1., 0.}) {
      const double beta = kaiser_beta(stop_db + share * spare);
      const Tensor<double> window = kaiser_window(count, WindowEnds::Symmetric, beta);
      Tensor<double> taps = windowed_sinc(count, low_pass((pass + stop) / 2), 1, window);
      if (fit(taps, beta, pass, stop, tolerance) || (beta == 0 && stretch(taps, pass, stop, tolerance))) return taps;
    }
  }
  refuse("pass_hz and stop_hz are too close: the filter would need over %d taps", longest_kaiser);
}

}  // namespace weft::design
