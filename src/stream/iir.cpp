// Checks an Iir's sections, and lays them out for the cascade.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "../routines/stream/table.hpp"

namespace weft::detail {
namespace {

constexpr Index group_bytes = 16;
// The columns of b0, b1, b2, a1 and a2.
constexpr int coefficient_columns[] = {0, 1, 2, 4, 5};
constexpr int a0 = 3;

template <class T>
T normalised(const double* section, int column) {
  return static_cast<T>(section[column] / section[a0]);
}

template <class T>
Result check_section(const double* section, Index number) {
  constexpr ErrorCode code = ErrorCode::BadArgument;
  if (!std::all_of(section, section + 6, [](double value) { return std::isfinite(value); })) {
    return failure(code, "section %d of an Iir holds a value that is not finite", number);
  }
  if (section[a0] == 0) return failure(code, "section %d of an Iir has an a0 of zero", number);
  for (const int column : coefficient_columns) {
    if (!std::isfinite(normalised<T>(section, column))) {
      return failure(code, "section %d of an Iir is not finite once it is divided by its a0", number);
    }
  }
  return {};
}

template <class T>
Result set_coefficients_as(const IirPlan& plan, std::byte* memory, const double* sections, Index sets) {
  for (Index k = 0; k < sets * plan.sections; ++k) {
    if (const Result result = check_section<T>(sections + 6 * k, k % plan.sections); !result.ok()) return result;
  }
  constexpr Index bytes = sizeof(T);
  constexpr Index lanes = group_bytes / bytes;
  for (Index k = 0; k < plan.sections; ++k) {
    const Index place = plan.groups * lanes - plan.sections + k;
    std::byte* row = memory + place / lanes * 5 * plan.pitch + place % lanes * bytes;
    for (const int column : coefficient_columns) {
      for (Index set = 0; set < sets; ++set) {
        const T value = normalised<T>(sections + 6 * (set * plan.sections + k), column);
        // Spare quads repeat the last channel.
        const Index end = set == sets - 1 ? plan.pitch / group_bytes : plan.channels;
        for (Index channel = set; channel < end; channel += channel < plan.channels - 1 ? sets : 1)
          std::memcpy(row + channel * group_bytes, &value, sizeof value);
      }
      row += plan.pitch;
    }
  }
  return {};
}

}  // namespace

IirPlan plan_iir(IirPrecision precision, Index sections, Index channels, Index max_block) noexcept {
  const bool doubles = precision != IirPrecision::Float;
  const Index lanes = doubles ? 2 : 4;
  constexpr Index widest_step = most_cascade_registers * widest_register;
  IirPlan plan = {};
  plan.run = stream_routines(channels * group_bytes).cascades[doubles ? 1 : 0];
  plan.precision = precision;
  plan.sections = sections;
  plan.groups = (sections + lanes - 1) / lanes;
  plan.channels = channels;
  plan.pitch = (channels * group_bytes + widest_step - 1) / widest_step * widest_step;
  const bool needs_work = precision == IirPrecision::FloatInDouble && plan.groups > deepest_cascade<double>;
  const Index work = needs_work ? channels * max_block * Index{sizeof(double)} : 0;
  plan.bytes = static_cast<Index>(std::min<i128>(i128{7 * plan.groups} * plan.pitch + work, highest<Index>));
  plan.work_at = plan.bytes - work;
  plan.states_at = plan.work_at / 7 * 5;
  return plan;
}

Result set_coefficients(const IirPlan& plan, std::byte* memory, const double* sections, Index sets) noexcept {
  const bool floats = plan.precision == IirPrecision::Float;
  return (floats ? set_coefficients_as<float> : set_coefficients_as<double>)(plan, memory, sections, sets);
}

}  // namespace weft::detail
