// Ranks, broadcasting and interleaved data. Every check tries strided and broadcast operands; these aim at them.
#include <tuple>

#include "support/check.hpp"

TEST_CASE_TEMPLATE("a copy between any two layouts", T, u8, i16, float, i64) {
  check<T>(given(any<T>()).also_on({{64, 64}, {129, 70}, {17, 451}}), [](auto x) { return x; });
}

TEST_CASE("operands of different ranks broadcast") {
  const auto formula = [](auto a, auto b, auto c) { return a * b - c; };
  check<i32>(given(any<u8, 3>(), any<i16, 1>(), any<i8, 2>()), formula);
  check<i32>(given(any<u8, 4>(), any<i16, 6>(), any<i8, 5>()).briefly().also_on({{2, 3, 2, 3, 2, 3}}), formula);
  check<float, IntoRank<4>>(given(any<u8, 1>(), any<float, 2>(), any<i8, 1>()).briefly(), formula);
}

TEST_CASE("a short last axis against one gain for each channel") {
  const auto scaled = [](auto image, auto gain) { return image * gain; };
  for (const Index count : {2, 3, 4, 5}) {
    check<u8>(given(pixels<u8>(count), each_array<float>({drawn<float>({count}, 0.5, 1.5)})), scaled);
    // The longer ones repeat a tile of gains, and leave less than a step, a step, or nothing over.
    const auto frames = given(pixels<i16, 1>(count), each_array<i8>({drawn<i8>({count})}));
    check<i32>(frames.also_on({{16384}, {16385}, {16383}, {16384 + 33}}), scaled);
  }
}

TEST_CASE_TEMPLATE("channels are read and written", T, u8, i16, float, i64) {
  check<T, IntoChannels>(given(pixels<T>(2)), [](auto image) {
    auto [a, b] = channels<2>(image);
    return std::tuple(b, a);
  });
  check<T, IntoChannels>(given(pixels<T>(3)), [](auto image) {
    auto [a, b, c] = channels<3>(image);
    return std::tuple(c, a, b);
  });
  check<T, IntoChannels>(given(pixels<T>(4)), [](auto image) {
    auto [a, b, c, d] = channels<4>(image);
    return std::tuple(b, d, a, c);
  });
}

TEST_CASE("channels mix with planes, and with the channels of another image") {
  check<i32>(given(pixels<u8>(3), pixels<u8>(3), any<i16>()), [](auto first, auto second, auto plane) {
    auto [r, g, b] = channels<3>(first);
    auto [x, y, z] = channels<3>(second);
    return r * y - b * plane + x;
  });
  check<u8, IntoChannels>(given(any<u8>(), any<i16>()), [](auto a, auto b) { return std::tuple(a + b, a - b, a * 2); });
}

TEST_CASE("assigning to one channel leaves the others alone") {
  Tensor<u8, 2> image(70, 3);
  image = 5;
  auto [r, g, b] = channels<3>(image);
  g = r + b;
  const View<const u8> blue = b;
  for (Index i = 0; i < 70; ++i) expect(image.slice(i), {5, 10, 5});
  CHECK(blue.data() == image.data() + 2);
  CHECK(blue.strides()[0] == 3);
}

TEST_CASE("several outputs of different types in one pass") {
  const Tensor<i16> x = {-300, 5, 400};
  Tensor<u8> narrow(3);
  Tensor<float> halved(3);
  assign(std::tie(narrow, halved), std::tuple(view(x), x * 0.5F));
  expect(narrow, {0, 5, 255});
  expect(halved, {-150, 2.5, 200});
}

TEST_CASE("an output that is streamed past the cache, unaligned and with padded rows") {
  constexpr Index rows = 3;
  constexpr Index length = detail::streaming_bytes / rows / Index{sizeof(i32)} + 77;
  constexpr Index pitch = length + 5;
  std::vector<u8> samples(length);
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = static_cast<u8>(i % 251);
  const std::vector<i16> gains = {1, -300, 7};
  std::vector<i32> buffer(1 + rows * pitch, -1);

  view(buffer.data() + 1, Shape{rows, length}, Strides{pitch, 1}) = view(samples) * view(gains.data(), Shape{rows, 1});
  Index wrong = buffer[0] != -1;
  for (Index y = 0; y < rows; ++y) {
    const i32* const row = buffer.data() + 1 + y * pitch;
    for (Index x = 0; x < pitch; ++x) wrong += row[x] != (x < length ? x % 251 * gains.data()[y] : -1);
  }
  CHECK(wrong == 0);
}
