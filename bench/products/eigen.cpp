// Eigen's products, which call the FMA intrinsics wherever the target has them.
#include <Eigen/Core>

#include "harness/kernel.hpp"

namespace bench {
namespace {

using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

auto matrix(const Args& args, std::size_t k) {
  return Eigen::Map<const Rows>(args.in<float>(k), args.width, args.width);
}
auto product(const Args& args) { return Eigen::Map<Rows>(args.out<float>(), args.width, args.width); }

KERNEL(matmul) { product(args).noalias() = matrix(args, 2) * matrix(args, 3); }

KERNEL(matmul_at) { product(args).noalias() = matrix(args, 2).transpose() * matrix(args, 3); }

KERNEL(matmul_bt) { product(args).noalias() = matrix(args, 2) * matrix(args, 3).transpose(); }

}  // namespace
}  // namespace bench
