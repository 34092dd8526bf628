"""Misuse must not compile, and its first error must be weft's own sentence with the remedy.

usage: messages.py COMPILER [FLAG...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path

PRELUDE = """
#include <array>
#include <vector>
#include <weft/fft.hpp>
#include <weft/npy.hpp>
#include <weft/weft.hpp>
using namespace weft;
using namespace weft::literals;
extern Tensor<std::uint8_t, 2> image;
extern Tensor<float> row;
extern Tensor<std::complex<float>> samples;
extern View<float> left, right;
extern View<const float> read_only;
extern Tensor<qasymm8> levels;
"""

CORRECT_USE = "row = cast<float>(left) * read_only; assign(left, right); image = row;"

# A statement, and words that its first error must hold.
MISUSES = [
    ("read_only = row + 1;", "const"),
    ("assign(std::as_const(row), left);", "const"),
    ("left = right;", "rebind"),
    ("auto v = Tensor<float>(3).slice(all);", "temporary"),
    ("auto v = view(Tensor<float>(3));", "temporary"),
    ("View<const float> v = Tensor<float>(3);", "temporary"),
    ("auto v = view(std::vector<float>(3));", "temporary"),
    ("auto v = channels<3>(Tensor<float, 2>(3, 3));", "temporary"),
    ("auto v = flip(Tensor<float>(3), axis<0>);", "temporary"),
    ("std::vector<bool> flags(3); auto v = view(flags);", "std::vector<bool>"),
    ("std::vector<std::array<float, 2>> pairs(3); auto v = view(pairs);", "numbers"),
    ("auto q = eval<qasymm8>(row * 2);", "Quantization"),
    ("auto v = flip(row, axis<1>);", "axis"),
    ("auto v = row.slice(all, new_axis, all);", "each axis"),
    ('auto t = load_npy<bfloat16>("x.npy");', "NumPy has no"),
    ("Tensor<long double> t;", "elements"),
    ("Tensor<float, 7> t;", "rank"),
    ("image(3) = 0;", "index"),
    ("auto v = image.slice(1, 2);", "axis"),
    ("auto v = channels<5>(image);", "channels"),
    ("auto v = codes(image);", "quantized"),
    ("row = sum(row, axis<1>);", "axis"),
    ("image = image + row * index<0>();", "index<-1>"),
    ("image = row * index<0>();", "new_axis"),
    ("image = let(index<0>(), [](auto i) { return image + row * i; });", "index<-1>"),
    ("scan(row, left, row, [](auto s, auto v) { return v > s ? v : s * 0.5f; });", "select"),
    ("scan(row, left, row, [](auto s, auto v) { return s + (v > s ? 0.5f : 0.1f) * (v - s); });", "select"),
    ("Fir<std::complex<std::int16_t>> fir(Tensor<std::complex<std::int16_t>>(3), 8);", "second template argument"),
    ("Fir<std::complex<float>> fir({std::complex<float>(1, 2)}, 8);", "second template argument"),
    ("Fir<float> fir(row, 8); fir.set_taps(samples);", "second template argument"),
]

# The same, where no other error may follow.
SOLE_ERRORS = [
    ("row = image + 1;", "rank"),
    ("row = sum(image, axis<1>) + 1;", "drop"),
    ("Tensor<float> means = mean(image, axis<0>);", "drop"),
    ("image = cast<qasymm8>(row);", "assign"),
    ("row = row >> 1;", "integer"),
    ("row = ~row & 1;", "integer"),
    ("row = real(rfft(complex(row, row)));", "use fft"),
    ("row = divide(row, 2, nearest_up);", "integer"),
    ("row = noise(1, row);", "integer"),
    ("row = lookup(row, row) * 2;", "cast<int>"),
    ("row = lookup(row, levels);", "codes(q)"),
    ("row = correlate(row, row * 2);", "eval(taps)"),
    ("row = correlate(row, std::array{1.f, 2.f});", "view(taps)"),
    ("image = pad(image, 1, 1, std::array{1, 2, 3});", "view(colour)"),
    ("row = pad(row, 1, 1, image);", "rank"),
    ("row = take(row, row);", "integer"),
    ("Tensor<int> counts(9); histogram(counts, row);", "integer"),
    ("row = samples;", "complex"),
    ("row = samples < 1;", "complex"),
    ("row = max(samples, 0);", "complex"),
]


def errors_of(compiler: list[str], prelude: Path, statement: str) -> list[str]:
    command = [*compiler, "-include", str(prelude), "-fsyntax-only", "-x", "c++", "-"]
    result = subprocess.run(command, input=f"void use() {{ {statement} }}", capture_output=True, text=True)
    errors = [line.partition("error: ")[2] for line in result.stderr.splitlines() if "error: " in line]
    return (errors or [result.stderr]) if result.returncode != 0 else []


def main(compiler: list[str]) -> int:
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        prelude = Path(folder, "prelude.hpp")
        prelude.write_text(PRELUDE)
        subprocess.run([*compiler, "-x", "c++-header", str(prelude), "-o", f"{prelude}.gch"], check=True)
        if errors := errors_of(compiler, prelude, CORRECT_USE):
            failures.append(f"correct use does not compile: {errors[0]}")
        for statement, words in MISUSES + SOLE_ERRORS:
            errors = errors_of(compiler, prelude, statement)
            if not errors or words not in errors[0].partition("weft: ")[2]:
                failures.append(f"{statement}\n  should say '{words}', but {errors[0] if errors else 'it compiles'}")
            elif len(errors) > 1 and (statement, words) in SOLE_ERRORS:
                failures.append(f"{statement}\n  should have one error, but then {errors[1]}")
    print("\n".join(failures) or f"{len(MISUSES + SOLE_ERRORS)} misuses are each refused with their own message")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
