// The standard library's assertions turn on weft's.
#ifndef _GLIBCXX_ASSERTIONS
#define _GLIBCXX_ASSERTIONS 1
#endif
#include <doctest/doctest.h>

#include <weft/tensor/borrow.hpp>

#ifdef __GLIBCXX__
TEST_CASE("indices are checked under _GLIBCXX_ASSERTIONS") {
  weft::Tensor<int, 2> t(2, 3);
  CHECK(&t(1, 2) == t.data() + 5);
  CHECK_THROWS_WITH_AS(t(0, 3), "the index {0, 3} is outside the shape {2, 3}", weft::Error);
  CHECK_THROWS_AS(std::as_const(t)(2, 0), weft::Error);
  CHECK_THROWS_AS(t.slice(1)(-1), weft::Error);
  CHECK_THROWS_AS(weft::Tensor<int>()(0), weft::Error);
}
#endif
