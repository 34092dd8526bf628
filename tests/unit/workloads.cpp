// The 18 workloads that the benchmarks time, with constants and with plain scalars.
#include <type_traits>

#include "support/check.hpp"

namespace {

struct Constants {
  template <int Value>
  static constexpr auto k = constant<Value>;
  static auto low_16_bits(auto x) { return cast<u16>(x, wrap); }
};

struct PlainScalars {
  template <int Value>
  static constexpr int k = Value;
  static auto low_16_bits(auto x) { return x; }
};

// The image without its border, moved by 0 to 2 pixels each way.
auto shifted(View<const u8, 2> image, Index y, Index x) {
  return image.slice(range(y, y + image.shape()[0] - 2), range(x, x + image.shape()[1] - 2));
}

exact::Array shifted(const exact::Array& image, Index y, Index x) {
  return slice(slice(image, axis<0>, y, y + image.shape[0] - 2), axis<1>, x, x + image.shape[1] - 2);
}

template <class T>
auto row() {
  return any<T, 1>();
}

}  // namespace

TEST_CASE_TEMPLATE("integer workloads", With, Constants, PlainScalars) {
  [[maybe_unused]] static constexpr auto k255 = With::template k<255>;
  [[maybe_unused]] static constexpr auto k32768 = With::template k<32768>;
  [[maybe_unused]] static constexpr auto k2 = With::template k<2>;

  check<u8>(given(row<u8>(), row<u8>()).exhaustively(), [](auto a, auto b) { return divide(a * b, k255, nearest_up); });
  check<i16>(given(row<i16>(), row<i16>()), [](auto a, auto b) { return a * b / k32768; });
  check<u8>(given(row<u8>(), row<u8>(), row<u8>()), [](auto a, auto b, auto mask) {
    return divide(With::low_16_bits(a * mask + b * (k255 - mask)), k255, nearest_up);
  });
  check<u8>(given(row<u8>(), row<u8>(), each<u8>({0, 20, 128, 255})).exhaustively(),
            [](auto a, auto b, auto threshold) { return select(abs(a - b) > threshold, k255, With::template k<0>); });
  check<u8>(given(pixels<u8, 1>(3)), [](auto rgb) {
    auto [r, g, b] = channels<3>(rgb);
    return (With::template k<77> * r + With::template k<150> * g + With::template k<29> * b + With::template k<128>) >>
           With::template k<8>;
  });
  const auto sobel = [](auto image) {
    const auto p = [&](Index y, Index x) { return shifted(image, y, x); };
    auto gx = p(0, 2) - p(0, 0) + k2 * (p(1, 2) - p(1, 0)) + p(2, 2) - p(2, 0);
    auto gy = p(2, 0) - p(0, 0) + k2 * (p(2, 1) - p(0, 1)) + p(2, 2) - p(0, 2);
    return abs(gx) + abs(gy);
  };
  check<u8>(given(any<u8>()).with_margin(2), sobel);
  check<u8>(given(between<u8>(100, 140)).with_margin(2).briefly(), sobel);
  check<i16>(given(row<i16>(), each_array<i16>({drawn<i16>({16}, -4000, 4000), drawn<i16>({16})})).with_margin(15),
             [](auto x, auto taps) { return divide(correlate(x, taps), k32768, nearest_up); });
}

TEST_CASE("workloads with floats") {
  const auto scales = each({1.F / 256, 1.F / 255, 1.F});
  check<i16>(given(row<u8>(), row<i16>(), scales), [](auto a, auto b, auto scale) {
    return cast<i16>(cast<i16>(a, saturate) * b * scale, saturate, to_zero);
  });
  check<float>(given(row<u8>(), row<float>(), scales),
               [](auto a, auto b, auto scale) { return cast<float>(a) * b * scale; });
  check<qasymm8>(given(any<qasymm8, 1>({0.02F, 128}), any<qasymm8, 1>({0.013F, 7})).into({0.05F, 100}).exhaustively(),
                 [](auto a, auto b) { return a * b; });
  check<u8>(given(row<float>()).exhaustively(), [](auto a) { return cast<u8>(a, saturate); });
  check<half>(given(row<half>(), row<half>(), scales), [](auto a, auto b, auto scale) { return a * b * scale; });
  check<i16>(given(row<i16>(), row<i16>(), row<i16>(), row<i16>(), each({0.7F, 0.25F, 1e30F}), each({-0.3F, 0.5F})),
             [](auto a, auto b, auto c, auto d, auto g, auto h) { return a * g + b * h + c * (g * h) + d * (g - h); });
  check<float>(given(any<u8>(), between<float>(100, 130), between<float>(0.01, 0.02)),
               [](auto a, auto centre, auto gain) { return (a - centre) * gain; });
  check<float>(given(row<float>(), row<float>(), scales), [](auto x, auto y, auto p) { return x * p + y * 0.3F; });
  check<float>(given(pixels<i16, 1>(2), scales), [](auto iq, auto scale) {
    auto [i, q] = channels<2>(iq);
    return cast<float>(i * i + q * q) * scale;
  });
}

TEST_CASE("workloads that reduce") {
  check<i64>(given(row<i16>()), [](auto a) { return sum(a * a); });
  check<i64>(given(row<u8>(), row<u8>()), [](auto a, auto b) { return sum(abs(a - b)); });
}
