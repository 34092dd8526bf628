// Designs a Resampler's filters, and turns a ratio into a step of its clock.
//
// The filter must pass 90% of the lower Nyquist frequency and stop at 110% of it. Where that frequency is the output's,
// it moves with the ratio, so no one filter serves a tenth either way. Each of a few banks serves a part of that range.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "../routines/stream/table.hpp"

namespace weft::detail {
namespace {

constexpr double widest_ratio = 256;
// A little over a tenth, so that a product by 0.9 or 1.1 is within it however it rounds.
constexpr double reach = 0.1 + 1e-12;
constexpr double pass_edge = 0.9;
constexpr double stop_edge = 1.1;

// Each bank's highest ratio is this many times its lowest, so that five cover the range.
constexpr Index most_banks = 5;
constexpr double bank_span = 1.041;

// A Kaiser window of this shape keeps 100 dB from a transition of so many Nyquist frequencies over its taps.
constexpr double kaiser_beta = 10.2;
constexpr double transition_taps = 12.8;
// Parabolas add images under -108 dB, with so many for each input frame at a ratio of 1. They fit the first-level
// cache, where straight lines would need eight times as many.
constexpr double phases_at_full_band = 32;

// As parts of the input's Nyquist frequency.
struct Edges {
  double pass;
  double stop;
};

double lowest_ratio_of(const ResamplerPlan& plan, Index bank) {
  double ratio = plan.ratio * (1 - reach);
  for (Index k = 0; k < bank; ++k) ratio *= bank_span;
  return ratio;
}

// Where no tone lies past the stop edge, only the images of the pass band are left to stop.
Edges edges_of(const ResamplerPlan& plan, Index bank) {
  const double lowest = lowest_ratio_of(plan, bank);
  if (lowest * stop_edge >= 1) return {pass_edge, stop_edge};
  return {pass_edge * lowest * bank_span, stop_edge * lowest};
}

// These use plain arithmetic alone, since the C library's functions differ between systems in their last bits.

double sin_of_pi_times(double x) {
  const double whole = std::nearbyint(x);
  const double angle = std::numbers::pi * (x - whole);
  double sum = 1;
  WEFT_UNROLL
  for (int k = 10; k > 0; --k) sum = 1 - sum * (angle * angle * (1. / (2 * k * (2 * k + 1))));
  return (static_cast<i64>(whole) % 2 == 0 ? angle : -angle) * sum;
}

// I0 of the root of its argument.
double bessel_of_root(double squared) {
  double sum = 1;
#pragma GCC unroll 24
  for (int k = 24; k > 0; --k) sum = 1 + sum * (squared * (1. / (4 * k * k)));
  return sum;
}

// The filter's response, t frames from its middle.
double response_at(double t, double cutoff, double half_width, double beta) {
  const double sinc = t == 0 ? cutoff : sin_of_pi_times(cutoff * t) / (std::numbers::pi * t);
  const double beta_squared = beta * beta;
  return sinc * bessel_of_root(beta_squared * (1 - t * t / (half_width * half_width))) / bessel_of_root(beta_squared);
}

// Each parabola meets the response at Chebyshev's three points, which keeps its greatest error least.
template <class T>
void design_bank(const ResamplerPlan& plan, Edges edges, T* rows) {
  // The window's own transition is a little wider below than above.
  const double cutoff = 0.499 * (edges.pass + edges.stop);
  const double half = static_cast<double>(plan.width) / 2;
  // Taps to spare go into a deeper stop band.
  const double beta = kaiser_beta * std::clamp(2 * half * (edges.stop - edges.pass) / transition_taps, 1., 1.1);
  const auto phases = static_cast<double>(plan.phases);
  constexpr double point = std::numbers::sqrt3 / 4;
  for (Index phase = 0; phase < plan.phases; ++phase, rows += resampler_terms * plan.width) {
    for (Index k = 0; k < plan.width; ++k) {
      const auto at = [&](double part) {
        return response_at(half - static_cast<double>(k + 1) + (static_cast<double>(phase) + 0.5 + part) / phases,
                           cutoff, half, beta);
      };
      const double before = at(-point);
      const double middle = at(0);
      const double after = at(point);
      constexpr Index run = resampler_sum_bytes / Index{sizeof(T)};
      T* const terms = rows + k / run * run * resampler_terms + k % run;
      terms[0] = static_cast<T>(middle);
      terms[run] = static_cast<T>((after - before) / (2 * point));
      terms[2 * run] = static_cast<T>((after + before - 2 * middle) / (2 * point * point));
    }
  }
}

// 1 / ratio, rounded up, so that an output that is due at a whole frame never comes a frame early.
Moment step_for(double ratio) {
  const auto bits = __builtin_bit_cast(u64, ratio);
  const u64 digits = (bits & ((u64{1} << 52) - 1)) | u64{1} << 52;
  const int exponent = static_cast<int>(bits >> 52) - 1023 - 52;
  return ((Moment{1} << (64 - exponent)) - 1) / digits + 1;
}

}  // namespace

Result plan_resampler(double ratio, bool doubles, Index max_block, ResamplerPlan& plan) noexcept {
  if (std::isnan(ratio) || ratio < 1 / widest_ratio || ratio > widest_ratio) {
    return failure(ErrorCode::BadArgument, "a Resampler's ratio, of outputs to inputs, must be from 1/256 to 256");
  }
  plan.run = stream_routines().resamplers[doubles ? 1 : 0];
  plan.doubles = doubles;
  plan.ratio = ratio;
  plan.banks = 1;
  while (plan.banks < most_banks && lowest_ratio_of(plan, plan.banks - 1) * stop_edge < 1) ++plan.banks;
  const double highest_ratio = ratio * (1 + reach);
  plan.phases = static_cast<Index>(std::ceil(phases_at_full_band * std::min(highest_ratio, 1.)));
  const Edges narrowest = edges_of(plan, 0);
  const auto least_taps = static_cast<Index>(std::nearbyint(transition_taps / (narrowest.stop - narrowest.pass)));
  plan.width = rounded_up(least_taps, resampler_sum_bytes / 4);
  plan.bank_bytes = plan.phases * resampler_terms * plan.width * (doubles ? 8 : 4);
  plan.max_output = static_cast<Index>(((Moment{static_cast<u64>(max_block)} << 64) - 1) / step_for(highest_ratio)) + 1;
  return {};
}

void design_banks(const ResamplerPlan& plan, std::byte* memory) noexcept {
  for (Index bank = 0; bank < plan.banks; ++bank, memory += plan.bank_bytes) {
    if (plan.doubles) {
      design_bank(plan, edges_of(plan, bank), reinterpret_cast<double*>(memory));
    } else {
      design_bank(plan, edges_of(plan, bank), reinterpret_cast<float*>(memory));
    }
  }
}

Result tune(const ResamplerPlan& plan, double ratio, Tuning& tuning) noexcept {
  if (std::isnan(ratio) || ratio < plan.ratio * (1 - reach) || ratio > plan.ratio * (1 + reach)) {
    return failure(ErrorCode::BadArgument,
                   "a Resampler's ratio must stay within a tenth of the one that it was made with");
  }
  Index bank = 0;
  while (bank + 1 < plan.banks && ratio >= lowest_ratio_of(plan, bank + 1)) ++bank;
  tuning = {ratio, step_for(ratio), bank};
  return {};
}

}  // namespace weft::detail
