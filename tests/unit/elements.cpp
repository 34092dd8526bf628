// int24, complex integers and complex<double>.
#include <sstream>

#include "support/check.hpp"

namespace {

std::string printed(const auto& x) {
  std::ostringstream text;
  text << x;
  return text.str();
}

}  // namespace

TEST_CASE("int24 is three little-endian bytes") {
  static_assert(sizeof(int24) == 3 && alignof(int24) == 1 && int24(0x1800000) == std::numeric_limits<int24>::min());
  u8 bytes[10] = {};
  const Tensor<float> x = {-1, 0.0123F, 1};
  const auto samples = view(reinterpret_cast<int24*>(bytes + 1), Shape{3});
  samples = x * 8388608.F;
  expect(view(bytes), {0, 0, 0, 0x80, 0x0c, 0x93, 0x01, 0xff, 0xff, 0x7f});
  CHECK(printed(samples) == "[-8388608   103180  8388607]");
  CHECK(sum(samples - int24(1)) == 103176);
}

TEST_CASE("int24 is an integer like any other") {
  check_values<int24>(given(any<int24>()), [](auto x) { return x; });
  check_values<int24>(given(any<int24>(), any<i8>()), [](auto x, auto y) { return x + y; });
  check_values<int24>(given(any<float>()), [](auto x) { return x; });
  check_values<i32>(given(any<i64>(), each_overflow()).briefly(),
                    [](auto x, auto policy) { return cast<int24>(x, policy); });
  check_values<i64>(given(any<int24>()).briefly(), [](auto x) { return pad(x, 1, 2, reflect) * 3_c; });
  check_values<int24>(given(each_table<int24>({drawn<int24>({17})}), any<i8>()).briefly(),
                      [](auto table, auto i) { return lookup(table, i); });
}

TEST_CASE("int24 channels are separated and interleaved") {
  check<int24, IntoChannels>(given(pixels<int24, 1>(2)), [](auto frames) {
    auto [left, right] = channels<2>(frames);
    return std::tuple(right, left - right, left);
  });
  check<int24, IntoChannels>(given(pixels<int24, 1>(3)), [](auto frames) {
    auto [a, b, c] = channels<3>(frames);
    return std::tuple(c, a + b);
  });
  for (const Index count : {2, 3, 4, 6}) {
    Tensor<i32, 2> values(count, 101);
    values = index<1>() * 40503 - index<0>() * 999'983;
    const Tensor<int24, 2> planar = values;
    const Tensor<int24, 2> frames = planar.permute(1, 0);
    const Tensor<int24, 2> back = frames.permute(1, 0);
    Index wrong = 0;
    for (Index c = 0; c < count; ++c) {
      for (Index i = 0; i < 101; ++i) wrong += frames(i, c) != values(c, i) || back(c, i) != values(c, i);
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("complex integers are exact, and each part saturates") {
  const auto pairs = given(any<ci16>(), any<ci16>());
  check_values<ci16>(pairs, [](auto x, auto y) { return divide(x * y, 32768_c, nearest_up); });
  check_values<ci16>(given(any<ci16>(), any<ci16>(), each({1, 2, 65536, 131072, 3})).briefly(),
                     [](auto x, auto y, auto d) { return divide(x * y, d, down); });
  check_values<ci64>(pairs, [](auto x, auto y) { return x * conj(y) - (-x << 2_c) + norm(y); });
  check_values<ci32>(given(any<ci32>(), any<i8>(), each({ci16(3, -4)})).briefly(),
                     [](auto z, auto n, auto k) { return select(z == conj(z), n, cast<ci16>(z, wrap)) + k; });
  check_values<i32>(given(any<ci16>(), any<u8>()).briefly(), [](auto z, auto n) { return imag(z + n) - real(z); });
  check_values<ci16>(pairs.briefly(), [](auto x, auto y) { return let(x + y, [&](auto v) { return v * y / v; }); });
  check_values<ci16>(given(each_table<ci16>({drawn<ci16>({9})}), any<i8>()).briefly(),
                     [](auto table, auto i) { return lookup(table, i); });
}

TEST_CASE("complex integers meet floats") {
  check_values<c64>(given(any<ci16>(), any<float>()).briefly(), [](auto z, auto x) { return z * x * abs(z); });
  check_values<ci16>(given(any<c64>()).briefly(), [](auto z) { return z * 100.F; });
  const Tensor<i32> big = {16777217, -5};
  CHECK(printed(Tensor<ci32>(complex(big, 1))) == "[16777217+1i       -5+1i]");
}

TEST_CASE("filters, borders and sums of complex integers are exact") {
  check_values<ci32>(given(any<ci16>(), each_array<i16>({drawn<i16>({3})})).briefly(),
                     [](auto z, auto taps) { return correlate(pad(z, 1, 1, ci16(1, -2)), taps); });
  const Tensor<ci16> z = {{32767, -32768}, {32767, -32767}};
  CHECK(sum(z) == ci64(65534, -65535));
  CHECK(mean(z) == c128(32767, -32767.5));
  CHECK(printed(mean(z, axis<0>)) == "[32767-32767.5i]");
  Tensor<ci16> out;
  expect_failure(validate(out, z / ci16(0, 0)), ErrorCode::DivisionByZero);
}

TEST_CASE("complex<double> computes in double") {
  const auto pairs = given(any<c128>(), any<c128>());
  check_values<c128>(pairs, [](auto x, auto y) { return x * conj(y) - x / y; });
  check_values<double>(pairs.briefly(), [](auto x, auto y) { return select(x == y, norm(x), abs(y)); });
  check_values<c64>(given(any<c128>(), any<c64>(), each({c128(0.1, 0.7)})).briefly(),
                    [](auto x, auto y, auto k) { return x * k * y; });
  check_values<c128>(given(any<c128>()).briefly(), [](auto z) { return z; });
  check_values<c128>(given(between<c128>(-4, 4)).briefly(), [](auto z) { return sum(pad(z, 1, 0, 0.1), axis<1>); });
}
