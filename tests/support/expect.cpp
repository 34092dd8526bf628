#include "support/expect.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace harness {
namespace {

std::string at(std::source_location where) {
  return std::string(where.file_name()) + ":" + std::to_string(where.line());
}

void expect_cause(weft::ErrorCode found, const std::string& message, weft::ErrorCode code,
                  std::initializer_list<std::string_view> phrases, std::source_location where) {
  INFO(at(where), ": ", message);
  CHECK(found == code);
  CHECK(message.size() > 10);
  for (const std::string_view phrase : phrases) CHECK_MESSAGE(mentions(message, phrase), std::string(phrase));
}

}  // namespace

void expect_elements(const std::vector<long double>& found, std::initializer_list<long double> expected,
                     std::source_location where) {
  std::ostringstream text;
  text.precision(20);
  for (const long double value : found) text << ' ' << value;
  const auto same = [](long double a, long double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  CHECK_MESSAGE(std::ranges::equal(found, expected, same), at(where), ": found", text.str());
}

void expect_failure(const weft::Result& result, weft::ErrorCode code, std::initializer_list<std::string_view> phrases,
                    std::source_location where) {
  CHECK_MESSAGE(!result.ok(), at(where));
  expect_cause(result.code(), result.message(), code, phrases, where);
}

void expect_throw(const std::function<void()>& action, weft::ErrorCode code,
                  std::initializer_list<std::string_view> phrases, std::source_location where) {
  try {
    action();
    FAIL_CHECK(at(where), ": nothing was thrown");
  } catch (const weft::Error& error) {
    expect_cause(error.code(), error.what(), code, phrases, where);
  }
}

}  // namespace harness
