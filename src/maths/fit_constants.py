#!/usr/bin/python3
"""Prints include/weft/simd/maths/constants.hpp, and each polynomial's error in ULP on stderr. Needs python3-mpmath."""
import itertools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import mpmath as mp  # type: ignore

Real = Any  # mpmath has no annotations
Curve = Callable[[Real], Real]
DIGITS = {"float": 24, "double": 53}
mp.mp.prec = 240


@dataclass
class Polynomial:
    """P, for which the largest of |weight(x) * (P(x) - target(x))| between the ends is least."""
    name: str
    meaning: str
    terms: dict[str, int]
    ends: tuple[float, float]
    target: Curve
    weight: Curve


def over_root(function: Curve) -> Curve:
    """z -> function(x) / x, where z is x squared."""
    return lambda z: function(mp.sqrt(z)) / mp.sqrt(z)


def exp_tail(r: Real) -> Real:
    return (mp.expm1(r) - r) / r**2


def log_ratio(s: Real) -> Real:
    return 2 * mp.atanh(s)


def erf_tail(name: str, kind: str, terms: int, last: float) -> Polynomial:
    return Polynomial(name, "erf(1 + u) = 1 - e^P(u)", {kind: terms}, (0, last - 1),
                      lambda u: mp.log(mp.erfc(1 + u)), lambda u: mp.erfc(1 + u) + 16 * mp.erfc(last))


POLYNOMIALS = [
    Polynomial("exp", "e^r - 1 = r + r^2 P(r)", {"float": 5, "double": 10}, (-0.3467, 0.3467),
               exp_tail, lambda r: r**2 / mp.expm1(r)),
    Polynomial("log", "log(1 + f) = f + f^2 P(f)", {"float": 8}, (-0.2929, 0.4143),
               lambda f: (mp.log1p(f) - f) / f**2, lambda f: f**2 / mp.log1p(f)),
    Polynomial("log", "log((1 + s) / (1 - s)) = 2s + s^3 P(s^2)", {"double": 7}, (0, 0.02944),
               lambda z: (over_root(log_ratio)(z) - 2) / z, lambda z: z / 2),
    Polynomial("long_log", "log((2 + s) / (2 - s)) = s + s^3 / 12 + s^5 P(s^2)", {"float": 3, "double": 7}, (0, 0.11776),
               lambda z: (over_root(log_ratio)(z / 4) / 2 - 1 - z / 12) / z**2, lambda z: z**2),
    Polynomial("sin", "sin r = r + r^3 P(r^2)", {"float": 3, "double": 6}, (0, 0.63),
               lambda z: (over_root(mp.sin)(z) - 1) / z, lambda z: z),
    Polynomial("cos", "cos r = 1 + r^2 P(r^2)", {"float": 3, "double": 6}, (0, 0.63),
               lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, lambda z: z),
    Polynomial("atan", "atan x = x + x^3 P(x^2)", {"float": 8, "double": 20}, (0, 1),
               lambda z: (over_root(mp.atan)(z) - 1) / z, lambda z: z / over_root(mp.atan)(z)),
    Polynomial("tanh", "tanh x = x + x^3 P(x^2)", {"float": 5, "double": 11}, (0, 0.625**2),
               lambda z: (over_root(mp.tanh)(z) - 1) / z, lambda z: z / over_root(mp.tanh)(z)),
    Polynomial("erf", "erf x = x + x P(x^2)", {"float": 7, "double": 12}, (0, 1),
               lambda z: over_root(mp.erf)(z) - 1, lambda z: 1 / over_root(mp.erf)(z)),
    erf_tail("log_erfc", "float", 7, 4),
    erf_tail("log_erfc", "double", 18, 6),
]

# Each is written as a sum of this many parts.
SPLIT = {"ln2": (mp.ln2, 2), "ln10": (mp.ln10, 2), "log2_e": (1 / mp.ln2, 2), "log10_e": (1 / mp.ln10, 2),
         "log10_2": (mp.log10(2), 2), "half_pi": (mp.pi / 2, 3), "twelfth": (mp.mpf(1) / 12, 2)}


def rounded(value: Real, kind: str) -> Real:
    with mp.workprec(DIGITS[kind]):
        return +value


def minimax(xs: list[Real], ys: list[Real], weights: list[Real], terms: int) -> tuple[list[Real], Real]:
    """Remez's exchange on a grid. Gives the coefficients, lowest first, and the largest weighted error."""
    chosen = [(len(xs) - 1) * (2 * i + 1) // (2 * terms + 2) for i in range(terms + 1)]
    while True:
        rows = [[xs[i]**k for k in range(terms)] + [(-1)**row / weights[i]] for row, i in enumerate(chosen)]
        *coefficients, level = mp.lu_solve(rows, [ys[i] for i in chosen])
        errors = [w * (mp.polyval(coefficients[::-1], x) - y) for x, y, w in zip(xs, ys, weights)]
        worst = max(abs(error) for error in errors)
        if worst < 1.001 * abs(level):
            return coefficients, worst
        large = [i for i, error in enumerate(errors) if abs(error) > 0.9999 * abs(level)]
        runs = itertools.groupby(large, key=lambda i: bool(errors[i] > 0))
        chosen = [max((abs(errors[i]), i) for i in run)[1] for _, run in runs]
        while len(chosen) > terms + 1:
            chosen.pop(0 if abs(errors[chosen[0]]) < abs(errors[chosen[-1]]) else -1)


def fitted(polynomial: Polynomial, kind: str) -> Iterator[Real]:
    """Rounds one coefficient at a time, so that those after it can make up for that."""
    low, high = polynomial.ends
    points = 300
    xs = [low + (high - low) * mp.sin(mp.pi * (i + 0.5) / (2 * points))**2 for i in range(points)]
    ys = [polynomial.target(x) for x in xs]
    weights = [abs(polynomial.weight(x)) for x in xs]
    for terms in range(polynomial.terms[kind], 0, -1):
        coefficients, error = minimax(xs, ys, weights, terms)
        first = rounded(coefficients[0], kind)
        yield first
        ys = [(y - first) / x for x, y in zip(xs, ys)]
        weights = [w * abs(x) for x, w in zip(xs, weights)]
    print(f"{kind} {polynomial.name}: {float(error * 2**DIGITS[kind]):.2g}", file=sys.stderr)


def parts(value: Real, count: int, kind: str) -> Iterator[Real]:
    for _ in range(count):
        yield rounded(value, kind)
        value -= rounded(value, kind)


def array(name: str, values: Iterator[Real], kind: str) -> str:
    literals = (f"{float(value):.8e}F" if kind == "float" else repr(float(value)) for value in values)
    return f"  static constexpr {kind} {name}[] = {{{', '.join(literals)}}};"


def main() -> None:
    print("// Written by src/maths/fit_constants.py. A polynomial lists its lowest term first, and a number the parts that")
    print("// add up to it.\n#pragma once\n\n#include <weft/core/config.hpp>\n")
    print("namespace weft::detail::inline WEFT_ISA::simd {\n\ntemplate <class F>\nstruct Constants;")
    for kind in DIGITS:
        print(f"\ntemplate <>\nstruct WEFT_LOCAL Constants<{kind}> {{")
        for name, (value, count) in SPLIT.items():
            print(array(name, parts(+value, count, kind), kind))
        for polynomial in POLYNOMIALS:
            if kind in polynomial.terms:
                print(f"\n  // {polynomial.meaning}\n{array(polynomial.name, fitted(polynomial, kind), kind)}")
        print("};")
    print("\n}  // namespace weft::detail::inline WEFT_ISA::simd")


if __name__ == "__main__":
    main()
