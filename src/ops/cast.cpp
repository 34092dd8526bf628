// The rules of ops::cast.
#include "job.hpp"

namespace weft::ops {
namespace {

using namespace detail;

Result checked_cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow, const Window* window,
                    Intent intent) {
  if (const Result result = check_tensors({&out, &x}, intent); !result) return result;
  if (const Result result = check_destination(out, window); !result) return result;
  if (overflow > ConvertPolicy::Wrap) return failure(ErrorCode::BadArgument, "the policy is not a ConvertPolicy");

  const std::optional<Window> part = part_of(out.shape, window);
  const CastJob job{full_rank(out), full_rank(x), part ? &*part : nullptr, overflow};
  if (job.out.shape != job.x.shape) {
    return failure(ErrorCode::ShapeMismatch,
                   "ops::cast needs equal shapes, but the source is %s and the destination %s", extents_of(x.shape),
                   extents_of(out.shape));
  }
  if (out.data != nullptr && out.data == x.data && job.out.shape.size() != 0) {
    return failure(ErrorCode::Overlap, "ops::cast cannot work in place; an expression can do it");
  }
  return intent == Intent::Run ? run_cast(job) : check_overlap(job.out, job.x);
}

}  // namespace

Result cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow) noexcept {
  const Index n = overflow > ConvertPolicy::Wrap || out.data == x.data ? 0 : length_as_rows(out, {&x});
  if (n == 0) return checked_cast(out, x, overflow, nullptr, Intent::Run);
  return run_cast({as_row(out, n), as_row(x, n), nullptr, overflow});
}

Result cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow, const Window& window) noexcept {
  return checked_cast(out, x, overflow, &window, Intent::Run);
}

Result validate_cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow) noexcept {
  return checked_cast(out, x, overflow, nullptr, Intent::Validate);
}

Result validate_cast(const TensorRef& out, const TensorRef& x, ConvertPolicy overflow, const Window& window) noexcept {
  return checked_cast(out, x, overflow, &window, Intent::Validate);
}

}  // namespace weft::ops
