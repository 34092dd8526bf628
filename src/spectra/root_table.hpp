// All the roots of unity of one order, from two tables of about its square root's length.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "roots.hpp"

namespace weft::detail::spectra {

class RootTable {
 public:
  // A fine angle is under a fiftieth of a turn, so that it adds little to the coarse root's one rounding.
  explicit RootTable(Index order) {
    const int bits = static_cast<int>(std::bit_width(static_cast<u64>(order)));
    shift_ = std::max(std::min(bits / 2, bits - 7), 0);
    coarse_.reserve(static_cast<std::size_t>(order >> shift_) + 1);
    fine_.reserve(std::size_t{1} << shift_);
    for (Index k = 0; k < order; k += Index{1} << shift_) coarse_.push_back(unit_root(k, order));
    for (Index k = 0; k < Index{1} << shift_; ++k)
      fine_.push_back(excess_at(quarter_turn * (static_cast<double>(4 * k) / static_cast<double>(order))));
  }

  // e^(-2 pi i k / order), for k below the order.
  Root operator[](Index k) const {
    // As vectors, since GCC fuses a complex product of scalars even when told to contract nothing.
    using Two [[gnu::vector_size(16)]] = double;
    const Root a = coarse_[static_cast<std::size_t>(k >> shift_)];
    const Root b = fine_[static_cast<std::size_t>(k) & (fine_.size() - 1)];
    const Two root = Two{a.re, a.im} + (Two{a.re, a.im} * b.re + Two{a.im, -a.re} * b.im);
    return {root[0], root[1]};
  }

 private:
  int shift_;
  std::vector<Root> coarse_, fine_;
};

}  // namespace weft::detail::spectra
