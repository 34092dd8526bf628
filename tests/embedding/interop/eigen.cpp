#include <doctest/doctest.h>

#include <cstdint>
#include <type_traits>
#include <unsupported/Eigen/CXX11/Tensor>
#include <weft/interop/eigen.hpp>
#include <weft/weft.hpp>

using namespace weft;

namespace {

using RowMajorMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <class Matrix>
Matrix numbered(int rows, int columns) {
  Matrix m(rows, columns);
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) m(i, j) = static_cast<typename Matrix::Scalar>(100 * i + j);
  }
  return m;
}

// Eigen's own addressing is the reference.
template <class X>
bool has_same_addresses(X&& x) {
  const auto v = view(x);
  bool same = v.size() == x.size();
  for (Eigen::Index i = 0; i < x.rows(); ++i) {
    for (Eigen::Index j = 0; j < x.cols(); ++j) {
      if constexpr (decltype(v)::rank() == 1) {
        same = same && &v(i + j) == &x.coeffRef(i, j);
      } else {
        same = same && v.shape()[0] == x.rows() && &v(i, j) == &x.coeffRef(i, j);
      }
    }
  }
  return same;
}

template <class X>
using ViewOf = decltype(view(std::declval<X>()));

static_assert(std::is_same_v<ViewOf<Eigen::MatrixXf&>, View<float, 2>>);
static_assert(std::is_same_v<ViewOf<const Eigen::ArrayXXi&>, View<const int, 2>>);
static_assert(std::is_same_v<ViewOf<Eigen::RowVectorXd&>, View<double, 1>>);
static_assert(std::is_same_v<ViewOf<Eigen::VectorXcf&>, View<std::complex<float>, 1>>);
static_assert(std::is_same_v<ViewOf<Eigen::Map<const Eigen::VectorXf>>, View<const float, 1>>);
static_assert(std::is_same_v<ViewOf<Eigen::Ref<const Eigen::MatrixXf>&>, View<const float, 2>>);
static_assert(std::is_same_v<ViewOf<const Eigen::Tensor<Eigen::half, 3>&>, View<const half, 3>>);

}  // namespace

TEST_CASE_TEMPLATE("a view addresses Eigen's own elements", Matrix, Eigen::MatrixXf, RowMajorMatrix) {
  auto m = numbered<Matrix>(5, 7);
  CHECK(has_same_addresses(m));
  CHECK(has_same_addresses(m.array()));
  CHECK(has_same_addresses(m.transpose()));
  CHECK(has_same_addresses(m.block(1, 2, 3, 4)));
  CHECK(has_same_addresses(m.template block<2, 3>(1, 2).transpose()));
  CHECK(has_same_addresses(m.row(2)));
  CHECK(has_same_addresses(m.col(3).segment(1, 3)));
  CHECK(has_same_addresses(m.diagonal()));
  CHECK(has_same_addresses(Eigen::Ref<Matrix>(m.block(1, 1, 2, 5))));
  using Stride = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  CHECK(has_same_addresses(Eigen::Map<Matrix, 0, Stride>(m.data(), 3, 3, Stride(10, 2))));
  CHECK(view(m.block(1, 1, 0, 3)).empty());
}

TEST_CASE("Eigen vectors and fixed sizes are viewed too") {
  Eigen::VectorXf vector = Eigen::VectorXf::Zero(9);
  Eigen::Array33i fixed = Eigen::Array33i::Zero();
  Eigen::MatrixXf unsized;
  CHECK(has_same_addresses(vector));
  CHECK(view(vector.tail(4)).data() == &vector[5]);
  CHECK(has_same_addresses(fixed));
  CHECK(view(unsized).empty());
}

TEST_CASE_TEMPLATE("a view addresses an Eigen tensor's own elements", Order,
                   std::integral_constant<int, Eigen::RowMajor>, std::integral_constant<int, Eigen::ColMajor>) {
  Eigen::Tensor<float, 3, Order::value> owner(2, 3, 4);
  Eigen::TensorFixedSize<float, Eigen::Sizes<2, 3, 4>, Order::value> fixed;
  const auto of_owner = view(owner);
  const auto of_fixed = view(fixed);
  const auto of_map = view(Eigen::TensorMap<decltype(owner)>(owner.data(), 2, 3, 4));
  REQUIRE((of_owner.shape() == Shape{2, 3, 4}));
  REQUIRE((of_fixed.shape() == Shape{2, 3, 4}));
  for (int n = 0; n < 24; ++n) {
    const int i = n / 12, j = n / 4 % 3, k = n % 4;
    CHECK(&of_owner(i, j, k) == &owner(i, j, k));
    CHECK(&of_map(i, j, k) == &owner(i, j, k));
    CHECK(&of_fixed(i, j, k) == &fixed(i, j, k));
  }
}

