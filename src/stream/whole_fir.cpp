// Filters a block of integers as it arrives, where that is quicker than a schedule and the sums fit their lane.
#include <algorithm>
#include <cstdlib>

#include "../routines/routines.hpp"
#include "../routines/stream/table.hpp"

namespace weft::detail {
namespace {

constexpr Index no_gain = highest<Index>;

template <class Kept>
struct AdjacentOffsets {
  Index at[most_taps];

  constexpr AdjacentOffsets() : at() {
    for (Index k = 0; k < most_taps; ++k) at[k] = k * Index{sizeof(Kept)};
  }
};
template <class Kept>
constexpr AdjacentOffsets<Kept> adjacent;

bool keeps_the_rate(const FirSizes& sizes) { return sizes.rate.up == 1 && sizes.rate.down == 1; }

template <class Sum>
bool surely_fit(const WholeFirPlan& plan, Index gain) {
  return i128{gain} * plan.largest_sample <= highest<Sum> && gain != no_gain;
}

// Some of one channel's outputs, at the input's rate.
template <class Kept>
void filter_channel(FilterRoutines::Apply apply, const WholeFirPlan& plan, const void* factors, const FirBlock& block,
                    Index channel, Index first, Index count, void* to) {
  const Kept* const taps = static_cast<const Kept*>(factors) + (plan.sizes.sets > 1 ? channel * plan.width : 0);
  auto* const row = static_cast<std::byte*>(const_cast<void*>(block.samples.data)) + channel * block.samples.pitch;
  for (Index k = 0; k < plan.width; k += most_taps) {
    apply({taps + k, adjacent<Kept>.at, static_cast<int>(std::min(most_taps, plan.width - k)), k > 0},
          {static_cast<std::byte*>(to), 0, 0}, {row + (first + k) * Index{sizeof(Kept)}, 0, 0}, count, 1);
  }
}

template <class Kept, class Sum>
bool filter_channels(FilterRoutines::Apply apply, const WholeFirPlan& plan, const void* factors,
                     const FirBlock& block) {
  for (Index channel = 0; channel < plan.sizes.channels; ++channel) {
    filter_channel<Kept>(apply, plan, factors, block, channel, 0, block.outputs,
                         static_cast<Sum*>(block.out) + channel * block.outputs);
  }
  return true;
}

// Loud taps need 64 bits for the worst samples, but seldom for those that come.
[[gnu::noinline]] bool filter_and_check(FilterRoutines::Apply apply, const WholeFirPlan& plan, const void* factors,
                                        const FirBlock& block) {
  constexpr Index piece = 256;
  alignas(widest_register) i64 sums[piece];
  auto* out = static_cast<i32*>(block.out);
  u64 lost = 0;
  for (Index channel = 0; channel < plan.sizes.channels && lost == 0; ++channel) {
    for (Index first = 0; first < block.outputs; first += piece) {
      const Index count = std::min(piece, block.outputs - first);
      filter_channel<i16>(apply, plan, factors, block, channel, first, count, sums);
      for (Index i = 0; i < count; ++i, ++out) {
        *out = static_cast<i32>(sums[i]);
        lost |= static_cast<u64>(sums[i] ^ *out);
      }
    }
  }
  return lost == 0;
}

// A source takes each phase as a filter of its own, which wins once a phase has many outputs and the block much work.
bool suits_one_output_at_a_time(const WholeFirPlan& plan, const FirBlock& block) {
  constexpr Index enough_outputs = 32;
  constexpr Index enough_products = 16 << 10;
  return block.outputs / enough_outputs < plan.sizes.rate.up ||
         block.outputs * plan.sizes.channels < enough_products / plan.width;
}

bool run_short(const WholeFirPlan& plan, const void* factors, Index gain, const FirBlock& block) {
  if (block.outputs == 0) return true;
  const bool fills_a_register = block.outputs * 2 >= plan.register_bytes;
  if (!keeps_the_rate(plan.sizes)) {
    return gain != no_gain && suits_one_output_at_a_time(plan, block) &&
           stream_routines().whole_phases(plan, static_cast<const std::byte*>(factors), block);
  }
  // The 16-byte routines fill their registers with fewer outputs.
  const FilterRoutines& filters =
      fills_a_register ? Routines(plan.register_bytes).filters() : table_of<FilterRoutines, 16>();
  if (surely_fit<i32>(plan, gain)) return filter_channels<i16, i32>(filters.widening, plan, factors, block);
  return filter_and_check(filters.widening_twice, plan, factors, block);
}

bool run_long(const WholeFirPlan& plan, const void* factors, Index gain, const FirBlock& block) {
  const FilterRoutines& filters = Routines(plan.register_bytes).filters();
  return block.outputs > 0 && keeps_the_rate(plan.sizes) && surely_fit<i64>(plan, gain) &&
         filter_channels<i64, i64>(filters.same_lane[static_cast<int>(LaneType::S64)], plan, factors, block);
}

template <class Kept>
Index largest_row_sum(const WholeFirPlan& plan, const Kept* taps) {
  i128 largest = 0;
  for (Index row = 0; row < plan.sizes.sets * plan.rows; ++row, taps += plan.width) {
    i128 sum = 0;
    for (Index k = 0; k < plan.width; ++k) sum += std::abs(i64{taps[k]});
    largest = std::max(largest, sum);
  }
  return static_cast<Index>(std::min<i128>(largest, no_gain));
}

}  // namespace

WholeFirPlan plan_whole_fir(const FirSizes& sizes, Index kept_bytes, Index largest_sample) noexcept {
  const Index width = (sizes.taps - 1) / sizes.rate.up + 1;
  const bool by_phases = kept_bytes == 2 && !keeps_the_rate(sizes);
  return {kept_bytes == 2 ? run_short : run_long, sizes,
          // Phases past the last tap share a row of zeros.
          std::min(sizes.rate.up, sizes.taps + 1), by_phases ? rounded_up(width, partial_sum_bytes / 2) : width,
          largest_sample, Routines(16).register_bytes()};
}

Index gain_of(const WholeFirPlan& plan, const void* factors, Index kept_bytes) noexcept {
  if (kept_bytes == 0) return no_gain;
  if (kept_bytes == 8) return largest_row_sum(plan, static_cast<const i64*>(factors));
  const auto* const taps = static_cast<const i16*>(factors);
  // The polyphase loop adds products in pairs, and estimates a sum from their high halves. Both must fit int32.
  const auto are_lowest = [](i16 a, i16 b) { return a == lowest<i16> && b == lowest<i16>; };
  const i16* const end = taps + plan.sizes.sets * plan.rows * plan.width;
  if (plan.width > highest<i16> || std::adjacent_find(taps, end, are_lowest) != end) return no_gain;
  return largest_row_sum(plan, taps);
}

}  // namespace weft::detail
