// Reductions over an axis of 2 to 6 elements.
#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;
using namespace weft::literals;

KERNEL(pair_min) { assign(out<float>(args), reduce_min(view(args.in<float>(2), Shape{args.n, 2}), axis<1>, drop)); }

KERNEL(brightest) { assign(out<u8>(args), reduce_max(view(args.in<u8>(0), Shape{args.n, 3}), axis<1>, drop)); }

KERNEL(downmix6) { assign(out<i16>(args), sum(view(args.in<i16>(0), Shape{args.n, 6}), axis<1>, drop) >> 2_c); }

KERNEL(average_pool) {
  const auto image = view(args.in<u8>(0), Shape{2 * args.height, 2 * args.width});
  assign(out_image<u8>(args), (sum(windows(image, 2_c, 2_c, axes<0, 1>), axes<2, 3>, drop) + 2_c) >> 2_c);
}

KERNEL(darkest_of_five) {
  assign(out_image<u8>(args), reduce_min(view(args.in<u8>(0), Shape{args.height, 5, args.width}), axis<1>, drop));
}

}  // namespace
}  // namespace bench
