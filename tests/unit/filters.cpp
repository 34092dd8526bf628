// correlate, pad, decimate and repeat, alone and composed.
#include "support/check.hpp"

namespace {

constexpr auto filtered = [](auto x, auto taps) { return correlate(x, taps); };

}  // namespace

TEST_CASE("an integer filter is exact, with taps on either side of each accumulator's limit") {
  check<i32>(given(any<u8>(), each_array<i16>({listed<i16>({1}), listed<i16>({0, 0}), listed<i16>({1, 2, 1}),
                                               listed<i16>({128, 129}), listed<i16>({129, 129}),
                                               listed<i16>({-64, -64}), listed<i16>({-64, -65}),
                                               listed<i16>({128, -128}), listed<i16>({129, -1}), drawn<i16>({7})}))
                 .with_margin(6),
             filtered);
  check<i64>(given(any<i16>(), each_array<i16>({listed<i16>({-32768, -32767}), listed<i16>({-32768, -32768}),
                                                listed<i16>({32767, 32767, 2}), listed<i16>({32767, 32767, 3}),
                                                listed<i16>({1, -1}), drawn<i16>({9}), drawn<i16>({8}, -99, 99)}))
                 .with_margin(8),
             filtered);
  check<i64>(given(any<i32>(), each_array<i32>({listed<i32>({1, 1}), drawn<i32>({5})})).with_margin(4), filtered);
  check<u8>(given(any<u8>(), any<u8>(), each_array<u8>({listed<u8>({1, 4, 6, 4, 1}), drawn<u8>({4})})).with_margin(4),
            [](auto a, auto b, auto taps) { return (correlate(a + b, taps) + 16) >> 5; });
}

TEST_CASE("a floating filter adds in the order of its taps") {
  const auto float_taps = each_array<float>({listed<float>({-1}), drawn<float>({3}, -1, 1), drawn<float>({70}, -1, 1)});
  check<float>(given(any<float>(), float_taps), filtered);
  check<i16>(given(any<i16, 1>(), float_taps), filtered);
  check<c64>(given(between<c64, 1>(-1, 1), float_taps), filtered);
  check<double>(given(between<float>(-1, 1), each_array<double>({drawn<double>({4}, -1, 1)})), filtered);
  check<float>(given(between<float, 1>(-1, 1), each_array<i16>({drawn<i16>({1200})})).with_margin(1199).briefly(),
               filtered);
}

TEST_CASE("filters along other axes, and with rank-2 taps") {
  const auto taps = each_array<i8>({listed<i8>({1, 2, 1}), drawn<i8>({2})});
  const auto kernels = each_array<i8, 2>({drawn<i8>({3, 3}), drawn<i8>({1, 2}), drawn<i8>({3, 1})});
  check<i32>(given(any<u8>(), taps).with_margin(2), [](auto x, auto t) { return correlate(x, t, axis<0>); });
  check<i32>(given(any<u8>(), taps).with_margin(2),
             [](auto x, auto t) { return correlate(correlate(x, t), t, axis<0>); });
  check<i32>(given(any<u8>(), kernels).with_margin(2), filtered);
  check<i32>(given(pixels<u8>(3), kernels).with_margin(2), [](auto x, auto t) { return correlate(x, t, axis<0>); });
  check<float>(given(between<float>(-1, 1), each_array<float, 2>({drawn<float>({2, 3}, -1, 1)})).with_margin(2),
               filtered);
}

TEST_CASE("borders") {
  const auto widths = each<Index>({0, 1, 5, 140});
  check<i16>(given(any<u8>(), widths, widths, each({0, -7, 300})),
             [](auto x, auto before, auto after, auto k) { return pad(x, before, after, k); });
  check<u8>(given(any<u8>(), widths, widths),
            [](auto x, auto before, auto after) { return pad(x, before, after, replicate); });
  check<float>(given(any<float>(), widths, widths),
               [](auto x, auto before, auto after) { return pad(x * 2, before, after, reflect); });
  const auto rows = each<Index>({0, 1, 7});
  check<float>(given(any<float>(), rows, rows),
               [](auto x, auto before, auto after) { return pad(x, before, after, 0.1, axis<0>); });
  check<i16>(given(any<i16>(), rows, rows),
             [](auto x, auto before, auto after) { return pad(x, before, after, reflect, axis<0>); });
  check<u8>(given(pixels<u8>(3), rows, rows),
            [](auto x, auto before, auto after) { return pad(x, before, after, replicate, axis<1>); });
}

TEST_CASE("decimate and repeat") {
  const auto factors = each<Index>({1, 2, 3, 4, 7, 70});
  check<i16>(given(any<u8>(), any<i8>(), factors), [](auto a, auto b, auto factor) { return decimate(a + b, factor); });
  check<float>(given(any<float>(), factors), [](auto x, auto factor) { return decimate(x, factor, axis<0>); });
  const auto few = each<Index>({1, 2, 3, 4, 5});
  check<u8>(given(any<u8>(), few), [](auto x, auto factor) { return repeat(x, factor); });
  check<float>(given(any<i16>(), few).briefly(),
               [](auto x, auto factor) { return repeat(repeat(x * 0.3F, factor), 2, axis<0>); });
  check<i16>(given(pixels<u8>(2)), [](auto chroma) {
    auto [u, v] = channels<2>(chroma);
    return repeat(u, 2) - repeat(v, 2);
  });
}

TEST_CASE("filters compose") {
  const auto blur = each_array<u8, 2>({drawn<u8>({3, 3}, 0, 4)});
  check<u8>(given(any<u8>(), blur).with_margin(1), [](auto x, auto taps) {
    return divide(correlate(pad(pad(x, 1, 1, reflect), 1, 1, replicate, axis<0>), taps), 16, nearest_up) - x;
  });
  check<c64>(given(between<c64, 1>(-1, 1), each_array<float>({drawn<float>({9}, -1, 1)}), each<Index>({1, 2, 5}))
                 .with_margin(8),
             [](auto x, auto taps, auto factor) { return decimate(correlate(x, taps), factor); });
  check<i64>(given(any<i16>(), each_array<i16>({drawn<i16>({4})})).with_margin(3),
             [](auto x, auto taps) { return sum(abs(decimate(correlate(x, taps), 3))); });
  check<i16>(given(any<i16>()).with_margin(1), [](auto x) { return decimate(pad(repeat(x, 3), 2, 4, reflect), 2); });
}

TEST_CASE("a row that is filtered in several pieces, beside an operand of another size") {
  const Tensor<i16> taps = {300, -20, 7, 1000};
  Random random(1);
  for (const Index length : {2048, 2049, 2111, 2112, 4099}) {
    Tensor<i16> x(length + 3);
    Tensor<u8> y(length);
    for (i16& sample : x) sample = static_cast<i16>(random.between(-32768, 32767));
    for (u8& sample : y) sample = static_cast<u8>(random.between(0, 255));
    std::vector<i16> out(static_cast<std::size_t>(length) + 1, 77);
    view(out.data(), Shape{length}) = (correlate(x, taps) >> 12) + y;
    Index wrong = 0;
    for (Index i = 0; i < length; ++i) {
      wrong += view(out)(i) != ((300 * x(i) - 20 * x(i + 1) + 7 * x(i + 2) + 1000 * x(i + 3)) >> 12) + y(i);
    }
    CHECK(wrong == 0);
    CHECK(out.back() == 77);
  }
}
