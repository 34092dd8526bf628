// Linear samples of a table whose pixels are small and adjacent, so that one load takes neighbours along its last
// sampled axis together. The results are those of neighbours.hpp, bit for bit.
#pragma once

#include "neighbours.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// A cell is the integer nearest to its coordinate less a half. So a whole coordinate may lie on the far side of the
// cell before its own, which gives the same value.
template <class C, bool IsFirst, bool Replicates>
WEFT_FUSED bool locate_along(Cells& cells, float* fractions, SampledAxis axis, const std::byte* coordinates,
                             Index count) {
  constexpr int unit = simd::width<float>;
  // Adding this rounds to an integer, and leaves that in the low bits.
  constexpr C shift = sizeof(C) == 4 ? 0x1.8p23 : 0x1.8p52;
  const Reg<C> last = simd::splat(static_cast<C>(axis.length - 1));
  const Reg<C> last_cell = simd::splat(static_cast<C>(larger<Index>(axis.length - 2, 0)));
  const auto stride = static_cast<u32>(axis.stride);
  const u32 excess = static_cast<u32>(__builtin_bit_cast(UnsignedOf<C>, shift)) * stride;
  simd::MaskOf<Reg<C>> moved = {};
  const auto at_most = [](Reg<C> a, Reg<C> limit) WEFT_FUSED_LAMBDA {
    return simd::on_neon ? simd::minimum(a, limit) : simd::at_most(a, limit);
  };
  const auto clamped = [&](Reg<C> c) WEFT_FUSED_LAMBDA {
    const Reg<C> inside = at_most(c > 0 ? c : Reg<C>{}, last);
    if constexpr (!Replicates) moved |= ~simd::equal(inside, c);
    return inside;
  };
  const auto shifted_cell = [&](Reg<C> c) WEFT_FUSED_LAMBDA { return at_most(c - C{0.5}, last_cell) + shift; };
  const auto fraction = [](Reg<C> c, Reg<C> cell) WEFT_FUSED_LAMBDA { return c - (cell - shift); };
  for (Index first = 0; first < count; first += most_lanes) {
    WEFT_UNROLL
    for (Index part = 0; part < most_lanes; part += unit) {
      const Index i = first + part;
      const auto c = simd::map(clamped, simd::load<C, unit>(coordinates + i * size_of<C>));
      const auto cell = simd::map(shifted_cell, c);
      simd::store(fractions + i, simd::convert<float>(simd::map(fraction, c, cell)));
      const Reg<u32> before = IsFirst ? Reg<u32>{} : get<Reg<u32>>(cells.offsets + i);
      put(cells.offsets + i, before - excess + simd::convert<u32>(simd::as<UnsignedOf<C>>(cell))[0] * stride);
    }
  }
  return Replicates || !simd::any_lane(moved);
}

template <class C>
bool locate_cells(Cells& cells, int k, SampledAxis axis, const std::byte* coordinates, Index count, bool replicates) {
  float* const fractions = cells.fractions[k];
  if (replicates) {
    return k == 0 ? locate_along<C, true, true>(cells, fractions, axis, coordinates, count)
                  : locate_along<C, false, true>(cells, fractions, axis, coordinates, count);
  }
  return k == 0 ? locate_along<C, true, false>(cells, fractions, axis, coordinates, count)
                : locate_along<C, false, false>(cells, fractions, axis, coordinates, count);
}

template <class T, int Bytes>
struct VectorOf {
  using type [[gnu::vector_size(Bytes)]] = T;
};

// So many words of `Bytes`, side by side in at least 16 bytes.
template <int Bytes, int Words>
WEFT_FUSED auto words_at(const std::byte* table, const Index* offsets) {
  using Block = VectorOf<u64, 16>::type;
  if constexpr (Bytes == 16 && Words == 1) {
    return get<Block>(table + offsets[0]);
  } else if constexpr (Bytes * Words <= 16) {
    using Word = IntegerOf<8 * Bytes, false>;
    typename VectorOf<Word, 16>::type words = {get<Word>(table + offsets[0])};
    WEFT_UNROLL
    for (int k = 1; k < Words; ++k) {
      // Or GCC would put the words together in general registers.
      words = simd::opaque(words);
      words[k] = get<Word>(table + offsets[k]);
    }
    return (Block)words;
  } else {
    const auto low = words_at<Bytes, Words / 2>(table, offsets);
    const auto high = words_at<Bytes, Words / 2>(table, offsets + Words / 2);
    if constexpr (Bytes * Words == 32) {
      return __builtin_shufflevector(low, high, 0, 1, 2, 3);
    } else {
      return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    }
  }
}

// A cell's two sides along the last sampled axis.
struct Sides {
  Reg<float> near, far;
};

// One register of samples. A pixel of one item has a lane, and any other has four: the first of its near side, and the
// last of its far side.
template <class T, int Items>
struct CellReader {
  static constexpr int unit = simd::width<float>;
  static constexpr int samples = Items == 1 ? unit : unit / 4;

  Index offsets[samples];
  Reg<float> fractions[most_coordinates];

