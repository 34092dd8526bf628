// Too large for CI: these take minutes, and operands past 2^31 elements need 5 GB of memory.
#include <cmath>

#include "support/check.hpp"

TEST_CASE("a count is not held in an int") {
  Tensor<u8, 2> image(50000, 50000);
  image += 1;
  CHECK(image(49999, 49999) == 1);
  CHECK(sum(image) == 2'500'000'000);

  const auto row = image.reshape(Shape{image.size()});
  constexpr Index far = (Index{1} << 31) + 12345;
  row(far) = 9;
  CHECK(argmax(row) == far);
  assign(row, row * 2, parallel);
  assign(row, row + 1, Window(range(far, far + 2)));
  expect(row.slice(range(far - 1, far + 3)), {2, 19, 3, 2});

  expect(Tensor<u8>(decimate(row, far)), {2, 19});
  expect(Tensor<u8>(row.slice(range(0, row.size(), far)) + 1), {3, 20});
  expect(Tensor<u8>(lookup(row, Tensor<i64>{far, far + 1})), {19, 3});
  const Tensor<i64, 2> column_totals = sum(image, axis<0>);
  CHECK(column_totals(0, far % 50000) == 100'017);
}

TEST_CASE("a float sum of 10^8 values is within 1e-6 of the true one") {
  Tensor<float> values(100'000'000);
  Random random(1);
  i64 total_in_units = 0;
  for (float& value : values) {
    const Index units = random.between(0, (1 << 24) - 1);
    value = static_cast<float>(units) * 0x1p-24F;
    total_in_units += units;
  }
  CHECK(std::abs(sum(values) / (static_cast<double>(total_in_units) * 0x1p-24) - 1) < 1e-6);
}

// A power of two on either side changes no digit, so these are all the cases of dividing by multiplying.
TEST_CASE("every odd 16-bit integer over every float from 1 to 2 is the divider's quotient") {
  Tensor<u16> odd(32768);
  for (Index i = 0; i < odd.size(); ++i) odd(i) = static_cast<u16>(2 * i + 1);
  Tensor<float> quotients(odd.size());
  i64 wrong = 0;
  for (float divisor = 1; divisor < 2; divisor = std::nextafter(divisor, 2.F)) {
    quotients = odd / divisor;
    for (int i = 0; i < 32768; ++i) wrong += quotients.data()[i] != static_cast<float>(2 * i + 1) / divisor;
  }
  CHECK(wrong == 0);
}
