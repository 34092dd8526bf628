// The channels of interleaved data.
#pragma once

#include <tuple>
#include <utility>
#include <weft/tensor/borrow.hpp>

namespace weft {
namespace detail::inline WEFT_ISA {

// Channel K of Count: a View whose type says that its neighbours may be loaded along with it.
template <class T, int Rank, int Count, int K>
class Channel : public View<T, Rank> {
 public:
  WEFT_INLINE explicit Channel(const View<T, Rank + 1>& pixels)
      : View<T, Rank>(select(pixels, std::make_integer_sequence<int, Rank>())),
        adjacent_(pixels.strides()[Rank] == 1) {}
  Channel(const Channel&) = default;
  ~Channel() = default;

  // A channel cannot be repointed, so assignment always writes.
  template <Operand Source>
  WEFT_INLINE const Channel& operator=(Source&& source) const {
    assign_or_raise(*this, static_cast<Source&&>(source));
    return *this;
  }
  WEFT_INLINE const Channel& operator=(const Channel& source) const {
    assign_or_raise(*this, source);
    return *this;
  }
  void rebind(const View<T, Rank>&) = delete;

  // Whether the channels of a pixel lie side by side in memory.
  [[nodiscard]] WEFT_INLINE bool adjacent() const { return adjacent_; }

 private:
  template <int... Axes>
  WEFT_INLINE static View<T, Rank> select(const View<T, Rank + 1>& pixels,
                                          std::integer_sequence<int, Axes...> /*axes*/) {
    return pixels.slice((static_cast<void>(Axes), all)..., K);
  }

  bool adjacent_;
};

inline constexpr const char* wrong_channel_count = "channels<%d> does not match the last axis of the shape %s";

template <class T, int Rank, int... K>
WEFT_FUSED auto channels_of(const View<T, Rank>& pixels, std::integer_sequence<int, K...> /*channels*/) {
  constexpr int count = sizeof...(K);
  static_assert(Rank >= 2, "weft: channels splits a last axis; view interleaved samples as Shape{frames, channels}");
  if (pixels.shape()[Rank - 1] != count) {
    raise(failure(ErrorCode::ShapeMismatch, wrong_channel_count, Extents{1, {count}}, extents_of(pixels.shape())));
  }
  return std::tuple<Channel<T, Rank - 1, count, K>...>(Channel<T, Rank - 1, count, K>(pixels)...);
}

}  // namespace detail::inline WEFT_ISA

template <int Count, detail::Stored Source>
WEFT_INLINE auto channels(Source&& source) {
  static_assert(Count >= 2 && Count <= 4, "weft: channels splits 2, 3 or 4 channels; use slice for other counts");
  return detail::channels_of(view(static_cast<Source&&>(source)), std::make_integer_sequence<int, Count>());
}
template <int Count, detail::NamedTensor Source>
WEFT_INLINE auto channels(Source&& tensor WEFT_LIFETIMEBOUND) {
  return weft::channels<Count>(view(tensor));
}

}  // namespace weft
