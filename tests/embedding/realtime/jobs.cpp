// Also the sample of the whole vocabulary that check-warnings compiles.
#include "jobs.hpp"

#include <complex>
#include <cstdint>
#include <tuple>
#include <weft/design.hpp>
#include <weft/fft.hpp>
#include <weft/weft.hpp>

using namespace weft;
using namespace weft::literals;

namespace {

constexpr int height = 40;
constexpr int width = 601;
constexpr int pitch = 640;

// Padded rows in static memory. `Slot` tells apart the buffers of one type.
template <class T, int Slot = 0>
View<T, 2> plane() {
  static constinit T elements[height * pitch] = {};
  return view(elements + 0, Shape{height, width}, Strides{pitch, 1});
}

View<uint8_t, 3> pixels() {
  static constinit uint8_t elements[height * width * 3] = {};
  return view(elements + 0, Shape{height, width, 3});
}

Result process_block(const int16_t* input, int16_t* output, int frames, float gain) noexcept {
  return try_assign(view(output, Shape{frames}), view(input, Shape{frames}) * gain);
}

Result audio_block() { return process_block(plane<int16_t>().data(), plane<int16_t, 1>().data(), 64, 0.7F); }

Result cast_and_multiply() {
  const auto product = cast<int16_t>(plane<uint8_t>(), saturate) * plane<int16_t>() * (1.F / 256);
  return try_assign(plane<int16_t, 1>(), product, Window(Shape{height, width}).split(1, 3));
}

Result transposed() {
  return try_assign(
      plane<float>().slice(all, range(0, height)),
      plane<half>().slice(all, range(0, height)).permute(1, 0) + plane<float, 1>().slice(all, range(0, 1)));
}

template <int Depth>
auto nested(const auto& x) {
  static constexpr float taps[] = {0.25F, 0.5F, 0.25F};
  if constexpr (Depth == 0) {
    return x;
  } else {
    const auto down = correlate(pad(x, 1, 1, reflect, axis<0>), view(taps), axis<0>);
    return nested<Depth - 4>(
        repeat(mean(down * 2, axis<Depth / 4 % 2>), Depth / 4 % 2 == 0 ? height : width, axis<Depth / 4 % 2>) +
        plane<float, 1>());
  }
}

// Its description leaves the stack too little for the rows of its rings.
Result deep_nest() {
  static constinit std::byte room[1 << 18] = {};
  return try_assign(plane<float>(), nested<16>(plane<float, 1>()), Scratch{room});
}

Result four_reductions() {
  const auto x = plane<float, 1>();
  const auto low = reduce_min(x, axis<1>);
  return try_assign(plane<float>(),
                    (x - low) / (reduce_max(x, axis<1>) - low) + mean(x, axis<1>) * sum(x * x, axis<1>));
}

Result with_scratch() {
  static constinit std::byte room[1 << 17] = {};
  const auto wide = view(plane<float, 1>().data(), Shape{3, 20000}, Strides{1, 1});
  return try_assign(view(plane<float>().data(), Shape{3, 1}), sum(wide - mean(wide, axis<0>), axis<1>), Scratch{room});
}

Result host_planes() {
  float* const rows[] = {&plane<float>()(5, 0), &plane<float>()(0, 0), &plane<float>()(2, 0)};
  return try_assign(planes(rows, Shape{3, width}), planes(rows, Shape{3, width}) * 0.5F);
}

Result six_axes() {
  const Shape shape{3, 3, 3, 3, 3, 3};
  return try_assign(view(plane<int16_t>().data(), shape),
                    view(plane<int32_t>().data(), shape).permute(5, 3, 1, 4, 2, 0));
}

Result wide_integers() { return try_assign(plane<int64_t>(), plane<int64_t, 1>() * plane<int32_t>() / 7 % 1000); }

Result masks() {
  const auto a = plane<uint8_t>();
  return try_assign(plane<uint8_t, 1>(),
                    select(a > 9 && a != 99, divide(a * a, 255_c, nearest_up), min(a << 1, 7) ^ 1));
}

Result mathematics() {
  return try_assign(plane<float>(), let(plane<float, 1>() + 1e9F, [](auto x) { return sin(x) * log(x) + sqrt(x); }));
}

Result fused_multiply_add() {
  return try_assign(plane<double>(), fma(plane<double, 1>(), plane<double, 1>(), floor(plane<double>())));
}

Result quantize(float scale) {
  const auto q = view<qasymm8>(plane<uint8_t>().data(), Shape{height, width}, Quantization{scale, 128});
  return try_assign(q, clamp(q * q, 0.F, 6.F));
}

Result complex_product() {
  return try_assign(plane<std::complex<float>>(), conj(plane<std::complex<float>, 1>()) * complex(plane<float>(), 1.F));
}

Result split_channels() {
  const auto [r, g, b] = channels<3>(pixels());
  const auto x = plane<uint8_t, 0>();
  const auto y = plane<uint8_t, 1>();
  return try_assign(std::tie(x, y), std::tuple(r + g, abs(r - b)));
}

Result channel_gains() { return try_assign(pixels(), pixels() * plane<float>().slice(0, range(0, 3))); }

Result padded_filter() {
  const auto taps = plane<int8_t>().slice(range(0, 3), range(0, 3));
  const auto bordered = pad(pad(plane<uint8_t>(), 1, 1, reflect), 1, 1, replicate, axis<0>);
  return try_assign(plane<int16_t>(), correlate(bordered, taps));
}

Result stencils() {
  static constexpr int taps[] = {1, 2, 1};
  const auto blurred = correlate<taps>(pad(plane<uint8_t>(), 1, 1, replicate, axes<0, 1>), axis<0>);
  return try_assign(plane<int16_t>(), stencil<3>(blurred, [](auto a, auto b, auto c) { return max(a, c) - b; }));
}

Result brightest_channel() { return try_assign(plane<int16_t>(), reduce_max(pixels(), axis<2>, drop)); }

Result long_decimating_filter() {
  const auto taps = plane<float, 2>().slice(0, range(0, 402));
  return try_assign(plane<float>().slice(all, range(0, 50)), decimate(correlate(plane<float, 1>(), taps), 4));
}

Result sources() {
  const auto table = plane<uint8_t, 1>().slice(0, range(0, 256));
  const auto chroma = repeat(plane<uint8_t, 2>().slice(range(0, height / 2)), 2, axis<0>);
  return try_assign(plane<uint8_t>(), lookup(table, chroma + index<1>()));
}

Result softmax() {
  const auto x = plane<float, 1>();
  const auto powers = exp(x - reduce_max(x, axis<1>));
  return try_assign(plane<float>(), powers / sum(powers, axis<1>));
}

Result array_sources() {
  const auto x = plane<uint8_t, 1>();
  const auto pooled = reduce_max(windows(pad(x, 1, 1, periodic), 3), axis<-1>, drop);
  const auto joined = concat(axis<0>, take(pooled, plane<int16_t>().slice(0, range(0, 9)), axis<0>), x);
  return try_assign(plane<int32_t>(), cumsum(resize(joined, Shape{height, width}, Interpolation::Area), axis<0>));
}

Result column_means() { return try_assign(plane<float>(), plane<float, 1>() - mean(plane<float, 1>(), axis<0>)); }

Result energy() {
  int64_t total = 0;
  return try_sum(plane<int16_t>() * plane<int16_t>(), total);
}

Result float_mean() {
  float average = 0;
  return try_mean(plane<float>(), average);
}

Result peak(int rows) {
  std::ptrdiff_t position = 0;
  return try_argmax(abs(plane<float>().slice(range(0, rows))), position);
}

Result any_clipped() {
  bool found = false;
  return try_any_of(plane<int16_t>() == 32767, found);
}

Result halve(View<int32_t, 2> to, View<int32_t, 2> from, int divisor = 2) { return try_assign(to, from / divisor); }

Result too_wide() {
  const auto x = plane<int64_t>();
  return try_assign(x, x * x * x);
}

View<float, 2> sections(float a0) {
  const auto rows = plane<float, 3>().slice(range(0, 5), range(0, 6));
  for (float& value : rows) value = a0;
  return rows;
}
View<float> taps() { return plane<float, 2>().slice(0); }

struct Streams {
  Iir<float, 2> equaliser{sections(1), Shape{height, width}};
  Fir<float, float, 2> converter{taps(), Shape{height, width}, Rate{3, 2}};
  Fir<std::complex<float>> decimator{taps(), width, 147};
  Fir<int16_t> exact{plane<int16_t>().slice(0), width, Rate{2, 3}};
  Fir<int16_t> q15{plane<int16_t>().slice(0, range(0, 16)), width};
  Fir<float, float, 2> beams{plane<float>().slice(all, range(0, 12)), Shape{height, width}, Rate{4, 1}};
  Iir<std::complex<float>> blocker{sections(1), width};
  Delay<float> line{1000, width};
  Resampler<float, 2> drift{44100. / 48000, Shape{height, width}};
};
Streams* streams = nullptr;

Result equalise(float a0, int channels) {
  const FlushToZero no_subnormals;
  const Result result = streams->equaliser.try_set_sections(sections(a0));
  return result ? streams->equaliser.try_push(plane<int16_t>().slice(range(0, channels)) * 0.5F) : result;
}

Result filter(auto& fir, const auto& new_taps, const auto& block) {
  fir.reset();
  const Result result = fir.try_set_taps(new_taps);
  return result ? fir.try_push(block) : result;
}

Result filter_exactly() {
  const Result result = filter(streams->exact, taps(), plane<int16_t>().slice(1));
  const auto out = plane<int64_t>().slice(0, range(0, streams->exact.output_size()));
  return result ? try_assign(out, streams->exact.output()) : result;
}

Result echo(int delay) {
  View<const float> late;
  Result result = streams->line.try_push(plane<float>().slice(0));
  if (result) result = streams->line.try_tap(delay, late);
  return result ? try_assign(plane<float>().slice(1), late) : result;
}

Result feed_back(int delay) {
  Delay<float>& line = streams->line;
  View<const float> frames;
  Result result = line.try_ahead(delay, width, frames);
  if (result) result = line.try_push(without_subnormals(plane<float>().slice(0) + 0.5F * frames));
  if (result) result = line.try_recent(1000, frames);
  return result ? try_assign(plane<float>().slice(1), line.tap(plane<float>().slice(0), Interpolation::Cubic)) : result;
}

Result follow_clock(double ratio) {
  const Result result = streams->drift.try_set_ratio(ratio);
  return result ? streams->drift.try_push(plane<float>()) : result;
}

Result filter_q15() {
  const Result result = streams->q15.try_push(plane<int16_t>().slice(1));
  return result ? try_assign(plane<int16_t>().slice(2), streams->q15.output() >> 15) : result;
}

Result sweep_filter() {
  const auto states = plane<float, 1>();
  auto lows = states.slice(all, 0);
  auto bands = states.slice(all, 1);
  const auto samples = plane<float>();
  const auto gains = plane<int16_t>() * 1e-5F;
  return try_scan(samples, tie(lows, bands), tie(samples, gains), [](auto low, auto band, auto x, auto g) {
    return tuple(low + g * band, band + g * (x - low - band), low);
  });
}

template <class T>
Result follow_envelope() {
  return try_scan(plane<float>(), plane<float, 1>().slice(all, 0), abs(plane<T>()),
                  [](auto s, auto v) { return max(s * 0.9F, v); });
}

struct Spectra {
  Fft<float> frame{width};
  Fft<float> whole{height * pitch};
  Stft<float, 2> stft{design::hann(256, periodic), 64, Shape{height, width}};
  Convolver<float> room{Tensor<float>(20000), height* pitch};
};
Spectra* spectra = nullptr;

View<float> samples_in_a_row() { return view(plane<float>().data(), height * pitch); }

Result power_spectra(int rows) {
  const auto frames = plane<int16_t>().slice(range(0, rows)) * plane<float>().slice(0);
  return try_assign(plane<float, 1>().slice(range(0, rows), range(0, width / 2 + 1)),
                    norm(rfft(frames, spectra->frame)));
}

Result long_transform(std::size_t bytes) {
  static constinit std::byte room[1 << 20] = {};
  return try_assign(view(plane<float, 1>().data(), height * pitch), real(fft(samples_in_a_row(), spectra->whole)),
                    Scratch(room, bytes));
}

Result halve_bins() {
  return spectra->stft.try_push(plane<float>(), [](auto bins) { static_cast<void>(try_assign(bins, bins * 0.5F)); });
}

Result design_section(double hz) {
  design::Section section;
  return design::try_peak(hz, 1, 6, 48000, section);
}

constexpr ErrorCode ok = ErrorCode::Ok;
constexpr Job jobs[] = {
    {"an audio block", ok, audio_block},
    {"cast, multiply and scale in a window", ok, cast_and_multiply},
    {"transposed and broadcast operands", ok, transposed},
    {"six permuted axes", ok, six_axes},
    {"steps of more than 64 bits", ok, wide_integers},
    {"masks and division", ok, masks},
    {"sin of a large number, and log", ok, mathematics},
    {"fma of doubles", ok, fused_multiply_add},
    {"a quantized product", ok, [] { return quantize(0.02F); }},
    {"a complex product", ok, complex_product},
    {"channels to two outputs", ok, split_channels},
    {"a gain for each channel", ok, channel_gains},
    {"a padded 3 x 3 filter", ok, padded_filter, true},
    {"a stencil of a filter with constant taps", ok, stencils, true},
    {"a loop over channels", ok, brightest_channel, true},
    {"a decimating filter of 402 taps", ok, long_decimating_filter, true},
    {"lookup, repeat and index", ok, sources, true},
    {"softmax", ok, softmax, true},
    {"sixteen filters, borders and reductions, one inside another", ok, deep_nest, true},
    {"four reductions of one row", ok, four_reductions, true},
    {"scratch for a large stage", ok, with_scratch, true},
    {"a host's planes, in place", ok, host_planes},
    {"column means", ok, column_means, true},
    {"an integer sum", ok, energy},
    {"windows, take, concat, resize and cumsum", ok, array_sources, true},
    {"a float mean", ok, float_mean},
    {"argmax", ok, [] { return peak(height); }},
    {"any_of", ok, any_clipped},
    {"an Iir", ok, [] { return equalise(2, height); }},
    {"a Fir that raises the rate", ok, [] { return filter(streams->converter, taps(), plane<float>()); }},
    {"a Fir that decimates", ok,
     [] { return filter(streams->decimator, taps(), plane<std::complex<float>>().slice(0)); }},
    {"a Fir of integers", ok, filter_exactly, true},
    {"a Delay", ok, [] { return echo(1000); }},
    {"a scan in its destination", ok, follow_envelope<float>},
    {"a scan of another type", ok, follow_envelope<int16_t>, true},
    {"a scan of several states and inputs", ok, sweep_filter, true},
    {"a Q15 Fir", ok, filter_q15},
    {"taps for each channel", ok,
     [] { return filter(streams->beams, plane<float>().slice(all, range(0, 12)), plane<float>()); }},
    {"an Iir of complex samples", ok, [] { return streams->blocker.try_push(plane<std::complex<float>>().slice(0)); }},
    {"feedback and an interpolated tap", ok, [] { return feed_back(1000); }},
    {"a Resampler", ok, [] { return follow_clock(1); }},
    {"a power spectrum", ok, [] { return power_spectra(1); }, true},
    {"many power spectra", ok, [] { return power_spectra(height); }, true},
    {"a long transform", ok, [] { return long_transform(1 << 20); }, true},
    {"an Stft", ok, halve_bins},
    {"a Convolver", ok, [] { return spectra->room.try_push(samples_in_a_row()); }},
    {"a section's design", ok, [] { return design_section(1000); }},
    {"a corner past Nyquist", ErrorCode::BadArgument, [] { return design_section(30000); }},
    {"a long transform with no room", ErrorCode::BadArgument, [] { return long_transform(0); }, true},
    {"a ratio too far off", ErrorCode::BadArgument, [] { return follow_clock(2); }},
    {"a block longer than its feedback's delay", ErrorCode::BadArgument, [] { return feed_back(1); }},
    {"a bad section", ErrorCode::BadArgument, [] { return equalise(0, height); }},
    {"a wrong channel count", ErrorCode::ShapeMismatch, [] { return equalise(1, 2); }},
    {"a delay past the maximum", ErrorCode::BadArgument, [] { return echo(1001); }},
    {"shapes that differ", ErrorCode::ShapeMismatch,
     [] { return halve(plane<int32_t>(), plane<int32_t, 1>().slice(range(0, 3))); }},
    {"overlap", ErrorCode::Overlap,
     [] { return halve(plane<int32_t>().slice(range(1, 9)), plane<int32_t>().slice(range(0, 8))); }},
    {"a zero divisor", ErrorCode::DivisionByZero, [] { return halve(plane<int32_t>(), plane<int32_t>(), 0); }},
    {"a step of more than 128 bits", ErrorCode::TooWide, too_wide},
    {"a zero scale", ErrorCode::BadQuantization, [] { return quantize(0); }},
    {"argmax of nothing", ErrorCode::BadArgument, [] { return peak(0); }},
};

}  // namespace

std::span<const Job> realtime_jobs() {
  static Streams made;
  streams = &made;
  static Spectra planned;
  spectra = &planned;
  return jobs;
}
