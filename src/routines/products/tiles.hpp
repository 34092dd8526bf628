// Products of rows and a panel, a tile of sums at a time. Lanes lie across the columns, so each sum takes its products
// in order, whatever the register width.
#pragma once

#include <weft/simd/dot.hpp>
#include <weft/simd/quads.hpp>

#include "../rows.hpp"
#include "table.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// A method adds to a register of sums the products of one step: a register of the panel times one row's group.

template <Real T>
struct FusedProducts {
  using Sum = T;
  using Item = T;
  using Group = T;
  WEFT_FUSED static Reg<T> add(Reg<T> sums, Reg<T> panel, T factor) {
    return simd::accumulate_scaled(sums, panel, factor);
  }
};

template <class Byte>
struct ByteProducts {
  using Sum = i32;
  using Item = Byte;
  using Group = u32;
  WEFT_FUSED static Reg<i32> add(Reg<i32> sums, Reg<Byte> panel, u32 factors) {
    return simd::accumulate_quads(sums, panel, factors);
  }
};

template <bool AtOnce>
struct ShortProducts {
  using Sum = i32;
  using Item = i16;
  using Group = std::conditional_t<simd::on_neon, i16, u32>;
  WEFT_FUSED static Reg<i32> add(Reg<i32> sums, auto panel, Group factors) {
    return simd::accumulate_shorts<AtOnce>(sums, panel, factors);
  }
};

struct LongProducts {
  using Sum = u64;
  using Item = u64;
  using Group = u64;
  WEFT_FUSED static Reg<u64> add(Reg<u64> sums, Reg<u64> panel, u64 factor) { return sums + panel * factor; }
};

// The first bytes of a register, a multiple of 4.
template <class T>
WEFT_FUSED Reg<T> get_first(const std::byte* from, Index bytes) {
  if constexpr (simd::has_masked_moves) {
    return simd::load_register<T>(simd::Bounded<const std::byte>{from, bytes});
  } else {
    if (bytes == register_bytes) return get<Reg<T>>(from);
    Reg<u32> words = {};
    for (Index k = 0; k < bytes / 4; ++k) words[k] = get<u32>(from + 4 * k);
    return simd::as<T>(words);
  }
}
template <class T>
WEFT_FUSED void put_first(std::byte* to, Reg<T> value, Index bytes) {
  if constexpr (simd::has_masked_moves) {
    simd::store_register<T>(simd::Bounded<std::byte>{to, bytes}, value);
  } else {
    if (bytes == register_bytes) return put(to, value);
    const auto* const from = reinterpret_cast<const std::byte*>(&value);
    if (register_bytes > 16 && (bytes & 16) != 0) __builtin_memcpy(to, from, 16);
    if ((bytes & 8) != 0) __builtin_memcpy(to + (bytes & 16), from + (bytes & 16), 8);
    if ((bytes & 4) != 0) __builtin_memcpy(to + (bytes & 24), from + (bytes & 24), 4);
  }
}

// Rows `first` to `end` of the registers from a column on. Only a single register may be partly filled. A last tile
// that is short takes its last row several times.
template <class Method, int Rows, int Registers>
[[gnu::noinline]] void multiply_tiles(const PanelProduct& product, Index first, Index end, Index column) {
  using Sum = typename Method::Sum;
  using Item = typename Method::Item;
  using Group = typename Method::Group;
  using PanelStep = simd::Vector<Item, simd::width<Sum>* static_cast<int>(sizeof(Group))>;
  const Index bytes = smaller(product.columns - column, lanes<Sum>) * size_of<Sum>;
  const auto get_sums = [bytes](const std::byte* row, int k) WEFT_FUSED_LAMBDA {
    return Registers == 1 ? get_first<Sum>(row, bytes) : get<Reg<Sum>>(row + k * register_bytes);
  };
  const Cursor factors = product.factors;
  const Index panel_step = product.panel_step;
  const Index sum_row_bytes = product.sum_row_bytes;
  std::byte* const out = product.sums + column * size_of<Sum>;
  for (Index top = first; top < end; top += Rows) {
    const auto row_at = [top, last = end - 1](int i) WEFT_FUSED_LAMBDA { return smaller(top + i, last); };
    Reg<Sum> sums[Rows][Registers];
    const std::byte* rows[Rows];
    const auto each_sum = [&](const auto& visit) WEFT_FUSED_LAMBDA {
      WEFT_UNROLL
      for (int i = 0; i < Rows; ++i) {
        WEFT_UNROLL
        for (int k = 0; k < Registers; ++k) visit(sums[i][k], i, k);
      }
    };
    WEFT_UNROLL
    for (int i = 0; i < Rows; ++i) rows[i] = factors.data + row_at(i) * factors.row_bytes;
    each_sum([](Reg<Sum>& sum, int /*i*/, int /*k*/) WEFT_FUSED_LAMBDA { sum = Reg<Sum>{}; });
    if (product.continues) {
      each_sum([&](Reg<Sum>& sum, int i, int k)
                   WEFT_FUSED_LAMBDA { sum = get_sums(out + row_at(i) * sum_row_bytes, k); });
    }

    const std::byte* const panel = product.panel + column * size_of<Group>;
    Index steps = product.steps;
    Index along_rows = 0;
    Index along_panel = 0;
    do {
      PanelStep columns[Registers];
      WEFT_UNROLL
      for (int k = 0; k < Registers; ++k) {
        if constexpr (Registers == 1 && simd::has_masked_moves) {
          columns[k] = get_first<Item>(panel + along_panel, bytes);
        } else {
          columns[k] = get<PanelStep>(panel + along_panel + k * size_of<PanelStep>);
        }
      }
      each_sum([&](Reg<Sum>& sum, int i, int k)
                   WEFT_FUSED_LAMBDA { sum = Method::add(sum, columns[k], get<Group>(rows[i] + along_rows)); });
      along_rows += factors.step;
      along_panel += panel_step;
    } while (--steps > 0);

    [[maybe_unused]] const std::byte* const excess = product.excess;
    each_sum([&](Reg<Sum> sum, int i, int k) WEFT_FUSED_LAMBDA {
      std::byte* const to = out + row_at(i) * sum_row_bytes + k * register_bytes;
      if constexpr (sizeof(Item) == 1)
        sum = simd::subtract(sum, get<Reg<Sum>>(excess + column * size_of<Sum> + k * register_bytes));
      Registers == 1 ? put_first<Sum>(to, sum, bytes) : put(to, sum);
    });
  }
}

