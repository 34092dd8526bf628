// The maths functions as a table, so that each is compiled once for all of its tests.
#pragma once

#include <span>
#include <string_view>

namespace maths {

template <class T>
using Formula = void (*)(std::span<T> out, std::span<const T> x, std::span<const T> y);

// A function of one argument ignores y.
struct Function {
  std::string_view name;
  Formula<float> of_floats;
  Formula<double> of_doubles;
  long double (*truth)(long double x, long double y);

  void operator()(std::span<float> out, std::span<const float> x, std::span<const float> y) const {
    of_floats(out, x, y);
  }
  void operator()(std::span<double> out, std::span<const double> x, std::span<const double> y) const {
    of_doubles(out, x, y);
  }
};

std::span<const Function> functions();
const Function& function(std::string_view name);

// These are always optimised, which puts their code inside the loop and under the flags of the build.
void inlined_exp(std::span<float> out, std::span<const float> x);
void power_of_scalar(std::span<float> out, float base, std::span<const float> y);
void power_of_scalar(std::span<double> out, double base, std::span<const double> y);

// From the row "| `name` | float | double |" of docs/accuracy.md.
double stated_bound(std::string_view name, bool of_double);

}  // namespace maths
