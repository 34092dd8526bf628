// The reference against values worked out by hand, so that it and weft cannot agree on a misreading.
#include <cmath>
#include <limits>

#include "support/check.hpp"

namespace {

constexpr exact::Integer two_to(int power) { return exact::Integer(1) << power; }
exact::Integer whole(const exact::Array& scalar) { return scalar[0].whole; }

}  // namespace

TEST_CASE("the reference's integers span int128 and uint128") {
  constexpr exact::Integer biggest = std::numeric_limits<u64>::max();
  static_assert(biggest * biggest > two_to(127));
  static_assert(((biggest * biggest) >> 64) == biggest - 1);
  static_assert(biggest * biggest / -biggest == -biggest);
  static_assert(-two_to(127) < -biggest && (-two_to(127) >> 200) == -1);
  static_assert((exact::Integer(-7) >> 1) == -4 && exact::Integer(-7) % 2 == -1 && (exact::Integer(-7) & 12) == 8);
  CHECK(whole(cast<u8>(exact::Array(biggest) * biggest * biggest * 3, wrap)) == 253);
}

TEST_CASE("the reference rounds quotients and floats as each policy says") {
  struct Row {
    RoundingPolicy rounding;
    int of_quarters[6];
  };
  const int quarters[] = {-10, -7, -6, 6, 7, 10};
  for (const Row& row :
       {Row{to_zero, {-2, -1, -1, 1, 1, 2}}, Row{down, {-3, -2, -2, 1, 1, 2}}, Row{nearest_up, {-2, -2, -1, 2, 2, 3}},
        Row{nearest_even, {-2, -2, -2, 2, 2, 2}}, Row{nearest_away, {-3, -2, -2, 2, 2, 3}}}) {
    for (int i = 0; i < 6; ++i) {
      CHECK(whole(exact::divide(quarters[i], 4, row.rounding)) == row.of_quarters[i]);
      CHECK(whole(exact::divide(-quarters[i], -4, row.rounding)) == row.of_quarters[i]);
      CHECK(whole(exact::cast<i8>(quarters[i] / 4.0, row.rounding)) == row.of_quarters[i]);
      CHECK(whole(exact::cast<i8>(listed<i32>({quarters[i] * 64}) * 0x1p-8F, row.rounding)) == row.of_quarters[i]);
    }
  }
}

TEST_CASE("the reference rounds to floating types once") {
  using exact::nearest;
  using exact::type_of;
  CHECK(nearest(type_of<float>, two_to(60) + two_to(36) + 1) == 0x1.000002p60);
  CHECK(nearest(type_of<float>, two_to(60) + two_to(36)) == 0x1p60);
  CHECK(nearest(type_of<half>, 1 + 0x1p-11 + 0x1p-40) == 1 + 0x1p-10);
  CHECK(nearest(type_of<half>, 0x1p-25) == 0);
  CHECK(nearest(type_of<half>, 0x1.8p-24) == 0x1p-23);
  CHECK(nearest(type_of<half>, 65519.0) == 65504);
  CHECK(std::isinf(nearest(type_of<half>, 65520.0)));
  CHECK(nearest(type_of<bfloat16>, exact::Integer(259)) == 260);
}

TEST_CASE("exhaustive checks have every value, and every tie") {
  using exact::type_of;
  CHECK(values_of(type_of<i8>)->size() == 256);
  CHECK(values_of(type_of<u16>)->size() == 65536);
  CHECK(values_of(type_of<half>)->size() == 65536 - 2 * 1023 + 2);  // one NaN of each sign
  CHECK(values_at_ties(type_of<float>, type_of<half>)->size() == 0x7c00 * 2 * 3);
  CHECK(values_at_ties(type_of<double>, type_of<bfloat16>)->size() == 0x7f80 * 2 * 3);
}
