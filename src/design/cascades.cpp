// butter, cheby1 and ellip. Each resonance of a prototype becomes a section, or two for a band, and keeps its own gain.
#include <algorithm>

#include "arguments.hpp"
#include "bilinear.hpp"
#include "prototypes.hpp"

namespace weft::design {
namespace {

using namespace detail::designing;
using enum Band::Kind;
using Sections = std::vector<Analogue>;

constexpr std::ptrdiff_t highest_order = 256;

Quadratic with_root(Complex root) { return {1, -2 * root.re, root.norm()}; }
Quadratic scaled(Quadratic q, double factor) { return {q.s2 * factor, q.s1 * factor, q.s0 * factor}; }
double size_at(Quadratic q, double w) { return std::sqrt(Complex{q.s0 - q.s2 * w * w, q.s1 * w}.norm()); }

Analogue low_pass_of(const Resonance& r, double corner) {
  const Complex pole = corner * r.pole;
  if (r.is_real) return {{0, 0, -pole.re}, {0, 1, -pole.re}};
  return {{r.pole.norm() * r.inverse_zero * r.inverse_zero, 0, pole.norm()}, with_root(pole)};
}

Analogue high_pass_of(const Resonance& r, double corner) {
  const Complex pole = Complex{corner} / r.pole;
  if (r.is_real) return {{0, 1, 0}, {0, 1, -pole.re}};
  const double zero = corner * r.inverse_zero;
  return {{1, 0, zero * zero}, with_root(pole)};
}

// The roots of s^2 - sum s + centre^2.
struct Split {
  Complex lower, upper;

  Split(Complex sum, double centre) {
    const Complex half = 0.5 * sum;
    const Complex root = sqrt(half * half + Complex{-centre * centre});
    upper = half + (half.re * root.re + half.im * root.im < 0 ? -1. : 1.) * root;
    lower = Complex{centre * centre} / upper;
  }
};

void add_band_pass(const Resonance& r, double centre, double width, Sections& sections) {
  if (r.is_real) {
    const double damping = -r.pole.re * width;
    return sections.push_back({{0, damping, 0}, {1, damping, centre * centre}});
  }
  const auto add = [&](Quadratic top, Complex pole) {
    const Quadratic bottom = with_root(pole);
    sections.push_back({scaled(top, size_at(bottom, centre) / size_at(top, centre)), bottom});
  };
  const Split poles(width * r.pole, centre);
  if (r.inverse_zero == 0) {
    add({0, 0, 1}, poles.upper);
    add({1, 0, 0}, poles.lower);
  } else {
    const Split zeros({0, width / r.inverse_zero}, centre);
    add(with_root(zeros.upper), poles.upper);
    add(with_root(zeros.lower), poles.lower);
  }
}

void add_band_stop(const Resonance& r, double centre, double width, Sections& sections) {
  if (r.is_real) return sections.push_back({{1, 0, centre * centre}, {1, -width / r.pole.re, centre * centre}});
  // Each is as far above 1 at one end of the spectrum as it is below 1 at the other.
  const auto add = [&](Complex zero, Complex pole) {
    sections.push_back({scaled(with_root(zero), std::sqrt(pole.norm() / zero.norm())), with_root(pole)});
  };
  const Split poles(Complex{width} / r.pole, centre);
  const Split zeros({0, width * r.inverse_zero}, centre);
  add(zeros.upper, poles.upper);
  add(zeros.lower, poles.lower);
}

bool is_stable(const Section& section) { return section[5] < 1 && std::abs(section[4]) < 1 + section[5]; }

Tensor<double, 2> sections_of(const Prototype& prototype, Band band, double rate) {
  check_band(band, rate);
  const double low = warped(band.low, rate), high = warped(band.high, rate);
  Sections sections;
  for (const Resonance& resonance : prototype.resonances) {
    if (band.kind == LowPass) sections.push_back(low_pass_of(resonance, low));
    if (band.kind == HighPass) sections.push_back(high_pass_of(resonance, low));
    if (band.kind == BandPass) add_band_pass(resonance, std::sqrt(low * high), high - low, sections);
    if (band.kind == BandStop) add_band_stop(resonance, std::sqrt(low * high), high - low, sections);
  }
  Tensor<double, 2> result(sections.size(), 6);
  double* next = result.data();
  sections[0].top = scaled(sections[0].top, prototype.gain);
  for (const auto& [top, bottom] : sections) {
    const Section section = bilinear(top, bottom);
    require(is_finite(section) && is_stable(section),
            "a pole of this design rounds onto the unit circle; lower its order or ripple_db, raise its stop_db, or "
            "move its band's corners from 0, from Nyquist and from each other");
    next = std::copy(section.begin(), section.end(), next);
  }
  return result;
}

int checked_order(std::ptrdiff_t order) {
  if (order < 1 || order > highest_order)
    detail::refuse("a design's order must be 1 to %d, not %d", highest_order, order);
  return static_cast<int>(order);
}

void check_ripple(double ripple_db) {
  require(is_positive(ripple_db), "a design's ripple_db must be positive and finite");
}

}  // namespace

Tensor<double, 2> butter(std::ptrdiff_t order, Band band, double rate) {
  return sections_of(butterworth(checked_order(order)), band, rate);
}

Tensor<double, 2> cheby1(std::ptrdiff_t order, double ripple_db, Band band, double rate) {
  check_ripple(ripple_db);
  return sections_of(chebyshev(checked_order(order), ripple_db), band, rate);
}

Tensor<double, 2> ellip(std::ptrdiff_t order, double ripple_db, double stop_db, Band band, double rate) {
  check_ripple(ripple_db);
  require(stop_db > ripple_db && stop_db <= 1000, "a design's stop_db must be above its ripple_db, and at most 1000");
  return sections_of(elliptic(checked_order(order), ripple_db, stop_db), band, rate);
}

}  // namespace weft::design
