// Saves weft's result for each row as 0.npy, 1.npy, ..., and prints NumPy's spelling for compare_numpy.py.
#include <complex>
#include <cstdint>
#include <iostream>
#include <string>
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
}
