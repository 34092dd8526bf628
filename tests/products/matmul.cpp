// Matrix products, at the sizes that reach each tile, panel and limb.
#include <numeric>

#include "samples.hpp"
#include "support/exact/fused.hpp"

namespace {

template <class T>
T floating_sum(const T* row, const T* column, Index depth) {
  double total = 0;
  for (Index first = 0; first < depth; first += 4096) {
    T run = 0;
    for (Index k = first; k < std::min(first + 4096, depth); ++k) run = exact::fused(row[k], column[k], run);
    total += run;
  }
  return static_cast<T>(total);
}

// Integers are compared as the doubles nearest to them, and by their low bits.
template <class A, class B>
void check_products() {
  constexpr bool floats = std::floating_point<A>;
  std::mt19937_64 random(sizeof(A) + 8 * sizeof(B));
  std::vector<std::array<Index, 3>> sizes = {{400, 5, 9},  {33, 70, 131}, {2, 131, 300}, {70, 1, 70},
                                             {3, 2, 8200}, {50, 2, 4097}, {1, 67, 4100}, {2, 3, 0},
                                             {1, 300, 40}, {5, 4, 4},     {3, 2, 2}};
  for (Index rows = 1; rows <= 17; ++rows) sizes.push_back({rows, 1 + Index(random() % 115), 1 + Index(random() % 13)});
  for (const auto& [rows, columns, depth] : sizes) {
    const auto a = random_tensor<A>(Shape{rows, depth}, random);
    const auto b = random_tensor<B>(Shape{columns, depth}, random);
    std::vector<std::conditional_t<floats, A, double>> expected;
    std::vector<i64> low_bits;
    for (Index i = 0; i < rows * columns; ++i) {
      const A* const row = a.data() + i / columns * depth;
      const B* const column = b.data() + i % columns * depth;
      if constexpr (floats) {
        expected.push_back(floating_sum(row, column, depth));
      } else {
        __int128_t total = 0;
        for (Index k = 0; k < depth; ++k) total += __int128_t{row[k]} * column[k];
        expected.push_back(static_cast<double>(total));
        low_bits.push_back(static_cast<i64>(total));
      }
    }
    Tensor<A, 2> a_turned(depth, rows);
    Tensor<B, 2> b_turned(depth, columns);
    for (Index i = 0; i < a.size(); ++i) a_turned.data()[i % depth * rows + i / depth] = a.data()[i];
    for (Index i = 0; i < b.size(); ++i) b_turned.data()[i % depth * columns + i / depth] = b.data()[i];
    for (const View<const A, 2> left : {view(a), std::as_const(a_turned).permute(1, 0)}) {
      for (const View<const B, 2> right : {b.permute(1, 0), view(std::as_const(b_turned))}) {
        INFO(rows, " x ", depth, " x ", columns, ", strides ", left.strides()[1], " and ", right.strides()[1]);
        Tensor<typename decltype(expected)::value_type, 2> out(rows, columns);
        std::fill_n(out.data(), out.size(), 7);
        if constexpr (floats) {
          CHECK(try_assign(out, matmul(left, right)).ok());
        } else {
          Tensor<i64, 2> low(rows, columns);
          assign(std::tie(out, low), let(matmul(left, right), [](auto v) { return std::tuple(v, cast<i64>(v, wrap)); }),
                 Window(out.shape()));
          CHECK(have_same_values(low, low_bits));
        }
        CHECK(have_same_values(out, expected));
      }
    }
  }
}

}  // namespace

TEST_CASE("matmul of floats has one fma for each product, in order") {
  check_products<float, float>();
  check_products<double, double>();
}

TEST_CASE("matmul of bytes is exact for either sign") {
  check_products<i8, i8>();
  check_products<u8, i8>();
  check_products<i8, u8>();
  check_products<u8, u8>();
}

TEST_CASE("matmul of wider integers is exact") {
  check_products<i16, i16>();
  check_products<u8, i16>();
  check_products<u16, i8>();
  check_products<i32, u32>();
  check_products<i64, i32>();
}

TEST_CASE("sums of bytes may pass 32 bits") {
  const u8 most = 255;
  const auto a = view(&most, Shape{2, 70000}, Strides{0, 0});
  expect(eval(matmul(a, a.permute(1, 0))), {4551750000, 4551750000, 4551750000, 4551750000});
}

TEST_CASE("matmul takes any layout, and broadcasts its leading axes") {
  const auto stacks = given(shaped(between<float>(-2, 2), {{0, 0, 2}, {0, 0, 1}, {1, 0, 0}, {0, 0, 5}}),
                            shaped(between<float>(-2, 2), {{0, 0, 3}, {0, 0, 5}, {0, 1, 0}}));
  check<float, InWindows>(stacks.briefly(), [](auto a, auto b) { return matmul(a, b); });
  const auto layer =
      given(shaped(any<u8>(), {{1, 0, 0}, {0, 0, 7}}), shaped(any<i8>(), {{0, 0, 7}, {0, 1, 0}}), any<i16, 1>());
  check<i8, ByExecutor>(layer.briefly(),
                        [](auto x, auto w, auto bias) { return (matmul(x - 128_c, w) + bias) * 0.003F; });
}

TEST_CASE("small products, which need no schedule, have the same bits") {
  const auto three = given(shaped(any<float>(), {{1, 0, 0}, {0, 0, 3}}), shaped(any<float>(), {{0, 0, 3}, {0, 0, 4}}),
                           shaped(any<float>(), {{0, 0, 4}, {0, 1, 0}}));
  check<float>(three, [](auto a, auto b, auto c) { return matmul(matmul(a, b), c) * 0.5F; });
  check<float>(given(shaped(any<float>(), {{1, 0, 0}, {0, 0, 3}}), shaped(any<float>(), {{0, 0, 3}, {0, 1, 0}})),
               [](auto a, auto b) { return matmul(a, b); });
}

TEST_CASE("a complex product is made of real ones") {
  const auto pair =
      given(shaped(between<c64>(-9, 9), {{1, 0, 0}, {0, 0, 3}}), shaped(any<ci16>(), {{0, 0, 3}, {0, 1, 0}}));
  check_values<c64>(pair.briefly(), [](auto a, auto b) { return matmul(a, b); });
}

TEST_CASE("matmul may read its destination only where a temporary is allowed") {
  Tensor<float, 2> x(2, 2);
  std::iota(x.begin(), x.end(), 1);
  expect_failure(try_assign(x, matmul(x, x)), ErrorCode::Overlap);
  x = matmul(x, x);
  expect(x, {7, 10, 15, 22});
}

TEST_CASE("matmul refuses shapes that do not meet, and sums that may not fit") {
  Tensor<float, 2> a(2, 3);
  expect_failure(try_assign(a, matmul(a, a)), ErrorCode::ShapeMismatch, {"matmul", "columns"});
  expect_throw([] { shape_of(matmul(Tensor<float, 3>(2, 1, 1), Tensor<float, 3>(3, 1, 1))); }, ErrorCode::ShapeMismatch,
               {"broadcast"});
  const Tensor<i64, 2> wide(4, 4);
  Tensor<i64, 2> out(4, 4);
  expect_failure(validate(out, matmul(wide, wide)), ErrorCode::TooWide, {"matmul", "cast"});
}
