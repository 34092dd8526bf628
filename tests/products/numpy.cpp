// NumPy's results, which numpy_cases.py writes when this is built.
#include <weft/npy.hpp>

#include "numpy_folder.hpp"
#include "samples.hpp"

namespace {

template <class T, int Rank = 1>
Tensor<T, Rank> from_numpy(const std::string& name) {
  return load_npy<T, Rank>(numpy_folder + name + ".npy");
}

}  // namespace

TEST_CASE("matmul gives NumPy's results") {
  const Tensor<i32, 4> product = matmul(from_numpy<i8, 4>("left"), from_numpy<i8, 3>("right"));
  CHECK(product.shape() == Shape{2, 3, 9, 21});
  CHECK(have_same_values(product, from_numpy<i32, 4>("product")));
  const auto table = from_numpy<float, 2>("table");
  CHECK(have_same_values(eval(matmul(table, table.permute(1, 0))), from_numpy<double, 2>("gram"), 1e-3));
}

TEST_CASE("median gives NumPy's results") {
  const auto image = from_numpy<u8, 2>("image");
  CHECK(have_same_values(eval<u8>(median(windows(image, 5, 1, axes<0, 1>), axes<2, 3>, drop)),
                         from_numpy<u8, 2>("filtered")));
  const auto table = from_numpy<float, 2>("table");
  CHECK(have_same_values(eval(median(table, axis<0>)), from_numpy<float>("column_medians")));
  CHECK(have_same_values(eval(median(table, axis<1>)), from_numpy<float>("row_medians")));
}

TEST_CASE("argsort and scatter_add give NumPy's results") {
  CHECK(have_same_values(argsort(from_numpy<float>("scores")), from_numpy<i64>("argsort")));
  const auto table = from_numpy<float, 2>("table");
  Tensor<double, 2> totals(7, 6);
  scatter_add(totals, from_numpy<i32>("labels"), table.permute(1, 0));
  CHECK(have_same_values(totals, from_numpy<double, 2>("totals")));
}
