// Filters on integer images, each one assignment with no temporary and no hint.
#include "harness/views.hpp"
#include "more_jobs/inputs.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(box7_u16) {
  static const u8 ones[] = {1, 1, 1, 1, 1, 1, 1};
  const Shape shape{args.height, args.width};
  const auto image = bordered(view(words(args), shape), 3, reflect);
  const auto total = correlate(correlate(image, view(ones), axis<0>), view(ones), axis<1>);
  assign(view(args.out<u16>(), shape), (total + 24) / 49);
}

KERNEL(sharpen_rgb) {
  static const i8 taps[] = {0, -1, 0, -1, 5, -1, 0, -1, 0};
  const Shape shape{args.height, args.width, 3};
  const auto image = bordered(view(args.in<u8>(0), shape), 1, replicate);
  assign(view(args.out<u8>(), shape), correlate(image, view(taps, Shape{3, 3}), axis<0>));
}

KERNEL(halve_rgb) {
  static const u8 ones[] = {1, 1, 1, 1};
  const auto total =
      correlate(view(args.in<u8>(0), Shape{args.height, args.width, 3}), view(ones, Shape{2, 2}), axis<0>);
  assign(view(args.out<u8>(), Shape{args.height / 2, args.width / 2, 3}),
         (decimate(decimate(total, 2, axis<0>), 2, axis<1>) + 2) >> 2);
}

KERNEL(green_slope) {
  static const i8 smooth[] = {3, 10, 3}, slope[] = {1, -8, 0, 8, -1};
  const auto green = view(args.in<u8>(0), Shape{args.height, args.width, 3}).slice(all, all, 1);
  assign(view(args.out<i16>(), Shape{args.height - 2, args.width - 4}),
         correlate(correlate(green, view(smooth), axis<0>), view(slope), axis<1>));
}

}  // namespace
}  // namespace bench
