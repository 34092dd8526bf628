// Filters a block of integers as it arrives, where that is quicker than a schedule and the sums fit their lane.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "../routines/routines.hpp"
#include "../routines/stream/table.hpp"

namespace weft::detail {
namespace {

constexpr Index no_gain = highest<Index>;

constexpr auto adjacent = [] {
  std::array<Index, most_taps> offsets = {};
  for (std::size_t k = 0; k < offsets.size(); ++k) offsets[k] = static_cast<Index>(k * sizeof(i16));
  return offsets;
}();

bool keeps_the_rate(const FirSizes& sizes) { return sizes.rate.up == 1 && sizes.rate.down == 1; }

template <class Sum>
bool surely_fit(const WholeFirPlan& plan, Index gain) {
  return i128{gain} * plan.largest_sample <= highest<Sum> && gain != no_gain;
}

// Some of one channel's outputs, at the input's rate.
WEFT_INLINE void filter_channel(FilterRoutines::Apply apply, const WholeFirPlan& plan, const void* factors,
                                const FirBlock& block, Index channel, Index first, Index count, void* to) {
  const i16* const taps = static_cast<const i16*>(factors) + (plan.sizes.sets > 1 ? channel * plan.width : 0);
  auto* const row = static_cast<std::byte*>(const_cast<void*>(block.samples.data)) + channel * block.samples.pitch;
  for (Index k = 0; k < plan.width; k += most_taps) {
    apply({taps + k, adjacent.data(), static_cast<int>(std::min(most_taps, plan.width - k)), k > 0},
          {static_cast<std::byte*>(to), 0, 0}, {row + (first + k) * Index{sizeof(i16)}, 0, 0}, count, 1);
  }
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
      filter_channel(apply, plan, factors, block, channel, first, count, sums);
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
  const bool fit = surely_fit<i32>(plan, gain);
  if (!keeps_the_rate(plan.sizes)) {
    return gain != no_gain && suits_one_output_at_a_time(plan, block) &&
           plan.routines->whole_phases[fit ? 0 : 1](plan, static_cast<const std::byte*>(factors), block);
  }
  // A routine takes fewer outputs than fill its register one by one.
  const FilterRoutines& filters = block.outputs * 2 >= widest_register ? *plan.filters : table_of<FilterRoutines, 16>();
  if (!fit) return filter_and_check(filters.widening_twice, plan, factors, block);
  for (Index channel = 0; channel < plan.sizes.channels; ++channel) {
    filter_channel(filters.widening, plan, factors, block, channel, 0, block.outputs,
                   static_cast<i32*>(block.out) + channel * block.outputs);
  }
  return true;
}

bool run_long(const WholeFirPlan& plan, const void* factors, Index gain, const FirBlock& block) {
  if (!keeps_the_rate(plan.sizes) || !surely_fit<i64>(plan, gain)) return false;
  plan.routines->long_directly(plan, static_cast<const i32*>(factors), block);
  return true;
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
          largest_sample, &Routines(16).filters(), &stream_routines()};
}

Index gain_of(const WholeFirPlan& plan, const void* factors, Index kept_bytes) noexcept {
  if (kept_bytes == 0) return no_gain;
  if (kept_bytes == 4) return largest_row_sum(plan, static_cast<const i32*>(factors));
  const auto* const taps = static_cast<const i16*>(factors);
  // The polyphase loop adds products in pairs, and estimates a sum from their high halves. Both must fit int32.
  const auto are_lowest = [](i16 a, i16 b) { return a == lowest<i16> && b == lowest<i16>; };
  const i16* const end = taps + plan.sizes.sets * plan.rows * plan.width;
  if (plan.width > highest<i16> || std::adjacent_find(taps, end, are_lowest) != end) return no_gain;
  return largest_row_sum(plan, taps);
}

}  // namespace weft::detail
