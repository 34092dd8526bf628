#include <doctest/doctest.h>

#include <iomanip>
#include <limits>
#include <numeric>
#include <sstream>
#include <weft/weft.hpp>

#include "support/exact/element.hpp"

using namespace weft;

namespace {

std::string text(const auto&... items) {
  std::ostringstream stream;
  (stream << ... << items);
  return stream.str();
}

std::string text_with(const auto& x, const PrintOptions& options) {
  std::ostringstream stream;
  print(stream, x, options);
  return stream.str();
}

template <int Rank>
Tensor<i32, Rank> counting(Shape<Rank> shape) {
  Tensor<i32, Rank> tensor(shape);
  std::iota(tensor.begin(), tensor.end(), 0);
  return tensor;
}

}  // namespace

TEST_CASE("every element type prints as a number") {
  CHECK(text(Tensor<u8>{65, 0, 255}) == "[ 65   0 255]");
  CHECK(text(Tensor<i8>{65, -128}) == "[  65 -128]");
  CHECK(text(Tensor<i64>{std::numeric_limits<i64>::min()}) == "[-9223372036854775808]");
  CHECK(text(Tensor<u64>{std::numeric_limits<u64>::max()}) == "[18446744073709551615]");
  CHECK(text(Tensor<bool>{true, false}) == "[1 0]");
  CHECK(text(Tensor<half>{half(1.5F), half(-0.25F)}) == "[  1.5 -0.25]");
  CHECK(text(Tensor<bfloat16>{bfloat16(3.F)}) == "[3]");
  CHECK(text(half(1.5F), ' ', bfloat16(-2.F)) == "1.5 -2");
  CHECK(text(Tensor<c64>{{1, 2}, {0.5F, -1}}) == "[  1+2i 0.5-1i]");
  using Limits = std::numeric_limits<double>;
  CHECK(text(Tensor<double>{-Limits::infinity(), -Limits::quiet_NaN()}) == "[-inf  nan]");

  const u8 stored[] = {128, 131, 0};
  const auto q = view<qasymm8>(stored, Shape{3}, Quantization{0.5F, 128});
  CHECK(text(q) == "[  0 1.5 -64]");
  CHECK(text(codes(q)) == "[128 131   0]");
}

TEST_CASE("columns line up across axes, in any layout") {
  const auto cube = counting(Shape{2, 2, 3});
  CHECK(text(cube) == "[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]");
  CHECK(text(cube.slice(0).permute(1, 0)) == "[[0 3]\n [1 4]\n [2 5]]");
  CHECK(text(view(cube.data() + 2, Shape{3}, Strides{-1})) == "[2 1 0]");
  CHECK(text(std::get<1>(channels<3>(cube))) == "[[ 1  4]\n [ 7 10]]");
  CHECK(text(Tensor<i32, 2>(3, 0), Tensor<i32>()) == "[][]");
  CHECK(text(cube.shape(), cube.strides()) == "{2, 2, 3}{6, 3, 1}");
}

TEST_CASE("an expression prints its exact values") {
  const Tensor<u8> a = {200, 3};
  CHECK(text(a * a) == "[40000     9]");
  CHECK(text(a * 0.5F) == "[100 1.5]");
  CHECK(text(std::boolalpha, a > 7) == "[ true false]");
  const Tensor<i64> wide = {std::numeric_limits<i64>::min(), -1};
  CHECK(text(wide * 10) == "[-92233720368547758080                   -10]");
  const Tensor<u64> top = {std::numeric_limits<u64>::max()};
  CHECK(text(top * top) == "[340282366920938463426481119284349108225]");
  CHECK_THROWS_AS(text(a * Tensor<u8>(3)), Error);
}

TEST_CASE("the stream's format is honoured and kept") {
  const Tensor<double> x = {1.0 / 3, 20};
  CHECK(text(std::setprecision(3), x, ' ', 2.0 / 3) == "[0.333    20] 0.667");
  CHECK(text(std::fixed, std::setprecision(1), x) == "[ 0.3 20.0]");
  CHECK(text(std::hex, Tensor<u8>{255, 1}) == "[ff  1]");
  CHECK(text(std::setw(3), Tensor<u8>{1, 2}, 7) == "[  1   2]7");
}

TEST_CASE("a tensor of more than 1000 elements shows its edges") {
  CHECK(text(counting(Shape{1000})).find("...") == std::string::npos);
  CHECK(text(counting(Shape{1001})) == "[   0    1    2 ...  998  999 1000]");
  CHECK(text(counting(Shape{501, 2})) ==
        "[[   0    1]\n [   2    3]\n [   4    5]\n ...\n [ 996  997]\n [ 998  999]\n [1000 1001]]");
  const u8 seven = 7;
  CHECK(text(view(&seven, Shape{i64{1} << 50}, Strides{0})) == "[7 7 7 ... 7 7 7]");

  std::istringstream everything(text_with(counting(Shape{1001}), {.everything = true}).substr(1));
  int count = 0;
  for (int value = 0; everything >> value && value == count;) ++count;
  CHECK(count == 1001);
}

TEST_CASE("options set the delimiter and the widths") {
  CHECK(text_with(counting(Shape{2, 2}), {.delimiter = ", ", .width = 2}) == "[[ 0,  1],\n [ 2,  3]]");
  CHECK(text_with(counting(Shape{1, 7}), {.line_width = 9}) == "[[0 1 2\n  3 4 5\n  6]]");
  CHECK(text_with(counting(Shape{500}), {.line_width = 0}).find('\n') == std::string::npos);
}
