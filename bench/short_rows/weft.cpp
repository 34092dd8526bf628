// Filters so short that set-up is most of the time.
#include "harness/views.hpp"

namespace bench {
namespace {
using namespace weft;

KERNEL(fir5) { assign(out<float>(args), correlate(view(args.in<float>(2), args.n + 4), view(args.in<float>(3), 5))); }

KERNEL(fir5_padded) {
  assign(out<float>(args), correlate(pad(in<float>(args, 2), 2, 2, replicate), view(args.in<float>(3), 5)));
}

}  // namespace
}  // namespace bench
