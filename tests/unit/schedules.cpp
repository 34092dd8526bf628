// What the schedule decides, as explain prints it. A lost ring or shared stage changes no result, only the time.
#include <string>
#include <utility>
#include <vector>

#include "support/check.hpp"

namespace {

Index count_of(const std::string& text, const std::string& phrase) {
  Index count = 0;
  for (auto at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1)) ++count;
  return count;
}

struct Counted {
  using lane = u8;
  static inline Index elements = 0;

  template <class Batch>
  static Batch apply(Batch x) {
    elements += Index{Batch::size};
    return x;
  }
};

template <class T>
Tensor<T, 2> image(Index rows, Index columns) {
  return Tensor<T, 2>(rows, columns);
}

}  // namespace

TEST_CASE("a blur of bytes takes whole rows where they lie, and sums in 16 bits") {
  const auto in = image<u8>(1080, 1920);
  auto out = image<u8>(1080, 1920);
  const Tensor<i16> taps = {1, 4, 6, 4, 1};
  const auto padded = pad(pad(in, 2, 2, replicate, axis<0>), 2, 2, replicate, axis<1>);
  const auto blurred = divide(correlate(correlate(padded, taps, axis<0>), taps), 256_c, nearest_up);
  const std::string plan = explain(out, blurred);
  INFO(plan);
  CHECK(mentions(plan, " x 1920, along axis 0"));
  CHECK(mentions(plan, "is pointers to its operand's rows"));
  CHECK_FALSE(mentions(plan, "is whole"));
  CHECK(count_of(plan, ", in uint16") == 3);
  CHECK_FALSE(mentions(plan, "int32"));
  CHECK_FALSE(mentions(plan, "slow"));
  CHECK(scratch_bytes(out, blurred) == 0);
}

TEST_CASE("equal sources are one stage, and unequal ones are not") {
  const auto in = image<float>(504, 2004);
  auto out = image<float>(500, 2000);
  const auto kx = image<float>(3, 3);
  const auto ky = image<float>(3, 3);
  const auto gx = correlate(in, kx);
  const auto gy = correlate(in, ky);
  const auto xy = correlate(gx * gy, kx);
  const std::string plan = explain(out, correlate(gx * gx, kx) * correlate(gy * gy, kx) - xy * xy);
  INFO(plan);
  CHECK(count_of(plan, "correlate with") == 5);
  CHECK(count_of(plan, "rolls through") == 3);
  CHECK_FALSE(mentions(plan, "is whole"));

  Tensor<float> x = {1, 2, 3};
  expect(eval(sum(x * 2, axis<0>) + sum(x * 3, axis<0>)), {30});
  expect(eval(pad(x, 1, 0, 5) + pad(x, 1, 0, 6) + pad(x, 0, 1, 5)), {12, 4, 7, 11});
}

TEST_CASE("a costly part that a reduction reads too is computed once") {
  Tensor<float, 2> x(300, 1000);
  x = index<1>() % 7 - index<0>() % 3;
  const auto e = exp(x - reduce_max(x, axis<1>));
  Tensor<float, 2> out(300, 1000);
  const std::string plan = explain(out, e / sum(e, axis<1>));
  INFO(plan);
  CHECK(count_of(plan, "a kernel") == 1);
  CHECK(count_of(plan, "reduce_max") == 1);

  out = e / sum(e, axis<1>);
  const Tensor<float, 2> stored = e;
  for (const Index row : {0, 157, 299}) {
    const float total = sum(stored.slice(row));
    CHECK(std::ranges::equal(out.slice(row), stored.slice(row), [=](float a, float b) { return a == b / total; }));
  }
}

