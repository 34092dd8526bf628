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
#include <weft/npy.hpp>
#include <weft/weft.hpp>
using namespace weft;
using namespace weft::literals;
extern Tensor<std::uint8_t, 2> image;
extern Tensor<float> row;
extern Tensor<std::complex<float>> samples;
extern View<float> left, right;
extern View<const float> read_only;
"""

CORRECT_USE = "row = cast<float>(left) * read_only; assign(left, right); image = row;"

# A statement, and words that its first error must hold.
MISUSES = [
    ("read_only = row + 1;", "const"),
    ("assign(std::as_const(row), left);", "const"),
    ("row = image + 1;", "rank"),
    ("image = cast<qasymm8>(row);", "assign"),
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
    ("row = row >> 1;", "integer"),
    ("row = row & 1;", "integer"),
    ("row = row % 2;", "integer"),
    ("row = divide(row, 2, nearest_up);", "integer"),
    ("row = lookup(row, row);", "integer"),
    ("row = samples;", "complex"),
    ("row = samples < 1;", "complex"),
]


def first_error(compiler: list[str], prelude: Path, statement: str) -> str | None:
    command = [*compiler, "-include", str(prelude), "-fsyntax-only", "-x", "c++", "-"]
    result = subprocess.run(command, input=f"void use() {{ {statement} }}", capture_output=True, text=True)
    errors = (line.partition("error: ")[2] for line in result.stderr.splitlines() if "error: " in line)
    return next(errors, result.stderr) if result.returncode != 0 else None


def main(compiler: list[str]) -> int:
    failures = []
    with tempfile.TemporaryDirectory() as folder:
        prelude = Path(folder, "prelude.hpp")
        prelude.write_text(PRELUDE)
        subprocess.run([*compiler, "-x", "c++-header", str(prelude), "-o", f"{prelude}.gch"], check=True)
        if error := first_error(compiler, prelude, CORRECT_USE):
            failures.append(f"correct use does not compile: {error}")
        for statement, words in MISUSES:
            error = first_error(compiler, prelude, statement)
            if error is None or words not in error.partition("weft: ")[2]:
                failures.append(f"{statement}\n  should say '{words}', but {error or 'it compiles'}")
    print("\n".join(failures) or f"{len(MISUSES)} misuses are each refused with their own message")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
