#include <doctest/doctest.h>

#include <algorithm>
#include <cstdint>
#include <weft/interop/eigen.hpp>
#include <weft/weft.hpp>

using namespace weft;

namespace {

bool same(const Eigen::ArrayXXi& in_eigen, const Tensor<int, 2>& in_weft) {
  return view(in_eigen).shape() == in_weft.shape() && std::ranges::equal(view(in_eigen), in_weft);
}

}  // namespace

TEST_CASE("Eigen's rows") {
  const Eigen::ArrayXXi e = Eigen::ArrayXXi::NullaryExpr(
      7, 19, [](Eigen::Index i, Eigen::Index j) { return static_cast<int>((i * 997 + j * 313) % 1001 - 500); });
  const Tensor<int, 2> a = view(e);
  CHECK(same(e.block(1, 2, 3, 4), a.slice(range(1, 1 + 3), range(2, 2 + 4))));
  CHECK(same(e.transpose(), a.permute(1, 0)));
  CHECK(same(e.rowwise().reverse(), flip(a, axis<1>)));
  CHECK(same(e.rowwise() * e.row(2), a * a.slice(2)));
  CHECK(same(e.cast<uint8_t>().cast<int>(), cast<uint8_t>(a, wrap)));
  CHECK(same((e > 0).select(e, -2 * e), select(a > 0, a, -2 * a)));
  CHECK(same(e.max(-9).min(99), clamp(a, -9, 99)));
  CHECK(same(e.rowwise().sum(), sum(a, axis<1>)));
  CHECK(e.sum() == sum(a));
  CHECK(e.maxCoeff() == reduce_max(a));
}