TEST_CASE("a mean and a variance of one operand share their sum") {
  Tensor<float, 2> x(4000, 64);
  x = index<0>() % 2 * 6 + index<1>();
  Tensor<float, 2> out(4000, 64);
  const auto standard = (x - mean(x, axis<0>)) / sqrt(variance(x, axis<0>));
  const std::string plan = explain(out, standard);
  CHECK_MESSAGE(count_of(plan, "mean along") + count_of(plan, "loop: over") == 2, plan);
  out = standard;
  CHECK(all_of(out == index<0>() % 2 * 2 - 1));
}

TEST_CASE("windows down a bordered image read it where it lies") {
  auto out = image<u8>(1080, 1920);
  const auto padded = pad(image<u8>(1080, 1920), 8, 8, replicate, axes<0, 1>);
  const auto least = [](const auto& x, auto along) { return reduce_min(windows(x, 17, 1, along), axis<-1>, drop); };
  const std::string plan = explain(out, least(least(padded, axis<0>), axis<1>));
  CHECK_MESSAGE((mentions(plan, "lies in the rows of") && !mentions(plan, "a kernel")), plan);
}

TEST_CASE("positions need no stage") {
  Tensor<float> out(64);
  const std::string plan = explain(out, 0.5F * index<0>());
  CHECK_MESSAGE((mentions(plan, "positions in registers") && !mentions(plan, "stage")), plan);
}

TEST_CASE("no stage needs scratch where a strip fits the stack") {
  const auto once = [](auto&& out, const auto& x) { CHECK_MESSAGE(scratch_bytes(out, x) == 0, explain(out, x)); };
  const Tensor<float> long_taps(4097);
  once(Tensor<float>(), correlate(correlate(correlate(Tensor<float>(100000), long_taps), long_taps), long_taps));
  const auto x = image<float>(3000, 5000);
  once(Tensor<float, 2>(), decimate(x - mean(x, axis<0>), 2));
  once(Tensor<float, 2>(), sum(x - mean(x, axis<0>), axis<1>));
  once(Tensor<float, 2>(), image<float>(200, 4000) + correlate(Tensor<float>(5999), Tensor<float>(2000)));
}

TEST_CASE("a stage that the stack cannot hold goes to the scratch, and is refused without it") {
  constexpr Index rows = 12;
  constexpr Index columns = 30000;
  Tensor<i32, 2> x(rows, columns);
  x = index<0>() * index<1>() % 11;
  const auto totals = sum(x * reduce_max(x, axis<0>), axis<1>) + sum(x, axis<0>);
  std::vector<i64> largest(columns);
  std::vector<i64> down(columns);
  std::vector<i64> along(rows);
  for (Index i = 0; i < rows * columns; ++i) {
    const auto column = static_cast<std::size_t>(i % columns);
    largest[column] = std::max<i64>(largest[column], x.data()[i]);
    down[column] += x.data()[i];
  }
  for (Index i = 0; i < rows * columns; ++i) {
    along[static_cast<std::size_t>(i / columns)] += x.data()[i] * largest[static_cast<std::size_t>(i % columns)];
  }
  Tensor<i64, 2> out(rows, columns);
  const std::size_t bytes = scratch_bytes(out, totals);
  const std::string plan = explain(out, totals);
  INFO(plan);
  CHECK(bytes >= columns * sizeof(i32));
  CHECK(bytes <= 4 * columns * sizeof(i64));
  // The column sums are a whole stage, unless the back end takes them into its kernel.
  CHECK(mentions(plan, "is whole") != mentions(plan, "loop: over 12, in registers"));

  std::vector<std::byte> room(bytes + 2, std::byte{7});
  out = -1;
  for (const std::size_t lent : {bytes - 1, std::size_t{0}}) {
    const std::string needed = std::to_string(bytes) + " bytes";
    expect_failure(try_assign(out, totals, Scratch(room.data() + 1, lent)), ErrorCode::BadArgument, {needed.c_str()});
  }
  CHECK(std::ranges::count(out, -1) == out.size());
  REQUIRE(try_assign(out, totals, Scratch(room.data() + 1, bytes)).ok());
  Index wrong = 0;
  for (Index i = 0; i < rows * columns; i += 97)
    wrong +=
        out.data()[i] != along[static_cast<std::size_t>(i / columns)] + down[static_cast<std::size_t>(i % columns)];
  CHECK(wrong == 0);
  CHECK((room.front() == std::byte{7} && room.back() == std::byte{7}));
  CHECK(std::ranges::count(room, std::byte{7}) < std::ssize(room) / 2);
}

