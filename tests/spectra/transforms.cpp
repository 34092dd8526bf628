// The transforms' values: beside the definition, and the same in every register and every batch.
#include <doctest/doctest.h>

#include "signals.hpp"
#include "support/guarded_memory.hpp"
#include "support/scenario.hpp"

namespace spectra {
namespace {

using namespace weft;
using detail::Transform;

#ifdef __x86_64__
constexpr int widest_register = 64;
#else
constexpr int widest_register = 16;
#endif

// All short ones; then each radix in each place, columns that overlap, loops for large radices, and Bluestein's.
std::vector<Index> lengths() {
  std::vector<Index> all = {200, 243,  244,  256,  294,  400,  441,  480,  512,  625,   750,  960,
                            961, 1009, 1024, 1331, 2018, 2048, 3721, 4096, 6561, 12000, 16384};
  for (Index n = 1; n <= 132; ++n) all.push_back(n);
  return all;
}

// Of some bins, relative to the size that all have.
double rms_error(const auto& got, const auto& truth_at) {
  long double error = 0, size = 0;
  const Index step = got.size() <= 40 ? 1 : got.size() / 24 | 1;
  Index count = 0;
  for (Index k = got.size() - 1; k >= 0; k -= step, ++count) error += std::norm(Exact(got(k)) - truth_at(k));
  for (const auto& value : got) size += std::norm(value);
  return static_cast<double>(std::sqrt(error / count / (size / got.size())));
}

// Lines that end at a guard page, with exactly the working memory that is asked for.
template <class T>
Tensor<T, 2> run_lines(const detail::Buffer& memory, Transform kind, const Tensor<T, 2>& in, Index at_once) {
  const detail::FftPlan& plan = detail::plan_in(memory);
  Tensor<T, 2> out(in.shape()[0], output_length(kind, plan.length) * (kind == Transform::Irfft ? 1 : 2));
  const Index in_bytes = in.shape()[1] * sizeof(T), out_bytes = out.shape()[1] * sizeof(T);
  const auto guarded = [](Index bytes) { return harness::GuardedMemory(bytes, harness::Guard::After); };
  const auto from = guarded(at_once * in_bytes), to = guarded(at_once * out_bytes),
             work = guarded(work_bytes_for(plan, kind, at_once));
  for (Index line = 0; line < in.shape()[0]; line += at_once) {
    std::memcpy(from.data(), &in(line, 0), at_once * in_bytes);
    transform(plan, kind, {to.data(), from.data(), at_once, out_bytes, in_bytes}, work.data());
    std::memcpy(&out(line, 0), to.data(), at_once * out_bytes);
  }
  return out;
}

}  // namespace

TEST_CASE_TEMPLATE("each transform keeps within its bound of the definition", T, float, double) {
  const double bound = sizeof(T) == 4 ? 3e-7 : 1e-15;
  // Where long double is emulated, a sample will do: the next case holds every length to the same bits.
  const std::vector<Index> all = lengths();
  for (Index at = 0; at < std::ssize(all); at += harness::count_in_environment("WEFT_LENGTH_STEP", 1)) {
    const Index n = all[at];
    INFO(n);
    const Fft<T> plan(n);
    const PlainTransform plain(n);
    const auto z = noise<std::complex<T>>(Shape{n}), bins = noise<std::complex<T>>(Shape{n / 2 + 1}, 2);
    const auto x = noise<T>(Shape{n}, 3);
    const std::vector<Exact> exact_z = exactly(z), exact_x = exactly(x), exact_bins = plain.completed(exactly(bins));
    CHECK(rms_error(eval(fft(z, plan)), [&](Index k) { return plain.forward(exact_z, k); }) <= bound);
    CHECK(rms_error(eval(ifft(z, plan)), [&](Index k) { return plain.inverse(exact_z, k); }) <= bound);
    CHECK(rms_error(eval(rfft(x, plan)), [&](Index k) { return plain.forward(exact_x, k); }) <= bound);
    CHECK(rms_error(eval(irfft(bins, plan)), [&](Index k) { return plain.inverse(exact_bins, k); }) <= bound);
  }
}

TEST_CASE_TEMPLATE("every register and every batch gives the recorded bits", T, float, double) {
  detail::u64 hash = 0;
  for (const Index n : lengths()) {
    const Index lines = n <= 512 ? 21 : 1;
    std::vector<detail::Buffer> plans;
    for (int bytes = 16; bytes <= widest_register; bytes *= 2)
      plans.push_back(detail::plan_fft<T>(n, detail::Transforms::Both, bytes));
    for (const Transform kind : {Transform::Fft, Transform::Ifft, Transform::Rfft, Transform::Irfft}) {
      INFO(n, " of kind ", static_cast<int>(kind));
      auto in = noise<T>(Shape{lines, input_length(kind, n) * (kind == Transform::Rfft ? 1 : 2)});
      // Signs of zero must agree too.
      if (lines > 1) std::fill_n(in.data(), in.shape()[1], T{-0.});
      const Tensor<T, 2> first = run_lines(plans[0], kind, in, 1);
      add_to_hash(hash, first);
      for (const detail::Buffer& plan : plans) {
        for (const Index at_once : {1, 3, 7, 21}) {
          if (at_once <= lines)
            CHECK(std::memcmp(run_lines(plan, kind, in, at_once).data(), first.data(), first.size() * sizeof(T)) == 0);
        }
      }
    }
  }
  // A change here changes users' results.
  CHECK(hash == (sizeof(T) == 4 ? 0x55c37817e86e83ffU : 0xc160aef08ee96a96U));
}

TEST_CASE("a bad length is refused") {
  for (const Index n : {Index{0}, Index{-4}, (Index{1} << 27) + 1, Index{1} << 62})
    harness::expect_throw([&] { const Fft<float> plan(n); }, ErrorCode::BadArgument, {"length", std::to_string(n)});
}

}  // namespace spectra
