// Assertions on small, hand-written cases.
#pragma once

#include <doctest/doctest.h>

#include <functional>
#include <initializer_list>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/result.hpp>

namespace harness {

void expect_elements(const std::vector<long double>& found, std::initializer_list<long double> expected,
                     std::source_location where);

// The elements of a tensor or view, in row-major order. A long double holds each of them exactly.
template <class Elements>
void expect(const Elements& found, std::initializer_list<long double> expected,
            std::source_location where = std::source_location::current()) {
  std::vector<long double> elements;
  for (const auto& element : found) elements.push_back(static_cast<long double>(element));
  expect_elements(elements, expected, where);
}

// The message must hold each of the phrases.
void expect_failure(const weft::Result& result, weft::ErrorCode code,
                    std::initializer_list<std::string_view> phrases = {},
                    std::source_location where = std::source_location::current());
void expect_throw(const std::function<void()>& action, weft::ErrorCode code,
                  std::initializer_list<std::string_view> phrases = {},
                  std::source_location where = std::source_location::current());

inline bool mentions(std::string_view text, std::string_view phrase) { return text.find(phrase) != text.npos; }

}  // namespace harness
