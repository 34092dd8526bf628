"""The census: each operation and source of the manual, as weft spells it and as a plain loop computes it.

`a` and `b` have ordinary values, and `c` has those from 1 to 7. The loops rely on that, and would overflow on others.
"""

from dataclasses import dataclass

INTEGERS = "u8 i16 i32"
COMMON = "u8 i16 i32 f32"


@dataclass(frozen=True)
class Row:
    """`weft` is assigned to `out`, unless it is a statement.

    `loop` is the value of one element, which is rounded and saturated, or is statements. In an element-wise row it has
    the elements `a`, `b` and `c`, and is the same as `weft` if left out. Other rows have `a(y, x)` and so on.
    """

    types: str
    weft: str
    loop: str = ""
    result: str = ""  # if not the operands' type
    margin: tuple[str, str] = ("0", "0")  # more rows and columns that `a` has than the result
    name: str = ""  # if not the last statement of `weft`
    forms: bool = False  # try_assign and parallel too


ELEMENTWISE = {
    "arithmetic": [
        Row("u8 i16 i32 i64 f32 f64", "a + b", forms=True),
        Row("u16 i32", "a - b"),
        Row("u8 i16 i32 i64 f32 f16 c32", "a * b"),
        Row("i16 i32", "-a"),
        Row("i32 i64", "a + b + c"),
        Row("u8 i16 i32 i64 f32", "a * 3 + b"),
        Row("i16 i32", "a * b + c"),
        Row("i16 i32", "a + ((b - a) * c >> 3)"),
        Row("i32", "(a + b) * 1518500250 >> 31", "i64{a + b} * 1518500250 >> 31"),
        Row("i8", "shift_right(((a - 3) << 20) * 1518500250, 52, nearest_up) + 7", "int((i64{(a - 3) << 20} * 1518500250 + (i64{1} << 51)) >> 52) + 7"),
        Row("f32", "fma(a, b, c)"),
    ],
    "division": [
        Row(COMMON, "a / c"),
        Row("u8 i16 i32 i64 f32", "a / 7"),
        Row("u8 i32", "a % c"),
        Row(INTEGERS, "a % 10"),
        Row("i16", "divide(a, 10, nearest_up)", "(a + 32775) / 10 - 3277"),
        Row("c32", "a / b", "a * conj(b) / norm(b)"),
    ],
    "bits": [
        Row(INTEGERS, "a << 2"),
        Row(INTEGERS, "a << c"),
        Row("u8 i32", "a >> 2"),
        Row(INTEGERS, "a >> c"),
        Row("i16 i32", "shift_right(a, c, nearest_up)", "(a + (1 << c >> 1)) >> c"),
        Row("i32", "shift_right(a, 4, nearest_even)", "(a + 7 + (a >> 4 & 1)) >> 4"),
        Row("u8 i32", "(a & 15) | (b ^ c)"),
        Row("u8 i32", "bit_width(a)", "std::bit_width(unsigned(std::abs(a)))"),
        Row("u16 i32", "isqrt(a)", "int(std::sqrt(float(max<int>(a, 0))))"),
    ],
    "choices": [
        Row(COMMON, "a < b", result="u8"),
        Row("u8 f32", "a > 2 && b != 3", "(a > 2) & (b != 3)", result="u8"),
        Row(COMMON, "select(a > b, a, 1)", "a > b ? a : 1"),
        Row("u8 i16 i64 f32", "min(a, b)"),
        Row(COMMON, "clamp(a, 1, 3)", "min<T>(max<T>(a, 1), 3)"),
        Row(COMMON, "abs(a - b)"),
        Row("f32", "isnan(a)", result="u8"),
        Row("f32", "isinf(a) || !isfinite(b)", "std::isinf(a) | !std::isfinite(b)", result="u8"),
        Row("q8", "clamp(a, 0, 6)", "min<u8>(max<u8>(a, 100), 196)"),
    ],
    "conversions": [
        Row("u8 i16 i32 i64 f16 f64", "a", result="f32"),
        Row("i16 i32 f32 f64", "a", result="u8"),
        Row("u8 i32 f32", "a", result="i16"),
        Row("f32 f64 i64", "a", result="i32"),
        Row("f32", "a", result="f16"),
        Row("i32 f32", "cast<u8>(a, wrap)", "u8(int(a))", result="u8"),
        Row(INTEGERS, "a * 0.3f + 1"),
        Row("f32", "floor(a)"),
        Row("f32", "ceil(a)", "std::ceil(a)"),
        Row("f32", "round(a)"),
        Row("q8", "a + b", "nearest((float(a - 100) * 0.0625f + float(b - 100) * 0.0625f) * 16) + 100"),
        Row("q8", "a * b", "nearest(float((a - 100) * (b - 100)) * 0.0625f) + 100"),
        Row("q8", "a", "float(a - 100) * 0.0625f", result="f32"),
        Row("c32", "norm(a)", result="f32"),
        Row("c32", "abs(a)", "std::sqrt(norm(a))", result="f32"),
        Row("f32", "complex(a, b)", "c32(a, b)", result="c32"),
    ],
    "everyday": [
        Row("u8", "255 - a"),
        Row("u8", "a - 20"),
        Row("u8", "(a - 16) * 255 / 219"),
        Row("u8", "a * b / 255"),
        Row("u8", "(a * b + 127) / 255"),
        Row("u8", "(a * 3 + b * 5 + 4) / 8"),
        Row("u8", "(77 * a + 150 * b + 29 * c) >> 8"),
        Row("u8", "(19595 * a + 38470 * b + 7471 * c + 32768) >> 16"),
        Row("u8", "255 - (255 - a) * (255 - b) / 255"),
        Row("u8", "a + (a - b) * 3 / 2"),
        Row("u8", "a * 150 / 100"),
        Row("u8", "a / 32 * 32 + 16"),
        Row("u8", "(a > 128) * 255"),
        Row("u8", "select(abs(a - b) > 25, 255, 0)", "abs(a - b) > 25 ? 255 : 0"),
        Row("u8", "select(a < 128, 2 * a * b / 255, b)", "a < 128 ? 2 * a * b / 255 : b"),
        Row("u8", "(a >> 3 << 11) | (b >> 2 << 5) | (c >> 3)", result="u16"),
        Row("u8", "(a - 128) * 256", result="i16"),
        Row("u8", "a * 257", result="u16"),
        Row("u8", "(a / 255.f - 0.485f) / 0.229f", result="f32"),
        Row("u8", "a * 0.75 + b * 0.25"),
        Row("u16", "(a - 64) * 255 / 959", result="u8"),
        Row("u16", "(a + 8) >> 4", result="u8"),
        Row("u16", "(a * 1800 + 512) >> 10"),
        Row("i16", "(a + b) / 2"),
        Row("i16", "a * 3 / 4"),
        Row("i16", "a * 70 / 100 + b * 30 / 100"),
        Row("i16", "(a * b + 16384) >> 15"),
        Row("i16", "a - (b * 31785 >> 15)"),
        Row("i16", "select(abs(a) < 500, 0, a)", "abs(a) < 500 ? 0 : a"),
        Row("i16", "(a >> 8) + 128", result="u8"),
        Row("i16", "a * a + b * b", result="i32"),
        Row("i32", "(a + 128) >> 8", result="i16"),
        Row("i32", "a * 9 / 5 + 32"),
        Row("i32", "(a + b) / 2"),
        Row("i32", "(a * 181) >> 8"),
        Row("i32", "max(a - 100, 0)"),
        Row("f32", "select(a > 1, a, a * 0.01f)", "a > 1 ? a : a * 0.01f"),
        Row("f32", "a * clamp(a + 3, 0, 6) / 6", "a * min(max(a + 3, 0.f), 6.f) / 6"),
        Row("f32", "a * 32767", result="i16"),
    ],
    "functions": [
        *(Row("f32", f"{name}(a)") for name in ("sqrt", "exp", "exp2", "log", "log2", "log10", "sin", "cos", "tanh", "erf")),
        *(Row("f32", f"{name}(a)", f"std::{name}(a)") for name in ("expm1", "log1p", "tan")),
        Row("u16", "noise(0, a)", "[](unsigned v) { v += 0x7b1dcdafU; v = (v ^ v >> 17) * 0xed5ad4bbU + 0xe220a839U; "
            "v = (v ^ v >> 11) * 0xac4c1b51U; v = (v ^ v >> 15) * 0x31848babU; return float(int((v ^ v >> 14) >> 8)) * 0x1p-24f; }(a)",
            result="f32"),
        Row("f32", "sinc(a)", "sin(a * 3.14159265f) / (a * 3.14159265f)"),
        Row("f32", "polar(a, b)", "c32(a * cos(b), a * sin(b))", result="c32"),
        Row("c32", "exp(a)", "c32(exp(a.re) * cos(a.im), exp(a.re) * sin(a.im))"),
        Row("c32", "arg(a)", "atan2(a.im, a.re)", result="f32"),
        *(Row("f32", f"{name}(a, b)") for name in ("pow", "atan2", "hypot")),
        Row("f32", "exp10(a)", "std::pow(10.f, a)"),
        Row("f32", "sigmoid(a)", "1 / (1 + exp(-a))"),
        Row("f64", "exp(a)"),
        Row("f32", "let(a + b, [](auto v) { return v * v; })", "(a + b) * (a + b)", name="let(a + b, square)"),
    ],
}

