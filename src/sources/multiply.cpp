// A panel is some columns of the right operand, to a depth that the first-level cache holds. All rows go past one panel
// before the next is made. Operands that a multiplier cannot take where they lie are packed first.
#include "multiply.hpp"

#include <bit>

#include "../cpu.hpp"
#include "../execute/copy.hpp"

namespace weft::detail::runtime {
namespace {

constexpr Index panel_bytes = 16 << 10;
constexpr Index factor_bytes = 3 << 10;
constexpr Index part_bytes = 3 << 10;
constexpr Index most_columns = 64;
// Enough to repay the packing of a panel, and few enough for their sums to stay in the second-level cache.
constexpr Index most_rows = 384;
constexpr Index most_rows_of_totals = 48;
// Fewer do not repay it.
constexpr Index least_rows_to_pack = 32;
// So that sums of limbs fit the multiplier's lane.
constexpr Index most_integer_depth = 256;

void multiply_wide(const PanelProduct& product) {
  constexpr Index size = sizeof(Big);
  for (Index i = 0; i < product.rows; ++i) {
    for (Index j = 0; j < product.columns; ++j) {
      std::byte* const to = product.sums + i * product.sum_row_bytes + j * size;
      Big sum = product.continues ? value_at<Big>(to) : 0;
      for (Index k = 0; k < product.steps; ++k) {
        sum = sum + value_at<Big>(product.factors.data + i * product.factors.row_bytes + k * product.factors.step) *
                        value_at<Big>(product.panel + k * product.panel_step + j * size);
      }
      put(to, sum);
    }
  }
}
constexpr Multiplier wide_multiplier = {multiply_wide, sizeof(Big), 1, sizeof(Big), 1, 16, true};

bool are_shorts(const Interval& a, const Interval& b) { return within(hull(a, b), values_of<i16>); }

LaneType integers_of(Index bytes) {
  return bytes > 8 ? LaneType::Wide : static_cast<LaneType>(2 * std::countr_zero(static_cast<u64>(bytes)));
}

MatrixLines part_of(const MatrixLines& lines, Index first, Index most, Index depth) {
  return {lines.data + first * lines.stride + depth * lines.step, std::min(most, lines.count - first), lines.stride,
          lines.step, lines.lane};
}

// Groups are 1, 2 or 4 items.
Index steps_in(const Multiplier& multiplier, Index depth) {
  return (depth + multiplier.group - 1) >> (multiplier.group >> 1);
}

Index whole_registers(const Multiplier& multiplier, Index columns) {
  return (columns + multiplier.lanes - 1) & -multiplier.lanes;
}

// False if the right operand serves as a panel where it lies.
WEFT_INLINE bool needs_packing(const ProductMethod& method, const MatrixProduct& product) {
  const Multiplier& multiplier = *method.multiplier;
  const MatrixLines& columns = product.right;
  const bool is_compact = magnitude(columns.step) <= 2 * columns.count * multiplier.item_bytes;
  return multiplier.group > 1 || method.limb_bits != 0 || bytes_of(columns.lane) != multiplier.item_bytes ||
         (columns.stride != multiplier.item_bytes && columns.count > 1) ||
         (!multiplier.is_masked && whole_registers(multiplier, columns.count) != columns.count) ||
         (!is_compact && product.left.count >= least_rows_to_pack);
}

// Any layout and lane, in steps of so many bytes. The last step is filled up with zeros.
[[gnu::noinline]] void gather_panel(const Routines& routines, const Multiplier& multiplier, std::byte* panel,
                                    Index step, const MatrixLines& columns, Index depth) {
  const Index item = multiplier.item_bytes;
  const Index group = multiplier.group;
  const Index steps = steps_in(multiplier, depth);
  const Index whole = depth / group;
  // Spare lanes that are read might hold subnormals, which are slow.
  const Index filled = multiplier.is_masked || step == columns.count * group * item ? whole : 0;
  std::fill(panel + filled * step, panel + steps * step, std::byte{});
  if (group == 1 && bytes_of(columns.lane) == item && columns.stride == item)
    return routines.copies().copy({panel, step, 0}, {columns.data, columns.step, 0}, depth, 1, columns.count * item);
  const Region to = {panel, {item, group * item, step}, item, integers_of(item)};
  const Region from = {
      columns.data, {columns.step, columns.stride, group * columns.step}, bytes_of(columns.lane), columns.lane};
  const Index in_whole_steps[] = {group, columns.count, whole};
  const Index in_last_step[] = {depth - whole * group, columns.count};
  if (whole > 0) copy(routines, to, from, 3, in_whole_steps);
  if (whole < steps) copy(routines, to.at(2, whole), from.at(2, whole), 2, in_last_step);
}

// Returns the bytes of one step.
WEFT_INLINE Index pack_panel(const Routines& routines, const ProductMethod& method, std::byte* panel,
                             const MatrixLines& columns, Index depth) {
  const Multiplier& multiplier = *method.multiplier;
  const Index item = multiplier.item_bytes;
  const Index group_bytes = multiplier.group * item;
  const Index step = whole_registers(multiplier, columns.count) * group_bytes;
  const bool are_lines =
      columns.step == item && bytes_of(columns.lane) == item && (group_bytes == 4 || group_bytes == 8);
  const Index turned = are_lines && depth * item >= 16 ? depth & -multiplier.group : 0;
  if (turned > 0) {
    method.table->turn_lines[group_bytes / 8](panel, step, columns.data, columns.stride, columns.count,
                                              steps_in(multiplier, turned));
  }
  if (turned < depth) {
    gather_panel(routines, multiplier, panel + steps_in(multiplier, turned) * step, step,
                 part_of(columns, 0, columns.count, turned), depth - turned);
  }
  return step;
}

class Multiplication {
 public:
  Multiplication(const Routines& routines, const ProductMethod& method, const MatrixProduct& product,
                 std::span<double> totals)
      : routines_(routines),
        table_(*method.table),
        method_(method),
        multiplier_(*method.multiplier),
        product_(product),
        totals_(totals),
        bytes_(bytes_of(method.lane)),
        has_runs_(!is_integer(method.lane) && product.depth > products_in_a_run),
        has_parts_(bytes_ > multiplier_.sum_bytes),
        packs_factors_(method.flips_factors || bytes_of(product.left.lane) != multiplier_.item_bytes ||
                       (multiplier_.group > 1 && product.left.step != multiplier_.item_bytes)) {}

