// The compiled part of the transforms. T is float or double, and a complex number is two of them.
#pragma once

#include <cstddef>
#include <weft/core/element.hpp>
#include <weft/runtime/pass.hpp>
#include <weft/tensor/buffer.hpp>

namespace weft::detail {

inline constexpr Index longest_transform = Index{1} << 27;

enum class Transform : u8 { Fft, Ifft, Rfft, Irfft };

// Those that a plan has tables for.
enum class Transforms : u8 { OfComplex, OfReals, Both };

// The start of a plan's memory. It is never written to once it is made.
struct FftPlan {
  Index length;
  Index work_bytes[2];  // for one line: of complex numbers, then of reals
  bool of_doubles;
};

// Raises an Error for a bad length. The plan uses no register wider than `widest_bytes`, which changes no bit.
template <Real T>
Buffer plan_fft(Index length, Transforms wanted, int widest_bytes = 64);

WEFT_INLINE const FftPlan& plan_in(const Buffer& memory) { return *reinterpret_cast<const FftPlan*>(memory.data()); }

WEFT_INLINE constexpr bool is_real(Transform kind) { return kind >= Transform::Rfft; }
WEFT_INLINE constexpr Index input_length(Transform kind, Index n) { return kind == Transform::Irfft ? n / 2 + 1 : n; }
WEFT_INLINE constexpr Index output_length(Transform kind, Index n) { return kind == Transform::Rfft ? n / 2 + 1 : n; }

// Lines of adjacent elements. Only an Fft may be in place. Pitches are in bytes.
struct Lines {
  void* out;
  const void* in;
  Index count = 1;
  Index out_pitch = 0;
  Index in_pitch = 0;
};

// The working memory for up to so many lines at once. It starts on a cache line.
Index work_bytes_for(const FftPlan& plan, Transform kind, Index lines) noexcept;

void transform(const FftPlan& plan, Transform kind, const Lines& lines, std::byte* work) noexcept;

struct TransformSettings {
  const FftPlan* plan;
  Transform kind;
  u8 unused[7];
};
extern const SourceKind transform_kind;

}  // namespace weft::detail
