// Errors, as a value and as an exception.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <weft/core/config.hpp>
#include <weft/core/shape.hpp>

namespace weft {

enum class ErrorCode : std::uint8_t {
  Ok,
  ShapeMismatch,
  Overlap,
  DivisionByZero,
  TooWide,
  BadQuantization,
  BadArgument,
  Unsupported
};

namespace detail {

// Kept unformatted, so that reporting an error allocates nothing. In `text`, a string literal, each %s shows the next
// of `facts` as a shape, and each %d shows it as a number.
struct Cause {
  WEFT_INLINE constexpr Cause() noexcept : no_facts() {}
  WEFT_INLINE constexpr Cause(ErrorCode error, const char* format, const Extents& first, const Extents& second) noexcept
      : code(error), text(format), facts{first, second} {}

  ErrorCode code = ErrorCode::Ok;
  const char* text = "ok";
  // Success leaves them unset: zeroing them at each step took a large part of a short job's time.
  union {
    bool no_facts;
    Extents facts[2];
  };
};

}  // namespace detail

class [[nodiscard]] Result {
 public:
  WEFT_INLINE constexpr Result() noexcept {}  // were it defaulted, `return {}` would zero every byte
  WEFT_INLINE explicit constexpr Result(const detail::Cause& cause) : cause_(cause) {}

  [[nodiscard]] WEFT_INLINE constexpr bool ok() const noexcept { return cause_.code == ErrorCode::Ok; }
  WEFT_INLINE explicit constexpr operator bool() const noexcept { return ok(); }
  [[nodiscard]] WEFT_INLINE constexpr ErrorCode code() const noexcept { return cause_.code; }
  [[nodiscard]] std::string message() const;

 private:
  detail::Cause cause_;
};

class Error : public std::runtime_error {
 public:
  explicit Error(const Result& result);
  WEFT_INLINE Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  Error(const Error&) = default;
  Error& operator=(const Error&) = default;
  ~Error() override;

  [[nodiscard]] WEFT_INLINE ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

namespace detail {

[[gnu::cold]] Result failure(ErrorCode code, const char* text, const Extents& first = {},
                             const Extents& second = {}) noexcept;
[[gnu::cold]] Result failure(ErrorCode code, const char* text, std::ptrdiff_t first,
                             std::ptrdiff_t second = 0) noexcept;
[[noreturn]] void abort_with(const Result& result) noexcept;

inline namespace WEFT_ISA {

[[noreturn, gnu::cold, gnu::noinline]] inline void raise(const Result& result) {
#ifdef __cpp_exceptions
  throw Error(result);
#else
  abort_with(result);
#endif
}

// Takes values rather than a Result, which keeps the caller's stack frame small.
template <class... Facts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const char* text, Facts... facts) {
  raise(failure(ErrorCode::BadArgument, text, facts...));
}

WEFT_FUSED void raise_unless_ok(const Result& result) {
  if (!result.ok()) raise(result);
}

}  // namespace WEFT_ISA
}  // namespace detail
}  // namespace weft
