// Convolver. The first taps are filtered directly, so there is no latency. The rest lie in levels of partitions, each
// level's eight times as long as those before, and are filtered by overlap and save.
//
// Time goes in ticks of head_taps samples, counted from the start of the stream. A level transforms a block at the tick
// that completes it. Its first tap comes later than that, and its products are spread over the ticks between.
//
// Two blocks of n reals are one block of n complex numbers. Twisted by the 4n-th roots of unity, those convolve modulo
// x^2n + 1, which wraps only into the half that is thrown away. So no spectrum needs untangling.
#include <algorithm>
#include <cmath>
#include <vector>
#include <weft/fft/states.hpp>

#include "root_table.hpp"
#include "routines.hpp"
#include "transform.hpp"

namespace weft::detail {
namespace {

using namespace spectra;

constexpr Index growth = 8;
constexpr Index partitions_before_a_level = 10;
// With fewer, a level's transforms cost more than its longer partitions save.
constexpr Index least_partitions_of_a_level = 3;

// A channel's row starts with its samples, whose ring has its last tick before it again, and then its sums.
constexpr Index samples_at = head_taps;
constexpr Index sums_at(Index ring) { return samples_at + 2 * ring; }

template <class T>
void check(View<const T, 2> responses) {
  const Index taps = responses.shape()[1];
  if (taps < 1 || taps > longest_transform)
    refuse("the length of a Convolver's response must be 1 to %d, not %d", longest_transform, taps);
  for (Index i = 0; i < responses.size(); ++i) {
    if (!std::isfinite(responses.data()[i]))
      refuse("a Convolver's response must be finite, and its tap %d is not", i % taps);
  }
}

template <class T>
void fill_twists(T* twists, Index size) {
  const RootTable roots(4 * size);
  for (Index j = 0; j < size; ++j) {
    T* const place = twists + j + j / head_taps * head_taps;
    place[0] = static_cast<T>(roots[j].re);
    place[head_taps] = static_cast<T>(-roots[j].im);
  }
}

template <class T>
const spectra::Routines<T>& widest_routines() {
  return routines_for<T>(widest_register_bytes());
}

Index place_in_ring(u64 position, Index length) { return static_cast<Index>(position & static_cast<u64>(length - 1)); }

}  // namespace

template <Real T>
ConvolverState<T>::ConvolverState(View<const T, 2> responses, Index channels) {
  check(responses);
  const auto [rows, taps] = responses.shape();
  head_ = std::min(taps, head_taps);
  const Index row_length = lay_out(taps);
  channels_ = Tensor<T, 2>(channels, row_length);
  // Large zeroed memory is mapped only when it is first written to, which must not be in a callback.
  reset();

  Index twists = 0, work_bytes = 0;
  response_pitch_ = head_taps;
  for (int i = 0; i < level_count_; ++i) {
    Level& level = levels_[i];
    plans_[i] = plan_fft<T>(level.size, Transforms::OfComplex);
    work_bytes = std::max(work_bytes, work_bytes_for(plan_in(plans_[i]), Transform::Fft, 1));
    level.spectra_at = std::exchange(response_pitch_, response_pitch_ + 2 * level.size * level.partitions);
  }
  for (int i = 0; i < level_count_; ++i)
    levels_[i].twists_at = rows * response_pitch_ + std::exchange(twists, twists + 2 * levels_[i].size);
  constants_ = Buffer(static_cast<std::size_t>(rows * response_pitch_ + twists) * sizeof(T));
  if (constants_.data() == nullptr) refuse("there is not enough memory for a response of %d taps", taps);
  if (rows == 1) response_pitch_ = 0;
  work_ = Tensor<u8>(staging_bytes<T>(ring_) + work_bytes);
  transform_taps(responses);
}

// Returns the length of a channel's row.
template <Real T>
Index ConvolverState<T>::lay_out(Index taps) {
  ring_ = head_taps;
  for (Index size = head_taps, first = head_taps; first < taps; size *= growth) {
    const Index next = first + partitions_before_a_level * size;
    const bool is_last = level_count_ + 1 == most_levels || taps < next + least_partitions_of_a_level * growth * size;
    const Index partitions = is_last ? (taps - first + size - 1) / size : partitions_before_a_level;
    levels_[level_count_++] = {size, first, partitions, 0, 0, 0, 0, 0};
    first += partitions * size;
    ring_ = size;
  }
  Index length = sums_at(ring_) + ring_;
  for (int i = 0; i < level_count_; ++i) {
    Level& level = levels_[i];
    level.products_at = length;
    level.history_at = length + 2 * level.size;
    length = level.history_at + 2 * level.size * level.partitions;
  }
  return length;
}

template <Real T>
T* ConvolverState<T>::constants_of(Index channel) const noexcept {
  return reinterpret_cast<T*>(constants_.data()) + channel * response_pitch_;
}

template <Real T>
void ConvolverState<T>::transform_taps(View<const T, 2> responses) {
  const auto [rows, taps] = responses.shape();
  for (Index row = 0; row < rows; ++row) std::copy_n(&responses(row, 0), head_, constants_of(row));
  for (int i = 0; i < level_count_; ++i) {
    const Level& level = levels_[i];
    fill_twists(constants_of(0) + level.twists_at, level.size);
    std::vector<T> block(static_cast<std::size_t>(2 * level.size));
    for (Index row = 0; row < rows; ++row) {
      for (Index p = 0; p < level.partitions; ++p) {
        // With the inverse transform's scale.
        for (Index j = 0, tap = level.first_tap + p * level.size; j < level.size; ++j, ++tap)
          block.data()[j] = tap < taps ? responses(row, tap) / static_cast<T>(level.size) : 0;
        transform_block(i, constants_of(row) + level.spectra_at, p, block.data(), block.data() + level.size);
      }
    }
  }
}

template <Real T>
void ConvolverState<T>::transform_block(int i, T* spectra, Index slot, const T* earlier, const T* later) noexcept {
  const Level& level = levels_[i];
  const spectra::Routines<T>& routines = widest_routines<T>();
  T* const line = reinterpret_cast<T*>(work_.data());
  routines.twist(line, earlier, later, constants_of(0) + level.twists_at, level.size);
  transform(plan_in(plans_[i]), Transform::Fft, {line, line}, reinterpret_cast<std::byte*>(line + 2 * ring_));
  routines.keep_spectrum(spectra, slot, line, level.size, level.partitions);
}

template <Real T>
void ConvolverState<T>::run_level(int i) noexcept {
  Level& level = levels_[i];
  const Index size = level.size, tick = place_in_ring(position_, size) / head_taps;
  const Index ticks = (level.first_tap - size) / head_taps + 1;
  if (tick >= ticks) return;
  const spectra::Routines<T>& routines = widest_routines<T>();
  const auto first_bin_of = [&](Index t) {
    return t == ticks ? size : t == 0 ? 0 : size / head_taps * t / ticks * head_taps;
  };
  const Index first = first_bin_of(tick), bins = first_bin_of(tick + 1) - first, kept = 2 * first * level.partitions;
  if (tick == 0) level.newest = (level.newest == 0 ? level.partitions : level.newest) - 1;
  for (Index c = 0; c < channels_.shape()[0]; ++c) {
    T* const row = &channels_(c, 0);
    T* const products = row + level.products_at;
    if (tick == 0) {
      const Index later = place_in_ring(position_ - static_cast<u64>(size), 2 * ring_);
      const Index earlier = (later == 0 ? 2 * ring_ : later) - size;
      transform_block(i, row + level.history_at, level.newest, row + samples_at + earlier, row + samples_at + later);
    }
    routines.sum_products(products + 2 * first, constants_of(c) + level.spectra_at + kept,
                          row + level.history_at + kept, bins, level.partitions, level.newest);
    if (tick + 1 < ticks) continue;
    // With the parts swapped before and after, the forward transform is the inverse one.
    transform(plan_in(plans_[i]), Transform::Fft, {products, products}, reinterpret_cast<std::byte*>(work_.data()));
    const T* const twists = constants_of(0) + level.twists_at;
    const Index at = place_in_ring(position_, ring_), before_wrap = std::min(size, ring_ - at);
    routines.untwist_and_add(row + sums_at(ring_) + at, products, twists, before_wrap);
    if (before_wrap < size)
      routines.untwist_and_add(row + sums_at(ring_), products + 2 * before_wrap, twists + 2 * before_wrap,
                               size - before_wrap);
  }
}

template <Real T>
void ConvolverState<T>::filter(const Exchange<T>& block) noexcept {
  const spectra::Routines<T>& routines = widest_routines<T>();
  for (Index done = 0; done < block.frames;) {
    const Index from = place_in_ring(position_, head_taps), count = std::min(head_taps - from, block.frames - done);
    const Index tick_at = place_in_ring(position_, 2 * ring_) - from;
    const bool ends_tick = from + count == head_taps;
    for (Index c = 0; c < channels_.shape()[0]; ++c) {
      T* const row = &channels_(c, 0);
      T* const line = row + samples_at + tick_at;
      T* const sums = row + sums_at(ring_) + (tick_at & (ring_ - 1));
      T* const out = block.out + c * block.frames + done;
      std::copy_n(block.in + c * block.in_pitch + done, count, line + from);
      T results[head_taps];
      routines.filter_head(count == head_taps ? out : results, line, sums, constants_of(c), head_, from, from + count);
      if (count < head_taps) std::copy_n(results + from, count, out);
      if (ends_tick) std::fill_n(sums, head_taps, T{0});
      if (ends_tick && tick_at + head_taps == 2 * ring_) std::copy_n(line, head_taps, row);
    }
    done += count;
    position_ += static_cast<u64>(count);
    for (int i = 0; i < level_count_ && ends_tick; ++i) run_level(i);
  }
}

template <Real T>
void ConvolverState<T>::reset() noexcept {
  std::ranges::fill(channels_, T{0});
  position_ = 0;
}

template class ConvolverState<float>;
template class ConvolverState<double>;

}  // namespace weft::detail
