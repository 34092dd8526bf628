// Chains of image filters as a user writes them: one assignment each, with no temporary and no schedule.
#include "jobs/expressions.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(gaussian5) { assign(out_image<u8>(args), gaussian5(args)); }

KERNEL(pyr_down) {
  assign(view(args.out<u8>(), Shape{args.height / 2, args.width / 2}),
         decimate(decimate(gaussian5(args), 2, axis<0>), 2, axis<1>));
}

KERNEL(edges) {
  const auto [gx, gy] = sobel<i8>(bordered(view(args.in<u8>(0), Shape{args.height, args.width}), 1, replicate));
  assign(out_image<u8>(args), abs(gx) + abs(gy));
}

KERNEL(harris) { assign(out_image<float>(args), harris(args)); }

}  // namespace
}  // namespace bench
