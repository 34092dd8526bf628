// The tape on its own, for differences between bands that none of today's sources makes.
#include "../../src/execute/tape.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

namespace {

using namespace weft::detail;
using runtime::Tape;

void fill_with_param(const Cursor* cursors, const Param* params, Index length, Index /*rows*/) {
  std::fill_n(cursors[0].data, length, static_cast<std::byte>(params[0]));
}

struct TwoBands {
  // Both fill a row of four. The second is the next row.
  TwoBands(Param second_value, Index second_length) {
    tape.start_recording();
    note(0, 7, 4);
    tape.start_comparing();
    note(1, second_value, second_length);
  }

  void note(Index row, Param value, Index length) {
    const Cursor cursor = {image.data() + 4 * row, 1, 0};
    tape.note({fill_with_param, {&cursor, 1}, {&value, 1}, length, 1});
  }

  alignas(Param) std::array<std::byte, Tape::bytes> memory{};
  std::array<std::byte, 24> image{};
  Tape tape{memory.data(), memory};
};

}  // namespace

TEST_CASE("bands that agree are replayed from the next one on") {
  TwoBands bands(7, 4);
  REQUIRE(bands.tape.is_good());
  bands.tape.replay(3, true);
  for (std::size_t i = 0; i < bands.image.size(); ++i)
    CHECK(static_cast<int>(bands.image[i]) == (i >= 8 && i < 20 ? 7 : 0));
}

TEST_CASE("bands whose params or lengths differ are not replayed") {
  CHECK_FALSE(TwoBands(8, 4).tape.is_good());
  CHECK_FALSE(TwoBands(7, 3).tape.is_good());
}
