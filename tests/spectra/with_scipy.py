"""Compares weft's designs with SciPy's. The arguments are the command that runs print_designs."""

import itertools
import subprocess
import sys

import numpy as np
from scipy import signal

RATE = 48000
KINDS = ["lowpass", "highpass", "bandpass", "bandstop"]
BANDS = [(kind, hz, hz) for kind in (0, 1) for hz in (5, 1000, 23900)]
BANDS += [(kind, *hz) for kind in (2, 3) for hz in ((5, 23900), (50, 70), (300, 3400), (23000, 23900))]


def designed(cases):
    lines = "".join(f"{name} {RATE} {' '.join(repr(float(x)) for x in numbers)}\n" for name, *numbers in cases)
    printed = subprocess.run(sys.argv[1:], input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
    results = [np.array(line.split(), float) for line in printed.splitlines()]
    assert len(results) == len(cases)
    return zip(cases, results)


def corners(kind, low, high):
    return low if kind < 2 else [low, high]


def gain(sections, hz):
    """In long double, since sections with a low corner cancel most of their digits."""
    z = np.exp(-2j * np.arccos(np.longdouble(-1)) * hz.astype(np.longdouble) / RATE)
    return np.prod([np.polyval(row[2::-1], z) / np.polyval(row[:2:-1], z) for row in sections], axis=0)


def check_cascades():
    from_ends = np.geomspace(2, RATE / 4, 60)
    hz = np.concatenate([from_ends, RATE / 2 - from_ends, [55, 60, 23500]])
    families = [("butter",), ("cheby1", 1), ("ellip", 0.1, 100)]
    cases = [(name, order, *db, *band) for name, *db in families for order in range(1, 25) for band in BANDS]
    for case, found in designed(cases):
        name, *settings, kind, low, high = case
        expected = getattr(signal, name)(*settings, corners(kind, low, high), KINDS[kind], fs=RATE, output="sos")
        sections = found.reshape(expected.shape)
        ours, theirs = gain(sections, hz), gain(expected, hz)
        audible = abs(theirs) > 1e-6
        assert abs(ours / theirs - 1)[audible].max() < 10 ** (1e-6 / 20) - 1, (case, abs(ours / theirs - 1)[audible].max())
        assert abs(ours[~audible]).max(initial=0) < 1.01e-6, case
        assert abs(sections[:, :3]).max(axis=1).min() > 1e-12, case


def check_cookbook():
    names = ["peak", "low_shelf", "high_shelf", "notch", "all_pass"]
    for case, found in designed(list(itertools.product(names, (20, 1000, 23000), (0.3, 8), (-15, 0, 6)))):
        name, hz, q, db = case
        a, cos, alpha = 10 ** (db / 40), np.cos(2 * np.pi * hz / RATE), np.sin(2 * np.pi * hz / RATE) / (2 * q)

        def shelf(c, sign):
            return [a + 1 + (a - 1) * c + 2 * a**0.5 * alpha, sign * 2 * (a - 1 + (a + 1) * c), a + 1 + (a - 1) * c - 2 * a**0.5 * alpha]

        expected = {
            "peak": [1 + alpha * a, -2 * cos, 1 - alpha * a, 1 + alpha / a, -2 * cos, 1 - alpha / a],
            "low_shelf": [a * x for x in shelf(-cos, 1)] + shelf(cos, -1),
            "high_shelf": [a * x for x in shelf(cos, -1)] + shelf(-cos, 1),
            "notch": [1, -2 * cos, 1, 1 + alpha, -2 * cos, 1 - alpha],
            "all_pass": [1 - alpha, -2 * cos, 1 + alpha, 1 + alpha, -2 * cos, 1 - alpha],
        }[name]
        assert np.allclose(found, np.array(expected) / expected[3], rtol=0, atol=1e-14), case


def check_windows():
    names = ["hann", "hamming", "blackman", "kaiser"]
    for case, found in designed(list(itertools.product(names, (1, 2, 3, 8, 401), (0, 1), (0, 8.6, 40)))):
        name, n, is_symmetric, beta = case
        expected = signal.get_window((name, beta) if name == "kaiser" else name, n, fftbins=not is_symmetric)
        assert found.shape == expected.shape and np.allclose(found, expected, rtol=0, atol=2e-14), case


def check_firwin():
    cases = [(name, count, *band) for name in ("firwin", "firwin_blackman") for count in (1, 5, 64, 301) for band in BANDS]
    for case, found in designed([case for case in cases if case[1] % 2 == 1 or case[2] % 2 == 0]):
        name, count, kind, low, high = case
        window = "hamming" if name == "firwin" else "blackman"
        expected = signal.firwin(count, corners(kind, low, high), window=window, pass_zero=KINDS[kind], fs=RATE)
        assert np.allclose(found, expected, rtol=0, atol=1e-12) and (found == found[::-1]).all(), case


def check_kaiser():
    edges = [(100, 400), (1000, 1200), (3000, 9000), (10, 6000), (8000, 16000), (20000, 24000), (20000, 22050)]
    for case, taps in designed([("kaiser_low_pass", *hz, db) for hz in edges for db in (12, 16, 21, 30, 45, 60, 96, 140, 200)]):
        _, pass_hz, stop_hz, db = case
        assert len(taps) % 2 == 1 and (taps == taps[::-1]).all(), case
        assert db < 21 or len(taps) <= 1.5 * signal.kaiserord(db, (stop_hz - pass_hz) / (RATE / 2))[0], (case, len(taps))
        size = abs(np.fft.rfft(taps, 4 * RATE))
        assert max(abs(size[: 4 * pass_hz + 1] - 1).max(), size[4 * stop_hz :].max()) <= 10 ** (-db / 20), case


def check_response():
    hz = np.array([0, 3, 440, 12000, 20000, 24000, -700, 50000])
    sections, taps = signal.cheby1(5, 1, 5000, fs=RATE, output="sos") * 3, np.arange(40.0) % 7 - 2
    cases = [("response_of_sections", len(hz), *hz, *sections.flat), ("response_of_taps", len(hz), *hz, *taps)]
    (_, of_sections), (_, of_taps) = designed(cases)
    assert np.allclose(of_sections.view(complex), gain(sections, hz), rtol=0, atol=1e-13)
    assert np.allclose(of_taps.view(complex), signal.freqz(taps, worN=hz, fs=RATE)[1], rtol=0, atol=1e-11)


for check in (check_cookbook, check_windows, check_firwin, check_response, check_kaiser, check_cascades):
    check()
