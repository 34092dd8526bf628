// The frequency response of sections and of taps.
#include "arguments.hpp"
#include "numbers.hpp"

namespace weft::detail {
namespace {

using namespace designing;

// gain_at takes cycles for each sample.
Tensor<ComplexDouble> response_at(View<const double> hz, double rate, const auto& gain_at) {
  raise_unless_ok(check_rate(rate));
  Tensor<ComplexDouble> gains(hz.size());
  for (Index i = 0; i < hz.size(); ++i) {
    require(std::isfinite(hz(i) / rate), "a response's frequencies, hz, must be finite");
    const Complex gain = gain_at(hz(i) / rate);
    gains(i) = {gain.re, gain.im};
  }
  return gains;
}

}  // namespace

Tensor<ComplexDouble> response_of_sections(View<const double, 2> sections, View<const double> hz, double rate) {
  if (sections.shape()[0] < 1 || sections.shape()[1] != 6)
    refuse("a response needs one or more sections of 6 values, not the shape %s", extents_of(sections.shape()));
  for (const double value : sections) require(std::isfinite(value), "a response's sections must be finite");
  for (Index k = 0; k < sections.shape()[0]; ++k)
    require(sections(k, 3) != 0, "a response's sections need an a0 that is not 0");
  return response_at(hz, rate, [&](double cycles) {
    const double sine = sin_pi(cycles), cosine = cos_pi(cycles);
    // z (c0 + c1 / z + c2 / z^2), about the nearer of z = 1 and -1, where its terms cancel.
    const auto value_of = [&](Index k, int first) {
      const double c0 = sections(k, first), c1 = sections(k, first + 1), c2 = sections(k, first + 2);
      const double real = std::abs(sine) < std::abs(cosine) ? (c1 + c0 + c2) - 2 * (c0 + c2) * sine * sine
                                                            : (c1 - c0 - c2) + 2 * (c0 + c2) * cosine * cosine;
      return Complex{real, 2 * (c0 - c2) * sine * cosine};
    };
    Complex gain = {1};
    for (Index k = 0; k < sections.shape()[0]; ++k) gain = gain * (value_of(k, 0) / value_of(k, 3));
    return gain;
  });
}

Tensor<ComplexDouble> response_of_taps(View<const ComplexDouble> taps, View<const double> hz, double rate) {
  require(!taps.empty(), "a response needs one or more taps");
  for (const ComplexDouble tap : taps)
    require(std::isfinite(tap.real()) && std::isfinite(tap.imag()), "a response's taps must be finite");
  return response_at(hz, rate, [&](double cycles) {
    return polynomial_at({cos_pi(2 * cycles), -sin_pi(2 * cycles)}, taps.size(),
                         [&](Index k) { return Complex{taps(k).real(), taps(k).imag()}; });
  });
}

}  // namespace weft::detail
