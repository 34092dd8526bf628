// Ends a scan's decay at zero, where rounding would keep it on a subnormal number for good.
#pragma once

#include <weft/simd/pack.hpp>
#include <weft/stream/block.hpp>

namespace weft::detail {

// The subnormals of a half are normal floats, so they cost nothing, and they are not small.
template <class State>
concept Fades = OneOf<typename PartType<State>::type, bfloat16, float, double>;

// The bits of the least normal bfloat16, float or double.
template <class Bits>
inline constexpr Bits least_normal = Bits{1} << (sizeof(Bits) == 2   ? 7
                                                 : sizeof(Bits) == 4 ? 23
                                                                     : 52);

// Zeroes each number that is subnormal, and no larger than it was before.
void clear_faded(std::byte* state, const std::byte* before, Index bytes, Index number_bytes) noexcept;

inline namespace WEFT_ISA {

// Notes whether any of some states was subnormal. No step waits for that, as it would for a state to be cleared.
template <class State, int N>
struct SubnormalWatch {
  WEFT_FUSED void see(const auto& /*states*/) {}
  [[nodiscard]] WEFT_FUSED bool saw_one() const { return false; }
};

template <Fades State, int N>
struct SubnormalWatch<State, N> {
  using Bits = UnsignedOf<typename PartType<State>::type>;

  template <class Lane>
  WEFT_FUSED void see(const simd::Pack<Lane, N>& states) {
    if constexpr (HasParts<Lane>) {
      see(states.real);
      see(states.imaginary);
    } else {
      static_assert(sizeof(Lane) == sizeof(Bits));
      WEFT_UNROLL
      for (const auto& reg : states.reg) {
        // Both differences borrow from the sign of a zero, neither from that of a normal number.
        const simd::Reg<Bits> bits = simd::as<Bits>(reg);
        signs |= (bits - 1) ^ (bits - least_normal<Bits>);
      }
    }
  }

  [[nodiscard]] WEFT_FUSED bool saw_one() const {
    Bits any = 0;
    constexpr int lanes = smaller(N, simd::width<Bits>);
    WEFT_UNROLL
    for (int lane = 0; lane < lanes; ++lane) any |= signs[lane];
    return any > Bits{highest<SignedOf<Bits>>};
  }

  simd::Reg<Bits> signs = {};
};

}  // namespace WEFT_ISA
}  // namespace weft::detail
