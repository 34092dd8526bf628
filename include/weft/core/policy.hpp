// How a value is lost. Tags fix a policy at compile time; enumerators pick it at run time.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace weft {

enum class ConvertPolicy : std::uint8_t { Saturate, Wrap };
enum class RoundingPolicy : std::uint8_t { ToZero, Down, NearestUp, NearestEven, NearestAway };

inline constexpr std::integral_constant<ConvertPolicy, ConvertPolicy::Saturate> saturate;
inline constexpr std::integral_constant<ConvertPolicy, ConvertPolicy::Wrap> wrap;

inline constexpr std::integral_constant<RoundingPolicy, RoundingPolicy::ToZero> to_zero;
inline constexpr std::integral_constant<RoundingPolicy, RoundingPolicy::Down> down;
inline constexpr std::integral_constant<RoundingPolicy, RoundingPolicy::NearestUp> nearest_up;
inline constexpr std::integral_constant<RoundingPolicy, RoundingPolicy::NearestEven> nearest_even;
inline constexpr std::integral_constant<RoundingPolicy, RoundingPolicy::NearestAway> nearest_away;

// A tag or a run-time value of each kind.
template <class P>
concept Overflow = std::convertible_to<P, ConvertPolicy>;
template <class P>
concept Rounding = std::convertible_to<P, RoundingPolicy>;

namespace detail {

// RoundingPolicy as a template argument, which may also defer the choice.
enum class Mode : std::uint8_t { ToZero, Down, NearestUp, NearestEven, NearestAway, AtRunTime };

template <Rounding P>
inline constexpr Mode mode_of = static_cast<Mode>(P::value);
template <>
inline constexpr Mode mode_of<RoundingPolicy> = Mode::AtRunTime;

}  // namespace detail
}  // namespace weft
