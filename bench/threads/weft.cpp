// An expression that arithmetic bounds. Built twice: for the calling thread, and under BENCH_PARALLEL for weft's pool.
#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(waveshape) {
  const auto wave = tanh(3 * sin(in<float>(args, 0) * 0.05f)) * exp(in<float>(args, 1) * -0.01f);
#ifdef BENCH_PARALLEL
  assign(out<float>(args), wave, parallel);
#else
  assign(out<float>(args), wave);
#endif
}

}  // namespace
}  // namespace bench
