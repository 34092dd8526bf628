// The short way for operands in memory that are not dense rows. A schedule would take longer than a small job does.
#pragma once

#include <weft/eval/walk.hpp>
#include <weft/kernel/rearranging.hpp>

namespace weft::detail::inline WEFT_ISA {

// Lays out the operands along the destination's axes, and checks their shapes.
template <int Rank>
class PlainWalker : public Walker {
  static constexpr int slots = slots_for(Rank);

 public:
  WEFT_INLINE PlainWalker(Param* params, PlainAssignment& assignment) : Walker{params}, assignment_(assignment) {
    assignment.slots = slots;
    assignment.has_planes = false;
  }

  template <class T, int OwnRank>
  WEFT_FUSED void leaf(const Leaf<T, OwnRank>& node) {
    assignment_.data[port_] = reinterpret_cast<std::byte*>(const_cast<T*>(node.data));
    if (port_ == 0) takes_shape_ = node.rigid_axes != 0;
    WEFT_UNROLL
    for (int slot = 0; slot < slots; ++slot) {
      const Index length = slot < OwnRank ? node.shape[OwnRank - 1 - slot] : 1;
      if (port_ == 0) assignment_.lengths[slot] = length;
      const bool spans = length == assignment_.lengths[slot];
      fits_ = fits_ && (spans || (length == 1 && (node.rigid_axes >> slot & 1) == 0));
      if (port_ > 0 && spans) spanned_ |= 1U << slot;
      assignment_.steps[slot][port_] = length > 1 ? node.strides[OwnRank - 1 - slot] * Index{sizeof(T)} : 0;
    }
    ++port_;
  }

  WEFT_FUSED void scatter_last_leaf(const void* addresses) {
    assignment_.data[port_ - 1] = static_cast<std::byte*>(const_cast<void*>(addresses));
    assignment_.steps[1][port_ - 1] = scattered_planes;
    assignment_.has_planes = true;
  }

  // A destination that takes each result's shape must have that already.
  [[nodiscard]] WEFT_FUSED bool fits() const {
    return fits_ && fault == nullptr && (!takes_shape_ || spanned_ + 1 == 1U << slots);
  }

 private:
  PlainAssignment& assignment_;
  int port_ = 0;
  bool fits_ = true;
  bool takes_shape_ = false;
  unsigned spanned_ = 0;  // the slots on which an operand has the destination's length
};

template <class Root>
inline constexpr bool may_be_plain = !std::is_void_v<RearrangingOf<Root>> || PlainCopy<Root>;

// False, with nothing written, if the job needs a schedule or has an error.
template <int Outputs, class Root>
WEFT_FUSED bool run_plain(const Root& root) {
  if constexpr (Outputs == 1) {
    constexpr bool rearranges = !std::is_void_v<RearrangingOf<Root>>;
    if constexpr (may_be_plain<Root>) {
      PlainAssignment assignment;
      Param params[Root::needs.params + 1];
      params[Root::needs.params] = 0;
      PlainWalker<Root::needs.rank> walker(params, assignment);
      RouteOf<Root>::follow(&root, walker);
      if (!walker.fits() || !FirstTier<Root>::verify({params, nullptr})) return false;
      if constexpr (PlainCopy<Root>) {
        using Element = typename ToDestinations<1>::For<FirstTier<Root>>::Lane;
        if (!assignment.has_planes) return run_copy(assignment, sizeof(Element), simd::register_bytes);
      }
      if constexpr (rearranges) return run_rearranged(assignment, RearrangingOf<Root>::rearranger, params);
    }
  }
  return false;
}

}  // namespace weft::detail::inline WEFT_ISA
