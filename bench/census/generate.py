"""Writes the census as C++: generate.py FOLDER GROUP. Each group of table.py gives GROUP_weft.cpp and GROUP_loop.cpp."""

import json
import re
import sys
from pathlib import Path

from table import ELEMENTWISE, SOURCES, Row

SHARED = """#include <vector>
#include "census.hpp"
using u8 = std::uint8_t; using i8 = std::int8_t; using u16 = std::uint16_t; using i16 = std::int16_t;
using i32 = std::int32_t; using i64 = std::int64_t; using f32 = float; using f64 = double;
using namespace census;
[[maybe_unused]] static constexpr int binomial[] = {1, 2, 1};
[[maybe_unused]] static constexpr float section[] = {0.2f, 0.4f, 0.2f, 1, -0.4f, 0.2f};
[[maybe_unused]] static const std::vector<float> steps(1024, 0.25f);
[[maybe_unused]] static const float* const scales = steps.data();
"""

WEFT = """#include <weft/weft.hpp>
using namespace weft;
using namespace weft::literals;
using f16 = half; using c32 = std::complex<float>; using q8 = qasymm8;
template <class T>
[[gnu::always_inline]] static inline View<T, 2> grid(T* data, Index h, Index w, Index step = 1) {
  if constexpr (std::is_same_v<const T, const q8>) return view<q8>(data, Shape{h, w}, Strides{w * step, step}, {0.0625f, 100});
  else if (step == 1) return view(data, Shape{h, w});
  else return view(data, Shape{h, w}, Strides{w * step, step});
}
[[maybe_unused]] static auto flat(const auto& x) { return view(x.data(), x.size()); }
[[maybe_unused]] static void require(const Result& result) { if (!result.ok()) throw Error(result); }
"""

OPS = """#include <weft/ops.hpp>
template <class T>
static ops::TensorRef erased(const View<T, 2>& x) {
  using enum ops::DataType;
  return {x.data(), sizeof(T) == 1 ? U8 : sizeof(T) == 2 ? S16 : std::is_integral_v<T> ? S32 : F32, x.shape()};
}
"""

HEADERS = {"ops": OPS, "products": "#include <weft/fft.hpp>", "streams": "#include <weft/fft.hpp>"}

LOOP = """#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
using std::abs, std::atan2, std::cos, std::erf, std::exp, std::exp2, std::floor, std::fma, std::hypot, std::isnan;
using std::log, std::log10, std::log2, std::pow, std::round, std::sin, std::sqrt, std::tanh;
#ifdef __aarch64__
using f16 = __fp16;
#else
using f16 = _Float16;
#endif
using q8 = u8;
namespace {
struct c32 { float re, im; };
[[maybe_unused]] c32 operator*(c32 a, c32 b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
[[maybe_unused]] c32 operator/(c32 a, float b) { return {a.re / b, a.im / b}; }
[[maybe_unused]] c32 conj(c32 a) { return {a.re, -a.im}; }
[[maybe_unused]] float norm(c32 a) { return a.re * a.re + a.im * a.im; }
template <class T> T min(T a, T b) { return b < a ? b : a; }
template <class T> T max(T a, T b) { return b > a ? b : a; }
[[maybe_unused]] int nearest(auto x) { return int(std::nearbyint(x)); }
template <class R, class V>
R stored(V value) {
  using Limits = std::numeric_limits<R>;
  if constexpr (!std::is_integral_v<R>) return R(value);
  else if constexpr (std::is_floating_point_v<V>) return stored<R>(nearest(value));
  else if constexpr (sizeof(R) >= sizeof(V)) return R(value);
  else return R(min<V>(max<V>(value, std::is_signed_v<V> ? Limits::min() : 0), Limits::max()));
}
template <class T>
struct Grid {
  T* data; Index pitch;
  T& operator()(Index y, Index x) const { return data[y * pitch + x]; }
};
}
"""


def is_statements(code: str) -> bool:
    return code.endswith((";", "}"))


