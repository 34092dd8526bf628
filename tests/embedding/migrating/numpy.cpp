// Saves weft's result for each row as 0.npy, 1.npy, ..., and prints NumPy's spelling for compare_numpy.py.
#include <complex>
#include <cstdint>
#include <iostream>
#include <string>
#include <weft/design.hpp>
#include <weft/fft.hpp>
#include <weft/npy.hpp>
#include <weft/weft.hpp>

using namespace weft;
using namespace weft::literals;

namespace {

int rows = 0;

void row(const char* in_numpy, const auto& in_weft) {
  save_npy(std::to_string(rows++) + ".npy", in_weft);
  std::cout << in_numpy << '\n';
}

// These match to within rounding.
void near_row(const std::string& in_python, const auto& in_weft) { row(("~" + in_python).c_str(), in_weft); }

void spectra_rows(const Tensor<double>& x, const Tensor<double, 2>& a, const Tensor<std::complex<double>>& z) {
  near_row("np.tan(d) + np.sinc(d) + np.log1p(abs(d)) + np.expm1(-abs(d))",
           tan(x) + sinc(x) + log1p(abs(x)) + expm1(-abs(x)));
  near_row("np.exp(z.astype(complex))", exp(z));
  row("np.fmod(d, 1.3)", x % 1.3);
  near_row("np.fft.fft(z.astype(complex))", fft(z));
  near_row("np.fft.ifft(a, axis=0)", ifft(a, axis<0>));
  near_row("np.fft.rfft(d)", rfft(x));
  near_row("np.fft.irfft(z.astype(complex), 38)", irfft(z, 38));
  near_row("np.fft.irfft(z.astype(complex), 39)", irfft(z, 39));
  near_row("np.fft.fft(d, 64)", fft(pad(x, 0, 64 - x.size(), 0)));
  near_row("np.fft.fft2(a)", fft(fft(a), axis<0>));

  using namespace design;
  const Tensor<double> hz = abs(x) * 400, w = hann(16, periodic), h = repeat(x, 5);
  const auto sections_row = [&](const std::string& call, const Tensor<double, 2>& sections) {
    near_row("signal.sosfreqz(signal." + call + ", fs=8000, output='sos'), abs(d) * 400, fs=8000)[1]",
             response(sections, hz, 8000));
  };
  sections_row("butter(4, 1000, 'highpass'", butter(4, high_pass(1000), 8000));
  sections_row("cheby1(4, 1, [300, 3400], 'bandpass'", cheby1(4, 1, band_pass(300, 3400), 8000));
  sections_row("ellip(4, 1, 60, [50, 70], 'bandstop'", ellip(4, 1, 60, band_stop(50, 70), 8000));
  near_row("signal.firwin(31, 1000, fs=8000)", firwin(31, low_pass(1000), 8000));
  near_row("signal.firwin(31, 1000, window=('kaiser', 5), fs=8000)",
           firwin(31, low_pass(1000), 8000, kaiser(31, 5, symmetric)));
  near_row("signal.get_window('hann', 16)", w);
  near_row("signal.windows.hann(16)", hann(16, symmetric));
  near_row("signal.freqz(d, 1, abs(d) * 400, fs=8000)[1]", response(x, hz, 8000));
  near_row("signal.stft(d, window='hann', nperseg=16, noverlap=16 - 5, boundary=None, padded=False)[2].T",
           rfft(windows(x, 16, 5) * w) / sum(w));
  Convolver<double> room(h, a.size());
  near_row("signal.fftconvolve(a.ravel(), d.repeat(5))[:a.size]", room.push(a.reshape(Shape{a.size()})));
}

}  // namespace

