// A user's file for check-symbols, with what realtime/jobs.cpp lacks. It calls nothing of the standard library itself,
// so every function that it defines is there for weft.
#include <weft/npy.hpp>
#include <weft/stream.hpp>
#include <weft/weft.hpp>

using namespace weft;
using namespace weft::literals;

namespace {

using Complex = std::complex<float>;

}  // namespace

struct Softened {
  using lane = float;
  template <class Batch>
  static Batch apply(Batch x) {
    return xsimd::select(x > Batch(1), xsimd::sqrt(x), x * xsimd::abs(x));
  }
};

void through_xsimd(Tensor<float>& x, Tensor<double>& y, Tensor<std::int16_t>& a, Tensor<std::uint8_t>& b) {
  x = sqrt(x) + elementwise<Softened>(x);
  y = sqrt(y);
  a = cast<std::int16_t>(a + a) - cast<std::int16_t>(abs(a), wrap);
  b = b + b;
}

void with_complex_values(Tensor<Complex>& z, const Complex& factor, Complex& total) {
  z = z * factor;
  total = sum(z);
  total = mean(pad(z, 1, 1, factor, axis<0>));
  Fir<Complex, Complex> fir(z, 64);
  Delay<Complex> delay(4, 64);
  delay.push(fir.push(z));
  z = delay.tap(1);
}

void with_maths(Tensor<float>& x, Tensor<float, 1>& state) {
  x = exp(x) + tanh(x);
  scan(x, state, x, [](auto s, auto v) { return s + v; });
}

double with_checks(Tensor<qasymm8>& q, const Tensor<std::int32_t>& n, int count, float scale) {
  q = Tensor<qasymm8>(q.shape(), Quantization{scale, count});
  q = (n << count) / count * q;
  return static_cast<double>(mean(n) + variance(n * scale));
}

void with_sources(Tensor<float, 2>& out, const Tensor<float, 2>& image, const Tensor<float>& taps, float edge) {
  assign(out, correlate(pad(image, 1, 1, edge, axis<0>), taps, axis<0>) - mean(image, axis<0>), parallel);
}

void with_neighbours(Tensor<float, 2>& out, const Tensor<float, 2>& image, const Tensor<float>& weights) {
  static constexpr float taps[] = {1, 2, 1};
  out = correlate<taps>(image) + sum(windows(image, 3) * weights, axis<2>, drop);
}

void with_streams(Tensor<float>& block, const Tensor<float>& taps, const Tensor<double, 2>& sections) {
  Fir<float> fir(taps, 64);
  Iir<float> iir(sections, 64);
  const FlushToZero scope;
  block = iir.push(fir.push(block));
}

void with_files(const std::filesystem::path& path, std::ostream& stream) {
  const auto loaded = load_npy<float, 2>(path);
  save_npy(path, loaded * 2);
  stream << loaded;
}
