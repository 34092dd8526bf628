// The definitions of the workloads, in double. They are not timed.
#include <algorithm>
#include <numbers>

#include "spectra/inputs.hpp"

namespace bench {
namespace {

using Line = std::vector<std::complex<double>>;

Line transformed(const Line& x) {
  const Index n = std::ssize(x);
  const auto root = [n](Index k) {
    return std::polar(1., -2 * std::numbers::pi * static_cast<double>(k % n) / static_cast<double>(n));
  };
  Line bins(n), halves[2];
  if (n % 2 == 1) {
    for (Index k = 0; k < n; ++k) {
      for (Index j = 0; j < n; ++j) bins[k] += x[j] * root(j * k);
    }
    return bins;
  }
  for (Index j = 0; j < n; ++j) halves[j % 2].push_back(x[j]);
  for (Line& half : halves) half = transformed(half);
  for (Index k = 0; k < n; ++k) bins[k] = halves[0][k % (n / 2)] + halves[1][k % (n / 2)] * root(k);
  return bins;
}

void rows(const Args& args) {
  for (Index at = 0; at < args.n; at += args.width) {
    const auto* const z = complex_samples(args) + at;
    std::ranges::copy(transformed(Line(z, z + args.width)), args.out<std::complex<float>>() + at);
  }
}

template <class T>
void of_reals(const Args& args, const T* x) {
  std::copy_n(transformed(Line(x, x + args.n)).begin(), args.n / 2 + 1, args.out<std::complex<T>>());
}

Line frame_at(const Args& args, Index first, Index length) {
  Line frame(length);
  for (Index i = std::max<Index>(-first, 0); i < length; ++i) frame[i] = samples(args)[first + i] * weights()[i];
  return transformed(frame);
}

KERNEL(fft_1024) { rows(args); }
KERNEL(fft_65536) { rows(args); }
KERNEL(fft_batch) { rows(args); }
KERNEL(fft_prime) { rows(args); }
KERNEL(rfft_4096) { of_reals(args, samples(args)); }
KERNEL(rfft_double) { of_reals(args, double_samples(args)); }

KERNEL(spectrogram) {
  float* out = args.out<float>();
  for (Index y = 0; y < args.height; ++y) {
    const Line bins = frame_at(args, y * frame_hop, frame_length);
    for (Index k = 0; k <= frame_length / 2; ++k) *out++ = static_cast<float>(std::norm(bins[k]));
  }
}

KERNEL(stft) {
  std::vector<double> total(args.n + stft_length), squares(stft_hop);
  for (Index i = 0; i < stft_length; ++i) squares[i % stft_hop] += weights()[i] * weights()[i];
  for (Index end = stft_hop; end <= args.n; end += stft_hop) {
    Line bins = frame_at(args, end - stft_length, stft_length);
    for (Index k = 0; k < stft_length; ++k)
      bins[k] = std::conj(bins[k]) * double{weights()[std::min(k, stft_length - k)]};
    const Line frame = transformed(bins);
    for (Index i = 0; i < stft_length; ++i)
      total[end + i] += frame[i].real() / stft_length * weights()[i] / squares[i % stft_hop];
  }
  std::copy_n(total.begin(), args.n, args.out<float>());
}

KERNEL(convolver) {
  const float *const taps = weights(), *const x = samples(args);
  for (Index i = 0; i < args.n; ++i) {
    double sum = 0;
    for (Index t = 0; t < response_length && t <= i; ++t) sum += double{taps[t]} * x[i - t];
    args.out<float>()[i] = static_cast<float>(sum);
  }
}

}  // namespace
}  // namespace bench
