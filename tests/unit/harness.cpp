// The harness passes a plain loop, and catches each kind of fault that is put into it.
#include <doctest/doctest.h>

#include "support/scenario.hpp"

namespace {

enum class Fault { None, WrongForOnePair, ShortTail, IgnoresStride, ReadsBefore, ReadsAfter, WritesPadding };

template <Fault Planted>
void add_with(const harness::Memory& out, const harness::Memory* inputs) {
  using harness::Index;
  const auto at = [](const harness::Memory& memory, Index y, Index x) -> volatile u8& {
    const Index step = Planted == Fault::IgnoresStride && memory.strides[1] == 2 ? 1 : memory.strides[1];
    const Index offset = (memory.shape[0] == 1 ? 0 : y * memory.strides[0]) + (memory.shape[1] == 1 ? 0 : x * step);
    return reinterpret_cast<u8*>(memory.data)[offset];
  };
  const Index length = out.shape[1];
  for (Index y = 0; y < out.shape[0]; ++y) {
    for (Index x = 0; x < (Planted == Fault::ShortTail && length == 129 ? 128 : length); ++x) {
      const int a = at(inputs[0], y, x);
      const int b = at(inputs[1], y, x);
      at(out, y, x) =
          static_cast<u8>(Planted == Fault::WrongForOnePair && a == 93 && b == 41 ? 0 : std::min(a + b, 255));
    }
    if (Planted == Fault::ReadsBefore && length == 70) static_cast<void>(+at(inputs[0], y, -1));
    if (Planted == Fault::ReadsAfter && length == 70) static_cast<void>(+at(inputs[0], y, length));
    if (Planted == Fault::WritesPadding && y > 0 && out.strides[1] == 1 && out.strides[0] > length) at(out, y, -1) = 0;
  }
}

template <Fault Planted>
void verify_addition() {
  const exact::Type& type = exact::type_of<u8>;
  const harness::Input bytes = harness::elements_input(type, harness::values_of(type), 2);
  harness::Scenario scenario({&bytes, &bytes});
  scenario.exhaustive = Planted == Fault::WrongForOnePair;
  const auto reference = [](const exact::Array* inputs) { return inputs[0] + inputs[1]; };
  verify(scenario, {type, 2, add_with<Planted>, reference, __FILE__, __LINE__});
}

}  // namespace

#define CAUGHT_CASE(name) TEST_CASE("the harness catches " name* doctest::should_fail() * doctest::no_output())

TEST_CASE("the harness passes a correct loop") { verify_addition<Fault::None>(); }
CAUGHT_CASE("one wrong pair of values") { verify_addition<Fault::WrongForOnePair>(); }
CAUGHT_CASE("a short tail") { verify_addition<Fault::ShortTail>(); }
CAUGHT_CASE("an ignored stride") { verify_addition<Fault::IgnoresStride>(); }
CAUGHT_CASE("a read before an operand") { verify_addition<Fault::ReadsBefore>(); }
CAUGHT_CASE("a read after an operand") { verify_addition<Fault::ReadsAfter>(); }
CAUGHT_CASE("a write between rows") { verify_addition<Fault::WritesPadding>(); }
