"""Interval arithmetic: it keeps a random expression within 128 bits, and aims its scalars at the limits of lanes."""

from dataclasses import dataclass
from typing import Callable


@dataclass(frozen=True)
class Interval:
    low: int
    high: int

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    def holds(self, other: "Interval") -> bool:
        return self.low <= other.low and other.high <= self.high

    def clamped(self, bounds: "Interval") -> "Interval":
        return hull(*(min(max(end, bounds.low), bounds.high) for end in (self.low, self.high)))


def hull(*values: int) -> Interval:
    return Interval(min(values), max(values))


def corners(function: Callable[[int, int], int], x: Interval, y: Interval) -> Interval:
    return hull(*(function(a, b) for a in (x.low, x.high) for b in (y.low, y.high)))


def bitwise(x: Interval, y: Interval) -> Interval:
    bound = 1 << max(x.magnitude, y.magnitude).bit_length()
    return Interval(-bound if min(x.low, y.low) < 0 else 0, bound - 1)


def quotient(x: Interval, y: Interval) -> Interval:
    divisor = max(y.low, 1)
    bound = -(-x.magnitude // divisor)
    return Interval(0 if min(x.low, y.low) >= 0 else -bound, bound)


BINARY: dict[str, Callable[[Interval, Interval], Interval]] = {
    "+": lambda x, y: Interval(x.low + y.low, x.high + y.high),
    "-": lambda x, y: Interval(x.low - y.high, x.high - y.low),
    "*": lambda x, y: corners(lambda a, b: a * b, x, y),
    "/": quotient,
    "%": lambda x, y: hull(0, x.low, x.high),
    "&": bitwise,
    "|": bitwise,
    "^": bitwise,
    "<<": lambda x, y: corners(lambda a, n: a << min(max(n, 0), 200), x, y),
    ">>": lambda x, y: corners(lambda a, n: a >> min(max(n, 0), 200), x, y),
    "min": lambda x, y: corners(min, x, y),
    "max": lambda x, y: corners(max, x, y),
}

MASK = Interval(0, 1)
INTEGER_TYPES = {
    name: interval
    for bits in (8, 16, 32, 64)
    for name, interval in (
        (f"u{bits}", Interval(0, 2**bits - 1)),
        (f"i{bits}", Interval(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)),
    )
}


def types_holding(interval: Interval) -> list[str]:
    """From the narrowest."""
    return [name for name, bounds in INTEGER_TYPES.items() if bounds.holds(interval)]


def scalars_at_a_limit(operator: str, x: Interval, lane: Interval) -> list[int]:
    """Values of k for which `x operator k` lies just inside and just outside the lane, or decides it for all x."""
    if operator in ("+", "-"):
        edges = [lane.high - x.high, lane.high - x.high + 1, lane.low - x.low, lane.low - x.low - 1]
        return edges if operator == "+" else [-k for k in edges]
    if operator == "*":
        ratios = [limit // end for limit in (lane.high, lane.low) for end in (x.low, x.high) if end != 0]
        return [k + step for k in ratios or [1] for step in (0, 1)]
    if operator == "<<":
        room = max(lane.high.bit_length() - x.magnitude.bit_length(), 0)
        return [0, 1, room, room + 1]
    if operator == ">>":
        excess = max(x.magnitude.bit_length() - lane.high.bit_length(), 1)
        return [0, excess - 1, excess, x.magnitude.bit_length(), lane.high.bit_length() + 1]
    if operator in ("/", "%"):
        return [k for k in (1, -1, 2, 3, -7, 10, 64, 255, 256, lane.high, lane.high + 1, lane.low, x.high, x.high + 1) if k]
    return [x.low - 1, x.low, (x.low + x.high) // 2, x.high, x.high + 1, lane.low, lane.high, lane.high + 1, 1]
