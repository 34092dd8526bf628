// Guesses about data, shifts by elements, and the sizes of integers.
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "support/check.hpp"

namespace {

using Long = __int128_t;

template <class T>
T saturated(Long value) {
  return static_cast<T>(std::clamp<Long>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

template <class T>
void fill(Tensor<T, 2>& x, int most, std::mt19937& random) {
  for (T& element : x) element = static_cast<T>(std::uniform_int_distribution(-most, most)(random));
}

// Rows of ordinary values, with one pair of extreme ones at each position in turn and then ever more, apart and in
// place.
template <class T>
void check_rare_extremes(const auto& formula, const auto& plain) {
  std::mt19937 random(1);
  for (const Shape<2> shape : {Shape{1, 3}, Shape{1, 64}, Shape{1, 203}, Shape{3, 70}, Shape{2, 1500}}) {
    Tensor<T, 2> a(shape), b(shape), padded(shape[0], shape[1] + 5);
    const auto out = padded.slice(all, range(0, shape[1]));
    const Index rare = shape.size() < 500 ? shape.size() : 20;
    Index wrong = 0;
    for (Index trial = 0; trial < rare + 12; ++trial) {
      fill(a, 1000, random);
      fill(b, 1000, random);
      for (Index k = 0; k < (trial < rare ? 1 : Index{2} << (trial - rare)); ++k) {
        const Index at = shape.size() == rare && k == 0 ? trial % rare : static_cast<Index>(random()) % shape.size();
        a.data()[at] = random() % 2 == 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
        b.data()[at] = static_cast<T>(a.data()[at] / (random() % 2 == 0 ? 2 : -3));
      }
      for (const bool in_place : {false, true}) {
        std::ranges::copy(a, out.begin());
        out = formula(in_place ? out : view(a), b);
        for (Index y = 0; y < shape[0]; ++y) {
          for (Index x = 0; x < shape[1]; ++x) wrong += out(y, x) != saturated<T>(plain(Long{a(y, x)}, Long{b(y, x)}));
        }
      }
    }
    CHECK(wrong == 0);
    CHECK(padded(0, shape[1]) == 0);
    CHECK(mentions(explain(out, formula(view(a), b)), "ordinary values"));
  }
}

}  // namespace

TEST_CASE("rare extreme values are exact wherever they lie") {
  const auto requantized = [](const auto& a, const auto& b) { return ((a + b) * b) >> 31_c; };
  check_rare_extremes<i32>(requantized, [](Long a, Long b) { return ((a + b) * b) >> 31; });
  const auto differences = [](const auto& a, const auto& b) { return a * b - (a - b); };
  check_rare_extremes<i32>(differences, differences);
  check_rare_extremes<i64>(differences, differences);
}

TEST_CASE("each guess about data is tested at the ends of its lane") {
  const auto small = among<i32>(values_between(exact::type_of<i32>, -70000, 70000));
  const auto per_column = [](auto operand) { return shaped(operand, {{0, 1, 0}}); };
  for (const auto& data : {any<i32>(), between<i32>(-30000, 30000)}) {
    check_values<i8>(given(data, per_column(data), per_column(any<i32>()), per_column(between<i32>(-40, 40))),
                     [](auto acc, auto bias, auto multiplier, auto exponent) {
                       return shift_right((acc + bias) * multiplier, 31 - exponent, nearest_up);
                     });
    check_values<i32>(given(data, any<i32>(), any<i32>()),
                      [](auto a, auto b, auto c) { return (((a * b) >> 31_c) * c + b * -a) >> 31_c; });
  }
  check_values<i32>(given(any<i16>(), per_column(small)), [](auto x, auto gain) { return (x * gain) >> 4_c; });
  check_values<float>(given(any<u32>(), between<u32>(0, 9)), [](auto a, auto b) { return (a - b) * 0.5F; });
  check_values<i32>(given(small, between<u8>(0, 20)), [](auto x, auto n) { return (x << min(n, 30_c)) - x; });
}

TEST_CASE("Q31 scalars on short data take a tier of their own") {
  const auto multipliers = each<i32>({3, 70000, 1518500250, std::numeric_limits<i32>::min()});
  check_values<i16>(given(any<i8>(), each({3, -70000}), multipliers, each({1, 31})).briefly(),
                    [](auto a, auto zero, auto multiplier, auto count) {
                      return shift_right(((a - zero) << 20) * multiplier, count, nearest_up) >> 15_c;
                    });
}

TEST_CASE("a left shift by elements is exact in a cast or a destination") {
  // The reference stops at 128 bits. Past those counts, every result is the same.
  const auto shift = [](auto x, auto count) {
    if constexpr (std::same_as<decltype(x), exact::Array>) {
      return x << min(count, 64);
    } else {
      return x << count;
    }
  };
  const auto counts = between<i32>(-3, 70);
  check_values<i32>(given(any<i16>(), counts), shift);
  check_values<u8>(given(any<i64>(), any<i8>()), shift);
  check_values<u64>(given(any<u64>(), counts), shift);
  check_values<i64>(given(any<i64>(), any<u64>()), shift);
  check_values<i16>(given(any<i16>(), counts, each_overflow()), [](auto x, auto n, auto overflow) {
    return cast<i16>(let(n - 1, [&](auto less) { return x << less; }), overflow);
  });

  const Tensor<i32> x = {0, -1, 16777217, 3, 1};
  const Tensor<i32> n = {5000, 127, 2, 1023, -4};
  const long double infinity = std::numeric_limits<long double>::infinity();
  expect(eval<float>(x << n), {0, -0x1p127L, 0x1p26L, infinity, 1});
  expect(eval<double>(x << n), {0, -0x1p127L, 67108868, infinity, 1});
  expect(eval<float>(cast<bfloat16>(x << n)), {0, -0x1p127L, 0x1p26L, infinity, 1});
  expect(eval<bool>(x << n), {0, 1, 1, 1, 1});
  const Tensor<qasymm8> quantized = eval<qasymm8>(x << n, Quantization{0.5F, 9});
  expect(codes(quantized), {9, 0, 255, 255, 11});
  const Tensor<ci16> z = complex(x, -x) << n;
  CHECK(z(1) == ci16(-32768, 32767));
  Tensor<i32> out(5);
  expect_failure(try_assign(out, (x << n) + 1), ErrorCode::TooWide, {"bound", "min("});
}

TEST_CASE("bit_width and isqrt") {
  Tensor<i64> x(64 * 12 + 3000);
  std::mt19937_64 random(2);
  for (Index i = 0; i < x.size(); ++i) {
    const u64 root = random() >> (32 + i % 32);
    const u64 round = i < Index{64} * 12 ? u64{1} << (i / 12) : root * root;
    x(i) = static_cast<i64>((round + static_cast<u64>(i % 3) - 1) * (i % 12 < 6 ? 1 : ~u64{0}));
  }
  const auto check_both = [&](const auto& values, const auto& plain) {
    Tensor<i64> bits(x.size());
    Tensor<u64> roots(x.size());
    assign(tie(bits, roots), tuple(bit_width(values), isqrt(values)), Window(x.shape()));
    Index wrong = 0;
    for (Index i = 0; i < x.size(); ++i) {
      const Long value = plain(x(i));
      const Long size = value < 0 ? -value : value;
      const Long root = roots(i);
      wrong += size >> bits(i) != 0 || (bits(i) > 0 && size >> (bits(i) - 1) == 0);
      wrong += value < 0 ? root != 0 : root * root > value || (root + 1) * (root + 1) <= value;
    }
    CHECK(wrong == 0);
  };
  const auto check_as = [&]<class T>(T /*type*/) {
    check_both(cast<T>(x, wrap), [](i64 value) { return static_cast<T>(value); });
  };
  check_as(i8{});
  check_as(i32{});
  check_as(u32{});
  check_as(u64{});
  check_both(x * (x >> 9_c), [](i64 value) { return Long{value} * (value >> 9); });
}

TEST_CASE("tables on either side of what registers hold") {
  const auto check_entries = [](auto entry, auto positions) {
    using T = decltype(entry);
    std::vector<exact::Array> tables;
    for (const Index size : {1, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257})
      tables.push_back(drawn<T>({size}));
    check_values<T>(given(each_table<T>(tables), positions).briefly(),
                    [](auto table, auto i) { return lookup(table, i); });
  };
  check_entries(i8{}, any<u8>());
  check_entries(u8{}, between<i32>(-2, 300));
  check_entries(i16{}, any<u8>());
  check_entries(float{}, between<i16>(-2, 80));
  check_entries(i64{}, between<i64>(-2, 40));
}

TEST_CASE("a short pattern repeats over long rows") {
  check<u16>(
      given(any<u16>(), each_array<u16, 2>({drawn<u16>({2, 2}), drawn<u16>({3, 5})})).briefly(),
      [](auto /*x*/, auto cell) { return pad(pad(cell, 7, 20, periodic, axis<0>), 150, 333, reflect, axis<1>); });
}

TEST_CASE("a short pattern repeats along one row") {
  const Tensor<i16> cell = {1, 2, 3};
  const Tensor<i16> row = pad(cell, 100, 200, periodic);
  for (Index i = 0; i < row.size(); ++i) REQUIRE(row(i) == (i + 2) % 3 + 1);
}

TEST_CASE("as_complex joins a last axis of two parts") {
  Tensor<i16, 3> parts(2, 3, 2);
  parts = index<0>() * 100 + index<1>() * 10 + index<2>();
  const View<ci16, 2> z = as_complex(parts);
  CHECK(z(1, 2) == ci16(120, 121));
  CHECK(as_complex(flip(parts, axis<1>).slice(all, range(0, 3, 2)))(1, 1) == ci16(100, 101));
  z(0, 1) = {-1, -2};
  expect(parts.slice(0, 1), {-1, -2});
  expect_throw([&] { static_cast<void>(as_complex(parts.permute(0, 2, 1))); }, ErrorCode::ShapeMismatch, {"of 2"});
  expect_throw([&] { static_cast<void>(as_complex(flip(parts, axis<2>))); }, ErrorCode::BadArgument, {"adjacent"});
  expect_throw([&] { static_cast<void>(as_complex(view(parts.data(), Shape{3, 2}, Strides{3, 1}))); },
               ErrorCode::BadArgument, {"even"});
}

TEST_CASE("complex integer taps") {
  const auto taps = each_array<ci16>({drawn<ci16>({1}), drawn<ci16>({4})});
  const auto filter = [](auto x, auto k) { return correlate(x, k); };
  check_values<ci64>(given(any<ci16>(), taps).with_margin(3).briefly(), filter);
  check_values<ci32>(given(any<u8>(), taps).with_margin(3).briefly(), filter);
  const Tensor<std::complex<float>> found = correlate(Tensor<float>{1.F, 0.5F}, Tensor<ci16>{ci16(2, 3), ci16(4, -8)});
  CHECK(found(0) == std::complex<float>(4, -1));
}
