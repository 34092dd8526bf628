// The general way to a kernel for a tree without sources: writes it down for the library.
#pragma once

#include <weft/eval/describe.hpp>

namespace weft::detail::inline WEFT_ISA {

struct Recorder : Walker {
  static constexpr bool describes_ports = true;

  Param* word;

  template <Access How = Access::Elements, class T, int Rank, int Count, int K>
  WEFT_FUSED void leaf(const Leaf<T, Rank, Count, K>& node) {
    word[0] = __builtin_bit_cast(
        Param, (PortType{Rank, sizeof(T), lane_type_of<T>(), std::is_same_v<T, bool>, How, Count, K, 0}));
    word[1] = node.rigid_axes | (Count > 1 && node.adjacent ? Record::is_adjacent : 0);
    word[2] = reinterpret_cast<Param>(node.data);
    WEFT_UNROLL
    for (int k = 0; k < Rank; ++k) {
      word[3 + 2 * k] = static_cast<Param>(node.shape[k]);
      word[4 + 2 * k] = static_cast<Param>(node.strides[k]);
    }
    word += 3 + 2 * Rank;
  }
  WEFT_FUSED void table(const auto& entries) { leaf<Access::Table>(entries); }
  WEFT_FUSED void scatter_last_leaf(const void* addresses) {
    Param* const planes = word - (3 + 2 * 2);
    planes[1] |= Record::is_scattered;
    planes[2] = reinterpret_cast<Param>(addresses);
  }
  WEFT_FUSED void position(int axis) {
    *word++ = __builtin_bit_cast(Param,
                                 (PortType{0, 1, LaneType::S32, false, Access::Position, 1, 0, static_cast<i8>(axis)}));
    *word++ = in_linspace ? 0 : Record::counts;
  }
};

template <int Outputs, class Root>
WEFT_LOCAL inline constexpr PassType pass_type = {choose_kernel<ToDestinations<Outputs>, Root>,
                                                  Root::needs.maps == 0 && !has_planes<Root> ? run_alone : run,
                                                  ViewsOf<Root, Outputs>::all,
                                                  Outputs,
                                                  Root::needs.ports,
                                                  Root::needs.params,
                                                  Root::needs.rank,
                                                  simd::register_bytes};

// A Leaf takes one word more here than in its tree.
template <class Root>
inline constexpr std::size_t words_for =
    sizeof(Root) / sizeof(Param) + std::size_t{Root::needs.params + 2 * Root::needs.ports};

template <class Parts, int Params, std::size_t Words>
class Recorded : public Record {
 public:
  WEFT_FUSED Recorded(const void* root, const PassType& its_type) {
    Recorder recorder = {{words_}, words_ + Params};
    Parts::follow(root, recorder);
    type = &its_type;
    fault = recorder.fault;
    words = words_;
  }
  Recorded(const Recorded&) = delete;
  Recorded& operator=(const Recorded&) = delete;
  ~Recorded() = default;

 private:
  Param words_[Words];
};

template <class Root>
using RecordOf = Recorded<RouteOf<Root>, Root::needs.params, words_for<Root>>;

}  // namespace weft::detail::inline WEFT_ISA
