// The rules of ops::multiply.
#include <bit>
#include <cmath>

#include "job.hpp"

namespace weft::ops {
namespace {

using namespace detail;
using enum DataType;

#define WEFT_UNSUPPORTED(rule) failure(ErrorCode::Unsupported, "ops::multiply " rule "; an expression can do it")

Result check_types(DataType out, DataType a, DataType b) {
  switch (a) {
    case U8:
    case S16:
      if ((b == U8 || b == S16) && (out == S16 || (a == U8 && b == U8 && out == U8))) return {};
      return WEFT_UNSUPPORTED("takes the types U8 and S16 only with each other, into S16 or, for U8 x U8, into U8");
    case S32:
    case F16:
    case F32:
      if (b == a && out == a) return {};
      return WEFT_UNSUPPORTED("does not mix S32, F16 or F32 with another type");
    case QASYMM8:
    case QASYMM8_SIGNED:
    case QSYMM16:
      if (b == a && (out == a || (a == QSYMM16 && out == S32))) return {};
      return WEFT_UNSUPPORTED("does not mix a quantized type with another type, except for QSYMM16 x QSYMM16 into S32");
    default:
      return WEFT_UNSUPPORTED("does not take the types S8, U16, U32, U64, S64, BF16 and F64");
  }
}

// A power of two has no bits in its significand.
bool is_shift(float scale) { return scale <= 1 && scale >= 0x1p-15F && (std::bit_cast<u32>(scale) & 0x7fffff) == 0; }

Result check_scale(DataType out, DataType a, float scale) {
  if (a == U8 || a == S16) {
    if (is_shift(scale) || scale == one_in_255) return {};
    return WEFT_UNSUPPORTED("takes only a scale of 1/255, or 2^-n for n from 0 to 15, for U8 and S16");
  }
  if (a == S32)
    return is_shift(scale) ? Result() : WEFT_UNSUPPORTED("takes only a scale of 2^-n, n from 0 to 15, for S32");
  if (out == S32) return scale == 1 ? Result() : WEFT_UNSUPPORTED("takes only a scale of 1 for QSYMM16 into S32");
  return std::isfinite(scale) && scale >= 0 ? Result() : WEFT_UNSUPPORTED("takes no negative, infinite or NaN scale");
}

Result check_quantization(const TensorRef& tensor) {
  const auto [scale, zero_point] = tensor.quantization;
  if (!std::isfinite(scale) || scale <= 0) {
    return failure(ErrorCode::BadQuantization, "a quantization's scale must be positive and finite");
  }
  const Index least = tensor.type == QASYMM8_SIGNED ? -128 : 0;
  const Index most = tensor.type == QSYMM16 ? 0 : least + 255;
  if (zero_point >= least && zero_point <= most) return {};
  return failure(ErrorCode::BadQuantization, "the zero point %d is outside the type's range, %s",
                 Extents{1, {zero_point}}, Extents{2, {least, most}});
}

Result check_arithmetic(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale,
                        ConvertPolicy overflow, RoundingPolicy rounding) {
  if (overflow > ConvertPolicy::Wrap || rounding > RoundingPolicy::NearestAway) {
    return failure(ErrorCode::BadArgument, "a policy is not a ConvertPolicy or a RoundingPolicy");
  }
  if (const Result result = check_types(out.type, a.type, b.type); !result) return result;
  if (const Result result = check_scale(out.type, a.type, scale); !result) return result;
  if (a.type < QASYMM8) return {};
  if (overflow == ConvertPolicy::Wrap) return WEFT_UNSUPPORTED("does not Wrap quantized types");
  if (out.type == S32) return {};
  for (const TensorRef* tensor : {&out, &a, &b}) {
    if (const Result result = check_quantization(*tensor); !result) return result;
  }
  return {};
}

Result checked_multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale,
                        ConvertPolicy overflow, RoundingPolicy rounding, const Window* window, Intent intent) {
  if (const Result result = check_tensors({&out, &a, &b}, intent); !result) return result;
  if (const Result result = check_destination(out, window); !result) return result;
  if (const Result result = check_arithmetic(out, a, b, scale, overflow, rounding); !result) return result;

  Dimensions common;
  if (const Result result = broadcast_shape(common, a.shape, b.shape); !result) return result;
  const std::optional<Window> part = part_of(out.shape, window);
  const MultiplyJob job{full_rank(out), full_rank(a), full_rank(b), part ? &*part : nullptr, scale, overflow, rounding};
  if (job.out.shape != full_rank(common)) {
    return failure(ErrorCode::ShapeMismatch, "the product has the shape %s, but the destination has %s",
                   extents_of(common), extents_of(out.shape));
  }
  if (intent == Intent::Run) return run_multiply(job);
  const Result first = check_overlap(job.out, job.a);
  return first ? check_overlap(job.out, job.b) : first;
}

}  // namespace

Result multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale, ConvertPolicy overflow,
                RoundingPolicy rounding) noexcept {
  const Index n = length_as_rows(out, {&a, &b});
  if (n == 0) return checked_multiply(out, a, b, scale, overflow, rounding, nullptr, Intent::Run);
  if (const Result result = check_arithmetic(out, a, b, scale, overflow, rounding); !result) return result;
  return run_multiply({as_row(out, n), as_row(a, n), as_row(b, n), nullptr, scale, overflow, rounding});
}

Result multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale, ConvertPolicy overflow,
                RoundingPolicy rounding, const Window& window) noexcept {
  return checked_multiply(out, a, b, scale, overflow, rounding, &window, Intent::Run);
}

Result validate_multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale,
                         ConvertPolicy overflow, RoundingPolicy rounding) noexcept {
  return checked_multiply(out, a, b, scale, overflow, rounding, nullptr, Intent::Validate);
}

Result validate_multiply(const TensorRef& out, const TensorRef& a, const TensorRef& b, float scale,
                         ConvertPolicy overflow, RoundingPolicy rounding, const Window& window) noexcept {
  return checked_multiply(out, a, b, scale, overflow, rounding, &window, Intent::Validate);
}

}  // namespace weft::ops
