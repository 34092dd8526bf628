#include <array>
#include <mdspan>
#include <numeric>
#include <string_view>
#include <weft/interop/mdspan.hpp>
#include <weft/weft.hpp>

#include "require.hpp"

using namespace weft;

bool refused(auto&& whole, auto... slicers) {
  try {
    as_mdspan(whole.slice(slicers...));
  } catch (const Error& error) {
    return std::string_view(error.what()).contains("positive strides");
  }
  return false;
}

int main() {
  std::array<float, 12> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0.F);
  Tensor<float, 2> doubled(3, 4);

  std::mdspan<const float, std::dextents<int, 2>, std::layout_left> columns(numbers.data(), 3, 4);
  doubled = view(columns) * 2;
  std::mdspan odd_columns = as_mdspan(doubled.slice(all, range(1, 4, 2)));

  require(doubled(2, 1) == 10, "a column-major mdspan is an operand");
  require(odd_columns.extent(1) == 2 && &odd_columns[2, 1] == &doubled(2, 3), "as_mdspan keeps the strides");
  require(&view(odd_columns)(1, 1) == &doubled(1, 3), "a strided mdspan is viewed");

  view(std::mdspan<float, std::extents<int, 3, 4>>(numbers.data())) = doubled;
  require(numbers[9] == 10, "a row-major mdspan is a destination");
  require(as_mdspan(doubled.slice(range(0, 0))).empty(), "an empty view gives an empty mdspan");

  require(refused(view(&numbers[11], Shape{12}, Strides{-1})), "a negative stride is refused");
  require(refused(Tensor<float, 2>(3, 5), all, range(0, 5, 2)), "strides that do not nest are refused");
  require(refused(view(numbers.data(), Shape{3, 3}, Strides{1, 1})), "rows that overlap are refused");
  const std::mdspan one_row = as_mdspan(view(numbers.data(), Shape{1, 3}, Strides{5, 2}));
  require(one_row.stride(0) == 1 && &one_row[0, 2] == &numbers[4], "an axis of one element gets a stride that nests");
}
