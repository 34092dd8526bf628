// Filters of an image that has its own margin, as careful loops.
#include "jobs/pixels.hpp"

namespace bench {
namespace {

void fill_inner(const Args& args, auto pixel) {
  const Index pitch = args.width + 2;
  const u8* image = args.in<u8>(0);
  fill_rows(args.out<u8>(), args.height, args.width, args.width, [=](Index y, Index x) {
    const u8* above = image + y * pitch;
    return pixel(above, above + pitch, above + 2 * pitch, x, x + 1, x + 2);
  });
}

KERNEL(inner_edges) { fill_inner(args, edge_at); }

KERNEL(inner_median3) { fill_inner(args, median_at); }

// The mask is 1 4 6 4 1 down, times the same across.
KERNEL(inner_5x5) {
  const Index w = args.width, pitch = w + 4;
  u16* const columns = static_cast<u16*>(args.scratch[0]);
  auto binomial = [](const auto* at, Index step) {
    return u16(at[0] + at[4 * step] + 4 * (at[step] + at[3 * step]) + 6 * at[2 * step]);
  };
  for (Index y = 0; y < args.height; ++y) {
    const u8* top = args.in<u8>(0) + y * pitch;
    fill(columns, pitch, [=](Index x) { return binomial(top + x, pitch); });
    fill(args.out<u8>() + y * w, w, [=](Index x) { return u16(binomial(columns + x, 1) + 128) >> 8; });
  }
}

}  // namespace
}  // namespace bench
