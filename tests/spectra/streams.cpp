// Stft and Convolver, beside their definitions, on blocks that are cut at random.
#include <doctest/doctest.h>

#include "signals.hpp"

namespace spectra {
namespace {

using namespace weft;
using harness::expect_failure, harness::expect_throw;

constexpr Index longest_block = 300;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Pushes channels x frames in blocks of up to `most`, some of them empty.
template <class T>
Tensor<T, 2> in_blocks(const Tensor<T, 2>& x, Index most, const auto& push) {
  harness::Random random(most);
  Tensor<T, 2> out(x.shape());
  for (Index at = 0, end = 0; at < x.shape()[1]; at = end) {
    end = std::min<Index>(at + (most == 64 ? 64 : random.between(0, most)), x.shape()[1]);
    out.slice(all, range(at, end)) = push(x.slice(all, range(at, end)));
  }
  return out;
}

std::vector<long double> plain_stft(const std::vector<Exact>& x, const std::vector<Exact>& window, Index hop,
                                    const std::vector<Exact>& gain) {
  const Index n = std::ssize(window);
  const PlainTransform plain(n);
  std::vector<long double> out(x.size() + n), squares(hop);
  for (Index i = 0; i < n; ++i) squares[i % hop] += std::norm(window[i]);
  for (Index end = hop; end <= std::ssize(x); end += hop) {
    std::vector<Exact> frame(n), bins;
    for (Index i = std::max<Index>(n - end, 0); i < n; ++i) frame[i] = x[end - n + i] * window[i];
    for (Index k = 0; k <= n / 2; ++k) bins.push_back(plain.forward(frame, k) * gain[k]);
    bins = plain.completed(bins);
    for (Index i = 0; i < n; ++i) out[end + i] += (plain.inverse(bins, i) * window[i]).real() / squares[i % hop];
  }
  return out;
}

}  // namespace

TEST_CASE_TEMPLATE("an Stft is its definition, wherever blocks are cut", T, float, double) {
  for (const auto [n, hop] : {Shape{1, 1}, Shape{16, 16}, Shape{21, 2}, Shape{64, 16}, Shape{100, 37}}) {
    INFO(n, " by ", hop);
    const Tensor<T> window = noise<T>(Shape{n}) / 2 + 1;
    const auto gain = noise<std::complex<T>>(Shape{n / 2 + 1}, 2);
    const auto x = noise<T>(Shape{3, 330}, 3);
    Stft<T, 2> stft(window, hop, Shape{3, longest_block});
    const auto push = [&](auto block) { return stft.push(block, [&](auto& bins) { bins *= gain; }); };
    const Tensor<T, 2> out = in_blocks(x, longest_block, push);
    const auto expected = plain_stft(exactly(x.slice(2)), exactly(window), hop, exactly(gain));
    long double worst = 0;
    for (Index i = 0; i < 330; ++i) worst = std::max(worst, std::abs(out(2, i) - expected[i]));
    CHECK(worst < 12 * std::numeric_limits<T>::epsilon());
    CHECK(stft.latency() == n);
    stft.reset();
    CHECK(same_bits(in_blocks(x, 5, push), out));
  }
}

TEST_CASE("analyse sees each frame as soon as it is in, and a copy goes on alone") {
  const auto x = noise<float>(Shape{96}), window = noise<float>(Shape{32}, 2);
  const Tensor<std::complex<float>, 2> expected = rfft(windows(pad(x, 24, 0, 0), 32, 8) * window);
  Stft<float> stft(window, 8, 96);
  Index frames = 0;
  const auto check = [&](auto bins) { CHECK(same_bits(bins, expected.slice(frames++))); };
  stft.analyse(x.slice(range(0, 39)), check);
  CHECK(frames == 4);
  Stft<float> copy = stft;
  CHECK(stft.try_analyse(x.slice(range(39, 40)) * 1, check).ok());
  CHECK(frames-- == 5);
  CHECK(stft.output_size() == 0);
  CHECK(copy.push(x.slice(range(39, 96)), check).size() == 57);
  CHECK(frames == 12);
}

TEST_CASE_TEMPLATE("a Convolver is the plain sum, wherever blocks are cut", T, float, double) {
  detail::u64 hash = 0;
  // On either side of the direct taps, and of each level.
  for (const Index taps : {1, 63, 64, 65, 700, 2239, 2240, 8000, 18200, 146000}) {
    INFO(taps);
    const Index frames = taps + taps / 2 + 500;
    const auto responses = noise<T>(Shape{2, taps}), x = noise<T>(Shape{2, frames}, 2);
    Convolver<T, 2> room(responses, Shape{2, longest_block});
    const auto push = [&](auto block) { return room.push(block); };
    const Tensor<T, 2> out = in_blocks(x, longest_block, push);
    long double worst = 0;
    for (Index i = frames - 1; i >= 0; i -= 1 + frames / 1000 * (taps / 200 + 1)) {
      long double sum = 0;
      const T *const h = &responses(i % 2, 0), *const newest = &x(i % 2, i);
      for (Index t = 0; t < taps && t <= i; ++t) sum += static_cast<long double>(h[t]) * newest[-t];
      worst = std::max(worst, std::abs(out(i % 2, i) - sum));
    }
    CHECK(worst < 8 * std::numeric_limits<T>::epsilon() * std::sqrt(taps));
    add_to_hash(hash, out);
    if (taps > 20000) continue;
    room.reset();
    CHECK(same_bits(in_blocks(x, taps < 1000 ? 3 : 64, push), out));
    room = Convolver<T, 2>(responses.slice(1), Shape{2, longest_block});
    const Tensor<T, 2> shared = in_blocks(x, 200, push);
    CHECK(same_bits(shared.slice(1), out.slice(1)));
  }
  // A change here changes users' results.
  CHECK(hash == (sizeof(T) == 4 ? 0x6678649b9e09a268U : 0xd200c05c72f0482cU));
}

TEST_CASE("a block may be computed from the previous output, and an error changes nothing") {
  Convolver<float> echo({1, 2}, 2);
  echo.push(Tensor<float>{1, 0});
  expect_failure(echo.try_push(Tensor<float>(3)), ErrorCode::ShapeMismatch, {"Convolver", "3", "2"});
  harness::expect(echo.push(echo.output()), {1, 4});
  harness::expect(echo.push(echo.output() * 2), {6, 12});
  const Convolver<float> moved = std::move(echo);
  echo.reset();
  expect_failure(echo.try_push(Tensor<float>(1)), ErrorCode::BadArgument, {"moved"});
  CHECK(echo.max_block() == 0);
  CHECK(moved.output_size() == 2);
}

TEST_CASE("bad settings of a stream are named") {
  const auto stft = [](const Tensor<double>& window, Index hop) { return [=] { Stft<float>(window, hop, 8); }; };
  const auto convolver = [](const Tensor<double>& response) { return [=] { Convolver<float>(response, 8); }; };
  expect_throw(stft({1, 1}, 3), ErrorCode::BadArgument, {"hop", "3"});
  expect_throw(stft({1, 1}, 0), ErrorCode::BadArgument, {"hop"});
  expect_throw(stft(Tensor<double>(0), 1), ErrorCode::BadArgument, {"window"});
  expect_throw(stft({1, not_a_number}, 1), ErrorCode::BadArgument, {"window", "finite"});
  expect_throw(stft({1e-7, 1, 0, 1}, 2), ErrorCode::BadArgument, {"window", "hop"});
  expect_throw(convolver(Tensor<double>(0)), ErrorCode::BadArgument, {"response"});
  expect_throw(convolver({1, 1e39}), ErrorCode::BadArgument, {"response", "finite"});
  expect_throw([] { Convolver<float, 2>(Tensor<float, 2>(3, 5), Shape{2, 8}); }, ErrorCode::ShapeMismatch, {"3", "2"});
}

}  // namespace spectra