TAPS = "view(c.data(), 5)"
TAPS_3 = "view(c.data(), 3)"
SUM_OF_5 = " + ".join(f"a(y, x + {k}) * c(0, {k})" for k in range(5))
BORDERED = "for (Index y = 0; y < h; ++y) {{ for (Index x = 2; x < w - 2; ++x) out(y, x) = a(y, x - 2); {} }}"
EACH_ROW = "for (Index y = 0; y < h; ++y) {{ {} }}"
TWICE = EACH_ROW.format("for (Index x = 0; x < w / 2; ++x) out(y, 2 * x) = out(y, 2 * x + 1) = a(y, x);")
WHOLE = "{} total = {}; for (Index i = 0; i < h * w; ++i) total = {}; out(0, 0) = R(total);"
PRODUCT = " + ".join(f"a(0, 8 * y + {k}) * b({k}, x)" for k in range(8))
RANKED = ("const Index n = {0}; std::vector<Index> v(n); for (Index i = 0; i < n; ++i) v[i] = i; "
          "const auto before = [&](Index i, Index j) {{ return A[i] != A[j] ? A[i] {2} A[j] : i < j; }}; "
          "{1} == n ? std::sort(v.begin(), v.end(), before) : std::partial_sort(v.begin(), v.begin() + {1}, v.end(), before); "
          "std::copy_n(v.data(), {1}, O);")
