#include "prototypes.hpp"

#include <utility>

namespace weft::detail::designing {
namespace {

// The epsilon for which a gain of 1 / sqrt(1 + epsilon^2) is so many decibels down.
double epsilon_of(double db) { return std::sqrt(expm1(db * std::numbers::ln10 / 10)); }

// An even order starts at the bottom of its ripple.
double gain_at_zero(int order, double ripple_db) { return order % 2 == 0 ? exp10(-ripple_db / 20) : 1; }

// Gives resonance_at(u) the places (2i - 1) / order, from the real pole's 1 downwards.
Prototype prototype_of(int order, double gain, const auto& resonance_at) {
  Prototype prototype = {.resonances = {}, .gain = gain};
  for (int odd = order - 1 + order % 2; odd > 0; odd -= 2)
    prototype.resonances.push_back(resonance_at(static_cast<double>(odd) / order));
  return prototype;
}

// cos((u - j v) pi / 2), where stretch is v pi / 2.
Complex cosine_at(double u, double stretch) { return {cos_pi(u / 2) * cosh(stretch), sin_pi(u / 2) * sinh(stretch)}; }

Complex times_j(Complex z) { return {-z.im, z.re}; }

// An elliptic modulus k, beside sqrt(1 - k^2), which cannot be had from a k near 1.
struct Modulus {
  double k;
  double complement;

  [[nodiscard]] Modulus swapped() const { return {complement, k}; }
};

// Landen's descending moduli. At the last of them, Jacobi's functions are the circular ones.
std::vector<double> descent_from(Modulus m) {
  constexpr std::size_t enough_for_any_double = 20;
  std::vector<double> moduli;
  while (m.k > 0 && moduli.size() < enough_for_any_double) {
    const double root = m.k / (1 + m.complement);
    m = {root * root, 2 * std::sqrt(m.complement) / (1 + m.complement)};
    moduli.push_back(m.k);
  }
  return moduli;
}

// The complete integral K, over pi / 2.
double quarter_period(Modulus m) {
  double product = 1;
  for (const double k : descent_from(m)) product *= 1 + k;
  return product;
}

// The modulus whose K' / K is `ratio`, from the theta series of the smaller of its two nomes.
Modulus modulus_with(double ratio) {
  if (ratio < 1) return modulus_with(1 / ratio).swapped();
  double theta2 = 0, theta3 = 1, theta4 = 1;
  for (int n = 1; n <= 5; ++n) {
    theta2 += 2 * exp(-pi * ratio * (n - 0.5) * (n - 0.5));
    const double term = 2 * exp(-pi * ratio * n * n);
    theta3 += term;
    theta4 += n % 2 == 0 ? term : -term;
  }
  return {theta2 * theta2 / (theta3 * theta3), theta4 * theta4 / (theta3 * theta3)};
}

// Jacobi's cd, from the cosine of the same share of a period.
Complex ascend(Complex w, const std::vector<double>& moduli) {
  for (auto k = moduli.rbegin(); k != moduli.rend(); ++k) w = (1 + *k) * w / (Complex{1} + *k * (w * w));
  return w;
}

// The y' for which sin is j y' at the share of a period where sn is j y.
double descend(double y, Modulus m) {
  double k = m.k;
  for (const double next : descent_from(m)) {
    const double scaled = y * std::exchange(k, next);
    y = 2 * y / ((1 + next) * (1 + std::sqrt(1 + scaled * scaled)));
  }
  return y;
}

}  // namespace

Prototype butterworth(int order) {
  return prototype_of(order, 1, [](double u) { return Resonance{{-sin_pi(u / 2), cos_pi(u / 2)}, u == 1}; });
}

Prototype chebyshev(int order, double ripple_db) {
  const double stretch = asinh(1 / epsilon_of(ripple_db)) / order;
  return prototype_of(order, gain_at_zero(order, ripple_db),
                      [&](double u) { return Resonance{times_j(cosine_at(u, stretch)), u == 1}; });
}

Prototype elliptic(int order, double ripple_db, double stop_db) {
  const double epsilon = epsilon_of(ripple_db);
  const double depth = epsilon / epsilon_of(stop_db);
  const Modulus discrimination = {depth, std::sqrt((1 - depth) * (1 + depth))};
  const Modulus selectivity =
      modulus_with(quarter_period(discrimination.swapped()) / quarter_period(discrimination) / order);
  const std::vector<double> moduli = descent_from(selectivity);
  const double stretch = asinh(descend(1 / epsilon, discrimination)) / order;
  return prototype_of(order, gain_at_zero(order, ripple_db), [&](double u) {
    return Resonance{times_j(ascend(cosine_at(u, stretch), moduli)), u == 1,
                     selectivity.k * ascend(cosine_at(u, 0), moduli).re};
  });
}

}  // namespace weft::detail::designing