TEST_CASE("long filters in a chain, whose buffers fill over several steps") {
  for (const Index count : {700, 4097, 9000}) {
    std::vector<i64> expected(static_cast<std::size_t>(3 * count + 6000));
    Tensor<i16> x(std::ssize(expected));
    x = index<0>() * 37 % 201 - 100;
    std::ranges::copy(x, expected.begin());
    // All but the ends are zero, which keeps this quick.
    Tensor<i8> taps(count);
    taps(0) = 2;
    taps(count - 1) = -1;
    for (int pass = 0; pass < 3; ++pass) {
      const auto reach = static_cast<std::size_t>(count - 1);
      for (std::size_t i = 0; i + reach < expected.size(); ++i) expected[i] = 2 * expected[i] - expected[i + reach];
      expected.resize(expected.size() - reach);
    }
    const auto chain = correlate(correlate(correlate(x, taps), taps), taps);
    Tensor<i32> out = chain;
    CHECK(std::ranges::equal(out, expected));
    out = 0;
    std::vector<std::byte> room(scratch_bytes(out, chain));
    REQUIRE(try_assign(out, chain, Scratch{room}).ok());
    CHECK(std::ranges::equal(out, expected));
  }
}

TEST_CASE("shapes are checked before any tap is read, and repeated taps are counted") {
  const i16 one = 1;
  const auto many = [&one](Index count) { return view(&one, Shape{count}, Strides{0}); };
  Tensor<i64> out(3);
  const Index taps = Index{1} << 40;
  expect_failure(try_assign(out, correlate(many(taps + 7), many(taps))), ErrorCode::ShapeMismatch);
  CHECK(validate(out, correlate(many(taps + 2), many(taps))).ok());
  const std::vector<i16> some(1 << 21);
  const auto square = [&some](Index side) { return view(some.data(), Shape{side, side}, Strides{1, 1}); };
  expect_failure(validate(image<i64>(3, 3), correlate(square(1 << 20), square((1 << 20) - 7))),
                 ErrorCode::ShapeMismatch);
}

TEST_CASE("a shifted copy in windows is an overlap") {
  Tensor<i32> x = {0, 1, 2, 3, 4};
  const auto to = x.slice(range(1, 5));
  expect_failure(try_assign(to, x.slice(range(0, 4)), Window(range(0, 2))), ErrorCode::Overlap);
  expect_throw([&] { assign(to, x.slice(range(0, 4)), Window(range(2, 4))); }, ErrorCode::Overlap);
  expect(x, {0, 1, 2, 3, 4});
  REQUIRE(try_assign(to, x.slice(range(0, 4)), Window(Shape{4})).ok());
  expect(x, {0, 0, 1, 2, 3});
}

TEST_CASE("explain says that a double scale slows bytes down") {
  Tensor<u8> a(100);
  CHECK(mentions(explain(a, a * 0.5), "0.5f"));
  CHECK_FALSE(mentions(explain(a, a * 0.5F), "slow"));
}

