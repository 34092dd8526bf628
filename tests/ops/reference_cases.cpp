// The recorded runs of Arm Compute Library in reference/, through weft::ops and as expressions.
#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <weft/weft.hpp>

#include "buffer.hpp"

using namespace weft;

namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// From the five columns at `first`: offset, shape, type, scale and zero point.
Buffer read_array(const std::vector<std::string>& columns, int first) {
  exact::Dims shape;
  for (const std::string& length : split(columns[first + 1], 'x')) shape.push_back(std::stol(length));
  const auto named = [&](DataType type) { return (std::ostringstream() << type).str() == columns[first + 2]; };
  Buffer buffer(*std::ranges::find_if(all_types, named), shape);
  if (columns[first + 3] != "-") buffer.quantization = {std::stof(columns[first + 3]), std::stoi(columns[first + 4])};

  std::ifstream arrays(REFERENCE_DIR "/arrays.bin", std::ios::binary);
  arrays.seekg(std::stol(columns[first]));
  REQUIRE(arrays.read(reinterpret_cast<char*>(buffer.bytes.data()), std::ssize(buffer.bytes)).good());
  return buffer;
}

struct Case {
  bool is_cast;
  Buffer a, b, out;
  float scale;
  ConvertPolicy overflow;
  RoundingPolicy rounding;
};

void check_every_case(void (*compute)(Case&)) {
  const std::map<std::string, RoundingPolicy> roundings = {
      {"-", ToZero}, {"to_zero", ToZero}, {"nearest_up", NearestUp}, {"nearest_even", NearestEven}};
  std::ifstream table(REFERENCE_DIR "/cases.tsv");
  std::string line;
  std::getline(table, line);
  int count = 0;
  for (; std::getline(table, line); ++count) {
    INFO(line);
    const std::vector<std::string> columns = split(line, '\t');
    const bool is_cast = columns[0] == "cast";
    const Buffer expected = read_array(columns, 11);
    Case run{is_cast,
             read_array(columns, 1),
             read_array(columns, is_cast ? 1 : 6),
             Buffer(expected.type, expected.shape, expected.quantization),
             is_cast ? 1 : std::stof(columns[16]),
             columns[17] == "wrap" ? Wrap : Saturate,
             roundings.at(columns[18])};
    compute(run);
    CHECK(mismatches(run.out, expected.values(), std::stod(columns[19]), run.overflow) == 0);
  }
  CHECK(count == 238);
}

template <class T>
View<T, 3> view_of(Buffer& buffer) {
  T* const data = reinterpret_cast<T*>(buffer.bytes.data());
  const Shape shape{buffer.shape[0], buffer.shape[1], buffer.shape[2]};
  if constexpr (exact::type_of<T>.quantized) {
    return view<T>(data, shape, buffer.quantization);
  } else {
    return view(data, shape);
  }
}

template <class T>
bool stores(const Buffer& buffer) {
  const exact::Type& type = exact_type(buffer.type);
  return type.bytes == sizeof(T) && type.lowest == exact::type_of<T>.lowest && type.kind == exact::type_of<T>.kind;
}

// Each of these computes the case if it has these types.
template <class From, class... To>
void cast_from(Case& run) {
  if (!stores<From>(run.a)) return;
  const ConvertPolicy overflow = run.a.type == F32 ? Saturate : run.overflow;
  ((stores<To>(run.out) ? assign(view_of<To>(run.out), cast<To>(view_of<From>(run.a), overflow)) : void()), ...);
}

template <class A, class B, class Out>
void multiply_integers(Case& run) {
  if (!stores<A>(run.a) || !stores<B>(run.b) || !stores<Out>(run.out)) return;
  const auto product = view_of<A>(run.a) * view_of<B>(run.b);
  if (run.scale == 1.F / 255) {
    view_of<Out>(run.out) = cast<Out>(divide(product, constant<255>, run.rounding), run.overflow);
  } else {
    view_of<Out>(run.out) = cast<Out>(product * run.scale, run.overflow, run.rounding);
  }
}

template <class T>
void multiply_reals(Case& run) {
  view_of<T>(run.out) = view_of<T>(run.a) * view_of<T>(run.b) * run.scale;
}

void as_expression(Case& run) {
  if (run.is_cast) {
    cast_from<u8, u16, i16, i32, float>(run);
    cast_from<i8, i16, i32, float>(run);
    cast_from<u16, u8, u32>(run);
    cast_from<i16, u8, i8, i32>(run);
    cast_from<i32, u8, i8, float>(run);
    cast_from<float, u8, i8, i32>(run);
    return;
  }
  switch (run.out.type) {
    case F32:
      return multiply_reals<float>(run);
    case QASYMM8:
      return multiply_reals<qasymm8>(run);
    case QASYMM8_SIGNED:
      return multiply_reals<qasymm8_signed>(run);
    case QSYMM16:
      return multiply_reals<qsymm16>(run);
    case S32:
      return assign(view_of<i32>(run.out), codes(view_of<qsymm16>(run.a)) * codes(view_of<qsymm16>(run.b)));
    default:
      multiply_integers<u8, u8, u8>(run);
      multiply_integers<u8, u8, i16>(run);
      multiply_integers<u8, i16, i16>(run);
      multiply_integers<i16, u8, i16>(run);
      multiply_integers<i16, i16, i16>(run);
  }
}

void through_ops(Case& run) {
  const Result result =
      run.is_cast ? ops::cast(run.out.ref(), run.a.ref(), run.overflow)
                  : ops::multiply(run.out.ref(), run.a.ref(), run.b.ref(), run.scale, run.overflow, run.rounding);
  CHECK(result.message() == "ok");
}

}  // namespace

TEST_CASE("the recorded cases pass through weft::ops") { check_every_case(through_ops); }
TEST_CASE("the recorded cases pass as expressions") { check_every_case(as_expression); }