// An emulated fma is long enough to hide every latency, and to fill the registers by itself.
template <class Method>
inline constexpr bool is_emulated = Real<typename Method::Sum> && !simd::has_fused_multiply_add;

// As many sums as leave registers for a step of the panel and a factor.
inline constexpr int most_tile_registers = simd::on_neon || register_bytes == 64 ? 4 : 2;
template <int Registers>
inline constexpr int tall_tile = Registers == most_tile_registers ? 6 : 8;

template <class Method, int Registers>
WEFT_FUSED void multiply_columns(const PanelProduct& product, Index column) {
  constexpr Index tall = tall_tile<Registers>;
  const Index rows = product.rows;
  if constexpr (is_emulated<Method>) {
    multiply_tiles<Method, 1, Registers>(product, 0, rows, column);
  } else if (rows == 1) {
    multiply_tiles<Method, 1, Registers>(product, 0, rows, column);
  } else if constexpr (Real<typename Method::Sum>) {
    // The last rows go in one or two tiles of four, where that wastes less.
    const Index rest = rows % tall;
    const Index in_fours = rest > 4 ? 0 : rest > 0 && rows > tall && rest + tall <= 8 ? rest + tall : rest;
    if (in_fours < rows) multiply_tiles<Method, tall, Registers>(product, 0, rows - in_fours, column);
    if (in_fours > 0) multiply_tiles<Method, 4, Registers>(product, rows - in_fours, rows, column);
  } else {
    multiply_tiles<Method, tall, Registers>(product, 0, rows, column);
  }
}

template <class Method>
[[gnu::noinline]] void multiply_registers(const PanelProduct& product) {
  constexpr Index width = lanes<typename Method::Sum>;
  Index column = 0;
  if constexpr (Real<typename Method::Sum> && !is_emulated<Method>) {
    for (; product.rows == 1 && column + registers_of_one_row * width <= product.columns;
         column += registers_of_one_row * width)
      multiply_tiles<Method, 1, registers_of_one_row>(product, 0, 1, column);
  }
  if constexpr (!is_emulated<Method>) {
    for (; column + most_tile_registers * width <= product.columns; column += most_tile_registers * width)
      multiply_columns<Method, most_tile_registers>(product, column);
    if constexpr (most_tile_registers > 2 && Real<typename Method::Sum>) {
      for (; column + 2 * width <= product.columns; column += 2 * width) multiply_columns<Method, 2>(product, column);
    }
  }
  for (; column < product.columns; column += width) multiply_columns<Method, 1>(product, column);
}

// The smallest products would notice the loops above.
template <class Method>
void multiply_panel(const PanelProduct& product) {
  if constexpr (Real<typename Method::Sum> && !is_emulated<Method>) {
    constexpr int tall = tall_tile<1>;
    if (product.columns <= lanes<typename Method::Sum> && product.rows <= tall)
      return (product.rows <= 4 ? multiply_tiles<Method, 4, 1> : multiply_tiles<Method, tall, 1>)(product, 0,
                                                                                                  product.rows, 0);
  }
  multiply_registers<Method>(product);
}

template <class Method, bool Exists = true>
consteval Multiplier multiplier() {
  if constexpr (Exists) {
    constexpr Index width = lanes<typename Method::Sum>;
    constexpr Index item = size_of<typename Method::Item>;
    return {multiply_panel<Method>,        item,  size_of<typename Method::Group> / item,
            size_of<typename Method::Sum>, width, most_tile_registers * width,
            simd::has_masked_moves};
  } else {
    return {};
  }
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
