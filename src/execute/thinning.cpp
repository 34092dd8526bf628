#include "thinning.hpp"

#include "../geometry/nest.hpp"

namespace weft::detail::runtime {
namespace {

constexpr Index most_pixel_bytes = 32;
constexpr Index most_spacing = 4;
constexpr Index tile_bytes = 8 << 10;

// In pixels, from one that the inputs read to the next; or 0 if they differ in that.
Index spacing_of(const Piece& piece, const Pass& pass) {
  Index spacing = 0;
  Index bytes = 0;
  for (const Input& input : piece.stage.inputs) {
    const Region& region = piece.outputs[input.cursor];
    const Index pixel = piece.box[0].length * region.bytes;
    const bool is_port = input.cursor < pass.outputs + pass.operand_count;
    if (input.reaching != 0 || input.port->is_scattered || region.stride[0] != region.bytes ||
        region.stride[1] <= pixel || (is_port && input.operand->access != Access::Elements))
      return 0;
    if (spacing == 0) spacing = region.stride[1] / pixel;
    if (region.stride[1] != spacing * pixel) return 0;
    bytes += region.bytes;
  }
  // Both in vector instructions for 64 elements.
  const Index wasted = (spacing - 1) * pass.cost;
  const Index saved = 24 * spacing * (bytes - piece.outputs[0].bytes) * 64 / pass.register_bytes;
  return spacing <= most_spacing && wasted < saved ? spacing : 0;
}

[[gnu::noinline]] void thin_out(const Piece& piece, const Pass& pass, Index spacing) {
  const Region& out = piece.outputs[0];
  const Index channels = piece.box[0].length;
  const Index pixels = piece.box[1].length;
  const Index pixel_bytes = channels * out.bytes;
  const auto count = static_cast<std::size_t>(piece.stage.cursors);
  Region* const regions = WEFT_STACK_ARRAY(Region, count);
  Cursor* const cursors = WEFT_STACK_ARRAY(Cursor, count);
  for (std::size_t i = 0; i < count; ++i) regions[i] = piece.outputs[i].bytes > 0 ? piece.outputs[i] : Region{};
  Lengths lengths = lengths_of(piece.box);
  lengths[0] = lengths[1] = 1;
  const Nest nest(piece.box.rank, lengths.values, {regions, count});

  alignas(cache_line) std::byte tile[tile_bytes];
  const Index most = tile_bytes / (spacing * pixel_bytes);
  const Index each = divide_up(pixels, divide_up(pixels, most));
  nest.for_each_index(0, [&] {
    for (Index first = 0; first < pixels; first += each) {
      const Index taken = std::min(each, pixels - first);
      // A last tile may be too short for the kernel.
      const Index start = std::min(first, pixels - each);
      for (std::size_t i = 1; i < count; ++i)
        cursors[i] = {regions[i].data + start * spacing * channels * regions[i].bytes, 1, 0};
      cursors[0] = {tile, 1, 0};
      pass.kernel(cursors, pass.params, ((each - 1) * spacing + 1) * channels, 1, nullptr);
      piece.routines.copies().copy({regions[0].data + first * out.stride[1], out.stride[1], 0},
                                   {tile + (first - start) * spacing * pixel_bytes, spacing * pixel_bytes, 0}, taken, 1,
                                   pixel_bytes);
    }
  });
}

}  // namespace

bool compute_thinned(const Piece& piece) {
  const auto& pass = static_cast<const Pass&>(piece.source);
  const Box& box = piece.box;
  const Region& out = piece.outputs[0];
  if (box[0].length * out.bytes > most_pixel_bytes || box[0].length < 2 || box.rank < 2 || box[1].length < max_step ||
      pass.kernel == nullptr || pass.outputs > 1 || piece.loops != nullptr ||
      pass.ports[0].access != Access::Elements || pass.ports[0].is_scattered || out.stride[0] != out.bytes)
    return false;
  const Index spacing = spacing_of(piece, pass);
  if (spacing == 0) return false;
  thin_out(piece, pass, spacing);
  return true;
}

}  // namespace weft::detail::runtime
