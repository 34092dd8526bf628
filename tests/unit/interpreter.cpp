// Scalars that no compiled tier holds, so that the library's interpreter runs: in int32, in int64 and past 64 bits.
#include <limits>

#include "support/check.hpp"

namespace {

auto gains() {
  using Limits = std::numeric_limits<i64>;
  return each<i64>({3, 70001, -8000000, 8421505, -(i64{1} << 40) + 5, i64{1} << 55, Limits::max(), Limits::min()});
}

}  // namespace

TEST_CASE("the interpreter has each integer operation") {
  const auto bytes = given(any<u8>(), any<i8>(), gains()).briefly();
  check<i64>(bytes, [](auto a, auto b, auto k) { return max(abs(a * k - b), -(b * k)) + min(a * k, ~b); });
  check<i32>(bytes, [](auto a, auto b, auto k) { return ((a * k & b) | (b * k ^ a)) >> (a & 63_c); });
  check<i64>(bytes, [](auto a, auto b, auto k) {
    return select((a * k < b && a != 3_c) || a * k <= b * k, a * k / b + a * k % b, (b * k) << (a & 3_c));
  });
  check<bool>(bytes, [](auto a, auto b, auto k) { return a * k == b * k; });
}

TEST_CASE("the interpreter rounds as told") {
  check<i64>(given(any<u8, 1>(), gains(), each<i64>({1, 2, 7, -6, 1024, i64{1} << 33}), each_rounding()).briefly(),
             [](auto a, auto k, auto d, auto rounding) { return divide((a - 100_c) * k, d, rounding) + a * k % d; });
  check<i64>(given(any<u8, 1>(), gains(), each<u8>({0, 1, 5, 31, 32, 63, 64, 200}), each_rounding()).briefly(),
             [](auto a, auto k, auto n, auto rounding) {
               return shift_right((a - 100_c) * k, n, rounding) - shift_right(a * k, a, rounding) + (a * k >> n);
             });
  check<i64>(given(any<u8, 1>(), gains()).briefly(), [](auto a, auto k) {
    return divide(-a * k, 10_c, down) + divide(a * k, 4_c, nearest_even) + a * k / 3_c;
  });
}

TEST_CASE("the interpreter casts, shares and counts") {
  check<u64>(given(any<u8>(), gains(), each_overflow()).briefly(), [](auto a, auto k, auto overflow) {
    return cast<i16>(a * k, overflow) + cast<u32>(a * k + 1_c, wrap) + cast<u64>(a * k * k * k << 9_c, wrap);
  });
  check<i64>(given(any<u8>(), position<-1>(), position<0>(), gains()).briefly(), [](auto a, auto x, auto y, auto k) {
    return let(a * k / 3_c, [=](auto v) { return let(v / 5_c + x, [=](auto w) { return w * 2_c - v + y; }); });
  });
  check<i16, IntoChannels>(given(any<u8>(), gains()).briefly(),
                           [](auto a, auto k) { return std::tuple(a * k >> 9_c, a - k, a); });
}

TEST_CASE("the interpreter reads sources, and sources read it") {
  check<i64>(given(any<u8>(), gains()).briefly(), [](auto a, auto k) { return cumsum(a * k) * 100000 >> 20_c; });
}

TEST_CASE("the interpreter adds up, works in place, and says that it runs") {
  Tensor<u8> a(1000);
  Tensor<u8> b(1000);
  i64 total = 0;
  for (int i = 0; i < 1000; ++i) {
    a(i) = static_cast<u8>(i);
    b(i) = static_cast<u8>(i / 4);
    total += i64{a(i)} * 100000000;
  }
  CHECK(sum(a * 100000000) == total);
  CHECK(mentions(explain(a, a * 100000000), "a loop of its own"));
  CHECK(!mentions(explain(a, a * 100), "a loop of its own"));

  REQUIRE(try_assign(tie(a, b), tuple(b * (1 << 28) >> 28, a * (1 << 29) >> 29)).ok());
  int wrong = 0;
  for (int i = 0; i < 1000; ++i) wrong += a(i) != i / 4 || b(i) != i % 256 ? 1 : 0;
  CHECK(wrong == 0);
  const i64 large = i64{1} << 62;
  expect_failure(try_assign(a, b * large * large), ErrorCode::TooWide);
}
