// Writing a destination in parts.
#include <algorithm>
#include <vector>

#include "support/check.hpp"

TEST_CASE("the parts of a window tile it exactly, and are balanced where they can be") {
  for (const Shape<3>& shape : {Shape{1, 1, 1000}, Shape{3, 5, 70}, Shape{64, 2, 9}, Shape{2, 1, 3}, Shape{4, 0, 4}}) {
    const Window whole(range(2, 2 + shape[0]), range(0, shape[1]), range(5, 5 + shape[2]));
    for (const Index parts : {1, 2, 3, 7, 16, 33}) {
      INFO(shape[0], " x ", shape[1], " x ", shape[2], " in ", parts);
      Tensor<u8, 3> visits(shape);
      Index largest = 0;
      for (Index part = 0; part < parts; ++part) {
        const Window box = whole.split(part, parts);
        largest = std::max(largest, box.size());
        const auto elements = visits.slice(range(box.begin(0) - 2, box.end(0) - 2), range(box.begin(1), box.end(1)),
                                           range(box.begin(2) - 5, box.end(2) - 5));
        for (u8& count : elements) ++count;
      }
      CHECK(std::ranges::count(visits, 1) == shape.size());
      if (shape.size() >= 64 * parts) CHECK(largest * parts <= shape.size() * 5 / 4);
    }
  }
}

TEST_CASE("a window writes its box and nothing else") {
  Tensor<u8, 2> out(3, 4);
  const Tensor<u8> row = {1, 2, 3, 4};
  CHECK(try_assign(out, row + row, Window(range(1, 3), range(1, 3))).ok());
  assign(out, row + row, Window(range(0, 0), range(0, 4)));
  expect(out, {0, 0, 0, 0, 0, 4, 6, 0, 0, 4, 6, 0});
}

TEST_CASE_TEMPLATE("every way of assigning gives the same result", How, InWindows, ByExecutor, WithoutThrowing) {
  const std::vector<Dims> large = {{40, 1800}};
  check<i16, How>(given(any<u8>(), any<i16>()).also_on(large), [](auto a, auto b) { return a * b / 200_c; });
  check<u8, How>(given(pixels<u8>(3), each_array<u8>({listed<u8>({1, 2, 3})})).briefly(),
                 [](auto image, auto gain) { return image * gain; });
  check<i32, How>(given(any<u8>(), each_array<i8>({drawn<i8>({3})})).with_margin(1).briefly().also_on(large),
                  [](auto x, auto taps) { return repeat(correlate(pad(x, 1, 1, reflect), taps), 3); });
  check<double, How>(given(between<double>(-1, 1)).briefly().also_on(large),
                     [](auto x) { return x - sum(x, axis<1>); });
}
