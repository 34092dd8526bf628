// Code that compiles but is wrong, with the warning that Clang must give, and look-alikes that must get none.
#include <span>
#include <vector>
#include <weft/interop/opencv.hpp>
#include <weft/weft.hpp>

using namespace weft;
using Floats = Tensor<float>;
cv::Mat load();

auto left(Floats t) { return max(t, 0); }                  // expected-warning {{stack memory}}
auto right(const Floats t) { return 2 * t; }               // expected-warning {{stack memory}}
auto both(Floats t, const Floats& u) { return u + t; }     // expected-warning {{stack memory}}
auto unary(Floats t) { return abs(t); }                    // expected-warning {{stack memory}}
auto clamped(Floats t) { return clamp(t, 0, 6); }          // expected-warning {{stack memory}}
auto truncated(Floats t) { return cast<int>(t); }          // expected-warning {{stack memory}}
auto rounded(Floats t) { return cast<int>(t, down); }      // expected-warning {{stack memory}}
auto split(Tensor<float, 2> t) { return channels<2>(t); }  // expected-warning {{stack memory}}
auto whole(Floats t) { return view(t); }                   // expected-warning {{stack memory}}
auto part(Floats t) { return t.slice(range(0, 1)); }       // expected-warning {{stack memory}}
auto mirrored(Floats t) { return flip(t, axis<0>); }       // expected-warning {{stack memory}}
auto stored(Tensor<qasymm8> q) { return codes(q); }        // expected-warning {{stack memory}}
auto of_vector(std::vector<float> v) { return view(v); }   // expected-warning {{stack memory}}
View<float> converted(Floats t) { return t; }              // expected-warning {{stack memory}}

// A function that says which parameter it borrows passes the warning on.
auto relu(const Floats& x WEFT_LIFETIMEBOUND) { return max(x, 0); }

float temporaries() {
  const auto e = relu(Floats(3));               // expected-warning {{temporary}}
  const float* data = Floats(3).data();         // expected-warning {{temporary}}
  const auto row = view<float>(load().row(3));  // expected-warning {{temporary}}
  return sum(e) + *data + row(0, 0);
}

auto owned(Floats t) { return std::move(t) * 2 + Floats(3); }
auto of_views(View<float> v, std::span<float> s) { return abs(v) + flip(v, axis<0>) + view(s); }
auto of_span(std::span<float> s) { return view(s); }
auto of_expression(const Floats& t) {
  const auto twice = t * 2;
  return twice + t;
}
void at_once(cv::Mat& mat) { view<float>(mat.row(3)) = Floats(3) + 1; }
