// Filters so short that set-up is most of the time.
#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;
using namespace weft::literals;

void filter(const Args& args, Index taps) {
  assign(out<float>(args), correlate(view(args.in<float>(2), args.n + taps - 1), view(args.in<float>(3), taps)));
}

void filter_q15(const Args& args, Index taps) {
  const auto total = correlate(view(args.in<i16>(0), args.n + taps - 1), view(args.params.taps.data(), taps));
  assign(out<i16>(args), divide(total, 32768_c, nearest_up));
}

KERNEL(fir5) { filter(args, 5); }

KERNEL(fir16_f32) { filter(args, 16); }

KERNEL(fir5_i16) { filter_q15(args, 5); }

KERNEL(fir16_i16) { filter_q15(args, 16); }

KERNEL(fir5_padded) {
  assign(out<float>(args), correlate(pad(in<float>(args, 2), 2, 2, replicate), view(args.in<float>(3), 5)));
}

}  // namespace
}  // namespace bench
