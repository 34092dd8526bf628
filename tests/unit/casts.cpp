// Every pair of types under every policy, and what the compile-time tags and exact scaling add.
#include "support/check.hpp"

namespace {

template <class To, class From>
void check_cast() {
  const auto sources = any<From, 1>();
  if constexpr (std::integral<To>) {
    check_values<To>(given(sources, each_overflow(), each_rounding()).exhaustively().briefly(),
                     [](auto x, auto overflow, auto rounding) { return cast<To>(x, overflow, rounding); });
  } else {
    const auto formula = [](auto x, auto overflow, auto rounding) { return cast<To>(x, overflow, rounding); };
    check_values<To>(given(sources, each_overflow(), each_rounding()).briefly(), formula);
    const auto one_policy = [](auto values) {
      return given(values, each({ConvertPolicy::Wrap}), each({RoundingPolicy::Down})).exhaustively().briefly();
    };
    check_values<To>(one_policy(sources), formula);
    if constexpr (sizeof(To) == 2 && sizeof(From) > 2) {
      check_values<To>(one_policy(among<From, 1>(values_at_ties(exact::type_of<From>, exact::type_of<To>))), formula);
    }
  }
}

template <class From, class... To>
void check_casts() {
  (check_cast<To, From>(), ...);
}

}  // namespace

TEST_CASE_TEMPLATE("every cast from", From, i8, u8, i16, u16, i32, u32, i64, u64, half, bfloat16, float, double) {
  check_casts<From, i8, u8, i16, u16, i32, u32, i64, u64, half, bfloat16, float, double>();
}

TEST_CASE("tags fix a cast's policies") {
  const auto floats = given(any<float, 1>()).exhaustively();
  check_values<i32>(floats, [](auto x) { return cast<i32>(x); });
  check_values<u32>(floats, [](auto x) { return cast<u32>(x, down); });
  check_values<i16>(floats, [](auto x) { return cast<i16>(x, nearest_up); });
  check_values<u8>(floats, [](auto x) { return cast<u8>(x, saturate, nearest_away); });
  check_values<u16>(floats, [](auto x) { return cast<u16>(x, wrap, nearest_even); });
  check_values<i8>(floats, [](auto x) { return cast<i8>(x, wrap); });
  const auto doubles = given(any<double, 1>()).exhaustively();
  check_values<i64>(doubles, [](auto x) { return cast<i64>(x, nearest_away); });
  check_values<u64>(doubles, [](auto x) { return cast<u64>(x, wrap, nearest_up); });
  check_values<i32>(doubles, [](auto x) { return cast<i32>(x, down); });
  check_values<u8>(given(any<i32, 1>()).exhaustively(), [](auto x) { return cast<u8>(x, wrap); });
}

TEST_CASE("assignment saturates and rounds to nearest even") {
  const auto as_is = [](auto x) { return x; };
  check_values<u8>(given(any<float, 1>()).exhaustively(), as_is);
  check_values<i16>(given(any<float, 1>()).exhaustively(), as_is);
  check_values<i32>(given(any<float, 1>()).exhaustively(), as_is);
  check_values<u32>(given(any<double, 1>()).exhaustively(), as_is);
  check_values<u8>(given(any<u16, 1>()).exhaustively(), as_is);
  check_values<i8>(given(any<u32, 1>()).exhaustively(), as_is);
  check_values<u16>(given(any<i32, 1>()).exhaustively(), as_is);
  check_values<i32>(given(any<i64, 1>()).exhaustively(), as_is);
}

TEST_CASE("bool is a comparison with zero, and counts as 0 or 1") {
  check_values<bool>(given(any<float>()), [](auto x) { return cast<bool>(x); });
  check_values<bool>(given(any<i64>()), [](auto x) { return x; });
  check_values<u8>(given(any<u16>()), [](auto x) { return cast<bool>(x); });
  check_values<double>(given(any<bool>()), [](auto x) { return x; });
}

