// Jobs on rows of floats, as a user writes them: one assignment each, with no temporary and no schedule.
#include <complex>
#include <cstdlib>
#include <tuple>

#include "harness/views.hpp"
#include "jobs/inputs.hpp"

namespace bench {
namespace {
using namespace weft;
using namespace weft::literals;

KERNEL(softmax) {
  const auto x = view(args.in<float>(2), Shape{args.height, args.width});
  const auto e = exp(x - reduce_max(x, axis<1>));
  assign(out_image<float>(args), e / sum(e, axis<1>));
}

KERNEL(channel_filter) {
  using Sample = std::complex<float>;
  const auto samples = view(reinterpret_cast<const Sample*>(args.in<float>(2)), channel_samples(args));
  assign(out<Sample>(args), decimate(correlate(samples, view(channel_taps)), 4_c));
}

KERNEL(audio_block) {
  const auto a = view(args.in<float>(2), Shape{2, args.n}), b = view(args.in<float>(3), Shape{2, args.n});
  const Mix mix = mix_of(args);
  auto mixed = [&](Index channel) {
    return (a.slice(channel) * (mix.start + mix.step * index<0>()) + b.slice(channel) * mix.gain) * 32767.f;
  };
  auto [left, right] = channels<2>(view(args.out<i16>(), Shape{args.n, 2}));
  if (!try_assign(std::tie(left, right), std::tuple(mixed(0), mixed(1))).ok()) std::abort();
}

}  // namespace
}  // namespace bench
