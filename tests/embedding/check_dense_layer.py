"""Compares what the dense_layer example prints with the same layer in plain Python."""

import math
import re
import subprocess
import sys


def wave(i: int, j: int) -> float:
    return math.sin((i + 1) * (j + 2))


def unrounded_code(sample: int, neuron: int) -> float:
    total = sum(wave(sample, k) * wave(k, neuron) for k in range(32)) - 1 + neuron / 2
    return min(max(total, 0), 6) * 255 / 6


table = subprocess.run(sys.argv[1:], check=True, capture_output=True, text=True).stdout.partition("\n")[2]
codes = [int(code) for code in re.findall(r"\d+", table)]
expected = [unrounded_code(sample, neuron) for sample in range(4) for neuron in range(12)]
assert len(codes) == len(expected), table
# Eigen's product is in float, which may move a value across a tie.
assert all(abs(code - value) < 0.501 for code, value in zip(codes, expected)), (codes, expected)