TEST_CASE("Eigen objects are operands and destinations, in either storage order") {
  const auto by_columns = numbered<Eigen::MatrixXf>(37, 45);
  const auto by_rows = numbered<RowMajorMatrix>(37, 45);
  Eigen::MatrixXf out = Eigen::MatrixXf::Constant(40, 50, -1);
  view(out.block(1, 2, 37, 45)) = view(by_columns) * 2 + view(by_rows);
  int wrong = 0;
  for (int i = 0; i < 40; ++i) {
    for (int j = 0; j < 50; ++j) {
      const bool inside = i >= 1 && i < 38 && j >= 2 && j < 47;
      wrong += out(i, j) != static_cast<float>(inside ? 3 * (100 * (i - 1) + j - 2) : -1);
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("column-major data gets the plan of row-major data") {
  Eigen::MatrixXf a(64, 64), b(64, 64);
  RowMajorMatrix c(64, 64), d(64, 64);
  CHECK(explain(view(a), view(b) * 2) == explain(view(c), view(d) * 2));
  CHECK(explain(view(a), view(d) * 2) != explain(view(c), view(d) * 2));
}

TEST_CASE("Eigen's short floats are weft's") {
  Eigen::Array<Eigen::half, 3, 1> halves(Eigen::half(1.5F), Eigen::half(-2.F), Eigen::half(0.25F));
  Eigen::Array<Eigen::bfloat16, 3, 1> brains;
  view(brains) = view(halves) * 2;
  CHECK(static_cast<float>(brains[0]) == 3.F);
  CHECK(static_cast<float>(brains[1]) == -4.F);
  CHECK(static_cast<float>(brains[2]) == 0.5F);

  Tensor<half> own(2);
  as_eigen(own)[1] = Eigen::half(0.75F);
  CHECK(own(1).bits() == 0x3a00);
}

TEST_CASE("as_eigen maps tensors and views") {
  Tensor<float, 2> t(4, 6);
  as_eigen(t) = numbered<Eigen::MatrixXf>(4, 6);
  CHECK(t(3, 2) == 302);
  static_assert(decltype(as_eigen(t))::InnerStrideAtCompileTime == 1);
  static_assert(std::is_same_v<decltype(as_eigen(std::as_const(t)).data()), const float*>);

  const auto sparse = as_eigen(t.slice(range(1, 4), range(0, 6, 2)).permute(1, 0));
  CHECK(sparse.rows() == 3);
  CHECK(sparse(2, 1) == 204);
  CHECK(as_eigen(t.slice(all, 5)).sum() == 5 + 105 + 205 + 305);
  CHECK(as_eigen(view(&t(3, 0), Shape{4, 6}, Strides{-6, 1}))(1, 2) == 202);
}

TEST_CASE("as_eigen gives an Eigen::Ref no stride that it would misread") {
  Tensor<float> t = {1, 2, 3};
  const doctest::Contains cause("zero stride");
  CHECK_THROWS_WITH_AS(as_eigen(view(t.data(), Shape{2, 3}, Strides{0, 1})), cause, Error);
  CHECK_THROWS_WITH_AS(as_eigen(view(t.data(), Shape{3, 2}, Strides{1, 0})), cause, Error);
  CHECK_THROWS_WITH_AS(as_eigen(view(t.data(), Shape{2}, Strides{0})), cause, Error);

  using AnyStrides = Eigen::Ref<const RowMajorMatrix, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;
  CHECK(AnyStrides(as_eigen(view(t.data(), Shape{1, 3}, Strides{0, 1})))(0, 2) == 3);
  CHECK(AnyStrides(as_eigen(view(t.data(), Shape{2, 1}, Strides{2, 0})))(1, 0) == 3);
  CHECK(AnyStrides(as_eigen(flip(t, axis<0>)))(2, 0) == 1);
}

#if EIGEN_VERSION_AT_LEAST(5, 0, 0)
TEST_CASE_TEMPLATE("a view of Eigen's sequences addresses their own elements", Matrix, Eigen::MatrixXf,
                   RowMajorMatrix) {
  using Eigen::seq;
  auto k = numbered<Matrix>(5, 6);
  CHECK(has_same_addresses(k(1, seq(1, 5, 2))));
  CHECK(has_same_addresses(k(seq(0, 4, 2), 3)));
  CHECK(has_same_addresses(k(1, seq(5, 1, -2))));
  CHECK(has_same_addresses(k(seq(0, 4, 2), seq(1, 5, 3))));
  CHECK(has_same_addresses(k(1, seq(1, 5, Eigen::fix<2>))));
  CHECK(&view(k(1, seq(1, 5, 2)).transpose())(2) == &k(1, 5));
  CHECK(&view(k(1, seq(1, 5, 2)).array())(2) == &k(1, 5));
  const auto read_only = std::as_const(k)(1, seq(1, 5, 2));
  CHECK(&view(read_only)(2) == &k(1, 5));

  view(k(1, seq(1, 5, 2))) = -1;
  CHECK((k.array() == -1).count() == 3);
  CHECK(k(1, 1) + k(1, 3) + k(1, 5) == -3);
}
#endif

TEST_CASE("both libraries' operators work in one file") {
  Eigen::MatrixXf weights = Eigen::MatrixXf::Identity(3, 3);
  Eigen::ArrayXf levels = Eigen::ArrayXf::Constant(3, -2);
  Tensor<float, 2> scores(3, 3);

  view(weights.topRows(2)) = clamp(view(weights.topRows(2)) * 8, 0, 6);  // weft writes a block of Eigen's
  as_eigen(scores) = weights * weights.transpose();                      // Eigen writes a tensor of weft's

  CHECK(scores(0, 0) == 36);
  CHECK(scores(2, 2) == 1);
  levels = abs(levels) * levels + 1;
  levels += exp(levels * 0);
  CHECK((levels == -2).all());
  view(levels) = abs(view(levels)) * view(levels) + 1;
  CHECK((levels == -3).all());
}
