// Kinds of fault that users have met in neighbouring libraries, one example of each.
#include <limits>

#include "support/check.hpp"

TEST_CASE("nothing is clipped midway, with one channel or three") {
  for (const Index count : {1, 3}) {
    Tensor<u8, 2> a(1, count);
    Tensor<u8, 2> b(1, count);
    std::ranges::fill(a, u8{90});
    std::ranges::fill(b, u8{60});
    a = 5 * (a - b);
    CHECK(std::ranges::count(a, 150) == count);
  }
}

TEST_CASE("a cast's policy is not the whole expression's") {
  const Tensor<u8> a = {2};
  expect(Tensor<u8>(cast<u8>(a, saturate) - 7), {0});
  expect(Tensor<u8>(cast<u8>(cast<u8>(a, saturate) - 7, wrap)), {251});
}

TEST_CASE("huge and non-finite floats") {
  using Limits = std::numeric_limits<float>;
  const Tensor<float> x = {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), 5e9F};
  expect(Tensor<i16>(x), {32767, -32768, 0, 32767});
}

TEST_CASE("ties") {
  const Tensor<float> x = {0.5F, 1.5F, 2.5F, -2.5F, 0.49999997F};
  expect(Tensor<i32>(cast<i32>(x, nearest_even)), {0, 2, 2, -2, 0});
  expect(Tensor<i32>(cast<i32>(x, nearest_away)), {1, 2, 3, -3, 0});
  expect(Tensor<i32>(cast<i32>(x, nearest_up)), {1, 2, 3, -2, 0});
}

TEST_CASE("a negative float wraps alike on every CPU") {
  const Tensor<float> x = {-3.F};
  expect(Tensor<u8>(cast<u8>(x, wrap)), {253});
  expect(Tensor<u8>(cast<u8>(x, saturate)), {0});
}

TEST_CASE("the one overflow of a Q15 multiply") {
  const Tensor<i16> a = {-32768};
  expect(Tensor<i16>(cast<i16>(a * a / 32768, saturate)), {32767});
  expect(Tensor<i16>(cast<i16>(a * a / 32768, wrap)), {-32768});
}

TEST_CASE("a saturating subtract does not negate") {
  expect(Tensor<i32>(Tensor<i32>{5} - Tensor<i32>{std::numeric_limits<i32>::min()}), {std::numeric_limits<i32>::max()});
  expect(Tensor<i8>(Tensor<i8>{5} - Tensor<i8>{-128}), {127});
}

TEST_CASE("uint16 times a double takes no slow path") {
  Tensor<u16> a = {1, 3, 65535};
  const std::string plan = explain(a, a * 0.5);
  CHECK_MESSAGE(!mentions(plan, "slow"), plan);
  expect(a = a * 0.5, {0, 2, 32768});
}

TEST_CASE("no contraction, on Arm either") {
  const Tensor<float> a = {1 + 0x1p-12F};
  const Tensor<float> c = {-(1 + 0x1p-11F)};
  expect(Tensor<float>(a * a + c), {0});
  expect(Tensor<float>(fma(a, a, c)), {0x1p-24});
}

TEST_CASE("a network's input in one pass") {
  const u8 bgr[] = {0, 128, 255};
  Tensor<float, 3> planes(3, 1, 1);
  const auto rgb_planes = view(bgr + 2, Shape{1, 1, 3}, Strides{3, 3, -1}).permute(2, 0, 1);
  CHECK(try_assign(planes, (rgb_planes - 128) / 128.F).ok());
  expect(planes, {0.9921875, 0, -1});
}