  void run() {
    const bool is_one_row = product_.left.count == 1 && !is_integer(method_.lane);
    Index width =
        std::min(is_one_row ? registers_of_one_row * multiplier_.lanes : multiplier_.columns, product_.right.count);
    if (has_runs_) width = std::min(width, std::ssize(totals_));
    const Index height = has_runs_ ? std::ssize(totals_) / width : most_rows;
    const Index rounded = static_cast<Index>(std::bit_ceil(static_cast<u64>(std::max(width, multiplier_.lanes))));
    Index depth = std::min(panel_bytes / (rounded * multiplier_.item_bytes), products_in_a_run);
    if (is_integer(method_.lane))
      depth = std::min({depth, most_integer_depth, factor_bytes / 6 / multiplier_.item_bytes});
    for (Index top = 0; top < product_.left.count; top += height) {
      for (Index first = 0; first < product_.right.count; first += width) {
        for (Index done = 0; done < product_.depth; done += depth) {
          const MatrixProduct block = {
              part_of(product_.left, top, height, done), part_of(product_.right, first, width, done),
              std::min(depth, product_.depth - done), product_.out + top * product_.out_row_bytes + first * bytes_,
              product_.out_row_bytes};
          add_block(block, (has_runs_ ? done % products_in_a_run : done) > 0);
          const Index end = done + block.depth;
          if (has_runs_ && (end % products_in_a_run == 0 || end == product_.depth))
            (bytes_ == 4 ? end_run<float> : end_run<double>)(block, totals_.data(), end <= products_in_a_run,
                                                             end == product_.depth);
        }
      }
    }
  }

 private:
  void add_block(const MatrixProduct& block, bool continues) {
    PanelProduct job = {{},
                        block.right.data,
                        block.right.step,
                        block.out,
                        block.out_row_bytes,
                        block.left.count,
                        block.right.count,
                        steps_in(multiplier_, block.depth),
                        continues,
                        excess_};
    const bool packs = needs_packing(method_, block);
    if (has_parts_ && !continues) {
      for (Index i = 0; i < job.rows; ++i)
        std::fill_n(block.out + i * block.out_row_bytes, job.columns * bytes_, std::byte{});
    }
    for (int limb = 0; limb < (method_.limb_bits == 0 ? 1 : 2); ++limb) {
      if (packs) {
        job.panel = panel_;
        job.panel_step = pack_panel(routines_, method_, panel_, block.right, block.depth);
      }
      if (method_.limb_bits != 0)
        table_.cut_limb[method_.limb_bits / 16](panel_, whole_lines(job.steps * job.panel_step), limb == 1);
      if (multiplier_.item_bytes == 1) find_excess(job);
      pass_rows(block, job, limb * method_.limb_bits);
    }
  }

