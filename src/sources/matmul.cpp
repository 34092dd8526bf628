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

// Lanes lie across the right operand, so a single column is better taken as a single row.
bool turns_over(const Product& product, Index result_bytes) {
  return product.right.count == 1 && product.left.count >= 8 && product.out_row_bytes == result_bytes;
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
  Product product = {{nullptr, 0, 0, a.stride[0], a.lane},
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
  const Method method = is_integer(source.lane)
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

// The addresses of a matrix that is not empty, and has no negative stride.
struct Extent {
  Extent(const MatrixInMemory& matrix, Index bytes)
      : begin(reinterpret_cast<std::uintptr_t>(matrix.data)),
        end(begin +
            static_cast<std::uintptr_t>(
                ((matrix.rows - 1) * matrix.row_stride + (matrix.columns - 1) * matrix.column_stride + 1) * bytes)) {}

  [[nodiscard]] bool meets(const Extent& other) const { return begin < other.end && other.begin < end; }

  std::uintptr_t begin;
  std::uintptr_t end;
};

std::byte* bytes_at(const MatrixInMemory& matrix) { return static_cast<std::byte*>(const_cast<void*>(matrix.data)); }

}  // namespace

constinit const SourceKind matmul_kind = {.shape = shape,
                                          .type = type,
                                          .reach = reach,
                                          .compute = compute,
                                          .name = name,
                                          .working_bytes = working_bytes,
                                          .rigid_axes = rigid_axes};

bool multiply_in_memory(const MatrixInMemory& out, const MatrixInMemory& a, const MatrixInMemory& b, LaneType lane,
                        int register_bytes) noexcept {
  const Index depth = a.columns;
  if (out.rows != a.rows || out.columns != b.columns || depth != b.rows || depth > products_in_a_run ||
      out.column_stride != 1 || out.row_stride < out.columns ||
      ((out.rows - 1) | (out.columns - 1) | (depth - 1) | a.row_stride | a.column_stride | b.row_stride |
       b.column_stride) < 0)
    return false;
  const Index bytes = bytes_of(lane);
  if (const Extent written(out, bytes); written.meets({a, bytes}) || written.meets({b, bytes})) return false;
  Product product = {{bytes_at(a), a.rows, a.row_stride * bytes, a.column_stride * bytes, lane},
                     {bytes_at(b), b.columns, b.column_stride * bytes, b.row_stride * bytes, lane},
                     depth,
                     bytes_at(out),
                     out.row_stride * bytes};
  if (turns_over(product, bytes)) std::swap(product.left, product.right);
  const Routines routines(register_bytes);
  multiply(routines, method_for_floats(routines, lane), product, {});
  return true;
}

}  // namespace weft::detail
