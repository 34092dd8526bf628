#include <weft/weft.hpp>

#include "functions.hpp"

void maths::inlined_exp(std::span<float> out, std::span<const float> x) { weft::view(out) = exp(weft::view(x)); }

void maths::power_of_scalar(std::span<float> out, float base, std::span<const float> y) {
  weft::view(out) = pow(base, weft::view(y));
}

void maths::power_of_scalar(std::span<double> out, double base, std::span<const double> y) {
  weft::view(out) = pow(base, weft::view(y));
}
