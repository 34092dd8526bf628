// A recurrence along the last axis, with a state that carries over from one call to the next.
#pragma once

#include <weft/stream/block.hpp>
#include <weft/stream/recurrence.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// The element type in which a scan hands x to its function: the destination's, if that holds every value of x.
template <class X, class Out>
consteval auto scanned_type() {
  if constexpr (std::same_as<ValueOfOperand<const X&>, Whole>) {
    using T = WidestTerm<NodeOf<const X&>>;
    if constexpr (std::integral<Out> && within(T::range, range_of_type<Out>)) {
      return Out{};
    } else {
      return std::conditional_t<std::same_as<LaneFor<T>, Big>, i64, LaneFor<T>>{};
    }
  } else {
    return value_type_t<const X&>{};
  }
}

// An integer whose types alone do not bound it to 64 bits.
template <class X>
Result check_fits_64_bits(const X& x) {
  return Description<ToTile, NodeOf<const X&>>(node_of(x)).then([](Pass& pass) {
    const Result result = run(pass, {.writes = false});
    if (!result.ok() || within(pass.range, values_of<i64>)) return result;
    return failure(ErrorCode::TooWide, "a scanned integer may not fit 64 bits; cast it to a narrower type");
  });
}

// An index takes its length from the destination.
template <class X, int Rank>
Result check_fits_64_bits(const X& x, const Shape<Rank>& shape) {
  if constexpr (NodeOf<const X&>::needs.positions > 0) {
    static constexpr bool always = true;
    return check_fits_64_bits(select(View<const bool, Rank>(&always, shape, Strides<Rank>()), x, constant<0>));
  } else {
    return check_fits_64_bits(x);
  }
}

// The raw elements of the next state.
template <class Value, class S, int Rank, class Function>
WEFT_FUSED auto step_node(const View<S, Rank>& state, Function& function) {
  return node_of(let(state, [&](auto previous) WEFT_FUSED_LAMBDA {
    return let(View<const Value>(), [&](auto value) WEFT_FUSED_LAMBDA {
      return expression(stored(state, node_of(function(previous, value))));
    });
  }));
}

// Some rows that are neighbours, and a stretch of their columns.
template <int Rank>
struct ScanBox {
  Shape<Rank> begin;
  Shape<Rank> shape;

  [[nodiscard]] WEFT_FUSED Index rows() const { return Rank == 1 ? 1 : shape[larger(Rank - 2, 0)]; }
  [[nodiscard]] WEFT_FUSED Index steps() const { return shape[Rank - 1]; }

  template <class T>
  [[nodiscard]] WEFT_FUSED View<T, Rank> within(const View<T, Rank>& whole) const {
    T* first = whole.data();
    for (int k = 0; k < Rank; ++k) first += begin[k] * whole.strides()[k];
    return {first, shape, whole.strides(), quantization_of(whole)};
  }

  // In a tile, the rows lie side by side.
  template <class T>
  [[nodiscard]] WEFT_FUSED View<T, Rank> in_tile(std::byte* tile, int lanes, QuantizationOf<T> quantization) const {
    Strides<Rank> strides;
    for (int k = 0; k < Rank; ++k) strides[k] = k == Rank - 1 ? lanes : 1;
    return {reinterpret_cast<T*>(tile), shape, strides, quantization};
  }

  template <class T, int R>
  WEFT_FUSED static QuantizationOf<T> quantization_of(const View<T, R>& elements) {
    if constexpr (Quantized<T>) {
      return elements.quantization();
    } else {
      return {};
    }
  }
};

template <class T, int Rank>
WEFT_FUSED Index row_pitch(const View<T, Rank>& rows) {
  return rows.strides()[larger(Rank - 2, 0)] * Index{sizeof(T)};
}

// Brings a box of some rows into a tile. Their strides count bytes.
template <class T, int Rank>
WEFT_FUSED void read_box(const View<T, Rank>& tile, const Band& rows, const ScanBox<Rank>& box) {
  constexpr Index size = sizeof(T);
  const std::byte* first = rows.data;
  for (int k = 0; k < Rank; ++k) first += (box.begin[k] - rows.begin[k]) * rows.strides[k];
  const Index pitch = rows.strides[larger(Rank - 2, 0)];
  const Index lanes = tile.strides()[Rank - 1];
  if (rows.strides[Rank - 1] == size)
    return copy_transposed(tile.data(), lanes * size, first, pitch, box.rows(), box.steps(), size);
  const Shape<2> shape(box.rows(), box.steps());
  (void)try_assign(
      View<T, 2>(tile.data(), shape, Strides{1, lanes}),
      View<const T, 2>(reinterpret_cast<const T*>(first), shape, Strides{pitch / size, rows.strides[Rank - 1] / size}));
}

