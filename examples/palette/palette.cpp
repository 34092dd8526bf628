#include "palette.hpp"

#include <weft/dispatch.hpp>

using namespace weft;
using namespace weft::literals;

namespace {

// A pixel's own square is the same for every colour, so it is left out of the distances.
Labels nearest(Pixels pixels, const Colours& palette) {
  const Tensor<std::int32_t, 2> squares = sum(palette * palette, axis<1>);
  return argmin(squares - 2_c * matmul(palette, pixels.permute(1, 0)), axis<0>, drop);
}

Tensor<std::int32_t> counts_of(const Labels& labels, const Colours& palette) {
  Tensor<std::int32_t> counts(palette.shape()[0]);
  histogram(counts, labels);
  return counts;
}

// Each colour is that of the pixel that is farthest from those before it.
Colours spread_out(Pixels pixels, int most) {
  Colours palette(most, 3);
  Tensor<std::int32_t> distances(pixels.shape()[0]);
  distances = INT32_MAX;
  int count = 0;
  for (; count < most && reduce_max(distances) > 0; ++count) {
    palette.slice(count) = pixels.slice(argmax(distances));
    const auto difference = pixels - palette.slice(count);
    distances = min(distances, sum(difference * difference, axis<1>, drop));
  }
  return palette.slice(range(0, count));
}

}  // namespace

Colours WEFT_DISPATCH(find_palette, (Pixels pixels, int most, int rounds), (pixels, most, rounds)) {
  Colours palette = spread_out(pixels, most);
  Labels labels = nearest(pixels, palette);
  for (int round = 0; round < rounds; ++round) {
    Tensor<std::int64_t, 2> sums(palette.shape());
    scatter_add(sums, labels, pixels);
    const Tensor<std::int32_t> counts = counts_of(labels, palette);
    const auto members = counts.slice(all, new_axis);
    palette = select(members > 0_c, divide(sums, members, nearest_up), palette);
    const Labels before = std::exchange(labels, nearest(pixels, palette));
    if (all_of(labels == before)) break;
  }
  const Tensor<std::int32_t> counts = counts_of(labels, palette);
  return take(palette, top_k(counts, sum(counts > 0_c)), axis<0>);
}

Tensor<double> WEFT_DISPATCH(repaint, (View<std::uint8_t, 2> out, Pixels pixels, const Colours& palette),
                             (out, pixels, palette)) {
  const Labels labels = nearest(pixels, palette);
  out = take(palette, labels, axis<0>);
  return cast<double>(counts_of(labels, palette)) / labels.size();
}
