// Transforms as sources. Whatever surrounds one, each line has the bits of that line alone.
#include <doctest/doctest.h>

#include "signals.hpp"

namespace spectra {
namespace {

using namespace weft;
using harness::expect_failure, harness::expect_throw;

template <class T>
Tensor<std::complex<T>, 2> fft_of_each_row(View<const std::complex<T>, 2> z, const Fft<T>& plan) {
  Tensor<std::complex<T>, 2> out(z.shape());
  for (Index row = 0; row < z.shape()[0]; ++row) {
    Tensor<std::complex<T>> line(z.shape()[1]);
    for (Index i = 0; i < line.size(); ++i) line(i) = z(row, i);
    std::ranges::copy(eval(fft(line, plan)), &out(row, 0));
  }
  return out;
}

void in_reverse(int count, const auto& task) {
  while (count > 0) task(--count);
}

// Every form of assignment gives `expected`.
template <class T, int Rank>
void check_forms(const Tensor<T, Rank>& expected, const auto& values) {
  Tensor<T, Rank> out(expected.shape());
  const auto check = [&](const char* form) {
    INFO(form);
    CHECK(same_bits(out, expected));
    std::ranges::fill(out, T{});
  };
  out = values;
  check("=");
  assign(out, values, [](int count, const auto& task) { in_reverse(count, task); });
  check("in parts");
  std::vector<std::byte> room(scratch_bytes(out, values));
  if (!room.empty()) {
    expect_failure(try_assign(out, values, Scratch(room.data(), room.size() - 1)), ErrorCode::BadArgument,
                   {std::to_string(room.size())});
  }
  CHECK(try_assign(out, values, Scratch{room}).ok());
  check("try_assign");
  // Each takes a part of the last axis.
  const Index last = out.shape()[Rank - 1];
  for (const Range part : {range(last / 3, last), range(0, last / 3)}) {
    [&]<int... Axes>(std::integer_sequence<int, Axes...>) {
      assign(out, values, Window(range(0, out.shape()[Axes])..., part));
    }(std::make_integer_sequence<int, Rank - 1>());
  }
  check("in windows");
}

}  // namespace

TEST_CASE_TEMPLATE("any layout, axis and form of assignment gives the bits of lone lines", T, float, double) {
  using Z = std::complex<T>;
  for (const auto [rows, n] :
       {Shape{1, 1}, Shape{5, 2}, Shape{40, 12}, Shape{70, 67}, Shape{150, 400}, Shape{3, 9000}}) {
    INFO(rows, " x ", n);
    const Fft<T> plan(n);
    const auto memory = noise<Z>(Shape{2 * rows, 2 * n}), upright = noise<Z>(Shape{n, rows});
    const View<const Z, 2> layouts[] = {memory.slice(range(0, rows), range(0, n)),
                                        memory.slice(range(0, 2 * rows, 2), range(1, 2 * n, 2)),
                                        flip(memory.slice(range(0, rows), range(0, n)), axis<1>),
                                        upright.permute(1, 0),
                                        view(memory.data(), Shape{rows, n}, Strides{0, 1}),
                                        view(memory.data(), Shape{rows, n}, Strides{1, 0})};
    for (const View<const Z, 2>& z : layouts) {
      const Tensor<Z, 2> expected = fft_of_each_row(z, plan);
      check_forms(expected, fft(z, plan));
      check_forms(Tensor<Z, 2>(expected.permute(1, 0)), fft(z.permute(1, 0), plan, axis<0>));
    }
  }
}

TEST_CASE("what comes before and after a transform fuses with it") {
  for (const auto [frames, n] : {Shape{1, 16}, Shape{98, 400}, Shape{33, 125}, Shape{9, 8192}, Shape{3, 70000}}) {
    INFO(frames, " x ", n);
    const Fft<float> plan(n);
    const Index hop = n / 3;
    const auto x = noise<float>(Shape{(frames - 1) * hop + n}), window = noise<float>(Shape{n}, 2);
    Tensor<float, 2> expected(frames, n / 2 + 1);
    for (Index j = 0; j < frames; ++j) {
      const Tensor<float> frame = x.slice(range(j * hop, j * hop + n)) * window;
      const Tensor<std::complex<float>> bins = rfft(frame, plan);
      expected.slice(j) = norm(bins);
    }
    const auto power = norm(rfft(windows(x, n, hop) * window, plan));
    check_forms(expected, power);
    check_forms(Tensor<float>(expected.slice(0)), norm(rfft(x.slice(range(0, n)) * window, plan)));
    // Row by row: short lines need no room, and long ones no more than a few lines take.
    CHECK(scratch_bytes(expected, power) <= (n <= 400 ? 0 : 40 * n + 50000));
    CHECK(harness::mentions(explain(expected, power), "rfft of length " + std::to_string(n)));
  }
}

TEST_CASE("transforms nest, and may be sliced") {
  const auto image = noise<double>(Shape{2, 45, 52});
  const Tensor<std::complex<double>, 3> across = rfft(image), both = fft(across, axis<1>);
  check_forms(both, fft(rfft(image), axis<1>));
  const Tensor<double, 3> back = irfft(ifft(both, axis<1>), 52);
  CHECK(reduce_max(abs(back - image)) < 1e-15);
  check_forms(Tensor<std::complex<double>, 3>(across.slice(all, range(1, 45, 2), range(3, 20))),
              rfft(image).slice(all, range(1, 45, 2), range(3, 20)));
}

TEST_CASE("a transform of a let's value is planned once that has a shape") {
  const auto x = noise<float>(Shape{12});
  const Tensor<float> twice = x * 2;
  const Tensor<float> expected = real(ifft(fft(twice) * twice)) + twice;
  CHECK(same_bits(eval(let(x * 2, [](auto v) { return real(ifft(fft(v) * v)) + v; })), expected));
}

TEST_CASE("operands become the plan's type, and an expression keeps a plan that has no name") {
  const Tensor<std::int16_t> samples = {1, 2, 3, 4};
  const auto bins = rfft(samples, Fft<double>(4));
  static_assert(std::same_as<value_type_t<decltype(bins)>, std::complex<double>>);
  static_assert(std::same_as<value_type_t<decltype(fft(samples))>, std::complex<float>>);
  CHECK(same_bits(eval(abs(bins - Tensor<std::complex<double>>{{10, 0}, {-2, 2}, {-2, 0}})), Tensor<double>(3)));
  const Tensor<double> doubles = {1, 2, 3, 4};
  harness::expect(eval(real(fft(doubles, Fft<float>(4)))), {10, -2, -2, -2});
}

TEST_CASE("a transform's errors come before any write") {
  const Fft<float> plan(8);
  Tensor<std::complex<float>> z = noise<std::complex<float>>(Shape{8}), out(8);
  expect_failure(try_assign(out, fft(z.slice(range(0, 7)), plan)), ErrorCode::ShapeMismatch, {"8", "7"});
  expect_failure(try_assign(out, fft(z.slice(range(0, 1)), plan)), ErrorCode::ShapeMismatch, {"8", "1"});
  expect_failure(try_assign(out.slice(range(0, 6)), fft(z, plan)), ErrorCode::ShapeMismatch);
  CHECK(same_bits(out, Tensor<std::complex<float>>(8)));
  expect_throw([&] { static_cast<void>(eval(irfft(z, 8))); }, ErrorCode::ShapeMismatch, {"5 bins"});
  expect_throw([&] { static_cast<void>(fft(z.slice(range(0, 0)))); }, ErrorCode::BadArgument, {"length"});

  out = fft(z, plan);
  expect_failure(try_assign(z, fft(z, plan)), ErrorCode::Overlap);
  z = fft(z, plan);
  CHECK(same_bits(z, out));
}

}  // namespace spectra
