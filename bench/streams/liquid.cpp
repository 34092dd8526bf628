// liquid-dsp's filters. They are made on first use, and live as long as the program.
#include "streams/filters.hpp"
// After <complex>, so that it takes std::complex.
#include <liquid/liquid.h>

namespace bench {
namespace {

// Calls filter(in, count, out) for each block, of which `count` units take `down` frames each and give `up`.
template <class T>
void stream(const Args& args, Index up, Index down, const auto& filter) {
  T* const in = const_cast<T*>(signal<T>(args));
  for (Index first = 0; first < args.n; first += args.width) {
    filter(in + first, static_cast<unsigned>(args.width / down), args.out<T>() + first / down * up);
  }
}

iirfilt_rrrf cascade_of(Index count) {
  const std::vector<float> rows = sections(count);
  std::vector<float> b, a;
  for (std::size_t k = 0; k < rows.size(); ++k) (k % 6 < 3 ? b : a).push_back(rows[k]);
  return iirfilt_rrrf_create_sos(b.data(), a.data(), static_cast<unsigned>(count));
}

#define LIQUID_KERNEL(name, T, kind, down, made)                                                           \
  KERNEL(name) {                                                                                           \
    static const kind filter = made;                                                                       \
    kind##_reset(filter);                                                                                  \
    stream<T>(args, 1, down, [](T* in, unsigned n, T* out) { kind##_execute_block(filter, in, n, out); }); \
  }

LIQUID_KERNEL(iir4, float, iirfilt_rrrf, 1, cascade_of(4))
LIQUID_KERNEL(iir10, float, iirfilt_rrrf, 1, cascade_of(10))
LIQUID_KERNEL(fir32, float, firfilt_rrrf, 1, firfilt_rrrf_create(taps(32).data(), 32))
LIQUID_KERNEL(fir512, float, firfilt_rrrf, 1, firfilt_rrrf_create(taps(512).data(), 512))
LIQUID_KERNEL(fir64_iq, Complex, firfilt_crcf, 1, firfilt_crcf_create(taps(64).data(), 64))
LIQUID_KERNEL(fir64_complex, Complex, firfilt_cccf, 1, firfilt_cccf_create(complex_taps(64).data(), 64))
LIQUID_KERNEL(decimate7, float, firdecim_rrrf, 7, firdecim_rrrf_create(7, taps(112).data(), 112))
LIQUID_KERNEL(decimate147, float, firdecim_rrrf, 147, firdecim_rrrf_create(147, taps(4704).data(), 4704))

KERNEL(resample) {
  static const rresamp_rrrf filter = rresamp_rrrf_create(160, 147, 16, taps(5120, 160).data());
  rresamp_rrrf_reset(filter);
  stream<float>(args, 160, 147, [](float* in, unsigned count, float* out) {
    for (; count > 0; --count, in += 147, out += 160) rresamp_rrrf_execute(filter, in, out);
  });
}

}  // namespace
}  // namespace bench
