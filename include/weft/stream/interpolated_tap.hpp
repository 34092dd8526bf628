// A tap whose delay differs from frame to frame, and need not be whole: an operation that gathers from the line.
#pragma once

#include <weft/simd/quads.hpp>
#include <weft/stream/block.hpp>

namespace weft::detail {

// The four frames around a delay are read together, so up to this many lie outside the line. They are not used.
inline constexpr Index tap_margin = 2;

inline namespace WEFT_ISA {

// (places, delays, the line's address, the last place, the longest delay, the Interpolation). The frames are of type T,
// and lie Stride of those apart. A frame's place counts from the start of the latest block's first channel.
template <class T, int Stride>
struct TapBetween {};

WEFT_LOCAL inline constexpr Fault tap_by_area = {ErrorCode::BadArgument,
                                                 "a tap's Interpolation is Nearest, Linear or Cubic"};
WEFT_LOCAL inline constexpr Fault line_too_long = {ErrorCode::BadArgument,
                                                   "a Delay of over 2^31 samples has taps of one whole delay only"};

struct TapCheck {
  const Fault* found;

  [[nodiscard]] WEFT_FUSED const Fault* fault() const { return found; }
};

// F is the result's type, and D the delays'.
template <class F, class D, class T, int Stride, class Line, class Last, class Longest, class Kind>
class GatherNeighbours : public OnPacks {
  using V = simd::Reg<F>;

 public:
  static constexpr const char* idiom = "interpolated tap";
  // Less than it takes, so that a turn has several registers: each waits long for its places, and then for its frames.
  static constexpr int cost = 12;

  WEFT_FUSED explicit GatherNeighbours(const Param* params)
      : last_(simd::splat(Last::value(params))),
        longest_(simd::splat(Longest::value(params))),
        limit_(simd::splat(at_least_as_large(Longest::value(params)))),
        line_(__builtin_bit_cast(const T*, Line::value(params))),
        interpolation_(static_cast<Interpolation>(Kind::value(params))) {}

  template <int N>
  WEFT_FUSED simd::Pack<F, N> apply(const simd::Pack<u32, N>& places, const simd::Pack<D, N>& wanted) const {
    using namespace simd;
    const auto delays =
        map([&](auto d) WEFT_FUSED_LAMBDA { return at_most(where(less(Reg<D>{}, d), d), limit_); }, wanted);
    auto whole = truncated(delays);
    auto part = map(WEFT_CALL(subtract), delays, convert<D>(whole));
    // A float may not hold the longest delay.
    whole = map([&](auto n) WEFT_FUSED_LAMBDA { return minimum(n, longest_); }, whole);
    if (interpolation_ == Interpolation::Nearest)
      part = map([](auto t) WEFT_FUSED_LAMBDA { return where(less_or_equal(splat(D{0.5}), t), splat(D{1})); }, part);
    // A lane past the end of a row may hold any place.
    i32 at[static_cast<std::size_t>(larger(N, width<F>))] = {};
    store(at,
          map([&](auto place, auto n) WEFT_FUSED_LAMBDA { return as<i32>(minimum(place, last_)) - n; }, places, whole));
    const auto ages = convert<MaskLane<F>>(whole);
    const auto parts = convert<F>(part);
    return generate<N>([&](int i) WEFT_FUSED_LAMBDA { return blended(at + i * width<F>, ages.reg[i], parts.reg[i]); });
  }

 private:
  WEFT_FUSED static D at_least_as_large(i32 whole) {
    const auto nearest = static_cast<D>(whole);
    return static_cast<i64>(nearest) < whole ? __builtin_bit_cast(D, __builtin_bit_cast(SignedOf<D>, nearest) + 1)
                                             : nearest;
  }

  template <int N>
  WEFT_FUSED static simd::Pack<i32, N> truncated(const simd::Pack<D, N>& delays) {
    if constexpr (std::same_as<D, float>) {
      return simd::map(WEFT_CALL(simd::to_int32, simd::ModeTag<Mode::ToZero>{}), delays);
    } else {
      return simd::map_pairs(WEFT_CALL(simd::to_int32, simd::ModeTag<Mode::ToZero>{}), delays);
    }
  }

  // Adjacent frames, from one that is so many after a place.
  WEFT_FUSED simd::Quad<F> quad_at(i32 place, Index offset) const {
    const T* const first = line_ + (place + offset) * Stride;
    if constexpr (Stride == 1 && std::is_arithmetic_v<T> && !std::same_as<T, bool>) {
      simd::Vector<StorageOf<T>, simd::quad_width<F> * sizeof(T)> frames;
      __builtin_memcpy(&frames, first, sizeof frames);
      return __builtin_convertvector(frames, simd::Quad<F>);
    } else {
      simd::Quad<F> frames = {};
      WEFT_UNROLL
      for (int k = 0; k < simd::quad_width<F>; ++k) frames[k] = static_cast<F>(first[k * Stride]);
      return frames;
    }
  }

  // Each lane's four frames are one or two loads, and squares of those are transposed.
  WEFT_FUSED void gather(V (&oldest_first)[4], const i32* places) const {
    constexpr int side = simd::quad_width<F>;
    WEFT_UNROLL
    for (int first = 0; first < 4; first += side) {
      V square[side];
      WEFT_UNROLL
      for (int k = 0; k < side; ++k)
        square[k] = simd::from_loaded_quads(
            [&](int q) WEFT_FUSED_LAMBDA { return quad_at(places[q * side + k], first - tap_margin); });
      simd::transpose_quads(square);
      WEFT_UNROLL
      for (int k = 0; k < side; ++k) oldest_first[first + k] = square[k];
    }
  }

  // The way from b to c, between a and d. They are later by age - 1, age, age + 1 and age + 2.
  WEFT_FUSED V blended(const i32* places, simd::MaskOf<V> age, V t) const {
    using namespace simd;
    V frames[4];
    gather(frames, known_late(places));
    const V b = frames[2];
    // At the longest delay t is 0, so c and d are not used.
    const V c = frames[1];
    V between = c;
    if (interpolation_ == Interpolation::Cubic) {
      const V a = age > 0 ? frames[3] : b;
      const V d = age < longest_[0] - 1 ? frames[0] : c;
      const V cubic = opaque(opaque(multiply(splat(F{3}), b - c) + d) - a);
      const V square = opaque(opaque(opaque(a + c) - (b + b)) - cubic);
      between = b + multiply(multiply(splat(F{0.5}), t), opaque(c - a) + multiply(t, square + multiply(t, cubic)));
    } else if (interpolation_ == Interpolation::Linear) {
      between = b + multiply(t, c - b);
    }
    return t == 0 ? b : between;
  }

  simd::Reg<u32> last_;
  simd::Reg<i32> longest_;
  simd::Reg<D> limit_;
  const T* line_;
  Interpolation interpolation_;
};

template <class T, int Stride, class Result, class Places, class Delays, class... Scalars>
consteval auto floating_rule(TapBetween<T, Stride> /*op*/, Result /*term*/, Places /*places*/, Delays /*delays*/,
                             Scalars... /*scalars*/) {
  using F = typename Result::Value;
  return use<Call<F, GatherNeighbours<F, typename Delays::Value, T, Stride, Scalars...>, Wrapped<u32, Places>,
                  Floating<Delays>>>;
}

// `line` is the start of the latest block. Nothing but a push writes there, so it is no operand.
template <class T, int Rank, class Delays>
WEFT_FUSED auto interpolated_tap(const T* line, const View<const u32, Rank>& places, Index last, Index longest,
                                 const Delays& delays, Interpolation interpolation) {
  require_real<Delays>();
  using Part = typename PartType<T>::type;
  using F = std::conditional_t<std::same_as<Part, double>, double, float>;
  using D = std::conditional_t<std::same_as<typename Delays::Value, float>, float, double>;
  using enum Interpolation;
  constexpr Index most = highest<i32> - 256;
  const TapCheck check = {interpolation != Nearest && interpolation != Linear && interpolation != Cubic ? &tap_by_area
                          : last > most || longest > most                                               ? &line_too_long
                                                                                                        : nullptr};
  const auto of_part = [&](int part) WEFT_FUSED_LAMBDA {
    return apply_node<TapBetween<Part, parts_in<T>>, F>(
        leaf_of(places), promoted<D>(delays),
        Given<u64>{__builtin_bit_cast(u64, reinterpret_cast<const Part*>(line) + part)},
        Given<u32>{static_cast<u32>(last)}, Given<i32>{static_cast<i32>(longest)},
        With<Given<u8>, TapCheck>{{static_cast<u8>(interpolation)}, check});
  };
  if constexpr (HasParts<T>) {
    return expression(twin(of_part(0), of_part(1)));
  } else {
    return expression(of_part(0));
  }
}

}  // namespace WEFT_ISA
}  // namespace weft::detail
