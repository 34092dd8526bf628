// The whole jobs in Halide 14, on one thread. Each has a few schedules, of which the fastest counts.
// Halide is optional, and tools that read every source file see an empty one without it.
#if __has_include(<Halide.h>)
#include <Halide.h>

#include <string>

#include "jobs/inputs.hpp"

namespace bench {
namespace {
using Halide::Expr, Halide::Func, Halide::RDom, Halide::Target, Halide::Var;
namespace as = Halide::ConciseCasts;

// This CPU, without AVX-512 if the other contenders are built without it.
Target target() {
  Target host = Halide::get_host_target().with_feature(Target::NoAsserts).with_feature(Target::NoBoundsQuery);
#ifdef __AVX512VBMI__  // Halide 14 does not look for AVX-512 on AMD
  host.set_features({Target::AVX512, Target::AVX512_Skylake, Target::AVX512_Cannonlake});
#elif !defined(__AVX512F__)
  host.set_features({Target::AVX512, Target::AVX512_KNL, Target::AVX512_Skylake, Target::AVX512_Cannonlake,
                     Target::AVX512_SapphireRapids},
                    false);
#endif
  return host;
}

template <class T>
int lanes() {
  return target().natural_vector_size<T>();
}

// Extents are innermost first.
template <class T>
Halide::Buffer<T> buffer(const T* data, const std::vector<Index>& extents) {
  return Halide::Buffer<T>(const_cast<T*>(data), std::vector<int>(extents.begin(), extents.end()));
}

struct Job {
  Halide::Pipeline pipeline;
  Halide::Buffer<> output;
  Target host = target();
};

// A workload has one size and one set of buffers, so its first run, which is not timed, compiles it for all.
template <Job (*Build)(const Args&, int), int Schedule>
void run(const Args& args) {
  static Job& job = *new Job(Build(args, Schedule));  // never freed, as Halide's own statics may go first
  job.pipeline.realize(job.output, job.host);
}

template <Job (*Build)(const Args&, int), int Schedules>
bool enrol(std::string_view workload) {
  if constexpr (Schedules > 1) enrol<Build, Schedules - 1>(workload);
  static const std::string contender = BENCH_CONTENDER ":" + std::to_string(Schedules - 1);
  kernels().push_back({workload, contender, run<Build, Schedules - 1>});
  return true;
}

// SCHEDULES(workload, count) { body } builds a job, with `args` and a `schedule` below `count` in scope.
#define SCHEDULES(workload, count)                                    \
  Job workload(const Args& args, int schedule);                       \
  const bool workload##_enrolled = enrol<workload, count>(#workload); \
  Job workload(const Args& args, int schedule)

const Var x("x"), y("y"), c("c"), outer("outer"), inner("inner");

Func bordered_image(const Args& args) {
  return Halide::BoundaryConditions::repeat_edge(buffer(args.in<u8>(0), {args.width, args.height}));
}

Job binomial(const Args& args, int schedule, int step) {
  Func in = bordered_image(args), down, out;
  auto row = [&](int k) { return as::u16(in(x, step * y + k)); };
  down(x, y) = row(-2) + row(2) + 4 * (row(-1) + row(1)) + 6 * row(0);
  auto at = [&](int k) { return down(step * x + k, y); };
  out(x, y) = as::u8((at(-2) + at(2) + 4 * (at(-1) + at(1)) + 6 * at(0) + 128) >> 8);

  out.vectorize(x, lanes<u8>() >> (schedule % 2));
  down.compute_at(out, y).vectorize(x, lanes<u8>() >> (schedule / 2));
  return {out, buffer(args.out<u8>(), {args.width / step, args.height / step})};
}

SCHEDULES(gaussian5, 6) { return binomial(args, schedule, 1); }

SCHEDULES(pyr_down, 6) { return binomial(args, schedule, 2); }

SCHEDULES(edges, 4) {
  Func in = bordered_image(args), smooth, slope, out;
  smooth(x, y) = as::i16(in(x, y - 1)) + 2 * as::i16(in(x, y)) + in(x, y + 1);
  slope(x, y) = as::i16(in(x, y + 1)) - in(x, y - 1);
  const Expr gx = smooth(x + 1, y) - smooth(x - 1, y), gy = slope(x - 1, y) + 2 * slope(x, y) + slope(x + 1, y);
  out(x, y) = as::u8_sat(as::i16(abs(gx) + abs(gy)));

  out.vectorize(x, lanes<u8>() >> (schedule % 2));
  if (schedule >= 2) in.store_root().compute_at(out, y).vectorize(in.args()[0], 16);
  return {out, buffer(args.out<u8>(), {args.width, args.height})};
}

SCHEDULES(median3, 3) {
  Func in = bordered_image(args), sorted, out;
  auto middle = [](const Expr& p, const Expr& q, const Expr& r) { return max(min(p, q), min(max(p, q), r)); };
  const Expr above = in(x, y - 1), here = in(x, y), below = in(x, y + 1);
  sorted(x, y) = {min(above, here, below), middle(above, here, below), max(above, here, below)};
  auto at = [&](int dx, int rank) { return Expr(sorted(x + dx, y)[rank]); };
  out(x, y) = middle(max(at(-1, 0), at(0, 0), at(1, 0)), middle(at(-1, 1), at(0, 1), at(1, 1)),
                     min(at(-1, 2), at(0, 2), at(1, 2)));

  out.vectorize(x, lanes<u8>());
  if (schedule == 1) sorted.compute_at(out, y).vectorize(x, 32);
  if (schedule == 2) in.store_root().compute_at(out, y).vectorize(in.args()[0], 16);
  return {out, buffer(args.out<u8>(), {args.width, args.height})};
}

SCHEDULES(harris, 2) {
  const auto in = buffer(args.in<float>(2), {args.width + 4, args.height + 4});
  Func gradient, columns, out;
  auto at = [&](int dx, int dy) { return in(x + dx, y + dy); };
  gradient(x, y) = {at(2, 0) - at(0, 0) + 2 * (at(2, 1) - at(0, 1)) + at(2, 2) - at(0, 2),
                    at(0, 2) - at(0, 0) + 2 * (at(1, 2) - at(1, 0)) + at(2, 2) - at(2, 0)};
  auto down = [&](int i, int j) {
    auto product = [&](int dy) { return Expr(gradient(x, y + dy)[i]) * Expr(gradient(x, y + dy)[j]); };
    return product(0) + product(1) + product(2);
  };
  columns(x, y) = {down(0, 0), down(1, 1), down(0, 1)};
  auto box = [&](int k) { return Expr(columns(x, y)[k]) + Expr(columns(x + 1, y)[k]) + Expr(columns(x + 2, y)[k]); };
  out(x, y) = box(0) * box(1) - box(2) * box(2) - .04f * (box(0) + box(1)) * (box(0) + box(1));

  out.vectorize(x, lanes<float>());
  gradient.store_root().compute_at(out, y).vectorize(x, lanes<float>());
  if (schedule == 1) columns.compute_at(out, y).vectorize(x, lanes<float>());
  return {out, buffer(args.out<float>(), {args.width, args.height})};
}

SCHEDULES(nv12_to_rgb, 4) {
  const auto luma = buffer(args.in<u8>(0), {args.width, args.height});
  const auto pairs = buffer(args.in<u8>(1), {args.width, args.height / 2});
  Func chroma, out;
  chroma(x, y) = {pairs(x / 2 * 2, y), pairs(x / 2 * 2 + 1, y)};
  const Expr level = 298 * (as::i32(luma(x, y)) - 16) + 128;
  const Expr u = as::i32(chroma(x, y / 2)[0]) - 128, v = as::i32(chroma(x, y / 2)[1]) - 128;
  out(c, x, y) = mux(c, {as::u8_sat((level + 409 * v) >> 8), as::u8_sat((level - 100 * u - 208 * v) >> 8),
                         as::u8_sat((level + 516 * u) >> 8)});

  out.output_buffer().dim(1).set_stride(3).dim(0).set_bounds(0, 3);
  out.bound(c, 0, 3).bound(x, 0, int(args.width)).unroll(c);
  out.vectorize(x, lanes<u8>() >> (schedule % 2), Halide::TailStrategy::RoundUp);
  if (schedule >= 2) {
    chroma.store_root().compute_at(out, y).align_bounds(x, 2);
    chroma.split(x, outer, inner, 2).unroll(inner).vectorize(outer, 32);
  }
  return {out, buffer(args.out<u8>(), {3, args.width, args.height})};
}

SCHEDULES(softmax, 2) {
  const auto in = buffer(args.in<float>(2), {args.width, args.height});
  const int n = schedule == 0 ? 8 : 40;  // both divide the row
  const RDom step(0, int(args.width) / n), lane(0, n);
  Func tops, top, e, totals, scale, out;
  tops(x, y) = -1e30f;
  tops(x, y) = max(tops(x, y), in(step * n + x, y));
  top(y) = maximum(tops(lane, y));
  e(x, y) = exp(in(x, y) - top(y));
  totals(x, y) = 0.f;
  totals(x, y) += e(step * n + x, y);
  scale(y) = 1.f / sum(totals(lane, y));
  out(x, y) = e(x, y) * scale(y);

  out.vectorize(x, lanes<float>());
  for (Func partial : {tops, totals}) partial.compute_at(out, y).vectorize(x, n).update().vectorize(x, n);
  top.compute_at(out, y);
  scale.compute_at(out, y);
  e.compute_at(out, y).vectorize(x, 2 * lanes<float>());
  return {out, buffer(args.out<float>(), {args.width, args.height})};
}

SCHEDULES(depthwise3, 3) {
  const auto in = buffer(depthwise_image(args), {depth, args.width + 2, args.height + 2});
  const auto weights = buffer(depthwise_weights(args), {depth, 3, 3});
  Expr total = buffer(depthwise_biases.data(), {depth})(c);
  for (int k = 0; k < 9; ++k) {
    total += as::i32(as::i16(in(c, x + k % 3, y + k / 3))) * as::i32(as::i16(weights(c, k % 3, k / 3)));
  }
  Func out;
  out(c, x, y) = as::i8_sat(as::i32(round(as::f32(total) * buffer(depthwise_scales.data(), {depth})(c))));

  out.bound(c, 0, int{depth}).vectorize(c, 16 << schedule);
  return {out, buffer(args.out<i8>(), {depth, args.width, args.height})};
}

SCHEDULES(channel_filter, 2) {
  const auto in = buffer(args.in<float>(2), {2 * channel_samples(args)});
  const auto taps = buffer(channel_taps.data(), {channel_tap_count});
  Func phases, out;  // phases(x, c) is the interleaved stream of every fourth sample from c
  phases(x, c) = in(Halide::clamp(x / 2 * 8 + x % 2 + 2 * c, 0, in.width() - 1));
  Expr total = 0.f;
  for (int k = 0; k < channel_tap_count; ++k) total += phases(x + k / 4 * 2, k % 4) * taps(k);
  out(x) = total;

  out.bound(x, 0, int(2 * args.n)).split(x, outer, inner, 1024).vectorize(inner, lanes<float>() << (1 + schedule));
  phases.compute_at(out, outer).align_bounds(x, 2).reorder(c, x).unroll(c).vectorize(x, 2);
  return {out, buffer(args.out<float>(), {2 * args.n})};
}

}  // namespace
}  // namespace bench
#endif