  WEFT_FUSED CellReader(const Cells& cells, Index first, int axes) {
    WEFT_UNROLL
    for (int i = 0; i < samples; ++i) offsets[i] = cells.offsets[first + i];
    WEFT_UNROLL
    for (int k = 0; k < axes; ++k) {
      const auto each =
          samples == 1 ? simd::splat(cells.fractions[k][first]) : get<Reg<float>>(cells.fractions[k] + first);
      fractions[k] = Items == 1 ? each : simd::shuffle(each, each, [](int i) { return i / 4; });
    }
  }

  // Blended along the axes before this one.
  template <int Axis>
  [[nodiscard]] WEFT_FUSED Sides sides(const std::byte* table, const Index* apart) const {
    if constexpr (Axis == 0) {
      return load(table);
    } else {
      const Sides a = sides<Axis - 1>(table, apart);
      const Sides b = sides<Axis - 1>(table + apart[Axis - 1], apart);
      return {between(a.near, b.near, fractions[Axis - 1]), between(a.far, b.far, fractions[Axis - 1])};
    }
  }

  // The samples' items, side by side.
  template <int Axes>
  [[nodiscard]] WEFT_FUSED Reg<float> blended(const std::byte* table, const Index* apart) const {
    const auto [near, far] = sides<Axes - 1>(table, apart);
    const auto aligned =
        simd::shuffle(far, far, [](int i) { return Items == 1 ? i : i / 4 * 4 + (i + 4 - Items) % 4; });
    const Reg<float> values = between(near, aligned, fractions[Axes - 1]);
    return simd::shuffle(values, values,
                         [](int i) { return Items == 1 || i >= samples * Items ? i : i / Items * 4 + i % Items; });
  }

 private:
  template <class To, int N, class From>
  WEFT_FUSED static simd::Pack<To, N> converted(const auto& words) {
    From elements[sizeof words / sizeof(From)];
    put(elements, words);
    return simd::load_as<To, N>(static_cast<const From*>(elements));
  }

  [[nodiscard]] WEFT_FUSED Sides load(const std::byte* table) const {
    if constexpr (Items > 1) {
      const auto side = [this](const std::byte* first) WEFT_FUSED_LAMBDA {
        const auto words = words_at<4 * sizeof(T), samples>(first, offsets);
        if constexpr (Real<T>) {
          return (Reg<float>)words;
        } else {
          return simd::to_real(converted<i32, unit, T>(words)[0]);
        }
      };
      return {side(table), side(table + (2 * Items - 4) * size_of<T>)};
    } else if constexpr (Real<T>) {
      const auto low = (Reg<float>)words_at<8, unit / 2>(table, offsets);
      const auto high = (Reg<float>)words_at<8, unit / 2>(table, offsets + unit / 2);
      return {simd::unzip_even(low, high), simd::unzip_odd(low, high)};
    } else {
      const auto pairs = converted<u32, unit, UnsignedOf<Wider<T>>>(words_at<2 * sizeof(T), unit>(table, offsets))[0];
      const auto far = sizeof(T) == 1 ? simd::as<i32>(pairs >> 8) : simd::as<i32>(simd::field<T, 1>(pairs));
      return {simd::to_real(simd::as<i32>(simd::field<T, 0>(pairs))), simd::to_real(far)};
    }
  }
};

template <class T, int Items, int Axes>
bool blend_cells(std::byte* to, const Cells& cells, Index count) {
  using Reader = CellReader<T, Items>;
  constexpr Index pixel = Items * sizeof(float);
  const std::byte* const table = cells.table;
  const Index apart[] = {cells.apart[0], cells.apart[1]};
  Reg<float> total = {};
  const auto run = [&](std::byte* out, Index first, Index end) WEFT_FUSED_LAMBDA {
    for (; first < end; first += Reader::samples, out += Reader::samples * pixel) {
      const Reg<float> values = Reader(cells, first, Axes).template blended<Axes>(table, apart);
      if constexpr (Real<T>) total += values;
      put(out, values);
    }
  };
  // Each store is a whole register, so the last ones go through a buffer.
  std::byte tail[3 * register_bytes];
  const Index direct = count * pixel < register_bytes
                           ? 0
                           : ((count * pixel - register_bytes) / (Reader::samples * pixel) + 1) * Reader::samples;
  _Pragma("GCC unroll 1") for (Index first = 0; first < count; first = first < direct ? direct : count)
      run(first < direct ? to : tail, first, first < direct ? direct : count);
  if (direct < count) __builtin_memcpy(to + direct * pixel, tail, static_cast<std::size_t>((count - direct) * pixel));
  return !simd::any_lane(~simd::equal(total, total));
}

template <class T, int Items, int Axes>
consteval CellRoutines::Blend cell_routine() {
  if constexpr (OneOf<T, u8, u16, i16, float>) return blend_cells<T, Items, Axes>;
  return nullptr;
}

template <class... T>
consteval CellRoutines cell_routines() {
  CellRoutines routines = {{locate_cells<float>, locate_cells<double>}, {}};
  const auto add = [&]<class Lane, int... I>(Lane* /*lane*/, int index, std::integer_sequence<int, I...> /*kinds*/) {
    ((routines.blend[index][I / most_coordinates][I % most_coordinates] =
          cell_routine<Lane, I / most_coordinates + 1, I % most_coordinates + 1>()),
     ...);
  };
  int index = 0;
  (add(static_cast<T*>(nullptr), index++, simd::Upto<most_cell_items * most_coordinates>()), ...);
  return routines;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
