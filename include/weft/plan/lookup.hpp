// Rules for table lookups.
#pragma once

#include <weft/expr/lookup.hpp>
#include <weft/plan/arithmetic.hpp>
#include <weft/plan/bind.hpp>
#include <weft/simd/lookup.hpp>
#include <weft/simd/small_table.hpp>

namespace weft::detail::inline WEFT_ISA {

template <class Table>
struct ByteLookup {
  static constexpr const char* idiom = "byte table lookup";
  static constexpr int cost = 16;

  WEFT_FUSED explicit ByteLookup(const Param* params) : entries(Table::padded(params)) {}

  WEFT_FUSED auto apply(auto position) const { return simd::look_up_bytes(entries, position); }

  const u8* entries;
};

// T is the type of an entry, and I the unsigned lane of a position.
template <class T, class I, class Table>
struct Gather : OnPacks {
  static constexpr const char* slow_path =
      "a gather, one load for each element; a table of up to 64 bytes, or of 256 one-byte entries, avoids it";
  static constexpr int cost = 64;

  WEFT_FUSED explicit Gather(const Param* params)
      : entries(Table::data(params)),
        last(simd::splat(static_cast<I>(smaller<u64>(Table::size(params) - 1, highest<I>)))) {}

  template <int N>
  WEFT_FUSED simd::Pack<LoadedAs<T>, N> apply(const simd::Pack<I, N>& wanted) const {
    auto positions = simd::map(WEFT_CALL(simd::minimum), wanted, simd::repeated<N>(last));
    if constexpr (ComplexElement<T>) {
      const auto* parts = static_cast<const typename T::value_type*>(entries);
      return {simd::gather(parts, positions, 2), simd::gather(parts + 1, positions, 2)};
    } else {
      return simd::gather(static_cast<const T*>(entries), positions);
    }
  }

  const void* entries;
  simd::Reg<I> last;
};

template <class T, class Table>
struct RegisterLookup {
  using I = UnsignedOf<T>;
  static constexpr const char* idiom = "table in registers";
  // More than it takes, so that the gather beside it is not unrolled.
  static constexpr int cost = 25;

  WEFT_FUSED explicit RegisterLookup(const Param* params)
      : table(Table::data(params), Table::size(params)), last(simd::splat(static_cast<I>(Table::size(params) - 1))) {}

  WEFT_FUSED auto apply(auto position) const { return simd::as<T>(table.at(simd::minimum(position, last))); }

  simd::SmallTable<I> table;
  simd::Reg<I> last;
};

template <class Table, u64 Most>
struct HasAtMost {
  WEFT_FUSED static bool holds(const Param* params) { return Table::size(params) <= Most; }
};

template <class T, class Table, class X, class General>
consteval auto in_registers_or() {
  if constexpr (simd::has_permutes && (Integer<T> || Real<T>) &&
                !(sizeof(T) == 1 && simd::register_bytes == 64 && simd::permutes_bytes)) {
    using I = UnsignedOf<T>;
    return use<Branch<HasAtMost<Table, simd::SmallTable<I>::most_entries>,
                      Call<T, RegisterLookup<T, Table>, Saturated<I, X>>, General>>;
  } else {
    return use<General>;
  }
}

template <class T, class Table, class X>
consteval auto look_up() {
  constexpr int bits = smaller(lane_bits(Interval{0, larger<Big>(X::range.high, 0)}), 64);
  using I = IntegerOf<bits, false>;
  using Gathered = Call<LoadedAs<T>, Gather<T, I, Table>, Saturated<I, X>>;
  if constexpr (sizeof(T) == 1) {
    using Bytes = Finished<Into<T>, AllOf<u8>, Call<u8, ByteLookup<Table>, Saturated<u8, X>>>;
    if constexpr (bits == 8) {
      return in_registers_or<T, Table, X, Bytes>();
    } else {
      return use<Branch<HasAtMost<Table, 256>, Bytes, Gathered>>;
    }
  } else {
    return in_registers_or<T, Table, X, Gathered>();
  }
}

template <class Entry, class L, class T, class Table, class X>
consteval auto integer_rule(Lookup<Entry> /*op*/, Into<L> /*target*/, T /*term*/, Table /*table*/, X /*x*/) {
  using Stored = std::conditional_t<std::same_as<Entry, bool>, u8, Entry>;
  return finish<Into<L>, T, typename decltype(look_up<Stored, Table, X>())::type>();
}

template <class Entry, class T, class Table, class X>
consteval auto floating_rule(Lookup<Entry> /*op*/, T /*term*/, Table /*table*/, X /*x*/) {
  return look_up<Entry, Table, X>();
}

// Several indices

template <int AtPort, int AtParam, class T>
struct StridedEntries : Entries<AtPort, AtParam, T> {
  WEFT_FUSED static u64 length(const Param* params, int k) { return params[AtParam + 1 + 2 * k]; }
  WEFT_FUSED static Index stride(const Param* params, int k) { return from_param<Index>(params[AtParam + 2 + 2 * k]); }
};

template <class T, int Rank, class C, int AtPort, int AtParam>
struct Bind<StridedTable<T, Rank>, C, AtPort, AtParam> {
  using type = StridedEntries<AtPort, AtParam, T>;
};

template <class T, class I, class Table, int... K>
struct GatherByAxes : OnPacks {
  static constexpr const char* slow_path = "a gather, one load for each element";
  static constexpr int cost = 64;

