"""Finds the instructions that the probe's kernels execute, with qemu, and models their cycles, with llvm-mca."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import IO, NamedTuple

BEGIN, END = 0xD2980A3F, 0xD2980A5F  # the encodings of the markers in probe.cpp
ELEMENTS = 1024  # the probe runs each kernel on this many, then on twice as many
# A CPU without SVE keeps the C library on its NEON routines.
QEMU = ["qemu-aarch64", "-cpu", "neoverse-n1"]


class Trace(NamedTuple):
    """The instruction words that one kernel executes, in order, at each of the two sizes."""

    once: list[int]
    twice: list[int]

    @property
    def loop(self) -> int:
        """Instructions for each further ELEMENTS elements."""
        return len(self.twice) - len(self.once)

    @property
    def setup(self) -> int:
        """Instructions that do not grow with the size."""
        return len(self.once) - self.loop


def output_of(command: list[str], text: str = "") -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[:4000]}")
    return done.stdout


def check_results(probe: Path) -> tuple[str, list[str]]:
    """Returns the probe's compiler and its kernels' names, or exits if a kernel's result is wrong."""
    compiler, *names = output_of([*QEMU, str(probe), "check"]).splitlines()
    return compiler, names


def marked_regions(log: IO[bytes]) -> list[list[int]]:
    """Reads qemu's log, which lists a block's instructions when it is translated and names it each time it runs."""
    blocks: dict[bytes, list[int]] = {}
    translated: list[int] = []
    regions: list[list[int]] = []
    inside = False
    for line in log:
        if line.startswith(b"0x"):
            translated.append(int(line.split()[1], 16))
        elif line.startswith(b"Trace"):
            address = line.split(None, 3)[2]
            if translated:
                blocks[address], translated = translated, []
            for word in blocks[address]:
                if word == BEGIN:
                    regions.append([])
                    inside = True
                elif word == END:
                    inside = False
                elif inside:
                    regions[-1].append(word)
    return regions


def trace(probe: Path, names: list[str]) -> dict[str, Trace]:
    # memset's path depends on the stack's alignment, so neither the environment nor the probe's folder may move it.
    logging = ["-d", "in_asm,exec,nochain", "-D", "/dev/stdout"]
    command = [*QEMU, *logging, "-U", "PATH", f"./{probe.name}", "trace", *names]
    with subprocess.Popen(command, cwd=probe.parent, env={"PATH": os.environ["PATH"]}, stdout=subprocess.PIPE) as qemu:
        assert qemu.stdout
        regions = marked_regions(qemu.stdout)
    if qemu.returncode or len(regions) != 2 * len(names):
        sys.exit(f"the probe ended with status {qemu.returncode}, after {len(regions)} of {2 * len(names)} runs")
    return {name: Trace(*regions[2 * k : 2 * k + 2]) for k, name in enumerate(names)}


def disassemble(words: list[int]) -> list[str]:
    distinct = sorted(set(words))
    source = "\n".join(" ".join(map(hex, word.to_bytes(4, "little"))) for word in distinct)
    listing = output_of(["llvm-mc-19", "--disassemble", "-triple=aarch64", "-mattr=+all"], source)
    lines = [line.strip() for line in listing.splitlines()]
    text = dict(zip(distinct, (line for line in lines if line and not line.startswith((".", "//"))), strict=True))
    return [text[word] for word in words]


def modelled_cycles(kernel: Trace, cpu: str) -> float:
    """Cycles for each element, if every load hits the first cache and every branch is predicted."""

    def total(words: list[int]) -> int:
        # Calls become branches, since llvm-mca charges 100 cycles for a call.
        assembly = re.sub(r"(?m)^bl(r?)\b", r"b\1", "\n".join(disassemble(words)))
        options = ["-mtriple=aarch64", f"-mcpu={cpu}", "-iterations=1", "-all-views=0", "-summary-view"]
        return int(re.findall(r"Total Cycles:\s+(\d+)", output_of(["llvm-mca-19", *options], assembly))[0])

    return (total(kernel.twice) - total(kernel.once)) / ELEMENTS
