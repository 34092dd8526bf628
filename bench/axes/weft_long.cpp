// Reductions over an axis of 12 to 500 elements.
#include "axes/counts.hpp"
#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(stack_variance) {
  assign(out<float>(args), variance(view(args.in<float>(2), Shape{stacked_frames, args.n}), axis<0>, drop));
}

KERNEL(best_class) {
  assign(out_image<u8>(args), argmax(view(args.in<float>(2), Shape{args.height, classes, args.width}), axis<1>, drop));
}

KERNEL(weighted_bands) {
  const auto spectra = view(args.in<float>(2), Shape{args.height, bands, args.width});
  assign(out_image<float>(args), sum(spectra * view(args.in<float>(3), Shape{bands, 1}), axis<1>, drop));
}

KERNEL(moving_sum) {
  assign(out<i32>(args), sum(windows(view(args.in<i16>(0), args.n + summed_window - 1), summed_window), axis<1>, drop));
}

KERNEL(column_sums) { assign(out<i32>(args), sum(view(args.in<i16>(0), Shape{summed_rows, args.n}), axis<0>, drop)); }

}  // namespace
}  // namespace bench
