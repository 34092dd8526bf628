// What Fir, Iir and Delay have in common.
#include "signals.hpp"

using namespace weft;
using namespace signals;

namespace {

// Each gives its input back.
Iir<float> plain_iir() {
  Tensor<float, 2> section(1, 6);
  section(0, 0) = section(0, 3) = 1;
  return {section, 4};
}
Fir<float> plain_fir() { return {{1.F}, 4}; }
Fir<i16> plain_exact_fir() { return {{i16{1}}, 4}; }
Delay<float> plain_delay() { return {0, 4}; }

bool says_moved(const std::string& text) { return text.find("has been moved from") != std::string::npos; }

template <class Stream>
void check_moved_from(Stream& stream) {
  const Tensor<float> x = {1, 2};
  CHECK(stream.try_push(x).code() == ErrorCode::BadArgument);
  CHECK(stream.try_push(x.slice(range(0, 0))).code() == ErrorCode::BadArgument);
  CHECK(says_moved(refusal([&] { return stream.push(x); })));
  CHECK(says_moved(refusal([&] { return stream.output(); })));
  stream.reset();
  CHECK(stream.output_size() == 0);
  CHECK(stream.max_block() == 0);
  if constexpr (requires { stream.max_output(); }) {
    CHECK(stream.max_output() == 0);
    CHECK(says_moved(stream.try_set_taps({1}).message()));
  } else if constexpr (requires { stream.max_delay(); }) {
    CHECK(says_moved(refusal([&] { return stream.tap(0); })));
  } else {
    CHECK(says_moved(stream.try_set_sections(Tensor<float, 2>(1, 6)).message()));
  }
}

template <class Stream>
void check_moves(Stream first) {
  const Tensor<float> x = {1, 2};
  REQUIRE(first.try_push(x).ok());
  Stream second = std::move(first);
  check_moved_from(first);
  Stream copy = first;
  check_moved_from(copy);
  copy = second;
  first = std::move(second);
  check_moved_from(second);
  Stream& itself = first;
  first = std::move(itself);
  for (Stream* const stream : {&first, &copy}) {
    CHECK(floats(stream->output()) == std::vector<float>{1, 2});
    CHECK(floats(stream->push(x)) == std::vector<float>{1, 2});
  }
}

// Of an output whose one frame is 7.
void check_one_frame(const auto& frame) {
  Tensor<float> four(4);
  CHECK(try_assign(four, frame).code() == ErrorCode::ShapeMismatch);
  CHECK_THROWS_AS(four = frame, Error);
  CHECK(try_assign(four, four + frame).code() == ErrorCode::ShapeMismatch);
  CHECK(floats(four) == std::vector<float>(4));
  CHECK(floats(frame) == std::vector<float>{7});
}

}  // namespace

TEST_CASE("a stream that has been moved from says so, until it is assigned to") {
  check_moves(plain_iir());
  check_moves(plain_fir());
  check_moves(plain_exact_fir());
  check_moves(plain_delay());
}

TEST_CASE("an output or a tap of one frame does not broadcast") {
  const Tensor<float> one = {7};
  const Tensor<float> two = {7, 9};
  Iir<float> iir = plain_iir();
  check_one_frame(iir.push(one));
  Fir<float> halve({1.F}, 4, Rate{1, 2});
  check_one_frame(halve.push(two));
  for (const Rate rate : {Rate{1, 2}, Rate{2, 5}}) {
    Fir<i16> exact({1, 0, 0}, 4, rate);
    check_one_frame(exact.push(two));
  }
  Delay<float> line(2, 4);
  line.push(two);
  check_one_frame(line.push(one));
  View<const float> late;
  REQUIRE(line.try_tap(0, late).ok());
  check_one_frame(late);
  CHECK(line.try_push(two + line.tap(1)).code() == ErrorCode::ShapeMismatch);
}

TEST_CASE("an output of one channel broadcasts to several") {
  Delay<float, 2> line(0, Shape{1, 4});
  Tensor<float, 2> frame(1, 1);
  frame(0, 0) = 7;
  Tensor<float, 2> stereo(2, 1);
  stereo = line.push(frame);
  CHECK(std::ranges::equal(stereo, std::vector<float>{7, 7}));
}

TEST_CASE("a block needs a length") {
  Delay<float> line = plain_delay();
  CHECK(line.try_push(index<0>()).code() == ErrorCode::BadArgument);
}
