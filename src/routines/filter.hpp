// Filters whose sums have the samples' lane, or 16 bits for bytes. Several registers of sums take one term after
// another.
#pragma once

#include <weft/simd/floating.hpp>

#include "filter_short.hpp"
#include "filter_terms.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// For rows shorter than a register.
template <class Sum, class Sample, class Tap = Sample>
void filter_each(Filter filter, std::byte* to, const std::byte* from, Index length) {
  const auto* const taps = static_cast<const std::byte*>(filter.taps);
  for (Index i = 0; i < length; ++i) {
    const auto product = [&](int k) WEFT_FUSED_LAMBDA {
      const auto sample = static_cast<Sum>(get<Sample>(from + i * size_of<Sample> + filter.offsets[k]));
      const auto tap = static_cast<Sum>(get<Tap>(taps + k * size_of<Tap>));
      if constexpr (Real<Sum>) {
        return simd::opaque(sample * tap);
      } else {
        // 1U keeps 16-bit factors from becoming signed.
        return static_cast<Sum>(1U * sample * tap);
      }
    };
    Sum sum = filter.continues ? static_cast<Sum>(get<Sum>(to + i * size_of<Sum>) + product(0)) : product(0);
    for (int k = 1; k < filter.count; ++k) sum = static_cast<Sum>(sum + product(k));
    put(to + i * size_of<Sum>, sum);
  }
}

// The sums of N results, in lanes of T.
template <class T, class Sample, int N>
class FilterSums {
  using Values = simd::Pack<T, N>;

 public:
  WEFT_FUSED FilterSums(const std::byte* from, const Values& start) : sums(start), from_(from) {}

  WEFT_FUSED void add_first(const Summand<T>& term) {
    if (term.form == Form::Sum && Integer<T>) {
      sums = each(plus, at(term.a), at(term.b));
    } else if (term.form == Form::Difference && Integer<T>) {
      sums = each(minus, at(term.a), at(term.b));
    } else {
      sums = term.form == Form::Add ? at(term.a) : times(at(term.a), term);
    }
  }

  WEFT_FUSED void add(const Summand<T>& term) {
    switch (term.form) {
      case Form::Add:
        return take(plus, at(term.a));
      case Form::Subtract:
        return take(minus, at(term.a));
      case Form::Multiple:
        return take(plus, times(at(term.a), term));
      default:
        return add_special(term);
    }
  }

  Values sums;

 private:
  static constexpr auto plus = [](auto a, auto b) WEFT_FUSED_LAMBDA { return a + b; };
  static constexpr auto minus = [](auto a, auto b) WEFT_FUSED_LAMBDA { return a - b; };

  WEFT_FUSED void add_special(const Summand<T>& term) {
    if constexpr (Real<T>) {
      // The product is exact, so fusing it changes nothing.
      if constexpr (fuses_exact_products) {
        sums = each([&](auto sum, auto x)
                        WEFT_FUSED_LAMBDA { return simd::fused_multiply_add(x, simd::splat(term.weight), sum); },
                    sums, at(term.a));
      }
    } else if (term.form == Form::Sum) {
      take(plus, each(plus, at(term.a), at(term.b)));
    } else if (term.form == Form::Difference) {
      take(plus, each(minus, at(term.a), at(term.b)));
    } else if constexpr (multiplies_bytes<Sample>) {
      const auto weight = simd::repeated<N>(simd::splat(static_cast<Sample>(term.b)));
      const auto products = [&]() WEFT_FUSED_LAMBDA {
        return simd::as<T>(simd::map_halves(WEFT_CALL(simd::multiply_wide_low), WEFT_CALL(simd::multiply_wide_high),
                                            simd::load<Sample, N>(address(term.a)), weight));
      };
      term.form == Form::ByteMultiple ? take(plus, products()) : take(minus, products());
    } else if (term.form == Form::MultipleOfSum) {
      take(plus, times(each(plus, at(term.a), at(term.b)), term));
    } else if (term.form == Form::MultipleOfDifference) {
      take(plus, times(each(minus, at(term.a), at(term.b)), term));
    } else if constexpr (simd::on_neon) {
      take(plus, each([&](auto a, auto b) WEFT_FUSED_LAMBDA { return (a + b) << simd::splat(term.weight); }, at(term.a),
                      at(term.b)));
    }
  }

  WEFT_FUSED static Values each(const auto& function, const auto&... packs) { return simd::map(function, packs...); }
  WEFT_FUSED void take(const auto& function, const Values& values) { sums = each(function, sums, values); }
  [[nodiscard]] WEFT_FUSED Values at(Index offset) const {
    return simd::load_as<T, N>(reinterpret_cast<const Sample*>(address(offset)));
  }
  // Else GCC loads and multiplies before it knows the form, and can then neither accumulate nor keep to the registers.
  [[nodiscard]] WEFT_FUSED const std::byte* address(Index offset) const { return simd::known_late(from_ + offset); }
  WEFT_FUSED static Values times(const Values& values, const Summand<T>& term) {
    return each([&](auto x) WEFT_FUSED_LAMBDA { return simd::multiply(x, simd::splat(term.weight)); }, values);
  }

  const std::byte* from_;
};