def weft_function(row: Row, elementwise: bool) -> str:
    body = row.weft if is_statements(row.weft) else f"assign(out, {row.weft});"
    if row.forms:
        body = (f"if (job.form == Form::try_assign) return require(try_assign(out, {row.weft}));"
                f"if (job.form == Form::parallel) return assign(out, {row.weft}, parallel); {body}")
    a = "h, w, job.layout == Layout::strided ? 2 : 1" if elementwise else "h + {}, w + {}".format(*row.margin)
    b = "job.layout == Layout::row ? 1 : h, job.layout == Layout::column ? 1 : w" if elementwise else "h, w"
    return f"""static void run(const Job& job) {{
  const Index h = job.h, w = job.w;
  const auto out = grid((R*)job.out, h, w);
  {f"const auto a = grid((const T*)job.a, {a});" if uses(row, "a") else ""}
  {f"const auto b = grid((const T*)job.b, {b});" if uses(row, "b") else ""}
  {"const auto c = grid((const T*)job.c, h, w);" if uses(row, "c") else ""}
  {body}
}}"""


def uses(row: Row, operand: str) -> bool:
    return re.search(rf"\b{operand}\b", row.weft) is not None


def loop_function(row: Row, elementwise: bool) -> str:
    body = row.loop or row.weft
    elements = """[[maybe_unused]] const T a = A[(y * w + x) * (L == Layout::strided ? 2 : 1)], c = C[y * w + x],
      b = B[L == Layout::row ? x : L == Layout::column ? y : y * w + x];"""
    if not is_statements(body):
        body = f"""for (Index y = 0; y < h; ++y) for (Index x = 0; x < w; ++x) {{
    {elements if elementwise else ""}
    out(y, x) = stored<R>({body});
  }}"""
    return f"""template <Layout L>
[[gnu::noinline]] static void rows(R* __restrict O, const T* __restrict A, const T* __restrict B, const T* __restrict C,
                                Index h, Index w, [[maybe_unused]] const Job& job) {{
  const Grid<R> out = {{O, w}};
  [[maybe_unused]] const Grid<const T> a = {{A, w + {row.margin[1]}}}, b = {{B, w}}, c = {{C, w}};
  {body}
}}
template <Layout L>
static void loop(const Job& job) {{ rows<L>((R*)job.out, (const T*)job.a, (const T*)job.b, (const T*)job.c, job.h, job.w, job); }}"""


def write(folder: Path, group: str) -> None:
    elementwise = group in ELEMENTWISE
    varies = elementwise and group != "everyday"
    weft: list[str] = []
    loops: list[str] = []
    listed: list[str] = []
    for row in (ELEMENTWISE | SOURCES)[group]:
        for operands in row.types.split():
            result = row.result or operands
            space = f"{group}_{len(listed)}"
            head = f"namespace {space} {{ using T = {operands}; using R = {result}; extern const Run loops[layouts];"
            taken = {"dense": True, "strided": varies} | dict.fromkeys(("row", "column"), varies and uses(row, "b"))
            each = ", ".join(f"loop<Layout::{layout}>" if takes else "nullptr" for layout, takes in taken.items())
            weft.append(f"{head}\n{weft_function(row, elementwise)}\n}}")
            loops.append(f"{head}\n{loop_function(row, elementwise)}\nconst Run loops[layouts] = {{{each}}};\n}}")
            label = row.name or row.weft.rstrip(";").split("; ")[-1]
            name = json.dumps(f"{operands}{f' to {result}' if row.result else ''}: {label}")
            types = ", ".join(f"Type::{t.replace('q8', 'u8')}" for t in (operands, result))
            listed.append(f"{{{name}, {types}, {elementwise:d}, {row.forms:d}, {space}::run, {space}::loops}}")
    table = "static const Row rows[] = {\n" + ",\n".join(listed) + "};\nstatic const Enlisting enlisting(rows);\n"
    (folder / f"{group}_weft.cpp").write_text("\n".join([SHARED, WEFT, HEADERS.get(group, ""), *weft, table]))
    (folder / f"{group}_loop.cpp").write_text("\n".join([SHARED, LOOP, *loops, ""]))


if __name__ == "__main__":
    write(Path(sys.argv[1]), sys.argv[2])
