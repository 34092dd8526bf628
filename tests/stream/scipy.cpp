#include <fstream>

#include "signals.hpp"

using namespace weft;
using namespace signals;

namespace {

Tensor<double> from_scipy(const std::string& wanted) {
  std::ifstream file(SCIPY_CASES);
  std::string name;
  for (Index count = 0; file >> name >> count;) {
    Tensor<double> values(count);
    for (double& value : values) file >> value;
    if (name == wanted) return values;
  }
  throw std::runtime_error(wanted + " is not in " SCIPY_CASES);
}

// SciPy's upfirdn goes on past the input's end.
void check_close(View<const double> got, const std::string& name, Index count, double tolerance = 1e-11) {
  const Tensor<double> expected = from_scipy(name);
  REQUIRE(got.size() == count);
  REQUIRE(expected.size() >= count);
  Index wrong = 0;
  for (Index i = 0; i < count; ++i) wrong += !(std::abs(got(i) - expected(i)) < tolerance);
  CHECK_MESSAGE(wrong == 0, name);
}

}  // namespace

TEST_CASE("streams agree with SciPy's sosfilt, lfilter and upfirdn") {
  const Tensor<double> x = from_scipy("x");
  const Tensor<double> sections = from_scipy("sections");
  const Tensor<double> taps = from_scipy("taps");

  Iir<double> iir(sections.reshape(Shape{4, 6}), x.size());
  check_close(iir.push(x), "sosfilt", x.size());
  Fir<double> fir(taps, x.size());
  check_close(fir.push(x), "lfilter", x.size());
  for (const Rate rate : {Rate{1, 3}, Rate{1, 33}, Rate{3, 2}, Rate{4, 6}}) {
    Fir<double> converter(taps, x.size(), rate);
    check_close(converter.push(x), "upfirdn_" + std::to_string(rate.up) + "_" + std::to_string(rate.down),
                (x.size() * rate.up + rate.down - 1) / rate.down);
  }

  Tensor<double> out;
  Tensor<double> state(1);
  scan(out, state, x, [](auto s, auto v) { return 0.9 * s + 0.1 * v; });
  check_close(out, "one_pole", x.size());

  const auto as_complex = [](const Tensor<float>& parts) {
    return view(reinterpret_cast<const c64*>(parts.data()), Shape{parts.size() / 2});
  };
  const Tensor<float> samples = x;
  const Tensor<float> complex_taps = from_scipy("complex_taps");
  Fir<c64, c64> matched(as_complex(complex_taps), x.size());
  out = view(reinterpret_cast<const float*>(matched.push(as_complex(samples)).data()), x.shape());
  check_close(out, "complex_lfilter", x.size(), 1e-4);
}

TEST_CASE("the manual's recipes give SciPy's lfilter with a denominator, and its resample_poly") {
  const Tensor<double> x = from_scipy("x");
  const Tensor<double> poles = from_scipy("poles");
  Fir<double> numerator(from_scipy("numerator"), x.size());
  Iir<double> denominator(poles.reshape(Shape{2, 6}), x.size());
  check_close(denominator.push(numerator.push(x)), "recursive_lfilter", x.size());

  const Tensor<double> h = from_scipy("taps");
  for (const auto& [name, rate] : {std::pair{"resample_poly_3_2", Rate{3, 2}}, {"resample_poly_4_14", Rate{2, 7}}}) {
    const Index centre = (h.size() - 1) / 2;
    const Index skipped = (centre + rate.down - 1) / rate.down;
    const Index kept = (x.size() * rate.up + rate.down - 1) / rate.down;
    Fir<double> converter(pad(h * rate.up, skipped * rate.down - centre, 0, 0), x.size() + h.size(), rate);
    check_close(converter.push(pad(x, 0, h.size(), 0)).slice(range(skipped, skipped + kept)), name, kept);
  }
}
