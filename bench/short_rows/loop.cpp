// The short filters as loops that know the number of taps, but not their values or the row's length.
#include "harness/loops.hpp"

namespace bench {
namespace {

// Fills `n` outputs from `n + 4` inputs.
void filter(float* __restrict out, const float* in, const float* taps, Index n) {
  for (Index i = 0; i < n; ++i) {
    out[i] = in[i] * taps[0] + in[i + 1] * taps[1] + in[i + 2] * taps[2] + in[i + 3] * taps[3] + in[i + 4] * taps[4];
  }
}

KERNEL(fir5) { filter(args.out<float>(), args.in<float>(2), args.in<float>(3), args.n); }

KERNEL(fir5_padded) {
  const Index n = args.n;
  const float* in = args.in<float>(2);
  float* const padded = static_cast<float*>(args.scratch[0]);
  padded[0] = padded[1] = in[0];
  fill(padded + 2, n, [=](Index i) { return in[i]; });
  padded[n + 2] = padded[n + 3] = in[n - 1];
  filter(args.out<float>(), padded, args.in<float>(3), n);
}

}  // namespace
}  // namespace bench