// What planes() returns.
template <class T>
concept SeparateRows = Expression<T> && requires(const T& out) { out.rows(); };
template <class T>
concept ScanDestination = Stored<T> || SeparateRows<T>;

// The destination has been checked, so this cannot fail.
template <class Out, int Rank, class S>
WEFT_FUSED void write_box(const View<Out, Rank>& out, const View<S, Rank>& tile, const ScanBox<Rank>& box) {
  if (!std::same_as<Out, S> || Quantized<S> || out.strides()[Rank - 1] != 1)
    return (void)try_assign(box.within(out), tile);
  copy_transposed(box.within(out).data(), row_pitch(out), tile.data(), tile.strides()[Rank - 1] * Index{sizeof(S)},
                  box.steps(), box.rows(), sizeof(S));
}
template <SeparateRows Out, class S>
void write_box(const Out& out, const View<S, 2>& tile, const ScanBox<2>& box) {
  for (Index row = 0; row < box.rows(); ++row)
    write_box(out.slice(box.begin[0] + row), tile.slice(row), ScanBox<1>{box.begin[1], box.steps()});
}

template <class Out, int Rank>
WEFT_FUSED Result check_destination(const View<Out, Rank>& out, const auto& recurrence) {
  return recurrence.check(strided(out.data(), out.shape(), out.strides()));
}
// Each row in turn stands for them all.
template <SeparateRows Out>
Result check_destination(const Out& out, const auto& recurrence) {
  using T = typename Out::value_type;
  Result result = check_destination(View<T, 2>(nullptr, out.shape(), Strides{0, 1}), recurrence);
  for (Index row = 0; row < out.shape()[0] && result.ok(); ++row) {
    result = check_destination(View<T, 2>(out.slice(row).data(), out.shape(), Strides{0, 1}), recurrence);
  }
  return result;
}

// Runs a recurrence over a band of values, a tile at a time.
template <class Value, class Out, class S, int StateRank, int Rank = rank_v<const Out&>>
void scan_band(const Out& out, const View<S, StateRank>& state, auto& recurrence, const Band& band) {
  constexpr Index tile_bytes = 4096;
  alignas(64) std::byte values[tile_bytes];
  alignas(64) std::byte states[tile_bytes];
  const int lanes = recurrence.lanes();
  const Index most_steps = tile_bytes / larger<Index>(sizeof(Value), sizeof(S)) / lanes;
  const Index length = band.shape[Rank - 1];
  const Index end = band.begin[Rank - 1] + length;
  Index rows = length > 0 ? 1 : 0;
  for (int k = 0; k < Rank - 1; ++k) rows *= band.shape[k];
  ScanBox<Rank> box;
  for (Index done = 0; done < rows; done += box.rows()) {
    Index rest = done;
    for (int k = Rank - 2; k >= 0; --k) {
      const Index within = k == 0 ? rest : rest % band.shape[k];
      box.begin[k] = band.begin[k] + within;
      box.shape[k] = k == Rank - 2 ? smaller<Index>(lanes, band.shape[k] - within) : 1;
      rest /= band.shape[k];
    }
    Index row = 0;
    for (int k = 0; k < Rank - 1; ++k) row = row * out.shape()[k] + box.begin[k];
    // Spare lanes are computed too, and must not be slowed by what the stack held.
    if (box.rows() < lanes) {
      __builtin_memset(values, 0, static_cast<std::size_t>(smaller(length, most_steps) * lanes) * sizeof(Value));
    }
    recurrence.begin(row, box.rows());
    for (Index& first = box.begin[Rank - 1] = band.begin[Rank - 1]; first < end; first += most_steps) {
      box.shape[Rank - 1] = smaller(most_steps, end - first);
      read_box(box.template in_tile<Value>(values, lanes, {}), band, box);
      recurrence.run(values, states, box.steps());
      write_box(out, box.template in_tile<S>(states, lanes, box.quantization_of(state)), box);
    }
    recurrence.end(row, box.rows());
  }
}

// Stores x in `out` and scans it there, so that assignment deals with its layout, its sources and any overlap.
template <bool Allocates, class Out, int Rank, class X>
WEFT_FUSED Result scan_in_place(const View<Out, Rank>& out, const auto& state, const X& x, auto& recurrence) {
  if constexpr (Allocates) {
    assign(out, x);
  } else if (const Result result = try_assign(out, x); !result.ok()) {
    return result;
  }
  Band all = {reinterpret_cast<const std::byte*>(out.data()), {}, {}, {}};
  for (int k = 0; k < Rank; ++k) {
    all.shape[k] = out.shape()[k];
    all.strides[k] = out.strides()[k] * Index{sizeof(Out)};
  }
  scan_band<Out>(out, state, recurrence, all);
  return {};
}

