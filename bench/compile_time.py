#!/usr/bin/env python3
"""Prints how long weft takes to compile: a user's file and the header beside Eigen's, and the library itself."""

import argparse
import os
import platform
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
REPEATS = 3

FETCHING_PROJECT = """cmake_minimum_required(VERSION 3.21)
project(user CXX)
include(FetchContent)
FetchContent_Declare(weft SOURCE_DIR "{source}")
FetchContent_MakeAvailable(weft)
"""


def seconds(command: list[str]) -> float:
    started = time.perf_counter()
    uncached = {**os.environ, "CCACHE_DISABLE": "1"}
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=uncached)
    return time.perf_counter() - started


def side_by_side(first: list[str], second: list[str]) -> str:
    """They take turns, and the fastest run of each counts."""
    runs = [(seconds(first), seconds(second)) for _ in range(REPEATS)]
    ours, theirs = (min(times) for times in zip(*runs, strict=True))
    return f"{ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f}"


def library_seconds(compiler: str, folder: Path) -> float:
    (folder / "CMakeLists.txt").write_text(FETCHING_PROJECT.format(source=ROOT.as_posix()))
    build = str(folder / "build")
    settings = [f"-DCMAKE_CXX_COMPILER={compiler}", "-DCMAKE_BUILD_TYPE=Release"]
    seconds(["cmake", "-S", str(folder), "-B", build, "-G", "Ninja", *settings])
    return seconds(["cmake", "--build", build, "--target", "weft"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("compiler")
    parser.add_argument("includes", nargs="*", help="the folders of xsimd and Eigen")
    args = parser.parse_args()

    native = ["-march=native"] if platform.machine() == "x86_64" else []
    folders = [f"-I{folder}" for folder in (ROOT / "include", ROOT / "bench", *args.includes)]
    flags = ["-std=c++20", "-O2", *native, "-DNDEBUG", '-DBENCH_CONTENDER="any"', "-w", *folders]
    compile_only = [args.compiler, *flags, "-c", "-o", os.devnull]

    def core(name: str) -> list[str]:
        return [*compile_only, "-DBENCH_PLAIN", str(ROOT / "bench/core" / name)]

    def header(name: str) -> list[str]:
        return [*compile_only, "-include", name, "-xc++", os.devnull]

    print("\n## Compile time\n\n| Compiling | weft | Eigen | weft over Eigen |\n| --- | --- | --- | --- |")
    print(f"| The core workloads, with plain integers | {side_by_side(core('weft.cpp'), core('eigen.cpp'))} |")
    print(f"| The header alone | {side_by_side(header('weft/weft.hpp'), header('Eigen/Core'))} |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        print(f"| The library with `weft::ops`, fetched | {library_seconds(args.compiler, Path(folder)):.0f} s | - | - |")


if __name__ == "__main__":
    main()
