// FFTW, with careful loops around it. Plans are measured on first use, and live as long as the program.
#include <fftw3.h>

#include <algorithm>
#include <cstring>

#include "spectra/inputs.hpp"

namespace bench {
namespace {

fftwf_complex* pairs(const void* data) { return static_cast<fftwf_complex*>(const_cast<void*>(data)); }

// Measuring overwrites a plan's arrays, so each is made on scratch, or on arrays that are filled later.
template <int Length>
void rows(const Args& args) {
  static const int length = Length;
  static const fftwf_plan plan =
      fftwf_plan_many_dft(1, &length, static_cast<int>(args.height), pairs(args.scratch[0]), nullptr, 1, Length,
                          pairs(args.scratch[1]), nullptr, 1, Length, FFTW_FORWARD, FFTW_MEASURE);
  fftwf_execute_dft(plan, pairs(samples(args)), pairs(args.output));
}

template <int Length>
struct RealTransforms {
  alignas(64) float frame[Length];
  alignas(64) float bins[Length + 2];
  fftwf_plan forward = fftwf_plan_dft_r2c_1d(Length, frame, pairs(bins), FFTW_MEASURE);
  fftwf_plan back = fftwf_plan_dft_c2r_1d(Length, pairs(bins), frame, FFTW_MEASURE);
};

KERNEL(fft_1024) { rows<1024>(args); }
KERNEL(fft_65536) { rows<65536>(args); }
KERNEL(fft_batch) { rows<64>(args); }
KERNEL(fft_prime) { rows<1009>(args); }

KERNEL(rfft_4096) {
  static RealTransforms<4096> t;
  fftwf_execute_dft_r2c(t.forward, const_cast<float*>(samples(args)), pairs(args.output));
}

KERNEL(rfft_double) {
  static const fftw_plan plan = fftw_plan_dft_r2c_1d(960, static_cast<double*>(args.scratch[0]),
                                                     static_cast<fftw_complex*>(args.scratch[1]), FFTW_MEASURE);
  fftw_execute_dft_r2c(plan, const_cast<double*>(double_samples(args)), args.out<fftw_complex>());
}

KERNEL(spectrogram) {
  static RealTransforms<frame_length> t;
  constexpr Index bins = frame_length / 2 + 1;
  const float* const window = weights();
  for (Index y = 0; y < args.height; ++y) {
    const float* const x = samples(args) + y * frame_hop;
    for (Index i = 0; i < frame_length; ++i) t.frame[i] = x[i] * window[i];
    fftwf_execute(t.forward);
    float* const out = args.out<float>() + y * bins;
    for (Index k = 0; k < bins; ++k) out[k] = t.bins[2 * k] * t.bins[2 * k] + t.bins[2 * k + 1] * t.bins[2 * k + 1];
  }
}

KERNEL(stft) {
  static RealTransforms<stft_length> t;
  const float* const window = weights();
  static const std::vector<float> synthesis = [window] {
    std::vector<float> values(stft_length), squares(stft_hop);
    for (Index i = 0; i < stft_length; ++i) squares[i % stft_hop] += window[i] * window[i];
    for (Index i = 0; i < stft_length; ++i) values[i] = window[i] / (stft_length * squares[i % stft_hop]);
    return values;
  }();
  alignas(64) float line[stft_length] = {}, total[stft_length + stft_hop] = {};
  for (Index at = 0; at < args.n; at += stft_hop) {
    std::copy_n(total, stft_hop, args.out<float>() + at);
    std::copy_n(samples(args) + at, stft_hop, std::copy(line + stft_hop, line + stft_length, line));
    for (Index i = 0; i < stft_length; ++i) t.frame[i] = line[i] * window[i];
    fftwf_execute(t.forward);
    for (Index k = 0; k <= stft_length / 2; ++k) {
      t.bins[2 * k] *= window[k];
      t.bins[2 * k + 1] *= window[k];
    }
    fftwf_execute(t.back);
    for (Index i = 0; i < stft_length; ++i) total[i] = total[i + stft_hop] + t.frame[i] * synthesis[i];
  }
}

// Uniformly partitioned overlap-save. Spectra have their parts apart, and their last bin aside.
constexpr Index block = convolver_block, partitions = response_length / block;

// The sums of a run of bins stay in registers.
using Floats [[gnu::vector_size(__BIGGEST_ALIGNMENT__)]] = float;
constexpr Index lanes = sizeof(Floats) / sizeof(float), run = 32, registers = run / lanes;

struct Spectra {
  struct Run {
    Floats re[registers], im[registers];
  };
  Run runs[block / run][partitions];
  float last[partitions];

  void set(Index p, const float* bins) {
    for (Index r = 0; r < block / run; ++r) {
      float parts[2][run];
      for (Index k = 0; k < run; ++k) {
        parts[0][k] = bins[2 * (r * run + k)];
        parts[1][k] = bins[2 * (r * run + k) + 1];
      }
      std::memcpy(&runs[r][p], parts, sizeof parts);
    }
    last[p] = bins[2 * block];
  }
};

// `past` is a ring that runs from `newest` to older blocks.
void sum_products(float* bins, const Spectra& taps, const Spectra& past, Index newest) {
  float last = 0;
  for (Index r = 0; r < block / run; ++r) {
    Spectra::Run sum = {};
    for (Index p = 0, q = newest; p < partitions; ++p, q = q + 1 == partitions ? 0 : q + 1) {
      const Spectra::Run &a = taps.runs[r][p], &b = past.runs[r][q];
      for (Index k = 0; k < registers; ++k) {
        sum.re[k] += a.re[k] * b.re[k] - a.im[k] * b.im[k];
        sum.im[k] += a.re[k] * b.im[k] + a.im[k] * b.re[k];
      }
      if (r == 0) last += taps.last[p] * past.last[q];
    }
    float parts[2][run];
    std::memcpy(parts, &sum, sizeof parts);
    for (Index k = 0; k < run; ++k) {
      bins[2 * (r * run + k)] = parts[0][k];
      bins[2 * (r * run + k) + 1] = parts[1][k];
    }
  }
  bins[2 * block] = last;
}

KERNEL(convolver) {
  static RealTransforms<2 * block> t;
  static const Spectra taps = [] {
    Spectra spectra;
    for (Index p = 0; p < partitions; ++p) {
      for (Index i = 0; i < 2 * block; ++i) t.frame[i] = i < block ? weights()[p * block + i] / (2 * block) : 0;
      fftwf_execute(t.forward);
      spectra.set(p, t.bins);
    }
    return spectra;
  }();
  Spectra past = {};
  alignas(64) float line[2 * block] = {};
  for (Index at = 0, newest = 0; at < args.n; at += block) {
    std::copy_n(samples(args) + at, block, std::copy_n(line + block, block, line));
    fftwf_execute_dft_r2c(t.forward, line, pairs(t.bins));
    newest = (newest == 0 ? partitions : newest) - 1;
    past.set(newest, t.bins);
    sum_products(t.bins, taps, past, newest);
    fftwf_execute(t.back);
    std::copy_n(t.frame + block, block, args.out<float>() + at);
  }
}

}  // namespace
}  // namespace bench
