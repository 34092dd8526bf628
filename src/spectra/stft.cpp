// Stft. A line holds the latest frame, and a total the sum of the frames so far, from the next sample to go out.
#include <algorithm>
#include <cmath>
#include <vector>
#include <weft/fft/states.hpp>

#include "routines.hpp"

namespace weft::detail {
namespace {

using namespace spectra;

template <class T>
Index padded(Index count) {
  return in_cache_lines(count * Index{sizeof(T)}) / Index{sizeof(T)};
}

template <class T>
Index checked_length(View<const T> window, Index hop) {
  if (window.empty() || window.size() > longest_transform)
    refuse("the length of an Stft's window must be 1 to %d, not %d", longest_transform, window.size());
  if (hop < 1 || hop > window.size())
    refuse("an Stft's hop must be from 1 to its window's length of %d, not %d", window.size(), hop);
  for (Index i = 0; i < window.size(); ++i) {
    if (!std::isfinite(window(i))) refuse("an Stft's window must be finite, and its value %d is not", i);
  }
  return window.size();
}

// The window over the sum of the squares that overlap there.
template <class T>
void fill_synthesis(T* synthesis, View<const T> window, Index hop) {
  std::vector<double> sums(static_cast<std::size_t>(hop));
  const auto sum_at = [&](Index i) -> double& { return sums[static_cast<std::size_t>(i % hop)]; };
  for (Index i = 0; i < window.size(); ++i) sum_at(i) += static_cast<double>(window(i)) * window(i);
  const auto [least, most] = std::ranges::minmax(sums);
  if (!(least > 0 && least >= 1e-12 * most && std::isfinite(most)))
    refuse("an Stft's window leaves some samples no weight at a hop of %d; shorten the hop or change the window", hop);
  for (Index i = 0; i < window.size(); ++i) synthesis[i] = static_cast<T>(window(i) / sum_at(i));
}

template <class T>
const spectra::Routines<T>& routines_of(const Buffer& plan) {
  return routines_for<T>(plan_of<T>(plan_in(plan)).widest_bytes);
}

}  // namespace

template <Real T>
StftState<T>::StftState(View<const T> window, Index hop, Index channels)
    : length_(checked_length(window, hop)),
      hop_(hop),
      plan_(plan_fft<T>(length_, Transforms::OfReals)),
      windows_(2, padded<T>(length_)),
      lines_(channels, padded<T>(length_)),
      frames_(lines_.shape()),
      totals_(channels, padded<T>(length_) + padded<T>(hop)),
      bins_(channels, padded<std::complex<T>>(length_ / 2 + 1)),
      work_(work_bytes_for(plan_in(plan_), Transform::Rfft, channels)) {
  std::ranges::copy(window, &windows_(0, 0));
  fill_synthesis(&windows_(1, 0), window, hop);
}

template <Real T>
void StftState<T>::run(Transform kind) noexcept {
  const Index frame_bytes = frames_.shape()[1] * Index{sizeof(T)}, bin_bytes = 2 * bins_pitch() * Index{sizeof(T)};
  const Index channels = frames_.shape()[0];
  const Lines lines = kind == Transform::Rfft ? Lines{bins_.data(), frames_.data(), channels, bin_bytes, frame_bytes}
                                              : Lines{frames_.data(), bins_.data(), channels, frame_bytes, bin_bytes};
  transform(plan_in(plan_), kind, lines, reinterpret_cast<std::byte*>(work_.data()));
}

template <Real T>
bool StftState<T>::advance(const Exchange<T>& block, Index& done) noexcept {
  const Index count = std::min(hop_ - filled_, block.frames - done);
  const auto [channels, pitch] = lines_.shape();
  for (Index c = 0; c < channels; ++c) {
    std::copy_n(block.in + c * block.in_pitch + done, count, &lines_(c, length_ - hop_ + filled_));
    if (block.out != nullptr) std::copy_n(&totals_(c, filled_), count, block.out + c * block.frames + done);
  }
  done += count;
  filled_ += count;
  if (filled_ < hop_) return false;
  filled_ = 0;
  for (Index c = 0; c < channels; ++c) {
    T* const line = &lines_(c, 0);
    routines_of<T>(plan_).weigh(&frames_(c, 0), line, windows_.data(), pitch);
    std::copy(line + hop_, line + length_, line);
  }
  run(Transform::Rfft);
  return true;
}

template <Real T>
void StftState<T>::resynthesise() noexcept {
  run(Transform::Irfft);
  for (Index c = 0; c < frames_.shape()[0]; ++c)
    routines_of<T>(plan_).overlap_add(&totals_(c, 0), &frames_(c, 0), &windows_(1, 0), frames_.shape()[1], hop_);
}

template <Real T>
void StftState<T>::drop_bins() noexcept {
  for (Index c = 0; c < totals_.shape()[0]; ++c) {
    T* const total = &totals_(c, 0);
    std::copy(total + hop_, total + hop_ + length_, total);
  }
}

template <Real T>
void StftState<T>::reset() noexcept {
  std::ranges::fill(lines_, T{0});
  std::ranges::fill(totals_, T{0});
  filled_ = 0;
}

template class StftState<float>;
template class StftState<double>;

}  // namespace weft::detail
