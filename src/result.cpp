#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <weft/core/result.hpp>

namespace weft {
namespace {

std::string braced(const detail::Extents& extents) {
  std::string text = "{";
  for (int k = 0; k < extents.rank; ++k) text += (k == 0 ? "" : ", ") + std::to_string(extents.length[k]);
  return text + "}";
}

}  // namespace

std::string Result::message() const {
  std::string text;
  std::string_view rest = cause_.text;
  for (const detail::Extents& fact : cause_.facts) {
    const std::size_t mark = rest.find('%');
    if (mark == std::string_view::npos) break;
    text += rest.substr(0, mark);
    text += rest[mark + 1] == 's' ? braced(fact) : std::to_string(fact.length[0]);
    rest.remove_prefix(mark + 2);
  }
  return text += rest;
}

Error::Error(const Result& result) : std::runtime_error(result.message()), code_(result.code()) {}
Error::~Error() = default;

namespace detail {

Result failure(ErrorCode code, const char* text, const Extents& first, const Extents& second) noexcept {
  return Result(Cause(code, text, first, second));
}

Result failure(ErrorCode code, const char* text, std::ptrdiff_t first, std::ptrdiff_t second) noexcept {
  return failure(code, text, Extents{1, {first}}, Extents{1, {second}});
}

void abort_with(const Result& result) noexcept {
  static_cast<void>(std::fprintf(stderr, "weft: %s\n", result.message().c_str()));
  std::abort();
}

}  // namespace detail
}  // namespace weft