  WEFT_FUSED explicit GatherByAxes(const Param* params)
      : entries(Table::data(params)),
        last{simd::splat(static_cast<I>(smaller<u64>(Table::length(params, K) - 1, highest<I>)))...},
        strides{Table::stride(params, K)...} {}

  template <int N, class... Others>
  WEFT_FUSED simd::Pack<LoadedAs<T>, N> apply(const simd::Pack<I, N>& first, const Others&... others) const {
    const simd::Pack<I, N> wanted[] = {first, others...};
    I positions[sizeof...(K)][static_cast<std::size_t>(N)];
    (simd::store(positions[K], simd::map(WEFT_CALL(simd::minimum), wanted[K], simd::repeated<N>(last[K]))), ...);
    const auto offset = [&](int i)
                            WEFT_FUSED_LAMBDA { return ((static_cast<Index>(positions[K][i]) * strides[K]) + ...); };
    if constexpr (ComplexElement<T>) {
      const auto* parts = static_cast<const typename T::value_type*>(entries);
      return {simd::load_each<N>([&](int i) WEFT_FUSED_LAMBDA { return parts + 2 * offset(i); }),
              simd::load_each<N>([&](int i) WEFT_FUSED_LAMBDA { return parts + 2 * offset(i) + 1; })};
    } else {
      return simd::load_each<N>([&](int i) WEFT_FUSED_LAMBDA { return static_cast<const T*>(entries) + offset(i); });
    }
  }

  const void* entries;
  simd::Reg<I> last[sizeof...(K)];
  Index strides[sizeof...(K)];
};

template <class T, class Table, class... X, int... K>
consteval auto look_up_by_axes(std::integer_sequence<int, K...> /*axes*/) {
  constexpr int bits = smaller(lane_bits(Interval{0, larger<Big>(LaneHolding<8, X...>::range.high, 0)}), 64);
  using I = IntegerOf<bits, false>;
  return use<Call<LoadedAs<T>, GatherByAxes<T, I, Table, K...>, Saturated<I, X>...>>;
}

template <class Entry, class L, class T, class Table, class... X>
consteval auto integer_rule(LookupByAxes<Entry> /*op*/, Into<L> /*target*/, T /*term*/, Table /*table*/, X... /*x*/) {
  using Stored = std::conditional_t<std::same_as<Entry, bool>, u8, Entry>;
  using Found = decltype(look_up_by_axes<Stored, Table, X...>(simd::Upto<sizeof...(X)>()));
  return finish<Into<L>, T, typename Found::type>();
}

template <class Entry, class T, class Table, class... X>
consteval auto floating_rule(LookupByAxes<Entry> /*op*/, T /*term*/, Table /*table*/, X... /*x*/) {
  return look_up_by_axes<Entry, Table, X...>(simd::Upto<sizeof...(X)>());
}

}  // namespace weft::detail::inline WEFT_ISA
