"""The cost of compiling a file grows in step with its count of expressions.

The measure is the compiler's peak memory, which unlike its time does not depend on what else the machine is doing.

usage: compile_growth.py COMPILER [FLAG...]
"""

import os
import subprocess
import sys


def peak_kilobytes(compiler: list[str], count: int) -> int:
    source = "#include <weft/weft.hpp>\nusing namespace weft;\nusing Bytes = Tensor<std::uint8_t, 2>;\n"
    for k in range(300, 300 + count):
        source += f"void f{k}(Bytes& out, const Bytes& a) {{ out = (a * constant<{k}> + a) >> constant<9>; }}\n"
    process = subprocess.Popen([*compiler, "-x", "c++", "-S", "-o", os.devnull, "-"], stdin=subprocess.PIPE, text=True)
    assert process.stdin is not None
    with process.stdin as pipe:
        pipe.write(source)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{count} expressions do not compile")
    return usage.ru_maxrss


def main(compiler: list[str]) -> int:
    one, half, full = (peak_kilobytes(compiler, count) for count in (1, 25, 50))
    print(f"1, 25 and 50 expressions take {one}, {half} and {full} kB")
    # Quadratic growth would make the second 25 cost three times the first.
    return 0 if full - half < 2 * (half - one) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