TEST_CASE("complex taps are not conjugated") {
  for (const Index length : {3, 9, 200}) {
    Tensor<c64> x(length + 2);
    x = complex(index<0>() * 0.3F, 5 - index<0>() * 0.7F);
    const Tensor<c64> taps = {c64(0.1F, 2), c64(-1, 0.3F), c64(0, -4)};
    const Tensor<c64> out = correlate(x, taps);
    const auto times = [](c64 a, c64 b) {
      const volatile float products[] = {a.real() * b.real(), a.imag() * b.imag(), a.real() * b.imag(),
                                         a.imag() * b.real()};
      return c64(products[0] - products[1], products[2] + products[3]);
    };
    for (Index i = 0; i < length; ++i) {
      REQUIRE(out(i) == times(x(i), taps(0)) + times(x(i + 1), taps(1)) + times(x(i + 2), taps(2)));
    }
  }
}

TEST_CASE("a running sum is computed once, whoever reads it and in whatever order") {
  const auto in = image<u8>(1080, 1920);
  auto out = image<i32>(1080, 1920);
  const auto totals = cumsum(cumsum(in, axis<1>), axis<0>);
  CHECK_FALSE(mentions(explain(out, totals), "is whole"));
  CHECK(scratch_bytes(out, totals) == 0);
  CHECK(scratch_bytes(out, totals - flip(totals, axis<1>)) == 0);
  CHECK(mentions(explain(out, totals - flip(totals, axis<0>)), "is whole"));
}

TEST_CASE("running sums of any shape read each element a few times at most") {
  for (const auto& [rows, columns] : {std::pair<Index, Index>{2, 300000}, {10, 50000}, {1000, 10000}}) {
    INFO(rows, " x ", columns);
    auto in = image<u8>(rows, columns);
    in = 1;
    auto out = image<i32>(rows, columns);
    Counted::elements = 0;
    out = cumsum(cumsum(elementwise<Counted>(in), axis<1>), axis<0>);
    CHECK(Counted::elements < 4 * in.size());
    CHECK(out(rows - 1, columns - 1) == in.size());
    if (rows < 1000) continue;
    // These totals need 32 bits and a sign, so the kernel converts them, and that takes room.
    Counted::elements = 0;
    out = cumsum(elementwise<Counted>(in) * 10000_c, axis<0>) - 1_c;
    CHECK(Counted::elements < 2 * in.size());
  }
}

TEST_CASE("every operand of a join, and the choices of a gather, are planned for") {
  auto in = image<u8>(64, 15000);
  const auto x = elementwise<Counted>(in);
  const auto centred = x - reduce_max(x, axis<0>);
  auto out = image<i16>(640, 15000);
  Counted::elements = 0;
  out = concat(axis<0>, image<u8>(576, 15000), centred);
  CHECK(Counted::elements < 3 * in.size());

  Tensor<i32> positions(15000);
  positions = index<0>() * 7919 % 15000;
  Counted::elements = 0;
  out.slice(range(0, 64)) = take(concat(axis<0>, x.slice(range(0, 32)), in.slice(range(32, 64))), positions, axis<1>);
  CHECK(Counted::elements < 2 * in.size());
}

TEST_CASE("a tall filter of a running sum needs no scratch") {
  const auto in = image<float>(1040, 1000);
  auto out = image<float>(1000, 1000);
  CHECK(scratch_bytes(out, correlate(cumsum(in, axis<0>), Tensor<float>(41), axis<0>)) == 0);
}

TEST_CASE("a narrow image is resized many rows at a time") {
  auto out = image<float>(60000, 36);
  const std::string plan =
      explain(out, resize(resize(image<float>(40000, 24), Shape{10000, 6}, Interpolation::Area), out.shape()));
  INFO(plan);
  CHECK_FALSE(mentions(plan, "steps of 1 x"));
}

TEST_CASE("resize and pooling need no whole stage") {
  const Tensor<u8, 3> in(1080, 1920, 3);
  Tensor<u8, 3> out(540, 960, 3);
  CHECK(scratch_bytes(out, resize(in, Shape{540, 960}, Interpolation::Area)) == 0);
  CHECK(scratch_bytes(out, reduce_max(windows(windows(in, 2, 2, axis<0>), 2, 2, axis<1>), axes<3, 4>, drop)) == 0);
}
