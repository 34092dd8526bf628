// A filter's taps as the cheapest terms that give the same sums.
#pragma once

#include "rows.hpp"

namespace weft::detail::inline WEFT_ISA::vector_routines {

// What a term adds to the sums, of the samples at `a` and `b`. Those up to Difference can also start them.
enum class Form : u8 {
  Add,
  Subtract,
  Multiple,
  Sum,
  Difference,
  MultipleOfSum,
  MultipleOfDifference,
  ShiftedSum,        // the weight is a count of bits
  ByteMultiple,      // `b` is the weight, which fits a sample
  ByteMultipleLess,  // ... and its product is subtracted
  ExactMultiple,
};

template <class T>
struct Summand {
  Index a, b;  // in bytes from the first sample
  T weight;
  Form form;
};

template <class Sample>
inline constexpr bool multiplies_bytes = simd::on_neon && sizeof(Sample) == 1;
inline constexpr bool fuses_exact_products = simd::on_neon;

template <class T, class Sample, class Tap>
WEFT_FUSED Summand<T> single_term(Index offset, Tap tap) {
  const auto weight = static_cast<T>(tap);
  Summand<T> term = {offset, 0, weight,
                     weight == T{1}                 ? Form::Add
                     : weight == static_cast<T>(-1) ? Form::Subtract
                                                    : Form::Multiple};
  if constexpr (Real<T>) {
    // A zero cannot be left out: it turns infinity into NaN.
    if (fuses_exact_products && weight == 0) term.form = Form::ExactMultiple;
  } else if constexpr (multiplies_bytes<Sample>) {
    term.b = tap < 0 ? -tap : tap;
    if (term.b > 1 && term.b <= highest<Sample>) term.form = tap < 0 ? Form::ByteMultipleLess : Form::ByteMultiple;
  }
  return term;
}

// Floats keep their order. Integers lose their zeros, and taps that mirror each other share a product. Returns the end.
template <class T, class Sample, class Tap>
Summand<T>* list_terms(const Filter& filter, Summand<T>* terms) {
  const auto tap_at = [&](int k) WEFT_FUSED_LAMBDA { return get<Tap>(static_cast<const Tap*>(filter.taps) + k); };
  if constexpr (Real<T>) {
    for (int k = 0; k < filter.count; ++k) *terms++ = single_term<T, Sample>(filter.offsets[k], tap_at(k));
  } else {
    for (int k = 0, mirror = filter.count - 1; k <= mirror; ++k, --mirror) {
      const auto weight = static_cast<T>(tap_at(k));
      const auto other = static_cast<T>(tap_at(mirror));
      const Index a = filter.offsets[k];
      const Index b = filter.offsets[mirror];
      const bool pairs = k < mirror && weight != 0 && (!multiplies_bytes<Sample> || weight == 1 || other == 1);
      if (pairs && weight == other) {
        const bool shifts = simd::on_neon && weight > 1 && (weight & (weight - 1)) == 0;
        *terms++ = shifts ? Summand<T>{a, b, static_cast<T>(__builtin_ctzll(weight)), Form::ShiftedSum}
                          : Summand<T>{a, b, weight, weight == 1 ? Form::Sum : Form::MultipleOfSum};
      } else if (pairs && static_cast<T>(weight + other) == 0) {
        *terms++ = other == 1 ? Summand<T>{b, a, other, Form::Difference}
                              : Summand<T>{a, b, weight, weight == 1 ? Form::Difference : Form::MultipleOfDifference};
      } else {
        if (weight != 0) *terms++ = single_term<T, Sample>(a, tap_at(k));
        if (other != 0 && k < mirror) *terms++ = single_term<T, Sample>(b, tap_at(mirror));
      }
    }
  }
  return terms;
}

}  // namespace weft::detail::inline WEFT_ISA::vector_routines
