// The short way for an assignment that only pads, repeats, decimates, joins or interleaves memory of its own type.
#pragma once

#include <weft/eval/dense.hpp>
#include <weft/eval/plain_products.hpp>
#include <weft/expr/sources/interleave.hpp>
#include <weft/expr/sources/resample.hpp>
#include <weft/runtime/moves.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Node, class Destination>
inline constexpr bool lies_as = std::same_as<Node, Destination>;
template <class Node, class Destination>
inline constexpr bool lies_as<With<Node, Buffer>, Destination> = lies_as<Node, Destination>;
template <class... Each, class Destination>
inline constexpr bool lies_as<Apply<Several, Several, Each...>, Destination> = (lies_as<Each, Destination> && ...);

// The axis along which a source moves elements.
template <class Fill, int Axis>
WEFT_FUSED int moved_axis(const Padding<Fill, Axis>& /*settings*/) {
  return Axis;
}
template <const SourceKind& Kind>
WEFT_FUSED int moved_axis(const Resampling<Kind>& settings) {
  return settings.axis;
}
WEFT_FUSED int moved_axis(const Joining& settings) { return settings.axis; }
template <InterleaveSettings Turns>
  requires(Turns.new_slots == 0 && Turns.count[0] > 1 && Turns.apart[0] == 1)
WEFT_FUSED int moved_axis(const Interleaving<Turns>& /*settings*/) {
  return Turns.rank - 1;
}

// False if the axes before or after do not merge, or have other lengths than those of `like`.
template <class T, int Rank>
WEFT_FUSED bool take_along(const Leaf<T, Rank>& leaf, int axis, const Shape<Rank>& like, MovedRows& rows, u64& span) {
  constexpr Index size = sizeof(T);
  bool fits = true;
  Index inside = 1;
  rows.data = reinterpret_cast<std::byte*>(const_cast<T*>(leaf.data));
  rows.row_bytes = 0;
  WEFT_UNROLL
  for (int k = Rank - 1; k >= 0; --k) {
    const Index stride = leaf.strides[k];
    const bool may_have_gaps = k == axis || k == axis - 1;
    if (!(leaf.shape[k] > 0 && (k == axis || leaf.shape[k] == like[k]) &&
          (may_have_gaps ? stride >= inside : stride == inside)))
      fits = false;
    if (k == axis) rows = {{rows.data, stride * size, 0}, leaf.shape[k]};
    if (k == axis - 1) rows.row_bytes = stride * size;
    inside = static_cast<Index>(static_cast<u64>(stride) * static_cast<u64>(leaf.shape[k]));
  }
  span = static_cast<u64>(inside) * size;
  return fits;
}

WEFT_FUSED bool move_into(const auto& /*out*/, const auto& /*values*/) { return false; }
template <class T, int Rank, class Settings, class V, class Operand>
  requires(std::is_arithmetic_v<T> && !std::same_as<T, bool> && std::same_as<V, ValueOf<T>> &&
           lies_as<Operand, Leaf<T, Rank>> && requires(Settings settings) { moved_axis(settings); })
WEFT_FUSED bool move_into(const Leaf<T, Rank>& out, const Sourced<Settings, V, Operand>& values) {
  constexpr int count = count_of_operands<Operand>;
  const int axis = moved_axis(values.settings);
  MovedRows operands[count];
  Move move = {1, sizeof(T), lane_type_of<T>(), {}, operands};
  u64 written = 0;
  bool fits = take_along(out, axis, out.shape, move.out, written);
  const auto take = [&](MovedRows& rows, const auto& operand) WEFT_FUSED_LAMBDA {
    u64 read = 0;
    fits = fits && take_along(memory_in(operand), axis, out.shape, rows, read) &&
           are_apart(bytes_after(rows.data, out.data), read, written);
  };
  if constexpr (requires { values.operand.args; }) {
    [&]<std::size_t... I>(std::index_sequence<I...>) WEFT_FUSED_LAMBDA {
      (take(operands[I], item<I>(values.operand.args)), ...);
    }(std::make_index_sequence<count>());
  } else {
    take(operands[0], values.operand);
  }
  if (!fits) return false;
  WEFT_UNROLL
  for (int k = 0; k < Rank; ++k) (k < axis ? move.rows : move.item_bytes) *= k == axis ? 1 : out.shape[k];
  Source source;
  values.settings.describe(source);
  source.operand_count = count;
  source.lane = move.lane;
  return run_move(source, move, simd::register_bytes);
}
template <class T, int Rank, class X, class Rounds>
WEFT_FUSED bool move_into(const Leaf<T, Rank>& out, const Apply<SaturateTo<T>, Whole, X, Rounds>& cast) {
  return move_into(out, item<0>(cast.args));
}

// False, with nothing written, unless the root only stores such a source.
WEFT_FUSED bool run_moved(const auto& /*root*/) { return false; }
template <class Out, class Values>
WEFT_FUSED bool run_moved(
    const Apply<Store, void, Apply<Together, Together, Out>, Apply<Together, Together, Values>>& root) {
  return move_into(item<0>(item<0>(root.args).args), item<0>(item<1>(root.args).args));
}

}  // namespace weft::detail::inline WEFT_ISA