// Takes x in the bands in which the schedule computes it.
template <bool Allocates, class Value, class Out, class X, int Rank = rank_v<const Out&>>
Result scan_apart(const Out& out, const auto& state, const X& x, auto& recurrence) {
  if constexpr (std::same_as<Value, i64>) {
    if (const Result result = check_fits_64_bits(x, out.shape()); !result.ok()) return result;
  }
  // An empty window finds the errors of an assignment, and writes nothing.
  const Result checked = try_assign(out, cast<bool>(x), Window(Shape<Rank>()));
  if constexpr (Allocates) {
    if (checked.code() == ErrorCode::Overlap && validate(out, cast<bool>(x)).ok()) {
      Tensor<Value, Rank> copy(out.shape());
      assign(copy, x);
      return scan_apart<false, Value>(out, state, view(copy), recurrence);
    }
  }
  if (!checked.ok()) return checked;
  const auto take = [&](const Band& band) { scan_band<Value>(out, state, recurrence, band); };
  const View<Value, Rank> shape_only(nullptr, out.shape(), dense_strides(out.shape()));
  const auto root = root_of(x, shape_only);
  return with_description<ToDestinations<1>>(root, [&](Pass& pass) {
    const auto call = [](const void* self, const Band& band) { (*static_cast<decltype(&take)>(self))(band); };
    return hand_over_bands(pass, {.may_allocate = Allocates, .takes_scratch = false}, call, &take);
  });
}

// `out` is a View, or planes.
template <bool Allocates, class Out, class S, int StateRank, class X, class Function>
WEFT_FUSED Result scan_views(const Out& out, const View<S, StateRank>& state, const X& x, Function& function) {
  static_assert(is_writable<const Out> && !std::is_const_v<S>, "weft: a scan writes its destination and its state");
  using Value = decltype(scanned_type<X, typename Out::value_type>());
  auto step = step_node<Value>(state, function);
  Recurrence<decltype(step), S, Value, (rank_v<const Out&> > 1)> recurrence(step);
  if (const Result result = check_destination(out, recurrence); !result.ok()) return result;
  if constexpr (Stored<Out> && std::same_as<Value, typename Out::value_type>) {
    return scan_in_place<Allocates>(out, state, x, recurrence);
  } else {
    return scan_apart<Allocates, Value>(out, state, x, recurrence);
  }
}

// As under `=`, a Tensor that was never given a size takes that of x.
template <bool Allocates, class T, int Rank, class X>
WEFT_FUSED Result scan_to_tensor(Tensor<T, Rank>& out, const auto& state, const X& x, auto& function) {
  Shape<Rank> shape = out.shape();
  if (TensorAccess::follows_results(out) &&
      (!TensorAccess::sized(out) || NodeOf<const X&>::needs.operand_rank == Rank)) {
    Shape<rank_v<const X&>> given;
    if (const Result result = shape_to_assign(x, given); !result.ok()) return result;
    const int extra = Rank - given.rank();
    for (int k = 0; k < Rank; ++k) shape[k] = k < extra ? 1 : given[k - extra];
  }
  View<T, Rank> written = view(out);
  Tensor<T, Rank> resized;
  if (shape != out.shape()) {
    if constexpr (Allocates) {
      resized = Tensor<T, Rank>(shape, ViewAccess::quantization(written));
      written.rebind(resized);
    } else {
      return failure(ErrorCode::ShapeMismatch, "try_scan cannot resize a Tensor from the shape %s to %s",
                     extents_of(out.shape()), extents_of(shape));
    }
  }
  const Result result = scan_views<Allocates>(written, state, x, function);
  if (result.ok() && TensorAccess::sized(resized)) TensorAccess::take_elements(out, resized);
  return result;
}

template <bool Allocates, class Out, class State>
WEFT_FUSED Result scan_to(Out& out, State& state, const auto& x, auto& function) {
  if (Target<Out>(out, nullptr).lacks_quantization || Target<State>(state, nullptr).lacks_quantization) {
    return no_quantization();
  }
  if constexpr (SeparateRows<Out>) {
    return scan_views<Allocates>(out, view(state), x, function);
  } else if constexpr (is_tensor<Out>) {
    return scan_to_tensor<Allocates>(out, view(state), x, function);
  } else {
    return scan_views<Allocates>(view(out), view(state), x, function);
  }
}

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// Along the last axis: state = function(state, x[i]), then out[i] = state. `state` has one element for each row.
template <detail::ScanDestination Out, detail::Stored State, Expression X, class Function>
WEFT_FUSED void scan(Out&& out, State&& state, const X& x, Function function) {
  detail::raise_unless_ok(detail::scan_to<true>(out, state, x, function));
}

template <detail::ScanDestination Out, detail::Stored State, Expression X, class Function>
WEFT_FUSED Result try_scan(Out&& out, State&& state, const X& x, Function function) noexcept {
  return detail::scan_to<false>(out, state, x, function);
}

}  // namespace WEFT_ISA
}  // namespace weft
