// The sections of Robert Bristow-Johnson's Audio EQ Cookbook, from their analogue forms.
#include "arguments.hpp"
#include "bilinear.hpp"

namespace weft::design {
namespace {

using namespace detail::designing;

// The form has its corner at 1 radian a second.
Result place(Analogue form, double hz, double q, double rate, Section& section) {
  if (const Result result = check_rate(rate); !result.ok()) return result;
  if (!is_below_nyquist(hz, rate))
    return unless(false, "a section's hz must lie above 0 and below the Nyquist frequency, which is half the rate");
  if (!is_positive(q)) return unless(false, "a section's q must be positive and finite");
  const double w = warped(hz, rate);
  const auto at_corner = [&](Quadratic p) { return Quadratic{p.s2, p.s1 * w / q, p.s0 * w * w}; };
  const Section placed = bilinear(at_corner(form.top), at_corner(form.bottom));
  if (!is_finite(placed)) return unless(false, "a section's q is too small for its coefficients to be finite");
  section = placed;
  return {};
}

// form(a) takes the root of the gain.
Result place_with_gain(Analogue (*form)(double), double hz, double q, double db, double rate, Section& section) {
  if (!(std::abs(db) <= 1000)) return unless(false, "a section's db must lie from -1000 to 1000");
  return place(form(detail::designing::exp10(db / 40)), hz, q, rate, section);
}

Analogue peak_form(double a) { return {{1, a, 1}, {1, 1 / a, 1}}; }
Analogue low_shelf_form(double a) { return {{a, a * std::sqrt(a), a * a}, {a, std::sqrt(a), 1}}; }
Analogue high_shelf_form(double a) { return {{a * a, a * std::sqrt(a), a}, {1, std::sqrt(a), a}}; }

Section or_raise(auto try_design, auto... arguments) {
  Section section = {};
  detail::raise_unless_ok(try_design(arguments..., section));
  return section;
}

}  // namespace

Result try_peak(double hz, double q, double db, double rate, Section& section) noexcept {
  return place_with_gain(peak_form, hz, q, db, rate, section);
}
Result try_low_shelf(double hz, double q, double db, double rate, Section& section) noexcept {
  return place_with_gain(low_shelf_form, hz, q, db, rate, section);
}
Result try_high_shelf(double hz, double q, double db, double rate, Section& section) noexcept {
  return place_with_gain(high_shelf_form, hz, q, db, rate, section);
}
Result try_notch(double hz, double q, double rate, Section& section) noexcept {
  return place({{1, 0, 1}, {1, 1, 1}}, hz, q, rate, section);
}
Result try_all_pass(double hz, double q, double rate, Section& section) noexcept {
  return place({{1, -1, 1}, {1, 1, 1}}, hz, q, rate, section);
}

Section peak(double hz, double q, double db, double rate) { return or_raise(try_peak, hz, q, db, rate); }
Section low_shelf(double hz, double q, double db, double rate) { return or_raise(try_low_shelf, hz, q, db, rate); }
Section high_shelf(double hz, double q, double db, double rate) { return or_raise(try_high_shelf, hz, q, db, rate); }
Section notch(double hz, double q, double rate) { return or_raise(try_notch, hz, q, rate); }
Section all_pass(double hz, double q, double rate) { return or_raise(try_all_pass, hz, q, rate); }

}  // namespace weft::design
