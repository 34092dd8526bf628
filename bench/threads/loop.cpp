// Defines the result of the threaded workload, and is not timed.
#include <cmath>

#include "harness/loops.hpp"

namespace bench {
namespace {

KERNEL(waveshape) {
  const float *a = args.in<float>(0), *b = args.in<float>(1);
  fill(args.out<float>(), args.n,
       [=](Index i) { return std::tanh(3 * std::sin(a[i] * 0.05f)) * std::exp(b[i] * -0.01f); });
}

}  // namespace
}  // namespace bench
