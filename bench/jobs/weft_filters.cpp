// Chains of image filters as a user writes them: one assignment each, with no temporary and no schedule.
#include "jobs/expressions.hpp"

namespace bench {
namespace {
using namespace weft;
using namespace weft::literals;

KERNEL(gaussian5) { assign(out_image<u8>(args), gaussian5(replicated(args, 2))); }

KERNEL(pyr_down) {
  assign(view(args.out<u8>(), Shape{args.height / 2, args.width / 2}),
         decimate(gaussian5(replicated(args, 2)), 2_c, axes<0, 1>));
}

KERNEL(edges) { assign(out_image<u8>(args), edges(replicated(args, 1))); }

KERNEL(median3) { assign(out_image<u8>(args), median3(replicated(args, 1))); }

KERNEL(harris) { assign(out_image<float>(args), harris(with_margin<float>(args, 2, 2))); }

}  // namespace
}  // namespace bench
