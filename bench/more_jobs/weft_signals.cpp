// Filters on floats, doubles and sound, each one assignment with no temporary and no hint.
#include "harness/views.hpp"
#include "more_jobs/inputs.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(unsharp_f32) {
  const Shape shape{args.height, args.width};
  const auto image = view(args.in<float>(2), shape);
  const auto blurred =
      correlate(correlate(bordered(image, 3, replicate), view(gaussian7), axis<0>), view(gaussian7), axis<1>);
  assign(view(args.out<float>(), shape), image + 1.5f * (image - blurred));
}

KERNEL(diffuse_f64) {
  const Shape shape{args.height, args.width};
  const auto u = view(field.data(), shape);
  auto curvature = [&](auto along) { return correlate(pad(u, 2, 2, 0., along), view(second_difference), along); };
  assign(view(args.out<double>(), shape), u + .1 * (curvature(axis<0>) + curvature(axis<1>)));
}

KERNEL(stereo_third) {
  const auto filtered = correlate(view(args.in<i16>(0), Shape{args.n + 30, 2}), view(stereo_taps), axis<0>);
  assign(view(args.out<i16>(), Shape{args.n / 3, 2}), (decimate(filtered, 3, axis<0>) + 16384) >> 15);
}

}  // namespace
}  // namespace bench
