// A kept expression owns what it was built from. AddressSanitizer makes these strict.
#include <optional>

#include "support/check.hpp"

namespace {

auto scaled_temporary(int factor) {
  const float offset = 0.25F;
  return Tensor<u8>{1, 2, 3} * factor + offset;
}

auto from_local_views(const Tensor<u8, 2>& image) {
  const auto top = image.slice(0);
  const auto doubled = top + top;
  return doubled - image.slice(1);
}

auto with_temporary_taps_and_table(const Tensor<u8>& x) {
  return lookup(Tensor<i16>{10, 20, 30, 40, 50, 60}, correlate(x, Tensor<u8>{1, 1}));
}

// Reuses whatever memory a dangling expression would still point at.
void churn() {
  for (int i = 0; i < 8; ++i) {
    Tensor<u8> scratch(3 + 3 * i);
    std::ranges::fill(scratch, u8{99});
  }
}

}  // namespace

TEST_CASE("an expression keeps its temporary tensors and scalars, and so do its copies") {
  std::optional original = scaled_temporary(3);
  const auto copy = *original;
  original.reset();
  churn();
  expect(Tensor<float>(copy), {3.25, 6.25, 9.25});
  expect(Tensor<float>(copy), {3.25, 6.25, 9.25});
}

TEST_CASE("an expression keeps its views and subexpressions, and reads elements only when assigned") {
  Tensor<u8, 2> image(2, 2);
  const auto kept = from_local_views(image);
  image(0, 0) = 100;
  image(1, 1) = 7;
  expect(Tensor<i16>(kept), {200, -7});
}

TEST_CASE("an expression keeps temporary taps and tables") {
  const Tensor<u8> x = {0, 1, 2, 9};
  const auto kept = with_temporary_taps_and_table(x);
  churn();
  expect(Tensor<i16>(kept), {20, 40, 60});
}

TEST_CASE("a moved Tensor keeps its storage") {
  Tensor<u8> first = {1, 2};
  const u8* const storage = first.data();
  const Tensor<u8> second = std::move(first);
  CHECK(second.data() == storage);
  expect(second, {1, 2});
}

TEST_CASE("a Tensor that was moved from is like a new one") {
  Tensor<u8> first = {1, 2};
  const Tensor<u8> second = std::move(first);
  CHECK((first.empty() && first.data() == nullptr && sum(first) == 0));
  expect(first = second + 1, {2, 3});
  const auto owner = std::move(first) + 1;
  CHECK(first.empty());
  expect(first = owner, {3, 4});
}

TEST_CASE("an expression that was moved from still owns its temporaries") {
  auto sums = cumsum(Tensor<u8>{1, 2, 3});
  std::optional moved = std::move(sums);
  moved.reset();
  churn();
  expect(Tensor<i32>(sums), {1, 3, 6});
}
