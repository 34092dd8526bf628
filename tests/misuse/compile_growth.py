"""The time to compile a file grows in step with its count of expressions.

The measure is the compiler's CPU time, which depends little on what else the machine is doing.

usage: compile_growth.py COMPILER [FLAG...]
"""

import os
import subprocess
import sys


def cpu_seconds(compiler: list[str], count: int) -> float:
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
    return usage.ru_utime + usage.ru_stime


def main(compiler: list[str]) -> int:
    one, few, many = (cpu_seconds(compiler, count) for count in (1, 12, 48))
    print(f"1, 12 and 48 expressions take {one:.1f}, {few:.1f} and {many:.1f} s")
    # Quadratic growth would make each of the 48 cost four times as much as each of the 12.
    return 0 if (many - one) / 47 < 2.5 * (few - one) / 11 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
