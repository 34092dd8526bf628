// sample: a table's values at coordinates. The result's first slots are the table's unsampled ones, its items.
#include <weft/runtime/sources.hpp>

#include "../execute/sampler.hpp"
#include "../geometry/nest.hpp"
#include "../schedule/stage.hpp"

namespace weft::detail {
namespace {

using namespace runtime;

int count_of(const Source& source) { return settings_of<SampleSettings>(source).coordinates; }
int item_slots(const Source& source) { return source.operands[0].rank - count_of(source); }
std::span<const Port> coordinates_of(const Source& source) {
  return {source.operands + 1, source.operands + 1 + count_of(source)};
}
bool has_fill_operand(const Source& source) { return source.operand_count > 1 + count_of(source); }

Result broadcast_coordinates(const Source& source, Extents& shape) {
  for (const Port& coordinate : coordinates_of(source)) {
    for (const Port& other : coordinates_of(source)) {
      for (int slot = 0; slot < coordinate.rank; ++slot) {
        const Index length = length_on(coordinate, slot);
        if (length == 1) continue;
        shape.length[shape.rank - 1 - slot] = length;
        if (length_on(other, slot) == 1 || length_on(other, slot) == length) continue;
        return failure(ErrorCode::ShapeMismatch, "sample's coordinates of shapes %s and %s do not broadcast together",
                       shape_of(coordinate), shape_of(other));
      }
    }
  }
  for (const Port& coordinate : coordinates_of(source)) {
    for (int slot = 0; slot < coordinate.rank; ++slot) {
      const bool is_rigid = ((coordinate.rigid_axes | coordinate.counted_axes) >> slot & 1) != 0;
      if (!is_rigid || length_on(coordinate, slot) == shape.length[shape.rank - 1 - slot]) continue;
      return failure(
          ErrorCode::ShapeMismatch,
          "a coordinate of shape %s does not broadcast to %s, since its length of 1 is a stream's or an index's",
          shape_of(coordinate), shape);
    }
  }
  return {};
}

Result shape(Source& source) {
  const auto settings = settings_of<SampleSettings>(source);
  const Port& table = source.operands[0];
  if (settings.interpolation == Interpolation::Area || settings.interpolation > Interpolation::Cubic)
    return failure(ErrorCode::BadArgument, "sample takes the Interpolation Nearest, Linear or Cubic");
  if (settings.border > Border::Periodic) return failure(ErrorCode::BadArgument, "sample was given no known border");
  Extents& shape = source.shape = {settings.rank - item_slots(source), {1, 1, 1, 1, 1, 1}};
  if (const Result result = broadcast_coordinates(source, shape); !result.ok()) return result;
  for (int k = settings.coordinates; k < table.rank; ++k) shape.length[shape.rank++] = table.shape[k];
  if (size_of(table) == 0 && size_of(source) != 0)
    return failure(ErrorCode::BadArgument, "sample has nothing to read in a table of shape %s", shape_of(table));
  if (*std::max_element(table.shape, table.shape + settings.coordinates) > Index{1} << 48)
    return failure(ErrorCode::BadArgument, "sample takes axes of up to 2^48 elements, not %s", shape_of(table));
  if (const Port& fill = source.operands[source.operand_count - 1];
      has_fill_operand(source) && !broadcasts_to(fill, shape)) {
    return failure(ErrorCode::ShapeMismatch, "sample's border of shape %s does not broadcast to its result of shape %s",
                   shape_of(fill), shape);
  }
  return {};
}

Result type(Source& source, Traits& traits) {
  const auto settings = settings_of<SampleSettings>(source);
  if (source.lane != LaneType::F64) source.lane = LaneType::F32;
  traits.order = {};
  traits.writes_anywhere = traits.steps = true;
  traits.frame_bytes = 10 << 10;
  traits.cost =
      static_cast<float>(1 << (settings.interpolation == Interpolation::Cubic ? 2 : 1) * settings.coordinates);
  return {};
}

Reach reach(const Stage& stage, int operand, int slot) {
  const Source& source = *stage.source;
  const int items = item_slots(source);
  if (operand > count_of(source)) return Reach::same_position();
  if (operand > 0) return Reach::same_position(slot < items ? Reach::no_slot : slot - items);
  const Port& table = source.operands[0];
  return slot < items || slot >= table.rank ? Reach::same_position() : Reach::all(length_on(table, slot));
}

// The slots from `first` up to `end`, with a length of 1 on the others.
Lengths lengths_between(const Box& box, int first, int end) {
  Lengths lengths = {{1, 1, 1, 1, 1, 1}};
  for (int slot = first; slot < end; ++slot) lengths[slot] = box[slot].length;
  return lengths;
}

void compute(const Piece& piece) {
  const Source& source = piece.source;
  const Box& box = piece.box;
  const Port& table = source.operands[0];
  const Region& out = piece.outputs[0];
  SampledRow row = {settings_of<SampleSettings>(source), out.lane, piece.inputs[0].lane};
  const int count = row.settings.coordinates;
  alignas(Big) std::byte constant[sizeof(Big)];
  store_number(out.lane, constant, {0, std::bit_cast<double>(row.settings.fill), 0});
  const Region fill = has_fill_operand(source) ? piece.inputs[1 + count] : Region{constant, {}, out.bytes, out.lane};
  for (int k = 0; k < count; ++k) row.axes[k] = {table.shape[k], piece.inputs[0].stride[table.rank - 1 - k]};

  Region items[] = {piece.inputs[0], out, fill};
  Nest across(box.rank, lengths_between(box, 0, item_slots(source)).values, items);
  if (across.length[0] > 1 && items[0].stride[0] != items[0].bytes) across.add_innermost(1);
  row.items = across.length[0];
  across.for_each_index(1, [&] {
    Region samples[2 + most_coordinates] = {out, fill};
    samples[0].data = items[1].data;
    samples[1].data = items[2].data;
    std::copy_n(piece.inputs + 1, count, samples + 2);
    const Nest along(box.rank, lengths_between(box, item_slots(source), box.rank).values,
                     {samples, samples + 2 + count});
    row.table = items[0].data;
    row.count = along.length[0];
    along.for_each_index(1, [&] {
      row.to = {samples[0].data, items[1].stride[0], samples[0].stride[0]};
      row.fill = {samples[1].data, items[2].stride[0], samples[1].stride[0]};
      for (int k = 0; k < count; ++k)
        row.coordinates[k] = {samples[2 + k].data, samples[2 + k].stride[0], samples[2 + k].bytes};
      sample_row(piece.routines, row);
    });
  });
}

AxisBits rigid_axes(const Source& source, AxisBits Port::* which) {
  unsigned axes = source.operands[0].*which & ((1U << item_slots(source)) - 1);
  for (const Port& coordinate : coordinates_of(source)) axes |= unsigned{coordinate.*which} << item_slots(source);
  return static_cast<AxisBits>(axes);
}

std::string name(const Source& source) {
  return std::string("sample by ") + name_of(settings_of<SampleSettings>(source).interpolation);
}

}  // namespace

constinit const SourceKind sample_kind = {
    .shape = shape, .type = type, .reach = reach, .compute = compute, .name = name, .rigid_axes = rigid_axes};

}  // namespace weft::detail
