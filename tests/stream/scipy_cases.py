"""Writes scipy_cases.txt: what SciPy gives for a few filters. Each line is a name, a count and so many numbers."""

from pathlib import Path

import numpy as np
from scipy import signal

x = np.random.default_rng(1).integers(-99, 100, 120).astype(float)
sections = signal.ellip(7, 0.5, 60, 0.3, output="sos")
taps = signal.firwin(45, 0.2)
complex_taps = np.round(taps[15:30] * np.exp(0.4j * np.arange(15)), 4)
numerator, denominator = np.array([0, 0, 1, 0.5]), np.array([2, -1, 0.2, 0.1])
arrays = {
    "x": x,
    "sections": sections,
    "taps": taps,
    "complex_taps": complex_taps.view(float),
    "sosfilt": signal.sosfilt(sections, x),
    "lfilter": signal.lfilter(taps, 1, x),
    "complex_lfilter": signal.lfilter(complex_taps, 1, x.view(complex)).view(float),
    "numerator": numerator,
    "poles": signal.tf2sos([1], denominator),
    "recursive_lfilter": signal.lfilter(numerator, denominator, x),
    **{f"resample_poly_{up}_{down}": signal.resample_poly(x, up, down, window=taps) for up, down in [(3, 2), (4, 14)]},
    "one_pole": signal.lfilter([0.1], [1, -0.9], x),
    **{f"upfirdn_{up}_{down}": signal.upfirdn(taps, x, up, down) for up, down in [(1, 3), (1, 33), (3, 2), (4, 6)]},
}
lines = [" ".join([name, str(values.size), *(f"{value:.15g}" for value in values.flat)]) for name, values in arrays.items()]
Path(__file__).with_suffix(".txt").write_text("\n".join(lines) + "\n")