  // What flipping adds to a row's sums is the sums of a flipped row of zeros.
  void find_excess(const PanelProduct& job) {
    alignas(cache_line) static constexpr std::byte none[sizeof excess_] = {};
    std::copy_n(none, sizeof none, excess_);
    if (!method_.flips_factors) return;
    u32 zeros = 0x80808080;
    multiplier_.run({{reinterpret_cast<std::byte*>(&zeros), 0, 0},
                     job.panel,
                     job.panel_step,
                     excess_,
                     0,
                     1,
                     job.columns,
                     job.steps,
                     false,
                     none});
  }

  void pass_rows(const MatrixProduct& block, PanelProduct job, int shift) {
    const Index group_bytes = multiplier_.group * multiplier_.item_bytes;
    const Index row_bytes = job.steps * group_bytes;
    const Index part_row_bytes = job.columns * multiplier_.sum_bytes;
    // A last group that is not full would be read past its row.
    const bool packs = packs_factors_ || job.steps * multiplier_.group != block.depth;
    Index height = block.left.count;
    if (packs) height = std::min(height, factor_bytes / row_bytes);
    if (has_parts_) height = std::min(height, part_bytes / part_row_bytes);
    // Whole tiles.
    if (height < block.left.count) height -= height % (height >= 24 ? 24 : height >= 6 ? 6 : 1);
    for (Index top = 0; top < block.left.count; top += height) {
      const MatrixLines rows = part_of(block.left, top, height, 0);
      const Cursor out = {block.out + top * block.out_row_bytes, bytes_, block.out_row_bytes};
      job.rows = rows.count;
      job.factors = packs ? pack_factors(rows, block.depth, {factors_, group_bytes, row_bytes})
                          : Cursor{rows.data, rows.step * multiplier_.group, rows.stride};
      job.sums = has_parts_ ? parts_ : out.data;
      job.sum_row_bytes = has_parts_ ? part_row_bytes : out.row_bytes;
      job.continues = job.continues && !has_parts_;
      multiplier_.run(job);
      if (has_parts_) add_parts(out, {parts_, multiplier_.sum_bytes, part_row_bytes}, job, shift);
    }
  }

  // What follows a row's last item meets the panel's zeros.
  [[nodiscard]] Cursor pack_factors(const MatrixLines& rows, Index depth, const Cursor& to) const {
    const Index item = multiplier_.item_bytes;
    const Index lengths[] = {depth, rows.count};
    copy(routines_, {to.data, {item, to.row_bytes}, item, integers_of(item)},
         {rows.data, {rows.step, rows.stride}, bytes_of(rows.lane), rows.lane}, 2, lengths);
    if (method_.flips_factors) table_.flip_top_bits(to.data, whole_lines(rows.count * to.row_bytes));
    return to;
  }

  void add_parts(const Cursor& totals, const Cursor& parts, const PanelProduct& job, int shift) const {
    if (method_.lane != LaneType::Wide) return table_.add_shifted(totals, parts, job.columns, job.rows, shift);
    for (Index i = 0; i < job.rows; ++i) {
      for (Index j = 0; j < job.columns; ++j) {
        std::byte* const total = totals.data + i * totals.row_bytes + j * totals.step;
        const std::byte* const part = parts.data + i * parts.row_bytes + j * parts.step;
        const i128 value = parts.step == 4 ? value_at<i32>(part) : value_at<i64>(part);
        put(total, value_at<Big>(total) + Big(value << shift));
      }
    }
  }

  template <class T>
  static void end_run(const MatrixProduct& block, double* totals, bool is_first, bool is_last) {
    for (Index i = 0; i < block.left.count; ++i) {
      for (Index j = 0; j < block.right.count; ++j, ++totals) {
        std::byte* const sum = block.out + i * block.out_row_bytes + j * Index{sizeof(T)};
        *totals = (is_first ? 0 : *totals) + static_cast<double>(value_at<T>(sum));
        if (is_last) put(sum, static_cast<T>(*totals));
      }
    }
  }