TEST_CASE("a cast inside an expression loses its value there") {
  check_values<i32>(given(any<i16>(), any<i8>(), each_overflow()),
                    [](auto a, auto b, auto overflow) { return cast<u8>(a, overflow) * b; });
  check_values<float>(given(any<float>()), [](auto x) { return x - cast<half>(x); });
  check_values<double>(given(any<i64>()), [](auto x) { return cast<bfloat16>(x); });
  check_values<i64>(given(any<u32>()), [](auto x) { return cast<i8>(cast<i32>(x, wrap), saturate); });
}

TEST_CASE("scaling by a power of two is exact, and any other scale is a float product") {
  const auto scales = each({1.F, 0.5F, 0x1p-8F, 0x1p-15F, 0x1p-16F, 0x1p-30F, 0x1p-31F, 0x1p-32F, 0x1p-64F, 0x1p-149F,
                            2.F, -0.5F, 0.F, 0x1.000002p-15F, 1.F / 255});
  check_values<i16>(given(any<i16>(), any<i16>(), scales, each_overflow(), each_rounding()),
                    [](auto a, auto b, auto scale, auto overflow, auto rounding) {
                      return cast<i16>(a * b * scale, overflow, rounding);
                    });
  check_values<i32>(given(any<i32>(), any<i32>(), scales), [](auto a, auto b, auto scale) { return scale * (a * b); });
  check_values<u64>(given(any<u64>(), each({1.0, 0.25, 0x1p-63, 0x1p-64, 0x1p-65, 0x1p-1074, 0.3}), each_rounding()),
                    [](auto a, auto scale, auto rounding) { return cast<u64>(a * scale, rounding); });
  check_values<u8>(given(any<u8>(), any<u8>(), scales).exhaustively(),
                   [](auto a, auto b, auto scale) { return a * b * scale; });
}

TEST_CASE("scaling is exact only straight into an integer") {
  const auto wide = given(any<i32>(), each({0.5F, 1.F}));
  check_values<i32>(wide, [](auto a, auto scale) { return a * scale + 0; });
  check_values<double>(wide, [](auto a, auto scale) { return a * scale; });
  check_values<i32>(wide, [](auto a, auto scale) { return cast<float>(a) * scale; });
}

TEST_CASE("a rearranged product with a power of two is still exact") {
  const Tensor<i32> n = {2000000002, 2000000006};
  const auto e = n * .5F;
  constexpr i32 a = 1000000001;
  constexpr i32 b = 1000000003;
  using Ints = Tensor<i32>;
  expect(Ints(e.slice(range(1, 2))), {b});
  expect(Ints(decimate(repeat(flip(e, axis<0>), 3), 2)), {b, b, a});
  expect(Ints(take(e, Tensor<i8>{1, 0})), {b, a});
  expect(Ints(std::get<1>(channels<2>(windows(e, 2)))), {b});
  expect(Ints(concat(axis<0>, Tensor<float>{2.5F}, pad(e, 1, 0, reflect))), {2, b, a, b});
  expect(Ints(pad(e, 1, 0, 3.5)), {4, a, b});
  expect(Ints(let(e, [](auto v) { return flip(v, axis<0>); })), {b, a});
  expect(Ints(let(e, [](auto v) { return cast<i32>(v) + 1; })), {a + 1, b + 1});
  expect(Ints(let(n * n / n, [](auto v) { return .5F * v; })), {a, b});
  Ints whole(2);
  Tensor<float> real(2);
  assign(tie(whole, real), let(e, [](auto v) { return tuple(v, v); }));
  expect(whole, {a, b});
  expect(real, {1e9, 1e9});

  check_values<i16>(
      given(any<i32>(), each({0x1p-8F, 0.3F}), each({-2.5F, 1e10F}), each_overflow(), each_rounding()).briefly(),
      [](auto x, auto scale, auto fill, auto overflow, auto rounding) {
        return cast<i16>(transposed(pad(x * scale, 1, 2, fill)), overflow, rounding);
      });
}
