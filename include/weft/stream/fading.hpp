// Ends a scan's decay at zero, where rounding would keep it on a subnormal number for good.
#pragma once

#include <weft/simd/convert.hpp>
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

inline namespace WEFT_ISA {

// For the rare side of a branch in a recurrence. Were both sides computed, each step would wait for the choice.
WEFT_FUSED void keep_the_branch() { asm volatile(""); }

// Zeroes each number that is subnormal, and no larger than it was before. The bits are a register's, or one number's.
template <class Bits, class V>
WEFT_FUSED V without_faded(V now, V before) {
  const V size = now & Bits{highest<SignedOf<Bits>>};
  const V size_before = before & Bits{highest<SignedOf<Bits>>};
  return size != 0 && size < least_normal<Bits> && size <= size_before ? V{} : now;
}

template <class Lane, int N>
WEFT_FUSED simd::Pack<Lane, N> without_faded(const simd::Pack<Lane, N>& now, const simd::Pack<Lane, N>& before) {
  if constexpr (HasParts<Lane>) {
    return {without_faded(now.real, before.real), without_faded(now.imaginary, before.imaginary)};
  } else {
    using Bits = UnsignedOf<Lane>;
    return simd::as<Lane>(simd::map(WEFT_CALL(without_faded<Bits>), simd::as<Bits>(now), simd::as<Bits>(before)));
  }
}

// Notes whether any of some states was subnormal. No step waits for that, as it would for a state to be cleared.
template <class State, int N>
struct SubnormalWatch {
  WEFT_FUSED void see(const auto& /*states*/) {}
  [[nodiscard]] WEFT_FUSED bool saw_one() const { return false; }
};

template <Fades State, int N>
struct SubnormalWatch<State, N> {
  using Bits = UnsignedOf<typename PartType<State>::type>;
  // The exponents of two registers of floats fit one, which pays where no instruction has three logical operands.
  static constexpr bool pairs = simd::on_neon && sizeof(Bits) == 4 && N >= 2 * simd::width<Bits>;

  template <class Lane>
  WEFT_FUSED void see(const simd::Pack<Lane, N>& states) {
    if constexpr (HasParts<Lane>) {
      see(states.real);
      see(states.imaginary);
    } else if constexpr (pairs) {
      // Less one, a zero has the largest exponent. The least normal number is taken for subnormal, which only costs
      // time.
      const auto lowered = [&](int i) WEFT_FUSED_LAMBDA { return simd::as<u16>(simd::bits(states.reg[i]) - 1); };
      WEFT_UNROLL
      for (int i = 0; i < states.count; i += 2) {
        const simd::Reg<u16> halves = simd::unzip_odd(lowered(i), lowered(i + 1));
        least = simd::minimum(least, halves + halves);
      }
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
    if constexpr (pairs) return simd::any_lane(least < 2 * least_normal<u16>);
    const auto in_use = simd::tabulate<Bits>([](int lane) { return lane < N ? ~Bits{highest<SignedOf<Bits>>} : 0; });
    return simd::any_lane((signs & in_use) != 0);
  }

  simd::Reg<Bits> signs = {};
  simd::Reg<u16> least = ~simd::Reg<u16>{};
};

}  // namespace WEFT_ISA
}  // namespace weft::detail
