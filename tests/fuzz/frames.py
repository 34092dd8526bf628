"""Shapes in terms of a trial's rows and columns, so that operands of different shapes still fit together."""

from dataclasses import dataclass
from math import prod


@dataclass(frozen=True)
class Length:
    """As in support/input.hpp."""

    per_row: int = 0
    per_column: int = 0
    plus: int = 0

    @property
    def is_fixed(self) -> bool:
        return self.per_row == self.per_column == 0

    @property
    def longest(self) -> int:
        return 131 * self.per_row + 1100 * self.per_column + self.plus

    def scaled(self, factor: int, plus: int = 0) -> "Length":
        return Length(self.per_row * factor, self.per_column * factor, self.plus * factor + plus)

    def divided(self, factor: int) -> "Length | None":
        whole = Length(self.per_row // factor, self.per_column // factor, self.plus // factor)
        return whole if whole.scaled(factor) == self else None

    def __str__(self) -> str:
        return f"{{{self.per_row}, {self.per_column}, {self.plus}}}"


Frame = tuple[Length, ...]
ONE = Length(plus=1)


def changed(frame: Frame, lengths: dict[int, Length]) -> Frame:
    return tuple(lengths.get(axis, length) for axis, length in enumerate(frame))


def is_affordable(frame: Frame) -> bool:
    """Whether the reference, which is slow, gets through the trials of such an operand in about a second."""
    usual_size = prod(2 * length.per_row + 100 * length.per_column + length.plus for length in frame)
    return len(frame) <= 5 and usual_size <= 12000 and all(length.plus >= (1 if length.is_fixed else -3) for length in frame)
