// Reductions that broadcast back, each one assignment with no temporary and no hint.
#include "harness/views.hpp"
#include "more_jobs/inputs.hpp"

namespace bench {
namespace {
using namespace weft;

auto standardized(View<const float, 2> x, auto along) {
  const auto centred = x - mean(x, along);
  return centred / sqrt(mean(centred * centred, along) + variance_floor);
}

KERNEL(layer_norm) {
  const Shape shape{args.height, args.width};
  const auto gain = view(args.in<float>(3), args.width), bias = view(args.in<float>(3) + args.width, args.width);
  assign(view(args.out<float>(), shape), standardized(view(args.in<float>(2), shape), axis<1>) * gain + bias);
}

KERNEL(column_norm) {
  const Shape shape{args.height, args.width};
  assign(view(args.out<float>(), shape), standardized(view(args.in<float>(2), shape), axis<0>));
}

KERNEL(stretch_rows) {
  const Shape shape{args.height, args.width};
  const auto x = view(args.in<i16>(0), shape);
  const auto low = reduce_min(x, axis<1>);
  const auto high = reduce_max(x, axis<1>);
  assign(view(args.out<u8>(), shape), (x - low) * (255.f / (high - low)));
}

}  // namespace
}  // namespace bench
