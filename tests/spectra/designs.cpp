// The designs' errors and bits. with_scipy.py checks their values.
#include <doctest/doctest.h>

#include <weft/design.hpp>

#include "signals.hpp"

namespace spectra {

TEST_CASE("every back end designs the recorded bits") {
  using namespace weft::design;
  weft::detail::u64 hash = 0;
  add_to_hash(hash, butter(5, high_pass(20), 48000));
  add_to_hash(hash, cheby1(6, 0.5, band_stop(50, 70), 48000));
  const auto sections = ellip(7, 0.1, 90, band_pass(300, 3400), 8000);
  add_to_hash(hash, sections);
  add_to_hash(hash, response(sections, weft::Tensor<int>{0, 299, 1000}, 8000));
  add_to_hash(hash, response(low_shelf(200, 0.7, -6, 44100), weft::Tensor<int>{0, 299, 1000}, 44100));
  add_to_hash(hash, firwin(31, band_pass(1, 2), 10, kaiser(31, 5, symmetric)));
  add_to_hash(hash, kaiser_low_pass(3, 4, 80, 20));
  add_to_hash(hash, hann(400, weft::periodic));
  CHECK(hash == 0x4866c51eba783477U);
}

TEST_CASE("a bad argument of a design is named") {
  using namespace weft::design;
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
#define REFUSES(call, name) harness::expect_throw([] { static_cast<void>(call); }, weft::ErrorCode::BadArgument, {name})
  REFUSES(butter(0, low_pass(1), 10), "order");
  REFUSES(butter(1 << 30, low_pass(1), 10), "order");
  REFUSES(butter(2, low_pass(5), 10), "Nyquist");
  REFUSES(butter(2, high_pass(nan), 10), "corner");
  REFUSES(butter(2, band_pass(3, 2), 10), "low corner");
  REFUSES(butter(2, band_stop(3, 6), 10), "high corner");
  REFUSES(butter(2, low_pass(1), nan), "rate");
  REFUSES(butter(2, low_pass(1e-20), 10), "unit circle");
  REFUSES(cheby1(2, 0, low_pass(1), 10), "ripple_db");
  REFUSES(ellip(2, 3, 2, low_pass(1), 10), "stop_db");
  REFUSES(peak(0, 1, 3, 10), "hz");
  REFUSES(notch(1, -1, 10), "q must");
  REFUSES(high_shelf(1, 1, nan, 10), "db");
  REFUSES(firwin(0, low_pass(1), 10), "count");
  REFUSES(firwin(4, high_pass(1), 10), "odd");
  REFUSES(kaiser_low_pass(2, 1, 60, 10), "stop_hz");
  REFUSES(kaiser_low_pass(1, 1 + 1e-9, 60, 10), "too close");
  REFUSES(kaiser_low_pass(1, 2, nan, 10), "stop_db");
  REFUSES(hann(0, periodic), "length");
  REFUSES(kaiser(8, nan, periodic), "beta");
  REFUSES(response(notch(1, 1, 10), weft::Tensor<double>{nan}, 10), "hz");
  REFUSES(response(weft::Tensor<double>(0), weft::Tensor<double>{1}, 10), "taps");
#undef REFUSES
  harness::expect_throw([] { static_cast<void>(firwin(5, low_pass(1), 10, hann(4, symmetric))); },
                        weft::ErrorCode::ShapeMismatch, {"window"});

  Section section = {7};
  harness::expect_failure(try_peak(6, 1, 3, 10, section), weft::ErrorCode::BadArgument, {"Nyquist"});
  CHECK(section == Section{7});
}

}  // namespace spectra