int main() {
  const auto a = load_npy<std::int16_t, 2>("a.npy");
  const auto b = load_npy<std::int16_t, 2>("b.npy");
  const auto u = load_npy<std::uint8_t>("u.npy");
  const auto x = load_npy<float>("x.npy");
  const auto taps = load_npy<float>("taps.npy");
  const auto z = load_npy<std::complex<float>>("z.npy");
  const Tensor conjugated = conj(z.slice(range(0, 3)));
  const auto [h, w] = a.shape();

  row("np.zeros(a.shape, np.uint8)", Tensor<std::uint8_t, 2>(h, w));
  row("a[1:9, ::2]", a.slice(range(1, 9), range(0, w, 2)));
  row("a[5]", a.slice(5));
  row("a[-1]", a.slice(from_end(1)));
  row("a[1:-1, -3:]", a.slice(range(1, from_end(1)), range(from_end(3), from_end(0))));
  row("a[:, None]", a.slice(all, new_axis));
  row("a[:, ::-1]", flip(a, axis<1>));
  row("(a * b)[1:-1, ::-1].T", flip((a * b).slice(range(1, from_end(1))), axis<1>).permute(1, 0));
  row("a.sum(axis=1)", sum(a, axis<1>, drop));
  row("a.max(axis=(0, 1), keepdims=True)", reduce_max(a, axes<0, 1>));
  row("a.argmin(axis=0)", argmin(a, axis<0>, drop));
  row("a[:8].var(axis=0)", variance(a.slice(range(0, 8)), axis<0>, drop));
  row("np.lib.stride_tricks.sliding_window_view(a, 4, axis=0)[::3]", windows(a, 4, 3, axis<0>));
  row("np.lib.stride_tricks.sliding_window_view(a, (3, 3))", windows(a, 3, 1, axes<0, 1>));
  row("a.cumsum(axis=0)", cumsum(a, axis<0>));
  row("(x / np.float32(3)).cumsum(dtype=np.float64).astype(np.float32)", cumsum(x / 3));
  row("np.take(a, b[0], axis=1, mode='clip')", take(a, b.slice(0), axis<1>));
  row("np.concatenate([a, b, a], axis=1)", concat(axis<1>, a, b, a));
  row("a[a > b]", compress(a > b, a));
  // Before 1.25, NumPy's wrap is not periodic beyond one length of the axis.
  row("np.pad(a, (9, 1), 'wrap')", pad(a, 9, 1, periodic, axes<0, 1>));
  row("np.pad(x, (40, 90), 'symmetric')", pad(x, 40, 90, symmetric));
  row("np.linspace(-1, 0.3, 50)", linspace(-1.0, 0.3, 50));
  Tensor<std::int32_t> counts(256);
  histogram(counts, u);
  row("np.bincount(u, minlength=256)", counts);
  row("a.T", a.permute(1, 0));
  row("u + u", cast<std::uint8_t>(u + u, wrap));
  row("x.astype(np.int16)", eval<std::int16_t>(cast<std::int16_t>(x, wrap)));
  row("a // b", divide(a, b, down));
  row("a % b", a - b * divide(a, b, down));
  row("np.round(x)", round(x, nearest_even));
  row("np.where(a > b, np.clip(a, 0, 9), np.minimum(a, b))", select(a > b, clamp(a, 0, 9), min(a, b)));
  row("a.max(axis=1, keepdims=True)", reduce_max(a, axis<1>));
  row("a + np.arange(37)", a + index<-1>());
  row("np.take(x, a, mode='clip')", lookup(x, a));
  row("np.correlate(x, taps, 'valid')", correlate(x, taps));
  static constexpr int known[] = {1, 0, -3};
  row("np.correlate(x, np.float32([1, 0, -3]), 'valid')", correlate<known>(x));
  row("np.correlate(z, z[:3], 'valid')", correlate(z, conjugated));
  row("np.pad(x, (2, 3), 'edge')", pad(x, 2, 3, replicate));
  row("np.pad(x, (2, 36), 'reflect')", pad(x, 2, 36, reflect));
  row("np.repeat(a, 2, axis=0)", repeat(a, 2_c, axis<0>));
  row("(a * b)[::2, ::2]", decimate(a * b, 2_c, axes<0, 1>));
  spectra_rows(x, a, z);
}
