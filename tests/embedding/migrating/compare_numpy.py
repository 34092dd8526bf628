"""compare_numpy.py PROGRAM: gives numpy.cpp its operands, and compares each result with that of NumPy's spelling."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import signal

random = np.random.default_rng(1)
operands = {
    "a": random.integers(-128, 128, (10, 37), np.int16),
    "b": random.choice(np.array([-7, -2, 1, 3, 100], np.int16), (10, 37)),
    "u": random.integers(0, 256, 300, np.uint8),
    "x": (random.integers(-40, 40, 37) / 4).astype(np.float32),
    "taps": np.array([1, -2, 5], np.float32),
    "z": random.integers(-9, 9, 40).astype(np.float32).view(np.complex64),
}
operands["d"] = operands["x"].astype(np.float64)


def matches(found, spelling):
    """A spelling that starts with ~ must match to within rounding, and any other exactly."""
    expected = eval(spelling.lstrip("~"), {"np": np, "signal": signal, **operands})
    if not spelling.startswith("~"):
        return np.array_equal(found, expected)
    return found.shape == expected.shape and abs(found - expected).max() <= 1e-11 * abs(expected).max()


with tempfile.TemporaryDirectory() as folder:
    for name, array in operands.items():
        np.save(Path(folder, name), array)
    spellings = subprocess.run(sys.argv[1:], cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    wrong = [spelling for number, spelling in enumerate(spellings) if not matches(np.load(Path(folder, f"{number}.npy")), spelling)]
print(f"{len(spellings)} rows; these differ: {wrong}")
sys.exit(bool(wrong) or not spellings)