  alignas(cache_line) std::byte panel_[panel_bytes];
  alignas(cache_line) std::byte factors_[factor_bytes];
  alignas(cache_line) std::byte parts_[part_bytes];
  alignas(cache_line) std::byte excess_[most_columns * sizeof(i32)];
  const Routines& routines_;
  const ProductRoutines& table_;
  const ProductMethod& method_;
  const Multiplier& multiplier_;
  const MatrixProduct& product_;
  const std::span<double> totals_;
  const Index bytes_;  // of a result
  const bool has_runs_;
  const bool has_parts_;  // sums that are added to wider totals
  const bool packs_factors_;
};

[[gnu::noinline]] void multiply_in_blocks(const Routines& routines, const ProductMethod& method,
                                          const MatrixProduct& product, std::span<double> totals) {
  Multiplication(routines, method, product, totals).run();
}

// Floats whose right operand is one panel go straight to the multiplier.
WEFT_INLINE bool is_one_panel(const Multiplier& multiplier, const MatrixProduct& product) {
  return product.depth <= panel_bytes && product.right.count <= panel_bytes &&
         product.depth * whole_registers(multiplier, product.right.count) * multiplier.item_bytes <= panel_bytes;
}

WEFT_INLINE void multiply_by_panel(const Multiplier& multiplier, const MatrixProduct& product, const std::byte* panel,
                                   Index step) {
  multiplier.run({{product.left.data, product.left.step, product.left.stride},
                  panel,
                  step,
                  product.out,
                  product.out_row_bytes,
                  product.left.count,
                  product.right.count,
                  product.depth,
                  false,
                  nullptr});
}

[[gnu::noinline]] void multiply_by_packed_panel(const Routines& routines, const ProductMethod& method,
                                                const MatrixProduct& product) {
  alignas(cache_line) std::byte panel[panel_bytes];
  multiply_by_panel(*method.multiplier, product, panel,
                    pack_panel(routines, method, panel, product.right, product.depth));
}

WEFT_INLINE void multiply_inlined(const Routines& routines, const ProductMethod& method, const MatrixProduct& product,
                                  std::span<double> totals) {
  if (is_integer(method.lane) || !is_one_panel(*method.multiplier, product))
    return multiply_in_blocks(routines, method, product, totals);
  if (needs_packing(method, product)) return multiply_by_packed_panel(routines, method, product);
  multiply_by_panel(*method.multiplier, product, product.right.data, product.right.step);
}

}  // namespace

LaneType lane_for_products(const Interval& left, const Interval& right, const Interval& sums) {
  return lane_holding(sums, are_shorts(left, right) ? 4 : 8);
}

ProductMethod method_for_integers(const Routines& routines, const Interval& left, const Interval& right,
                                  LaneType lane) {
  const ProductRoutines& table = routines.table<ProductRoutines>();
  const bool has_dot_products = table.bytes[0].run != nullptr && cpu_has_dot_products(routines.register_bytes());
  if (has_dot_products && fits_bits(left, 8) && fits_bits(right, 8)) {
    const bool is_panel_signed = within(right, values_of<i8>);
    const bool wants_signed = is_panel_signed != table.bytes_mix_signs;
    return {&table, &table.bytes[is_panel_signed ? 1 : 0], lane,
            !within(left, wants_signed ? values_of<i8> : values_of<u8>)};
  }
  if (are_shorts(left, right)) {
    const Interval parts = product_of(product_of(left, right), Interval{0, most_integer_depth});
    const bool has_limbs = bytes_of(lane) > 4 && !within(parts, values_of<i32>);
    return {&table, &table.shorts[has_dot_products ? 1 : 0], lane, false, has_limbs ? 8 : 0};
  }
  if (lane != LaneType::Wide) return {&table, &table.longs, lane};
  if (within(hull(left, right), interval_of(35, true))) return {&table, &table.longs, lane, false, 16};
  return {&table, &wide_multiplier, lane};
}

Index totals_for_runs(Index rows, Index columns) {
  return std::min(rows, most_rows_of_totals) * std::min(columns, most_columns);
}

void multiply(const Routines& routines, const ProductMethod& method, const MatrixProduct& product,
              std::span<double> totals) {
  multiply_inlined(routines, method, product, totals);
}

}  // namespace weft::detail::runtime

void weft::detail::multiply_floats(MatrixProduct& product, int register_bytes) noexcept {
  const LaneType lane = product.left.lane;
  if (runtime::turns_over(product, runtime::bytes_of(lane))) std::swap(product.left, product.right);
  const Routines routines(register_bytes);
  runtime::multiply_inlined(routines, runtime::method_for_floats(routines, lane), product, {});
}
