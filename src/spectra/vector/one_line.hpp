// The transform of one line, whose own elements fill the lanes.
#pragma once

#include "layers.hpp"

namespace weft::detail::spectra {
namespace {

// The layers from `layer` up to `end`. Long columns are finished a part at a time, so that each part stays in a cache.
template <class T>
void run_inner_layers(const Layer<T>* layer, const Layer<T>* end, const Columns<T>& columns) {
  constexpr Index cached = (24 << 10) / sizeof(Pair<T>);
  if (columns.count * columns.length <= cached || end - layer <= 1) {
    for (; layer != end; ++layer) kernels_of(*layer).inner(*layer, columns);
    return;
  }
  for (Index c = 0; c < columns.count; ++c) {
    Pair<T>* const column = columns.data + c * columns.pitch;
    kernels_of(*layer).inner(*layer, {column, columns.length});
    const Index part = columns.length <= cached ? columns.length : layer->span;
    for (Index at = 0; at < columns.length; at += part) run_inner_layers(layer + 1, end, Columns<T>{column + at, part});
  }
}

// From the outer layers' columns, which start at `column`, to the inner ones'.
template <class T>
void transpose_columns(const Columns<T>& to, const Columns<T>& from, const u32* places, Index column) {
  const Index outer = from.length, inner = to.length, count = from.count;
  for (Index r = 0; r < to.count; ++r) {
    const u32* const rows = places + first_in_register(r, width<T>, outer);
    Index offsets[width<T>];
    WEFT_UNROLL
    for (int i = 0; i < width<T>; ++i) offsets[i] = rows[element_in_lane<T>(i, width<T>)];
    const Pair<T>* x = from.data;
    Pair<T>* const target = to.data + r * to.pitch;
    for (Index c = 0; c < count; ++c, x += outer) {
      Pair<T>* const y = target + first_in_register(column + c, width<T>, inner);
      WEFT_UNROLL
      for (int part = 0; part < 2; ++part) {
        Vector<T> v[width<T>];
        WEFT_UNROLL
        for (int i = 0; i < width<T>; ++i) v[i] = part == 0 ? x[offsets[i]].re : x[offsets[i]].im;
        transpose<T>(v);
        WEFT_UNROLL
        for (int i = 0; i < width<T>; ++i) {
          Pair<T>& row = y[element_in_lane<T>(i, width<T>)];
          (part == 0 ? row.re : row.im) = v[i];
        }
      }
    }
  }
}

template <class T>
void one_line(const Factored<T>& plan, T* out, const T* in, std::byte* work) {
  const Index registers = (plan.inner + width<T> - 1) / width<T>;
  const Layer<T>* const last = plan.layers + plan.layer_count - 1;
  Columns<T> outer = {reinterpret_cast<Pair<T>*>(work), plan.outer, plan.columns_at_once};
  const Columns<T> inner = {outer.data + outer.count * outer.length, plan.inner, (plan.outer + width<T> - 1) / width<T>,
                            pitch_of_columns(plan.inner)};
  for (Index column = 0; column < registers; column += outer.count) {
    if (outer.count > registers - column) outer.count = registers - column;
    kernels_of(plan.layers[0]).first(plan.layers[0], outer, in, plan.inner, column);
    for (const Layer<T>* layer = plan.layers + 1; layer < plan.layers + plan.outer_layers; ++layer)
      kernels_of(*layer).outer(*layer, outer, layer->span / plan.inner, column);
    transpose_columns(inner, outer, plan.outer_places, column);
  }
  run_inner_layers(plan.layers + plan.outer_layers, last, inner);
  kernels_of(*last).last(*last, out, inner, plan.inner_places, plan.outer);
}

}  // namespace
}  // namespace weft::detail::spectra
