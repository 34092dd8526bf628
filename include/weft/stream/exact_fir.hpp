// The inside of a Fir of integers. Its output is lazy, since no element type holds every exact sum. The usual ones fit
// int32 or int64, and are computed when the block arrives.
#pragma once

#include <weft/stream/cadence.hpp>
#include <weft/stream/ring.hpp>

namespace weft::detail {

inline namespace WEFT_ISA {

template <class T, class Sum, int Rank, bool Early>
struct PolyphaseFiltering : Filtering<T, 1> {
  static constexpr bool may_be_ready = Early;

  PolyphaseSettings phases;
  bool has_taps_for_each;
  Leaf<Sum, Rank> ready;

  WEFT_FUSED void describe(Source& source) const {
    if (ready.data != nullptr) {
      set_kind(source, filtered_kind, this->axis,
               FilteredSettings{phases.rate, phases.outputs, ready.data, sizeof(Sum)});
    } else if (phases.rate.up == 1 && phases.rate.down == 1 && !has_taps_for_each) {
      Filtering<T, 1>::describe(source);
    } else {
      set_kind(source, has_taps_for_each ? polyphase_each_kind : polyphase_kind, this->axis, phases);
    }
  }
};

// The samples are of type Sample, though they may be kept in a wider one.
template <class Sample, bool Early, class Kept, int Rank, class Tap, class Sum>
WEFT_FUSED auto filtered_in_phases(const View<const Kept, Rank>& samples, const View<const Tap>& taps,
                                   const PolyphaseSettings& phases, bool has_taps_for_each,
                                   const View<const Sum, Rank>& ready) {
  const PolyphaseFiltering<StorageOf<Tap>, Sum, Rank, Early> settings{
      {leaf_of(taps), Rank - 1}, phases, has_taps_for_each, leaf_of(ready)};
  if constexpr (std::same_as<Sample, Kept>) {
    return expression(sourced<Whole>(settings, node_of(samples)));
  } else {
    return expression(sourced<Whole>(settings, node_of(cast<Sample>(samples, wrap))));
  }
}

}  // namespace WEFT_ISA

// Each part of the samples meets each part of the taps in a real filter.
template <class Sample, class Tap, int Rank>
class ExactFir {
  using SamplePart = typename PartType<Sample>::type;
  using TapPart = typename PartType<Tap>::type;
  static constexpr bool is_short = within(hull(values_of<SamplePart>, values_of<TapPart>), values_of<i16>);
  static constexpr bool is_early = within(hull(values_of<SamplePart>, values_of<TapPart>), values_of<i32>);
  using Kept = std::conditional_t<is_short, i16, std::conditional_t<is_early, i32, SamplePart>>;
  using Factor = std::conditional_t<is_early, Kept, std::conditional_t<std::same_as<Tap, int24>, i32, TapPart>>;
  using Sum = std::conditional_t<is_short, i32, i64>;
  static constexpr Index kept_bytes = is_early ? sizeof(Kept) : 0;
  static constexpr Index largest_sample = is_early ? static_cast<Index>(values_of<SamplePart>.high) + 1 : 0;

 public:
  WEFT_INLINE ExactFir(const FirSizes& sizes, const Cadence& cadence)
      : plan_(plan_whole_fir(sizes, kept_bytes, largest_sample)),
        factors_(2, parts_in<Tap>, sizes.sets * plan_.rows * plan_.width),
        ring_({sizes.channels, sizes.max_block, plan_.width - 1, plan_.width - 1 + sizes.max_block, whole_fir_overrun}),
        sums_(is_early ? parts_in<Sample> * parts_in<Tap> : 0, sizes.channels,
              smaller(cadence.most_outputs(sizes.max_block), most_early_outputs) + whole_fir_overrun) {}
  WEFT_INLINE_COPIES(ExactFir);

  WEFT_INLINE void set_taps(const Tensor<Tap, 2>& taps, const Cadence& cadence) {
    coming_ = 1 - latest_;
    const Index up = cadence.rate().up;
    for (Index part = 0; part < parts_in<Tap>; ++part) {
      Factor* const factors = &factors_(coming_, part, 0);
      for (Index set = 0; set < plan_.sizes.sets; ++set) {
        for (Index k = 0; k < plan_.sizes.taps; ++k) {
          factors[(set * plan_.rows + k % up + 1) * plan_.width - 1 - k / up] =
              reinterpret_cast<const TapPart*>(&taps(set, k))[part];
        }
      }
      gains_[part] = gain_of(plan_, factors, kept_bytes);
    }
  }

  template <class Block>
  WEFT_INLINE Result store(const Block& block, Index frames) {
    return store_in_parts<Sample>(ring_.room(frames), ring_.parts_apart(), block);
  }

  WEFT_INLINE void take(const Cadence& cadence) {
    ring_.advance(cadence.frames());
    latest_ = coming_;
    is_ready_ = is_early && cadence.outputs() <= most_early_outputs;
    for (Index filter = 0; filter < parts_in<Sample> * parts_in<Tap> && is_ready_; ++filter) {
      const Index tap_part = filter % parts_in<Tap>;
      is_ready_ = plan_.run(plan_, &factors_(latest_, tap_part, 0), gains_[tap_part],
                            {channels_in(samples(cadence, filter)), cadence.frames(), cadence.first(),
                             cadence.outputs(), &sums_(filter, 0, 0)});
    }
  }

  [[nodiscard]] WEFT_INLINE auto output(const Cadence& cadence) const {
    if constexpr (HasParts<Sample> && HasParts<Tap>) {
      return expression(
          twin((filtered(cadence, 0) - filtered(cadence, 3)).node, (filtered(cadence, 1) + filtered(cadence, 2)).node));
    } else if constexpr (HasParts<Sample> || HasParts<Tap>) {
      return expression(twin(filtered(cadence, 0).node, filtered(cadence, 1).node));
    } else {
      return filtered(cadence, 0);
    }
  }

  WEFT_INLINE void reset(const Cadence& /*cadence*/) { ring_.clear(); }

 private:
  // A longer block repays a schedule, which keeps its sums in the cache.
  static constexpr Index most_early_outputs = 8192;

  [[nodiscard]] WEFT_INLINE View<const Kept, Rank> samples(const Cadence& cadence, Index filter) const {
    const Index length = plan_.width - 1 + cadence.frames();
    return ring_.past(length, length, filter / parts_in<Tap>);
  }

  [[nodiscard]] WEFT_INLINE auto filtered(const Cadence& cadence, Index filter) const {
    const View<const Factor> taps(&factors_(latest_, filter % parts_in<Tap>, 0), Shape{factors_.shape()[2]},
                                  Strides{1});
    const auto ready = block_view<Rank>(is_ready_ ? &sums_(filter, 0, 0) : nullptr, plan_.sizes.channels,
                                        cadence.outputs(), cadence.outputs());
    return filtered_in_phases<SamplePart, is_early>(samples(cadence, filter), taps,
                                                    {cadence.rate(), plan_.width, cadence.first(), cadence.outputs()},
                                                    plan_.sizes.sets > 1, as_frames(ready));
  }

  WholeFirPlan plan_;
  // New taps wait in the other half, so that the latest block's output holds.
  Tensor<Factor, 3> factors_;
  Index latest_ = 0;
  Index coming_ = 0;
  Index gains_[2] = {};  // of the coming taps
  Ring<Kept, Rank, parts_in<Sample>> ring_;
  Tensor<Sum, 3> sums_;
  bool is_ready_ = false;
};

}  // namespace weft::detail
