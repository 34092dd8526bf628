// Defines the results of the nested jobs, and is not timed.
#include <algorithm>

#include "harness/loops.hpp"
#include "nesting/inputs.hpp"

namespace bench {
namespace {

struct Image {
  Index height, width;
  std::vector<float> pixels;
};

Image image_of(const float* pixels, Index height, Index width) {
  return {height, width, {pixels, pixels + height * width}};
}

Image filtered(const Image& in, const std::vector<float>& taps, Index tap_rows = 1) {
  const Index tap_columns = std::ssize(taps) / tap_rows;
  const Index height = in.height - tap_rows + 1, width = in.width - tap_columns + 1;
  std::vector<float> out(height * width);
  for (Index y = 0; y < height; ++y) {
    for (Index k = 0; k < std::ssize(taps); ++k) {
      const float* from = &in.pixels[(y + k / tap_columns) * in.width + k % tap_columns];
      for (Index x = 0; x < width; ++x) out[y * width + x] += from[x] * taps[k];
    }
  }
  return {height, width, out};
}

// The large matrix less the mean of each column, as a function of row and column.
auto centred_matrix(Index height) {
  const float* in = large_matrix();
  std::vector<double> totals(matrix_columns);
  for (Index i = 0; i < height * matrix_columns; ++i) totals[i % matrix_columns] += in[i];
  return [=](Index y, Index x) { return in[y * matrix_columns + x] - float(totals[x] / double(height)); };
}

KERNEL(three_long_filters) {
  Image signal = image_of(args.in<float>(2), 1, args.n + 3 * (std::ssize(long_taps) - 1));
  for (int pass = 0; pass < 3; ++pass) signal = filtered(signal, long_taps);
  std::ranges::copy(signal.pixels, args.out<float>());
}

KERNEL(four_square_filters) {
  const Index margin = 4 * (square_side - 1);
  Image image = image_of(args.in<float>(2), args.height + margin, args.width + margin);
  for (int pass = 0; pass < 4; ++pass) image = filtered(image, square_taps, square_side);
  std::ranges::copy(image.pixels, args.out<float>());
}

KERNEL(centre_and_decimate) {
  const auto centred = centred_matrix(args.height);
  fill_rows(args.out<float>(), args.height, args.width, args.width,
            [&](Index y, Index x) { return centred(y, 2 * x); });
}

KERNEL(centre_and_sum) {
  const auto centred = centred_matrix(args.height);
  fill(args.out<float>(), args.height, [&](Index y) {
    double total = 0;
    for (Index x = 0; x < matrix_columns; ++x) total += centred(y, x);
    return total;
  });
}

KERNEL(add_filtered_row) {
  const Image row = filtered(image_of(args.in<float>(3), 1, args.width + std::ssize(row_taps) - 1), row_taps);
  fill_rows(args.out<float>(), args.height, args.width, args.width,
            [&](Index y, Index x) { return args.in<float>(2)[y * args.width + x] + row.pixels[x]; });
}

}  // namespace
}  // namespace bench
