// Rows at addresses of their own, as operands and destinations.
#include <vector>

#include "support/check.hpp"

namespace {

// Rows of one buffer, at uneven distances and out of order. Element i of row r starts as 1000 r + i, and the rest as
// -1.
struct Host {
  Host(Index channels, Index frames)
      : shape{channels, frames}, memory(static_cast<std::size_t>(channels * (frames + 40)), -1) {
    for (Index r = 0; r < channels; ++r) {
      rows.push_back(memory.data() + (channels - 1 - r) * (frames + 40) + r * r % 37);
      for (Index i = 0; i < frames; ++i) rows.back()[i] = static_cast<float>(1000 * r + i);
    }
  }

  [[nodiscard]] auto all() const { return planes(rows.data(), shape); }

  [[nodiscard]] Index wrong(const auto& expected) const {
    Index count = std::ranges::count(memory, -1.F) - 40 * shape[0];
    for (Index r = 0; r < shape[0]; ++r) {
      for (Index i = 0; i < shape[1]; ++i)
        count += rows[static_cast<std::size_t>(r)][i] != static_cast<float>(expected(r, i));
    }
    return count;
  }

  Shape<2> shape;
  std::vector<float> memory;
  std::vector<float*> rows;
};

}  // namespace

TEST_CASE("planes are read and written, apart and in place") {
  for (const Index channels : {0, 1, 2, 3, 7}) {
    for (const Index frames : {0, 1, 5, 64, 20011}) {
      INFO(channels, " x ", frames);
      const Host in(channels, frames);
      const Host out(channels, frames);
      out.all() = in.all() * 2 + index<0>();
      CHECK(out.wrong([](Index r, Index i) { return 2001 * r + 2 * i; }) == 0);
      CHECK(try_assign(out.all(), out.all() - in.all()).ok());
      CHECK(out.wrong([](Index r, Index i) { return 1001 * r + i; }) == 0);

      Tensor<float, 2> interleaved(frames, channels);
      interleaved.permute(1, 0) = in.all();
      assign(out.all(), interleaved.permute(1, 0), parallel);
      CHECK(out.wrong([](Index r, Index i) { return 1000 * r + i; }) == 0);
    }
  }
}

TEST_CASE("a few planes are interleaved and separated in registers") {
  for (const Index channels : {2, 3, 4}) {
    for (const Index frames : {15, 16, 63, 64, 65, 127, 300}) {
      INFO(channels, " x ", frames);
      const Host in(channels, frames);
      const Host out(channels, frames);
      Tensor<int24, 2> packed(frames, channels);
      packed.permute(1, 0) = in.all() * -3.F;
      out.all() = packed.permute(1, 0) * 2.F;
      CHECK(out.wrong([](Index r, Index i) { return -6 * (1000 * r + i); }) == 0);
      out.all() = out.all() + in.all();
      CHECK(out.wrong([](Index r, Index i) { return -5 * (1000 * r + i); }) == 0);

      Tensor<float, 2> mixed(frames, channels);
      const auto by_channel = mixed.permute(1, 0);
      by_channel = in.all();
      by_channel = by_channel + out.all();
      out.all() = by_channel;
      CHECK(out.wrong([](Index r, Index i) { return -4 * (1000 * r + i); }) == 0);
      CHECK(mixed(frames - 1, channels - 1) == static_cast<float>(-4 * (1000 * (channels - 1) + frames - 1)));
    }
  }
}

TEST_CASE("planes under sources") {
  const Host host(5, 3000);
  const Tensor<float> taps = {1, 2};
  const Tensor<float, 2> sums = sum(correlate(host.all(), taps), axis<0>);
  CHECK(sums(0, 2998) == 3 * 10000 + 5 * (3 * 2998 + 2));
  CHECK(reduce_max(host.all()) == 6999);
  CHECK(host.all().slice(4)(7) == 4007);
}

TEST_CASE("planes under reductions along either axis") {
  for (const Index frames : {5, 64, 20011}) {
    INFO(frames);
    const Host host(3, frames);
    const auto p = host.all();
    const auto last = static_cast<float>(frames - 1);
    expect(eval(mean(p, axis<1>)), {last / 2, 1000 + last / 2, 2000 + last / 2});
    expect(eval(mean(p - Tensor<float>{last / 2}, axis<1>)), {0, 1000, 2000});
    expect(eval(reduce_max(p, axis<1>)), {last, 1000 + last, 2000 + last});
    const Tensor<float, 2> columns = sum(p, axis<0>);
    CHECK(columns(0, 0) == 3000);
    CHECK(columns(0, frames - 1) == 3000 + 3 * last);
  }
}

TEST_CASE("planes that overlap") {
  Host host(3, 100);
  const std::vector<float*> turned = {host.rows[1], host.rows[2], host.rows[0]};
  const auto others = planes(turned.data(), host.shape);
  expect_failure(try_assign(host.all(), others + 0), ErrorCode::Overlap);
  CHECK(host.wrong([](Index r, Index i) { return 1000 * r + i; }) == 0);
  host.all() = others + 0;
  CHECK(host.wrong([](Index r, Index i) { return 1000 * ((r + 1) % 3) + i; }) == 0);

  const std::vector<float*> twice = {host.rows[0], host.rows[1], host.rows[0] + 30};
  expect_failure(try_assign(planes(twice.data(), Shape{3, 31}), 0), ErrorCode::Overlap, {"itself"});
  CHECK(try_assign(planes(twice.data(), Shape{3, 30}), 0).ok());
}

TEST_CASE("bad planes") {
  float row[4] = {};
  float* const rows[] = {row, nullptr};
  expect_throw([&] { static_cast<void>(planes(rows, Shape{2, 4})); }, ErrorCode::BadArgument, {"plane 1", "null"});
  expect_throw([&] { static_cast<void>(planes(rows, Shape{1, -4})); }, ErrorCode::BadArgument, {"-4"});
  expect_throw([&] { static_cast<void>(planes(rows, Shape{1, 4}).slice(1)); }, ErrorCode::BadArgument, {"plane 1"});
}
