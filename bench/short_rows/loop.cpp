// The short filters as loops that know the number of taps, but not their values or the row's length.
#include "harness/loops.hpp"

namespace bench {
namespace {

template <Index Taps>
void filter(float* out, const float* in, const float* taps, Index n) {
  fill(out, n, [=](Index i) { return total_of<Taps>([=](Index k) { return in[i + k] * taps[k]; }); });
}

template <Index Taps>
void filter_q15(const Args& args) {
  const i16 *in = args.in<i16>(0), *taps = args.params.taps.data();
  fill(args.out<i16>(), args.n, [=](Index i) {
    return saturate<i16>((total_of<Taps>([=](Index k) { return in[i + k] * taps[k]; }) + 16384) >> 15);
  });
}

KERNEL(fir5) { filter<5>(args.out<float>(), args.in<float>(2), args.in<float>(3), args.n); }

KERNEL(fir16_f32) { filter<16>(args.out<float>(), args.in<float>(2), args.in<float>(3), args.n); }

KERNEL(fir5_i16) { filter_q15<5>(args); }

KERNEL(fir16_i16) { filter_q15<16>(args); }

KERNEL(fir5_padded) {
  const Index n = args.n;
  const float* in = args.in<float>(2);
  float* const padded = static_cast<float*>(args.scratch[0]);
  padded[0] = padded[1] = in[0];
  fill(padded + 2, n, [=](Index i) { return in[i]; });
  padded[n + 2] = padded[n + 3] = in[n - 1];
  filter<5>(args.out<float>(), padded, args.in<float>(3), n);
}

}  // namespace
}  // namespace bench
