// One layer of a neural network: the matrix product in Eigen, then bias, clamp and quantization in weft.
#include <Eigen/Core>
#include <cmath>
#include <iostream>
#include <weft/interop/eigen.hpp>
#include <weft/print.hpp>

#include "activate.hpp"

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

int main() {
  constexpr int batch = 4;
  constexpr int features = 32;
  constexpr int neurons = 12;
  const auto wave = [](Eigen::Index i, Eigen::Index j) { return std::sin(static_cast<float>((i + 1) * (j + 2))); };
  const Matrix inputs = Matrix::NullaryExpr(batch, features, wave);
  const Matrix weights = Matrix::NullaryExpr(features, neurons, wave);
  const Eigen::RowVectorXf bias = Eigen::RowVectorXf::LinSpaced(neurons, -1, 4.5F);

  const Matrix sums = inputs * weights;
  weft::Tensor<weft::qasymm8, 2> out(weft::Shape{batch, neurons}, weft::Quantization{6.F / 255, 0});
  activate(out, weft::view(sums), weft::view(bias));

  std::cout << "Activations from 0 to 6, as codes from 0 to 255:\n" << weft::codes(out) << '\n';
}
