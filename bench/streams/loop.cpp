// Defines the results of the streaming workloads, and is not timed.
#include <algorithm>

#include "streams/filters.hpp"

namespace bench {
namespace {

void cascade(const Args& args, Index count) {
  const std::vector<float> rows = sections(count);
  float* const out = std::copy_n(signal<float>(args), args.n, args.out<float>()) - args.n;
  for (const float* q = rows.data(); q < rows.data() + rows.size(); q += 6) {
    float s1 = 0, s2 = 0;
    for (Index i = 0; i < args.n; ++i) {
      const float x = out[i], y = q[0] * x + s1;
      s1 = q[1] * x - q[4] * y + s2;
      s2 = q[2] * x - q[5] * y;
      out[i] = y;
    }
  }
}

template <class T, class Tap>
void convolve(const Args& args, const std::vector<Tap>& h, Index up = 1, Index down = 1) {
  for (Index m = 0; m * down < args.n * up; ++m) {
    T total = 0;
    for (Index k = std::min(std::ssize(h) - 1, m * down); k >= 0; --k) {
      if ((m * down - k) % up == 0) total += signal<T>(args)[(m * down - k) / up] * h[static_cast<std::size_t>(k)];
    }
    args.out<T>()[m] = total;
  }
}

KERNEL(iir4) { cascade(args, 4); }
KERNEL(iir10) { cascade(args, 10); }
KERNEL(subnormal) { cascade(decayed(args), 4); }
KERNEL(subnormal_flushed) { cascade(decayed(args), 4); }
KERNEL(fir32) { convolve<float>(args, taps(32)); }
KERNEL(fir512) { convolve<float>(args, taps(512)); }
KERNEL(fir64_iq) { convolve<Complex>(args, taps(64)); }
KERNEL(fir64_complex) { convolve<Complex>(args, complex_taps(64)); }
KERNEL(decimate7) { convolve<float>(args, taps(112), 1, 7); }
KERNEL(decimate147) { convolve<float>(args, taps(4704), 1, 147); }
KERNEL(resample) { convolve<float>(args, taps(5120, 160), 160, 147); }

}  // namespace
}  // namespace bench