// x86 multiplies floats on other ports than it adds them, so a tap of 1 saves nothing, and needs no test.
template <Real T>
void filter_floats(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  const auto sum_of = [own = filter]<int N>(Count<N> /*results*/, std::byte* out,
                                            const std::byte* in) WEFT_FUSED_LAMBDA {
    const auto products = [&](Index k) WEFT_FUSED_LAMBDA {
      const auto tap = simd::repeated<N>(simd::splat(get<T>(static_cast<const T*>(own.taps) + k)));
      return simd::map(WEFT_CALL(simd::multiply), simd::load<T, N>(simd::known_late(in + own.offsets[k])), tap);
    };
    auto sums = products(0);
    if (own.continues) sums = simd::map(WEFT_CALL(simd::add), simd::load<T, N>(out), sums);
    for (Index k = 1; k < own.count; ++k) sums = simd::map(WEFT_CALL(simd::add), sums, products(k));
    simd::store(out, sums);
  };
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    cover_totals<8, lanes<T>, size_of<T>>(out, length, filter.continues, [&](auto n, Index i) WEFT_FUSED_LAMBDA {
      sum_of(Count<n * simd::width<T>>{}, out + i * size_of<T>, in + i * size_of<T>);
    });
  });
}

template <class T, class Sample>
void filter_by_terms(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  using Tap = std::conditional_t<sizeof(Sample) == 1, i16, T>;
  // Only x86 multiplies 64-bit lanes faster than single elements.
  constexpr bool vectors = !std::same_as<T, Big> && (!std::same_as<T, u64> || simd::on_x86);
  if constexpr (has_short_filters<T> && std::same_as<T, Sample>) {
    if (filter_short<T>(filter, to, from, length, rows)) return;
  }
  if constexpr (simd::on_x86 && Real<T>) {
    if (length >= lanes<T>) return filter_floats<T>(filter, to, from, length, rows);
  } else if constexpr (vectors) {
    if (length >= lanes<Sample>) {
      Summand<T> terms[most_taps];
      const Summand<T>* const end = list_terms<T, Sample, Tap>(filter, terms);
      const bool continues = filter.continues;
      // Any other first term starts from zeros.
      const bool starts = !continues && end != terms && (Real<T> || terms[0].form <= Form::Difference);
      constexpr int most = (simd::on_neon && Integer<T> ? 16 : 8) * sizeof(Sample) / sizeof(T);
      return for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
        cover_totals<most, lanes<Sample>, size_of<T>>(out, length, continues, [&](auto n, Index i) WEFT_FUSED_LAMBDA {
          constexpr int count = n * simd::width<Sample>;
          FilterSums<T, Sample, count> sums(in + i * size_of<Sample>, simd::Pack<T, count>{});
          const Summand<T>* term = terms;
          if (starts) {
            sums.add_first(*term++);
          } else if (continues) {
            sums.sums = simd::load<T, count>(out + i * size_of<T>);
          }
          for (; term != end; ++term) sums.add(*term);
          simd::store(out + i * size_of<T>, sums.sums);
        });
      });
    }
  }
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    filter_each<T, Sample, Tap>(filter, out, in, length);
  });
}

template <class T>
consteval FilterRoutines::Apply filter_routine() {
  if constexpr (sizeof(T) == 1) {
    return nullptr;
  } else {
    return filter_by_terms<WrappingLane<T>, WrappingLane<T>>;
  }
}

template <class Sample>
void filter_bytes(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  if constexpr (simd::has_blocks && std::same_as<Sample, u8>) {
    if (filter_byte_pairs<Sample>(filter, to, from, length, rows)) return;
  }
  filter_by_terms<u16, Sample>(filter, to, from, length, rows);
}

// Each product is (ac - bd) + (ad + bc)i: the samples times (c, c), plus the samples with parts swapped times (-d, d).
inline void filter_complex(const Filter& filter, const Cursor& to, const Cursor& from, Index length, Index rows) {
  const auto* const taps = static_cast<const float*>(filter.taps);
  const auto sum_of = [&]<int N>(Count<N> /*floats*/, std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    const auto products = [&](Index k) WEFT_FUSED_LAMBDA {
      const auto real = simd::splat(get<float>(taps + 2 * k));
      const auto imaginary = simd::as<float>(simd::bits(simd::splat(get<float>(taps + 2 * k + 1))) ^
                                             simd::tabulate<u32>([](int i) { return i % 2 == 0 ? 1U << 31 : 0; }));
      return simd::map(
          [&](Reg<float> x) WEFT_FUSED_LAMBDA {
            return simd::multiply(x, real) +
                   simd::multiply(simd::shuffle(x, x, [](int i) { return i ^ 1; }), imaginary);
          },
          simd::load<float, N>(in + filter.offsets[k]));
    };
    auto sums = products(0);
    if (filter.continues) sums = simd::map(WEFT_CALL(simd::add), simd::load<float, N>(out), sums);
    for (Index k = 1; k < filter.count; ++k) sums = simd::map(WEFT_CALL(simd::add), sums, products(k));
    simd::store(out, sums);
  };
  for_each_row(to, from, rows, [&](std::byte* out, const std::byte* in) WEFT_FUSED_LAMBDA {
    if (length < lanes<float>) {
      for (Index i = 0; i < length * size_of<float>; i += size_of<c32>) sum_of(Count<2>{}, out + i, in + i);
      return;
    }
    cover_totals<4, lanes<float>, size_of<float>>(
        out, length, filter.continues, [&](auto n, Index i) WEFT_FUSED_LAMBDA {
          sum_of(Count<n * simd::width<float>>{}, out + i * size_of<float>, in + i * size_of<float>);
        });
  });
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
