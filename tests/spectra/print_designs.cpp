// Prints the design that each line of its input names, for with_scipy.py.
#include <cstdio>
#include <iostream>
#include <sstream>
#include <vector>
#include <weft/design.hpp>

using namespace weft;
using namespace weft::design;

namespace {

void print(const auto& values) {
  for (const double value : values) std::printf("%.17g ", value);
}

void print(const Tensor<std::complex<double>>& gains) {
  for (const auto gain : gains) std::printf("%.17g %.17g ", gain.real(), gain.imag());
}

void print_window(const std::string& name, std::ptrdiff_t n, double beta, auto ends) {
  if (name == "hann") print(hann(n, ends));
  if (name == "hamming") print(hamming(n, ends));
  if (name == "blackman") print(blackman(n, ends));
  if (name == "kaiser") print(kaiser(n, beta, ends));
}

// The rate comes first, and a band last: its kind and two corners.
void print_design(const std::string& name, const std::vector<double>& x) {
  const double rate = x[0];
  const auto n = static_cast<std::ptrdiff_t>(x[1]);
  const Band band = {static_cast<Band::Kind>(static_cast<int>(x.end()[-3]) & 3), x.end()[-2], x.back()};
  if (name == "butter") print(butter(n, band, rate));
  if (name == "cheby1") print(cheby1(n, x[2], band, rate));
  if (name == "ellip") print(ellip(n, x[2], x[3], band, rate));
  if (name == "firwin") print(firwin(n, band, rate));
  if (name == "firwin_blackman") print(firwin(n, band, rate, blackman(n, symmetric)));
  if (name == "kaiser_low_pass") print(kaiser_low_pass(x[1], x[2], x[3], rate));
  if (name == "peak") print(peak(x[1], x[2], x[3], rate));
  if (name == "low_shelf") print(low_shelf(x[1], x[2], x[3], rate));
  if (name == "high_shelf") print(high_shelf(x[1], x[2], x[3], rate));
  if (name == "notch") print(notch(x[1], x[2], rate));
  if (name == "all_pass") print(all_pass(x[1], x[2], rate));
  if (name == "response_of_sections")
    print(response(view(x.data() + 2 + n, Shape{(x.size() - 2 - n) / 6, 6}), view(x.data() + 2, n), rate));
  if (name == "response_of_taps")
    print(response(view(x.data() + 2 + n, x.size() - 2 - n), view(x.data() + 2, n), rate));
  x[2] == 0 ? print_window(name, n, x[3], periodic) : print_window(name, n, x[3], symmetric);
}

}  // namespace

int main() {
  for (std::string line; std::getline(std::cin, line); std::printf("\n")) {
    std::istringstream words(line);
    std::string name;
    words >> name;
    std::vector<double> numbers;
    for (double number = 0; words >> number;) numbers.push_back(number);
    print_design(name, numbers);
  }
}
