// Filter design: sections for an Iir, taps for a Fir, windows, and their frequency response.
#pragma once

#include <weft/weft.hpp>
// After weft.hpp, whose check of the platform must come first.
#include <weft/design/filters.hpp>

namespace weft::detail {

template <class Tag>
concept WindowTag = OneOf<const Tag, decltype(periodic), decltype(symmetric)>;

template <WindowTag Tag>
inline constexpr WindowEnds ends_for =
    std::same_as<const Tag, decltype(periodic)> ? WindowEnds::Periodic : WindowEnds::Symmetric;

}  // namespace weft::detail

namespace weft::design {

// A periodic window suits spectra, and a symmetric one taps.
using weft::periodic;
using weft::symmetric;

template <detail::WindowTag Tag>
[[nodiscard]] WEFT_INLINE Tensor<double> hann(std::ptrdiff_t n, Tag /*ends*/) {
  return detail::cosine_window(n, detail::ends_for<Tag>, 0.5, 0.5, 0);
}
template <detail::WindowTag Tag>
[[nodiscard]] WEFT_INLINE Tensor<double> hamming(std::ptrdiff_t n, Tag /*ends*/) {
  return detail::cosine_window(n, detail::ends_for<Tag>, 0.54, 0.46, 0);
}
template <detail::WindowTag Tag>
[[nodiscard]] WEFT_INLINE Tensor<double> blackman(std::ptrdiff_t n, Tag /*ends*/) {
  return detail::cosine_window(n, detail::ends_for<Tag>, 0.42, 0.5, 0.08);
}
template <detail::WindowTag Tag>
[[nodiscard]] WEFT_INLINE Tensor<double> kaiser(std::ptrdiff_t n, double beta, Tag /*ends*/) {
  return detail::kaiser_window(n, detail::ends_for<Tag>, beta);
}

template <Expression Weights>
[[nodiscard]] WEFT_INLINE Tensor<double> firwin(std::ptrdiff_t count, Band band, double rate, const Weights& window) {
  static_assert(rank_v<const Weights&> == 1, "weft: firwin's window has rank 1, with a value for each tap");
  const Tensor<double> weights(window);
  return detail::windowed_sinc(count, band, rate, weights);
}

// The complex gain of n x 6 sections, or of taps, at each frequency.
template <Expression Filter, Expression Frequencies>
[[nodiscard]] WEFT_INLINE Tensor<std::complex<double>> response(const Filter& filter, const Frequencies& hz,
                                                                double rate) {
  static_assert(rank_v<const Filter&> <= 2, "weft: response takes taps of rank 1, or n x 6 sections");
  static_assert(rank_v<const Frequencies&> == 1, "weft: response takes frequencies of rank 1");
  const Tensor<double> frequencies(hz);
  if constexpr (rank_v<const Filter&> == 1) {
    const Tensor<std::complex<double>> taps(filter);
    return detail::response_of_taps(taps, frequencies, rate);
  } else {
    const Tensor<double, 2> sections(filter);
    return detail::response_of_sections(sections, frequencies, rate);
  }
}

template <Expression Frequencies>
[[nodiscard]] WEFT_INLINE Tensor<std::complex<double>> response(const Section& section, const Frequencies& hz,
                                                                double rate) {
  return design::response(view(section.data(), Shape{1, 6}), hz, rate);
}

}  // namespace weft::design
