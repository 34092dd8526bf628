// matmul: slot 0 counts the right operand's columns, slot 1 the left one's rows, and the others broadcast.
#include <weft/runtime/products.hpp>

#include "../execute/copy.hpp"
#include "../geometry/nest.hpp"
#include "../schedule/stage.hpp"
#include "multiply.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

Index depth_of(const Source& source) { return length_on(source.operands[0], 0); }

Result shape(Source& source) {
  const Port& a = source.operands[0];
  const Port& b = source.operands[1];
  if (length_on(a, 0) != length_on(b, 1)) {
    return failure(ErrorCode::ShapeMismatch,
                   "matmul needs as many columns in its first operand, of shape %s, as rows in its second, of shape %s",
                   shape_of(a), shape_of(b));
  }
  const int rank = source.shape.rank = std::max(a.rank, b.rank);
  for (int slot = 0; slot < rank; ++slot) {
    const Index left = slot == 0 ? 1 : length_on(a, slot);
    const Index right = slot == 1 ? 1 : length_on(b, slot);
    if (left != right && left != 1 && right != 1) {
      return failure(ErrorCode::ShapeMismatch, "matmul's shapes %s and %s do not broadcast before their last two axes",
                     shape_of(a), shape_of(b));
    }
    source.shape.length[rank - 1 - slot] = left == 1 ? right : left;
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  const Index depth = depth_of(source);
  if (is_integer(source.lane)) {
    const Interval left = range_of(source.operands[0]);
    const Interval right = range_of(source.operands[1]);
    source.range = product_of(product_of(left, right), Interval{depth, depth});
    if (!fits_128_bits(source.range))
      return failure(ErrorCode::TooWide, "matmul's sums may not fit 128 bits; cast an operand to a narrower type");
    source.lane = lane_for_products(left, right, source.range);
  }
  traits.order = Order();
  traits.steps = true;
  traits.frame_bytes = 16 << 10;
  const Index item_bytes = std::max(bytes_of(source.operands[0].lane), bytes_of(source.operands[1].lane));
  traits.cost = static_cast<float>(depth) * static_cast<float>(item_bytes) / 32;
  return {};
}

Reach reach(const Stage& stage, int operand, int slot) {
  return slot == operand ? Reach::all(depth_of(*stage.source)) : Reach::same_position();
}

Index working_bytes(const Stage& stage, const Lengths& most) {
  if (is_integer(stage.source->lane) || depth_of(*stage.source) <= products_in_a_run) return 0;
  return totals_for_runs(most[1], most[0]) * Index{sizeof(double)};
}

void compute(const Piece& piece) {
  const Source& source = piece.source;
  const Index depth = depth_of(source);
  if (depth == 0) {
    alignas(Big) std::byte zero[sizeof(Big)] = {};
    const Region& out = piece.outputs[0];
    return copy(piece.routines, out, {zero, {}, out.bytes, out.lane}, piece.box);
  }
  // Matrices that share their right operand are rows of one.
  Region regions[] = {piece.outputs[0], piece.inputs[0], piece.inputs[1]};
  const auto& [out, a, b] = regions;
  MatrixProduct product = {{nullptr, 0, 0, a.stride[0], a.lane},
                           {nullptr, piece.box[0].length, b.stride[0], std::exchange(regions[2].stride[1], 0), b.lane},
                           depth,
                           nullptr,
                           0};
  Nest nest(piece.box.with(0, {0, 1, 1}), regions);
  if (b.stride[0] != 0) nest.add_innermost(1);
  product.left.count = nest.length[0];
  product.left.stride = a.stride[0];
  product.out_row_bytes = out.stride[0];
  const bool turned = turns_over(product, out.bytes);
  if (turned) std::swap(product.left, product.right);
  const ProductMethod method = is_integer(source.lane)
                                   ? method_for_integers(piece.routines, range_of(source.operands[turned ? 1 : 0]),
                                                         range_of(source.operands[turned ? 0 : 1]), source.lane)
                                   : method_for_floats(piece.routines, source.lane);
  const std::span totals(reinterpret_cast<double*>(piece.working.data()), piece.working.size() / sizeof(double));
  nest.for_each_index(1, [&] {
    product.out = regions[0].data;
    product.left.data = regions[turned ? 2 : 1].data;
    product.right.data = regions[turned ? 1 : 2].data;
    multiply(piece.routines, method, product, totals);
  });
}

AxisBits rigid_axes(const Source& source, AxisBits Port::* which) {
  return static_cast<AxisBits>((source.operands[0].*which & ~1U) | (source.operands[1].*which & ~2U));
}

std::string name(const Source& source) { return "matmul of depth " + std::to_string(depth_of(source)); }

}  // namespace

constinit const SourceKind matmul_kind = {.shape = shape,
                                          .type = type,
                                          .reach = reach,
                                          .compute = compute,
                                          .name = name,
                                          .working_bytes = working_bytes,
                                          .rigid_axes = rigid_axes};

}  // namespace weft::detail
