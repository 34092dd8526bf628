// index, lookup, let, and operations that users write.
#include "support/check.hpp"

namespace {

struct SignedSquare {
  using lane = float;
  template <class Batch>
  static Batch apply(Batch x) {
    return x * xsimd::abs(x);
  }
};

struct AndNot {
  using lane = u16;
  template <class Batch>
  static Batch apply(Batch x, Batch y) {
    return x & ~y;
  }
};

auto signed_square(const Expression auto& x) { return elementwise<SignedSquare>(x); }
exact::Array signed_square(const exact::Array& x) { return cast<float>(x) * abs(cast<float>(x)); }

auto and_not(const Expression auto& x, const Expression auto& y) { return elementwise<AndNot>(x, y); }
exact::Array and_not(const exact::Array& x, const exact::Array& y) {
  return cast<u16>(x, nearest_even) & ~cast<u16>(y, nearest_even);
}

}  // namespace

TEST_CASE("index is the position in the destination, however it is walked") {
  const auto positions = given(any<u8>(), position<0>(), position<1>()).also_on({{2, 33000}});
  const auto ramp = [](auto a, auto y, auto x) { return a + y * 1000 - x; };
  check<i32>(positions, ramp);
  check<i32, InWindows>(positions, ramp);
  check<float>(given(any<u8, 3>(), position<-2>(3)), [](auto a, auto i) { return a * (i * 0.1F); });
}

TEST_CASE("index needs no operand") {
  Tensor<u8, 2> grid(2, 3);
  grid = index<0>() * 10 + index<1>();
  expect(grid, {0, 1, 2, 10, 11, 12});
}

TEST_CASE("index is the position in what is reduced or filtered") {
  const auto positions = given(any<u8>(), position<1>());
  check<i64>(positions, [](auto a, auto x) { return sum(a * x); });
  check<i32>(positions, [](auto a, auto x) { return decimate(a + x, 3); });
}

TEST_CASE("lookup clamps its indices") {
  const auto looked_up = [](auto table, auto i) { return lookup(table, i); };
  check<u8>(given(each_table<u8>({drawn<u8>({1}), drawn<u8>({16}), drawn<u8>({17}), drawn<u8>({255}), drawn<u8>({256}),
                                  drawn<u8>({300})}),
                  any<u8>()),
            looked_up);
  check<float>(given(each_table<float>({drawn<float>({3}), drawn<float>({1000})}), any<i16>()), looked_up);
  check<i16>(given(each_table<i16>({drawn<i16>({200})}), any<i64>()), looked_up);
  check<float>(given(each_table<half>({drawn<half>({200})}), any<u32>()), looked_up);
  check<double>(given(each_table<i64>({drawn<i64>({600})}), any<u8>(), each({1, 3, -1, 70000})),
                [](auto table, auto i, auto k) { return lookup(table, i * k) + i; });
}

TEST_CASE("let shares a value") {
  check<i32>(given(any<u8>(), any<i8>(), each({1, 300})),
             [](auto a, auto b, auto k) { return let(a * k - b, [](auto v) { return v * v + v; }); });
  check<float>(given(any<float>(), any<i16>()), [](auto x, auto n) {
    return let(x * n, [&](auto v) { return let(v + x, [&](auto w) { return v * w - n; }); });
  });
  check<u8>(given(any<i16>()),
            [](auto a) { return cast<u8>(let(a * a, [](auto v) { return v + (v >> 12_c); }), wrap); });
}

TEST_CASE("a user's operation fuses, and takes its operands as assignment would") {
  check<float>(given(any<i32>(), any<float>()), [](auto n, auto x) { return signed_square(n) + signed_square(x); });
  check<i32>(given(any<i32>(), any<float>()), [](auto n, auto x) { return and_not(n, x) * 2 - n; });
}

TEST_CASE("pad takes a colour, or any value that broadcasts") {
  const u8 pixel[] = {1, 2, 3};
  const auto image = view(pixel, Shape{1, 1, 3});
  const Tensor<u8, 3> framed = pad(image, 1, 0, Tensor<i16>{255, 0, 9}, axes<0, 1>);
  expect(framed, {255, 0, 9, 255, 0, 9, 255, 0, 9, 1, 2, 3});
  const float rows[] = {1, 3, 10, 20};
  const auto x = view(rows, Shape{2, 2});
  expect(eval(pad(x, 1, 1, mean(x, axis<1>))), {2, 1, 3, 2, 15, 10, 20, 15});
  expect_throw([&] { static_cast<void>(shape_of(pad(image, 1, 0, Tensor<i16>(4), axes<0, 1>))); },
               ErrorCode::ShapeMismatch, {"pad's value", "{4}"});
}

TEST_CASE("a lambda may use a constant before an axis") {
  const Tensor<u8, 6> x(1, 1, 1, 1, 1, 1);
  const int border = 2;
  // No other test names these, and Clang 19 failed only on their first use.
  CHECK([&] { return shape_of(pad(x, border, border, replicate, axes<5, -6>)); }() == Shape{5, 1, 1, 1, 1, 5});
  CHECK([&] { return shape_of(repeat(x, border, axis<-5>)); }() == Shape{1, 2, 1, 1, 1, 1});
}

TEST_CASE("explain names an argmin, and each slow path beneath a source with its remedy") {
  const Tensor<float, 2> x(100, 600);
  Tensor<i64, 2> out;
  const std::string least = explain(out, argmin(Tensor<float, 2>(3, 20000), axis<1>));
  CHECK_MESSAGE((mentions(least, "argmin along axis 1") && !mentions(least, "argmax") && !mentions(least, "slow path")),
                least);
  Tensor<float, 2> y;
  CHECK(mentions(explain(y, reduce_max(windows(x, 19, axes<0, 1>), axes<2, 3>, drop)), "runs of 19 along axis 1"));
  CHECK(mentions(explain(y, sum(windows(x, 5), axis<2>, drop)), "correlate and stencil stay in float"));
  CHECK(mentions(explain(y, sum(windows(Tensor<float, 2>(1, 50000), 20000), axis<2>, drop)), "cumsum"));
  CHECK(mentions(explain(y, cumsum(x.slice(all, range(0, 600, 7)))),
                 "slow path: stage 1 gathers an operand with stride 7"));
  const Tensor<i16, 2> counts(4, 4);
  CHECK(mentions(explain(out, repeat(counts / counts, 2)), "slow path: in stage 1, a division by elements"));
}
