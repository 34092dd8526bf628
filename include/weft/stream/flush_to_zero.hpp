// Two ways to be rid of subnormal numbers: in one expression, or throughout a scope.
#pragma once

#include <cstdint>
#include <limits>
#include <weft/expr/extremes.hpp>
#include <weft/expr/let.hpp>

namespace weft {

namespace detail::inline WEFT_ISA {

struct ZeroIfSubnormal {
  template <class X>
  WEFT_FUSED auto operator()(X x) const {
    if constexpr (ComplexNode<NodeOf<X>>) {
      return complex((*this)(real(x)), (*this)(imag(x)));
    } else {
      using F = ValueOfOperand<X>;
      static_assert(Real<F>, "weft: only floats, doubles and their complex numbers can be subnormal");
      constexpr F least_normal = std::numeric_limits<F>::min();
      return select(abs(x) < least_normal, F{0}, x);
    }
  }
};

}  // namespace detail::inline WEFT_ISA

inline namespace WEFT_ISA {

// Each subnormal number, or part of one, becomes zero, on every CPU. Around feedback, that ends a decay.
template <Expression X>
WEFT_FUSED auto without_subnormals(X&& x) {
  return let(static_cast<X&&>(x), detail::ZeroIfSubnormal{});
}

}  // namespace WEFT_ISA

// Sets flush-to-zero for the calling thread, on x86-64 and AArch64, and puts the previous setting back when it ends.
// It takes no lock and makes no system call.
class FlushToZero {
 public:
  [[nodiscard]] FlushToZero() noexcept;
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero();

 private:
  std::uint64_t previous_;
};

}  // namespace weft
