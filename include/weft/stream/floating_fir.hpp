// The inside of a Fir whose results are float, double or complex. It filters a block when that arrives.
#pragma once

#include <weft/stream/cadence.hpp>
#include <weft/stream/ring.hpp>

namespace weft::detail {

template <class Sample, class Tap, class Value, int Rank>
class FloatingFir {
  using Part = typename PartType<Value>::type;
  using Factor = std::conditional_t<HasParts<Tap>, Value, Part>;
  WEFT_LOCAL static constexpr Products products = {sizeof(Part) == 8, !HasParts<Value> ? Pairing::Plain
                                                                      : HasParts<Sample> && HasParts<Tap>
                                                                          ? Pairing::Crossed
                                                                          : Pairing::Straight};
  // A real sample that meets a complex tap is kept twice, once for each of the tap's parts.
  static constexpr bool doubled = HasParts<Tap> && !HasParts<Sample>;

 public:
  WEFT_INLINE FloatingFir(const FirSizes& sizes, const Cadence& cadence)
      : plan_(plan_fir(products, sizes)),
        memory_(plan_.bytes),
        ring_({sizes.channels, sizes.max_block, plan_.history, plan_.history + sizes.max_block, plan_.overrun}),
        outputs_(sizes.channels, cadence.most_outputs(sizes.max_block) + plan_.overrun),
        converted_(std::same_as<Factor, Tap> ? 0 : sizes.sets, sizes.taps) {}
  WEFT_INLINE_COPIES(FloatingFir);

  WEFT_INLINE void set_taps(const Tensor<Tap, 2>& taps, const Cadence& cadence) {
    if constexpr (std::same_as<Factor, Tap>) {
      set_factors(plan_, bytes_of(memory_), taps.data(), HasParts<Tap>);
    } else {
      assign(view(converted_), taps);
      set_factors(plan_, bytes_of(memory_), converted_.data(), HasParts<Tap>);
    }
    restart(cadence);
  }

  template <class Block>
  WEFT_INLINE Result store(const Block& block, Index frames) {
    if constexpr (std::same_as<Sample, Value>) {
      return try_store(block, ring_.room(frames));
    } else if constexpr (doubled) {
      return try_store(twice(cast<Sample>(block, nearest_even)), ring_.room(frames));
    } else {
      return try_store(cast<Sample>(block, nearest_even), ring_.room(frames));
    }
  }

  WEFT_INLINE void take(const Cadence& cadence) {
    ring_.advance(cadence.frames());
    const Index length = plan_.history + cadence.frames();
    plan_.run(plan_, bytes_of(memory_),
              {channels_in(ring_.past(length, length)), cadence.frames(), cadence.first(), cadence.outputs(),
               outputs_.data()});
  }

  [[nodiscard]] WEFT_INLINE View<const Value, Rank> output(const Cadence& cadence) const {
    return as_frames(block_view<Rank>(outputs_.data(), plan_.channels, cadence.outputs(), cadence.outputs()));
  }

  WEFT_INLINE void reset(const Cadence& cadence) {
    ring_.clear();
    restart(cadence);
  }

 private:
  WEFT_INLINE static auto twice(const auto& samples) { return complex(samples, samples); }

  WEFT_INLINE void restart(const Cadence& cadence) {
    restart_sums(plan_, bytes_of(memory_), channels_in(ring_.past(plan_.history, plan_.history)), cadence.next());
  }

  FirPlan plan_;
  Tensor<u8> memory_;
  Ring<Value, Rank> ring_;
  Tensor<Value, 2> outputs_;
  Tensor<Factor, 2> converted_;
};

}  // namespace weft::detail