LINE = ("static std::vector<T> line(most_elements + {kept}); if (job.is_first) std::fill_n(line.data(), {kept}, 0); "
        "T* __restrict p = line.data(); std::copy_n(A, h * w, p + {kept}); "
        "for (Index i = 0; i < h * w; ++i) out(0, i) = stored<R>({value}); std::copy_n(p + h * w, {kept}, p);")

SOURCES = {
    "tables": [
        Row("u8 i16", "lookup(view(b.data(), 256), a)", "b(0, min<int>(max<int>(a(y, x), 0), 255))"),
        Row("i16 i32", "lookup(view(b.data(), 8), c)", "b(0, c(y, x))"),
        Row("u8 f32", "a + index<1>()", "a(y, x) + int(x)"),
        Row("f32", "a * linspace(0.f, 1.f, w)", "a(y, x) * float(int(x) * (1. / double(w - 1)))"),
        Row("i32", "take(a, c.slice(0), axis<1>)", "a(y, c(0, x))"),
        Row("u8 i32", "lookup(view(b.data(), Shape{8, 8}), a & 7, c)", "b(0, (a(y, x) & 7) * 8 + c(y, x))"),
        Row("i32", "a + arange(w)", "a(y, x) + int(x)"),
        Row("i8", "per_channel<qasymm8_signed>(a, view(scales, h), axis<0>)", "float(a(y, x)) * scales[y]", result="f32"),
        Row("f32", "sample(view(b.data(), 9), std::tuple(c))",
            "[&](float at) { const int i = int(at); return b(0, i) + (at - float(i)) * (b(0, i + 1) - b(0, i)); }(c(y, x))"),
        Row("f32", "sample(view(b.data(), Shape{9, 9}), std::tuple(a, c), Interpolation::Nearest)",
            "b(0, int(a(y, x) + 0.5f) * 9 + int(c(y, x) + 0.5f))"),
    ],
    "rearranging": [
        Row("u8 f32", "flip(a, axis<1>)", "a(y, w - 1 - x)"),
        Row("u8 f32", "flip(a + b, axis<1>)", "a(y, w - 1 - x) + b(y, w - 1 - x)"),
        Row("u8", "flip(a + b, axis<0>)", "a(h - 1 - y, x) + b(h - 1 - y, x)"),
        Row("i16", "(a + 1).slice(all, range(2, w + 2))", "a(y, x + 2) + 1", margin=("0", "4")),
        Row("f32", "(flat(a) * 2).reshape(Shape{h, w})", "a(y, x) * 2"),
        Row("u8 f32", "interleave(axis<1>, a, a)", TWICE, margin=("0", "-w / 2")),
        Row("i16", "out.reshape(Shape{h, w / 2, 2}) = stack(axis<2>, a, -a);",
            EACH_ROW.format("for (Index x = 0; x < w / 2; ++x) out(y, 2 * x) = a(y, x), out(y, 2 * x + 1) = stored<R>(-a(y, x));"),
            margin=("0", "-w / 2"), name="stack(axis<2>, a, -a)"),
        Row("u8 f32", "view(a.data(), Shape{w, h}).permute(1, 0)", "a(0, x * h + y)"),
        Row("u8 f32", "decimate(a, 2, axis<1>)", "a(y, 2 * x)", margin=("0", "w")),
        Row("i16", "decimate(a, 2_c, axis<1>) + b", "a(y, 2 * x) + b(y, x)", margin=("0", "w")),
        Row("u8 f32", "repeat(a, 2, axis<1>)", TWICE, margin=("0", "-w / 2"), forms=True),
        Row("i16", "repeat(a, 2_c, axis<1>)", TWICE, margin=("0", "-w / 2")),
        Row("u8 f32", "concat(axis<1>, a, a)",
            EACH_ROW.format("for (Index x = 0; x < w / 2; ++x) out(y, x) = out(y, x + w / 2) = a(y, x);"),
            margin=("0", "-w / 2")),
        Row("u8 f32", "pad(a, 2, 2, replicate)",
            BORDERED.format("out(y, 0) = out(y, 1) = a(y, 0); out(y, w - 2) = out(y, w - 1) = a(y, w - 5);"),
            margin=("0", "-4")),
        Row("i16", "pad(a, 2, 2, 0)", BORDERED.format("out(y, 0) = out(y, 1) = out(y, w - 2) = out(y, w - 1) = 0;"),
            margin=("0", "-4")),
        Row("f32", "pad(a * 2, 2, 2, reflect)",
            EACH_ROW.format("for (Index x = 2; x < w - 2; ++x) out(y, x) = a(y, x - 2) * 2; "
                            "for (Index k : {1, 2}) out(y, 2 - k) = out(y, 2 + k), out(y, w - 3 + k) = out(y, w - 3 - k);"),
            margin=("0", "-4")),
        Row("u16", "a - pad(view(c.data(), 2), 0, w - 2, periodic)",
            EACH_ROW.format("for (Index x = 0; x < w; x += 2) for (Index k : {0, 1})"
                            " out(y, x + k) = stored<R>(a(y, x + k) - c(0, k));")),
        Row("u8 f32", "auto [r, g, _] = channels<3>(view(a.data(), Shape{h, w, 3})); out = max(r, g);",
            "max(a(y, 3 * x), a(y, 3 * x + 1))", margin=("0", "2 * w")),
        Row("f32", "const T* rows[1024]; for (Index y = 0; y < h; ++y) rows[y] = &a(y, 0); "
            "out = planes(rows, Shape{h, w}) * b;", "a(y, x) * b(y, x)"),
        Row("f32", "resize(a, Shape{h, w}, Interpolation::Area)", "(a(y, 2 * x) + a(y, 2 * x + 1)) * 0.5f", margin=("0", "w")),
        Row("u8", "resize(a, Shape{h, w}, Interpolation::Nearest)", "a(y, 2 * x + 1)", margin=("0", "w")),
        Row("f32", "resize(a, Shape{h, w})", "(a(2 * y, 2 * x) + a(2 * y, 2 * x + 1) + a(2 * y + 1, 2 * x) + a(2 * y + 1, 2 * x + 1)) * 0.25f",
            margin=("h", "w")),
        Row("f32", "T* rows[1024]; for (Index y = 0; y < h; ++y) rows[y] = &out(y, 0); planes(rows, Shape{h, w}) = a + b;",
            "a(y, x) + b(y, x)"),
        Row("f32", "auto [l, r] = channels<2>(out.reshape(Shape{h, w / 2, 2})); assign(tie(l, r), tuple(a + 1, a - 1));",
            EACH_ROW.format("for (Index x = 0; x < w / 2; ++x) out(y, 2 * x) = a(y, x) + 1, out(y, 2 * x + 1) = a(y, x) - 1;"),
            margin=("0", "-w / 2")),
    ],
    "filters": [
        Row("u8 i16 f32", f"correlate(a, {TAPS})", SUM_OF_5, margin=("0", "4"), forms=True),
        Row("u8 f32", "correlate<binomial>(a, axis<0>)", "a(y, x) + 2 * a(y + 1, x) + a(y + 2, x)", margin=("2", "0")),
        Row("u8 f32", "stencil<3>(a, [](auto l, auto m, auto r) { return max(l, r) - m; })",
            "max(a(y, x), a(y, x + 2)) - a(y, x + 1)", margin=("0", "2"), name="stencil<3>"),
        Row("u8 f32", "reduce_max(windows(a, 3), axis<-1>, drop)", "max(max(a(y, x), a(y, x + 1)), a(y, x + 2))",
            margin=("0", "2")),
        Row("u8 q8", "out.reshape(Shape{h, w / 64, 64}) = reduce_max(windows(a.reshape(Shape{h, w / 32, 64}), 2, 2, axis<1>), axis<3>, drop);",
            "for (Index p = 0; p < h * w; p += 64) for (Index k = 0; k < 64; ++k) out(0, p + k) = max(a(0, 2 * p + k), a(0, 2 * p + k + 64));",
            margin=("0", "w"), name="pooling of 64 channels"),
        Row("i32 f32", "cumsum(a, axis<1>)", EACH_ROW.format("T total = 0; for (Index x = 0; x < w; ++x) out(y, x) = total += a(y, x);")),
        Row("f32", "correlate(a, view(c.data(), Shape{3, 3}))",
            " + ".join(f"a(y + {k // 3}, x + {k % 3}) * c(0, {k})" for k in range(9)), margin=("2", "2")),
        Row("u8 f32", f"correlate(correlate(pad(a, 1, 1, replicate, axes<0, 1>), {TAPS_3}, axis<0>), {TAPS_3}, axis<1>)",
            EACH_ROW.format("decltype(T() * T()) line[1026]; for (Index x = 0; x < w; ++x) line[x + 1] = "
                            "a(max<Index>(y - 1, 0), x) * c(0, 0) + a(y, x) * c(0, 1) + a(min(y + 1, h - 1), x) * c(0, 2); "
                            "line[0] = line[1]; line[w + 1] = line[w]; for (Index x = 0; x < w; ++x) "
                            "out(y, x) = stored<R>(line[x] * c(0, 0) + line[x + 1] * c(0, 1) + line[x + 2] * c(0, 2));"),
            name="a border and two filters"),
        Row("u8 f32", "median(windows(a, 3), axis<-1>, drop)",
            "max(min(a(y, x), a(y, x + 1)), min(max(a(y, x), a(y, x + 1)), a(y, x + 2)))", margin=("0", "2")),
    ],
    "reductions": [
        Row("u8 i16 i32", "out(0, 0) = sum(a);", WHOLE.format("i64", 0, "total + a(0, i)"), result="i64"),
        Row("f32", "out(0, 0) = mean(a);", WHOLE.format("double", 0, "total + a(0, i)") + " out(0, 0) /= R(h * w);"),
        Row("i16 i32", "out(0, 0) = sum(a * b);", WHOLE.format("i64", 0, "total + a(0, i) * b(0, i)"), result="i64"),
        Row(COMMON, "out(0, 0) = R(reduce_max(a));", WHOLE.format("T", "a(0, 0)", "max(total, a(0, i))")),
        Row("q8", "out(0, 0) = reduce_max(a);",
            WHOLE.format("T", 0, "max(total, a(0, i))") + " out(0, 0) = (out(0, 0) - 100) / 16;", result="f32"),
        Row("u8 f32", "out(0, 0) = argmax(a);", WHOLE.format("Index", 0, "a(0, i) > a(0, total) ? i : total"), result="i64"),
        Row("u8 f32", "out(0, 0) = any_of(c > 9);", WHOLE.format("u8", 0, "total | (c(0, i) > 9)"), result="u8"),
        Row("i16", "out(0, 0) = all_of(c < 9);", WHOLE.format("u8", 1, "total & (c(0, i) < 9)"), result="u8"),
        Row("i16", "out(0, 0) = R(reduce_min(a));", WHOLE.format("T", "a(0, 0)", "min(total, a(0, i))")),
        Row("i16", "out(0, 0) = argmin(a);", WHOLE.format("Index", 0, "a(0, i) < a(0, total) ? i : total"), result="i64"),
        Row("f32", "out(0, 0) = variance(a);",
            "double s = 0, t = 0; for (Index i = 0; i < h * w; ++i) s += a(0, i), t += double(a(0, i)) * a(0, i); "
            "out(0, 0) = R((t - s * s / double(h * w)) / double(h * w));"),
        Row("u8 f32", "out.slice(0) = sum(a, axis<0>, drop);",
            "for (Index x = 0; x < w; ++x) out(0, x) = a(0, x); "
            "for (Index y = 1; y < h; ++y) for (Index x = 0; x < w; ++x) out(0, x) += a(y, x);", result="f32"),
        Row("i16 f32", "a - reduce_max(a, axis<1>)",
            EACH_ROW.format("T most = a(y, 0); for (Index x = 0; x < w; ++x) most = max(most, a(y, x)); "
                            "for (Index x = 0; x < w; ++x) out(y, x) = stored<R>(a(y, x) - most);")),
        Row("u8", "histogram(view(out.data(), 256), a);",
            "std::fill_n(&out(0, 0), 256, 0); for (Index i = 0; i < h * w; ++i) ++out(0, a(0, i));", result="i32"),
    ],
    "products": [
        Row("f32", "matmul(view(a.data(), Shape{h, 8}), view(b.data(), Shape{8, w}))", PRODUCT),
        Row("i8", "matmul(view(a.data(), Shape{h, 8}), view(b.data(), Shape{8, w}))", PRODUCT, result="i32"),
        Row("u8", "std::fill_n(out.data(), 8, 0); scatter_add(view(out.data(), 8), flat(c), flat(a));",
            "std::fill_n(O, 8, 0); for (Index i = 0; i < h * w; ++i) out(0, c(0, i)) += a(0, i);", result="i32"),
        Row("f32", "out(0, 0) = median(view(a.data(), h * w - 1));",
            "std::vector<T> v(A, A + h * w - 1); std::nth_element(v.begin(), v.begin() + h * w / 2 - 1, v.end()); "
            "out(0, 0) = v[h * w / 2 - 1];"),
        Row("f32", "view(out.data(), 5) = top_k(flat(a), 5);", RANKED.format("h * w", "5", ">"), result="i64"),
        Row("i16", "const Index n = std::min<Index>(h * w, 4096); view(out.data(), n) = argsort(view(a.data(), n));",
            RANKED.format("min<Index>(h * w, 4096)", "n", "<"), result="i64"),
        Row("u8 f32", "const auto kept = compress(c > 3, a); view(out.data(), kept.size()) = kept;",
            "std::vector<T> v(h * w); Index n = 0; for (Index i = 0; i < h * w; ++i) v[n] = a(0, i), n += c(0, i) > 3; "
            "std::copy_n(v.data(), n, O);", name="compress(c > 3, a)"),
        Row("c32", "static const Fft<float> plan(64); out.reshape(Shape{h * w / 64, 64}) = fft(a.reshape(Shape{h * w / 64, 64}), plan);",
            "static const auto roots = [] { std::vector<c32> r; for (int k = 0; k < 32; ++k) "
            "r.push_back({cos(k * 0.09817477f), -sin(k * 0.09817477f)}); return r; }(); "
            "for (Index p = 0; p < h * w; p += 64) { c32 v[2][64]; std::copy_n(A + p, 64, v[0]); "
            "for (int s = 0; s < 6; ++s) for (int k = 0; k < 32; ++k) { const int low = k & ((1 << s) - 1); "
            "const c32 l = v[s & 1][k], r = v[s & 1][k + 32]; v[~s & 1][2 * k - low] = {l.re + r.re, l.im + r.im}; "
            "v[~s & 1][2 * k - low + (1 << s)] = c32(l.re - r.re, l.im - r.im) * roots[k - low]; } std::copy_n(v[0], 64, O + p); }",
            name="fft of 64"),
    ],
    "streams": [
        Row("f32", "static Delay<T> line(3, most_elements); if (job.is_first) line.reset(); line.push(flat(a)); "
            "flat(out) = flat(a) + line.tap(3);",
            LINE.format(kept=3, value="p[i + 3] + p[i]")),
        Row("f32", "static Convolver<T> filter(view(c.data(), 256), most_elements); if (job.is_first) filter.reset(); "
            "flat(out) = filter.push(flat(a));",
            "static std::vector<T> line(most_elements + 255); if (job.is_first) std::fill_n(line.data(), 255, 0); "
            "T* __restrict p = line.data(); std::copy_n(A, h * w, p + 255); for (Index i = 0; i < h * w; i += 64) { T s[64] = {}; "
            "for (int k = 0; k < 256; ++k) for (int j = 0; j < 64; ++j) s[j] += p[i + j + 255 - k] * c(0, k); std::copy_n(s, 64, O + i); } "
            "std::copy_n(p + h * w, 255, p);", name="Convolver of 256 taps"),
        Row("i32 f32", "T level = 0; scan(flat(out), view(&level, 1), flat(a), [](auto s, auto v) { return s + (v - s) / 16; });",
            "T s = 0; for (Index i = 0; i < h * w; ++i) out(0, i) = s += (a(0, i) - s) / 16;", name="scan of s + (v - s) / 16"),
        Row("i16 f32", f"static Fir<T> fir({TAPS}, most_elements); if (job.is_first) fir.reset(); flat(out) = fir.push(flat(a));",
            LINE.format(kept=4, value=" + ".join(f"p[i + {4 - k}] * c(0, {k})" for k in range(5)))),
        Row("f32", "static Iir<T> iir(view(section, Shape{1, 6}), most_elements); if (job.is_first) iir.reset(); "
            "flat(out) = iir.push(flat(a));",
            "T s = 0, t = 0; for (Index i = 0; i < h * w; ++i) { const T x = a(0, i), v = out(0, i) = section[0] * x + s; "
            "s = section[1] * x - section[4] * v + t; t = section[2] * x - section[5] * v; }"),
    ],
    "ops": [
        Row("u8 i16", "require(ops::multiply(erased(out), erased(a), erased(b), 1.f, ConvertPolicy::Saturate, RoundingPolicy::ToZero));", "a(y, x) * b(y, x)", result="i16"),
        Row("u8 i32", "require(ops::cast(erased(out), erased(a), ConvertPolicy::Saturate));", "a(y, x)", result="f32"),
    ],
}
