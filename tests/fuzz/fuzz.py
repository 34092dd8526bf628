#!/usr/bin/env python3
"""Checks random expressions against the exact reference.

An expression's number is its seed, so `--first N --count 1` repeats a failure.
"""

import argparse
import os
import platform
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from cases import source_file  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
ON_ARM = platform.machine() in ("aarch64", "arm64")
BACK_ENDS = ["neon", "portable"] if ON_ARM else ["sse2", "avx2", "avx512", "neon", "portable"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev fuzz", description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--back-end", nargs="+", choices=BACK_ENDS, default=BACK_ENDS[:1], help="each is run in turn")
    parser.add_argument("--compiler", nargs="+", default=["g++"], help="such as g++ or clang++-19")
    parser.add_argument("-O", dest="level", choices="0123s", default="0", help="optimisation level")
    parser.add_argument("--count", type=positive, default=500, help="expressions for each back end and compiler")
    parser.add_argument("--first", type=positive, default=1001, help="the number of the first expression")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where the build folders go")
    parser.add_argument("--write", type=Path, metavar="FILE", help="only write the expressions, as C++")
    return parser.parse_args()


def toolchain(back_end: str, compiler: str) -> tuple[str, list[str]]:
    """A CMake preset, and the settings that make it use the compiler."""
    if back_end != "neon" or ON_ARM:
        return "default", [f"-DCMAKE_CXX_COMPILER={compiler}", f"-DWEFT_PORTABLE={back_end == 'portable'}"]
    if "clang" not in compiler:
        return "neon", []
    return "default", [
        f"-DCMAKE_CXX_COMPILER={compiler}",
        "-DCMAKE_CXX_COMPILER_TARGET=aarch64-linux-gnu",
        "-DCMAKE_SYSTEM_NAME=Linux",
        "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
        "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64;-cpu;neoverse-n1;-L;/usr/aarch64-linux-gnu",
    ]


def passes(back_end: str, compiler: str, first: int, options: argparse.Namespace) -> bool:
    preset, settings = toolchain(back_end, compiler)
    family = back_end if back_end in ("neon", "portable") else "x86"
    folder = str(options.build.resolve() / f"fuzz-{family}-{Path(compiler).name}")
    program = f"weft_fuzz_{back_end}" if back_end.startswith("avx") else "weft_fuzz"
    settings += ["-DWEFT_BUILD_EXAMPLES=OFF", "-DWEFT_BUILD_OPS=OFF", f"-DWEFT_TEST_BULK_OPTIMIZATION=-O{options.level}"]
    settings += [f"-DWEFT_FUZZ_FIRST={first}", f"-DWEFT_FUZZ_COUNT={options.count}"]
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))
    steps = [
        ["cmake", "-S", str(ROOT), "--preset", preset, "-B", folder, "--log-level=WARNING", *settings],
        ["cmake", "--build", folder, "--parallel", jobs, "--target", program],
        ["ctest", "--test-dir", folder, "--output-on-failure", "--no-tests=error", "-R", f"^{program}$"],
    ]
    return all(subprocess.run(step).returncode == 0 for step in steps)


def main() -> int:
    options = parse_arguments()
    if options.write:
        options.write.write_text(source_file(options.first, options.count))
        return 0
    verdicts = {}
    first = options.first
    for compiler in options.compiler:
        for back_end in options.back_end:
            run = f"expressions {first} to {first + options.count - 1}, {back_end}, {compiler} -O{options.level}"
            verdicts[run] = passes(back_end, compiler, first, options)
            first += options.count
    for run, passed in verdicts.items():
        print("passed:" if passed else "FAILED:", run)
    return 0 if all(verdicts.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
