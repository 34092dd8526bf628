#include <weft/weft.hpp>

#include "streams/filters.hpp"

namespace bench {
namespace {
using namespace weft;

template <class T, class Filter>
void stream(const Args& args, Filter& filter) {
  filter.reset();
  T* out = args.out<T>();
  for (Index first = 0; first < args.n; first += args.width) {
    const auto block = filter.push(view(signal<T>(args) + first, Shape{args.width}));
    view(out, block.shape()) = block;
    out += block.size();
  }
}

template <Index Count>
void cascade(const Args& args) {
  static const std::vector<float> rows = sections(Count);
  static Iir<float> iir(view(rows.data(), Shape{Count, 6}), longest_block);
  stream<float>(args, iir);
}

template <class T, class Tap>
Fir<T, Tap> fir_with(const std::vector<Tap>& h, Rate rate = {}) {
  return {view(h), longest_block, rate};
}

KERNEL(iir4) { cascade<4>(args); }
KERNEL(iir10) { cascade<10>(args); }

KERNEL(subnormal) { cascade<4>(decayed(args)); }
KERNEL(subnormal_flushed) {
  const FlushToZero no_subnormals;
  cascade<4>(decayed(args));
}

#define FIR_KERNEL(name, T, ...)                \
  KERNEL(name) {                                \
    static auto fir = fir_with<T>(__VA_ARGS__); \
    stream<T>(args, fir);                       \
  }

FIR_KERNEL(fir32, float, taps(32))
FIR_KERNEL(fir512, float, taps(512))
FIR_KERNEL(fir64_iq, Complex, taps(64))
FIR_KERNEL(fir64_complex, Complex, complex_taps(64))
FIR_KERNEL(decimate7, float, taps(112), {1, 7})
FIR_KERNEL(decimate147, float, taps(4704), {1, 147})
FIR_KERNEL(resample, float, taps(5120, 160), {160, 147})

}  // namespace
}  // namespace bench
