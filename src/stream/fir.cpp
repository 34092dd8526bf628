// Chooses a floating Fir's method, and lays out its taps for that.
#include <algorithm>
#include <cstring>

#include "../routines/stream/table.hpp"

namespace weft::detail {
namespace {

// The direct form fills its lanes only if a block has many outputs. The transposed form pays a little for each output,
// and for as many as it has sums whenever the taps change.
FirMethod method_for(Products products, Index taps, Index max_block, Rate rate) {
  constexpr Index most_sums = 1024;
  const bool plain = products.pairing == Pairing::Plain;
  if (plain && rate.down == 1 && taps >= rate.up && phases_together(rate.up) > 1) return FirMethod::Interleaved;
  if (rate.up > 1) return FirMethod::Polyphase;
  const bool few_outputs = rate.down >= 32 || (rate.down >= 8 && max_block < 8 * rate.down);
  return few_outputs && (taps - 1) / rate.down < most_sums ? FirMethod::Transposed : FirMethod::Direct;
}

// Where a tap's factor lies in the table. Within a row, older samples come first.
Index place_of(const FirPlan& plan, Index tap) {
  const Index bytes = element_bytes(plan.products);
  switch (plan.method) {
    case FirMethod::Direct:
      return (plan.taps - 1 - tap) * bytes;
    case FirMethod::Transposed:
      return (plan.rows - 1 - tap % plan.rate.down) * plan.pitch + tap / plan.rate.down * bytes;
    case FirMethod::Interleaved:
      return tap * bytes;
    default:
      return (tap % plan.rate.up + 1) * plan.pitch - (tap / plan.rate.up + 1) * bytes;
  }
}

template <class T>
void put_factors(const FirPlan& plan, std::byte* memory, const T* taps, bool complex_taps) {
  const auto bytes = static_cast<std::size_t>(element_bytes(plan.products));
  const bool crossed = plan.products.pairing == Pairing::Crossed;
  for (Index k = 0; k < plan.taps; ++k) {
    const T first = complex_taps ? taps[2 * k] : taps[k];
    const T second = complex_taps ? taps[2 * k + 1] : first;
    const T straight[] = {first, crossed ? first : second};
    const T swapped[] = {-second, second};
    std::byte* const place = memory + place_of(plan, k);
    std::memcpy(place, straight, bytes);
    if (crossed) std::memcpy(place + plan.crossed_at, swapped, bytes);
  }
}

void set_offsets(const FirPlan& plan, std::byte* memory) {
  for (Index k = 0; k < plan.taps; ++k) {
    const Index offset = k % plan.rate.down * plan.pitch + k / plan.rate.down * element_bytes(plan.products);
    std::memcpy(memory + plan.offsets_at + k * Index{sizeof offset}, &offset, sizeof offset);
  }
}

}  // namespace

FirPlan plan_fir(Products products, const FirSizes& sizes) noexcept {
  const auto [taps, sets, channels, max_block, rate] = sizes;
  const Index bytes = element_bytes(products);
  FirPlan plan = {};
  plan.method = method_for(products, taps, max_block, rate);
  plan.run = stream_routines()
                 .filters[products.doubles ? 1 : 0][static_cast<int>(products.pairing)]
                 .by_method[static_cast<int>(plan.method)];
  plan.products = products;
  plan.taps = taps;
  plan.channels = channels;
  plan.rate = rate;
  plan.history = taps - 1;
  plan.overrun = widest_register / bytes;

  Index table = 0;
  Index offsets = 0;
  i128 work = 0;
  if (plan.method == FirMethod::Direct) {
    table = rounded_up(taps * bytes, widest_register);
    offsets = rounded_up(taps * Index{sizeof(Index)}, widest_register);
    if (rate.down > 1) {
      // Samples are dealt in whole squares of four.
      plan.rows = rounded_up(rate.down, 16 / bytes);
      plan.width = plan.history / rate.down;
      plan.pitch = rounded_up((max_block / rate.down + plan.width + 4) * bytes, widest_register) + widest_register;
      plan.overrun += 4 * plan.rows;
      work = i128{plan.rows} * plan.pitch;
    }
  } else if (plan.method == FirMethod::Transposed) {
    plan.rows = std::min(rate.down, taps);
    plan.width = plan.history / rate.down + 1;
    plan.pitch = rounded_up(plan.width * bytes, widest_register);
    table = plan.rows * plan.pitch;
    work = i128{channels} * (plan.pitch + widest_register);
  } else if (plan.method == FirMethod::Interleaved) {
    plan.width = plan.history / rate.up + 1;
    plan.history = plan.width - 1;
    plan.overrun *= rate.up * most_interleaved_registers;
    table = rounded_up((plan.width * rate.up + 4) * bytes, widest_register);
  } else {
    // Phases past the last tap share an empty row.
    plan.rows = std::min(rate.up, taps + 1);
    plan.width = plan.history / rate.up + 1;
    plan.pitch = rounded_up(plan.width * bytes, partial_sum_bytes);
    plan.history = plan.pitch / bytes - 1;
    table = plan.rows * plan.pitch;
  }
  plan.crossed_at = products.pairing == Pairing::Crossed ? table : 0;
  plan.tables_apart = sets > 1 ? plan.crossed_at + table : 0;
  plan.offsets_at = sets * (plan.crossed_at + table);
  plan.work_at = plan.offsets_at + offsets;
  plan.bytes = static_cast<Index>(std::min<i128>(plan.work_at + work, highest<Index>));
  return plan;
}

void set_factors(const FirPlan& plan, std::byte* memory, const void* taps, bool complex_taps) noexcept {
  for (Index set = 0; set < (plan.tables_apart > 0 ? plan.channels : 1); ++set) {
    std::byte* const table = memory + set * plan.tables_apart;
    const Index first = set * plan.taps * (complex_taps ? 2 : 1);
    if (plan.products.doubles) {
      put_factors(plan, table, static_cast<const double*>(taps) + first, complex_taps);
    } else {
      put_factors(plan, table, static_cast<const float*>(taps) + first, complex_taps);
    }
  }
  if (plan.method == FirMethod::Direct) set_offsets(plan, memory);
}

// Every output to come has its first product within the history or later, so filtering that again sets its sum.
void restart_sums(const FirPlan& plan, std::byte* memory, ChannelsIn history, Index next) noexcept {
  if (plan.method != FirMethod::Transposed) return;
  FirPlan again = plan;
  again.history = 0;
  const auto first = static_cast<Index>((i128{next} + plan.history) % plan.rate.down);
  plan.run(again, memory, {history, plan.history, first, 0, nullptr});
}

}  // namespace weft::detail
