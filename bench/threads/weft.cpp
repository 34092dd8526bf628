// Work that arithmetic bounds. Built twice: for the calling thread, and under BENCH_PARALLEL for weft's pool.
#include "jobs/expressions.hpp"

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

// The whole jobs' own files time these on one thread.
#ifdef BENCH_PARALLEL
KERNEL(gaussian5) { assign(out_image<u8>(args), gaussian5(replicated(args, 2)), parallel); }

KERNEL(harris) { assign(out_image<float>(args), harris(with_margin<float>(args, 2, 2)), parallel); }
#endif

}  // namespace
}  // namespace bench
