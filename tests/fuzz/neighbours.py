"""Grows trees whose operands have shapes of their own: stencils, constant taps and factors, and loops over an axis."""

import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import prod
from typing import Callable, Iterator, NamedTuple

from frames import ONE, Frame, Length, changed, is_affordable
from intervals import INTEGER_TYPES, MASK, Interval, hull, scalars_at_a_limit
from trees import Kind, Node, Rule, Tree, combine, unsigned_zero


class Step(NamedTuple):
    """What makes a node of the present frame out of one of another."""

    frame: Frame
    apply: Callable[[Node], Node]
    # The operand's kind, if it is not the result's.
    kind: Kind | None = None


@dataclass
class NeighbourTree(Tree):
    # The shape of the node that is being grown.
    frame: Frame = (Length(per_row=1), Length(per_column=1))
    leaves_of: dict[Frame, list[Node]] = field(default_factory=dict)
    # The names that a let or a stencil has given, which are in scope.
    named: dict[Frame, list[Node]] = field(default_factory=dict)
    in_stencil: bool = False
    names: int = 0
    steps: int = 0

    @contextmanager
    def within(self, frame: Frame) -> Iterator[None]:
        outer = self.frame, self.leaves
        self.leaves_of[self.frame] = self.leaves
        self.frame, self.leaves = frame, self.leaves_of.setdefault(frame, [])
        yield
        self.frame, self.leaves = outer

    @contextmanager
    def naming(self, frame: Frame, values: list[Node]) -> Iterator[list[Node]]:
        outer = self.named.get(frame, [])
        self.named[frame] = [replace(value, code=self.new_name("n")) for value in values]
        yield self.named[frame]
        self.named[frame] = outer

    def new_name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}_"

    def operand(self, prefix: str, given: str) -> str:
        return self.parameter(prefix, f"shaped({given}, {{{', '.join(map(str, self.frame))}}})")

    def leaf(self, kind: Kind) -> Node:
        named = [value for value in self.named.get(self.frame, []) if value.kind == kind]
        return self.random.choice(named) if named and self.chance(0.8) else super().leaf(kind)

    def complex_integer_part(self, kind: Kind, size: int) -> Node:
        """Their filters and sums know nothing of frames."""
        return self.grow(kind, size)

    def rules_along_axes(self, kind: Kind) -> list[Rule]:
        if self.in_stencil:
            return []
        # Windows fit only beneath a loop, so they take most of their chances there.
        return [(40 if self.frame[-1].is_fixed else 14, self.stepped), (3, self.siblings), (3, self.named_beneath), (2, self.repeated)]

    # Nodes

    def stepped(self, kind: Kind, size: int) -> Node:
        step = self.step(kind)
        return self.through(step, lambda: self.weighted(step.kind if step.kind is not None else kind, size))

    def through(self, step: Step, operand: Callable[[], Node]) -> Node:
        self.steps += 1
        with self.within(step.frame):
            x = operand()
        return self.bounded(step.apply(x))

    def weighted(self, kind: Kind, size: int) -> Node:
        """Perhaps with an operand that has only some of the axes."""
        x = self.grow(kind, size)
        if kind > Kind.REAL or not any(length.is_fixed for length in self.frame) or self.chance(0.6):
            return x
        frame = tuple(length if self.chance(0.85 if length.is_fixed else 0.2) else ONE for length in self.frame)
        while len(frame) > 1 and frame[0] == ONE:
            frame = frame[1:]
        with self.within(frame):
            return self.bounded(combine(self.random.choice("**-"), x, self.leaf(kind)))

    def joined(self, parts: list[Node]) -> Node:
        first, *rest = parts
        operators = ["+", "-", "*"] + ["max"] * (first.kind <= Kind.REAL)
        return self.bounded(combine(self.random.choice(operators), first, self.joined(rest))) if rest else first

    def siblings(self, kind: Kind, size: int) -> Node:
        step = self.step(kind)
        inner = step.kind if step.kind is not None else kind
        return self.joined([self.through(step, lambda: self.grow(inner, 1)) for _ in range(self.random.choice([2, 2, 3]))])

    def named_beneath(self, kind: Kind, size: int) -> Node:
        """A let of several values, which are used beside or beneath a step."""
        step = self.step(kind) if self.chance(0.7) else Step(self.frame, lambda x: x)
        inner = step.kind if step.kind is not None else kind
        count = self.random.choice([1, 2, 2, 3])
        with self.within(step.frame):
            values = [self.grow(inner, self.random.randint(0, min(size, 2))) for _ in range(count)]
        with self.naming(step.frame, values) as names:
            uses = [self.through(step, lambda: self.joined(names)), self.through(step, lambda: self.leaf(inner))]
            body = self.joined(uses)
        return replace(body, code=f"let({', '.join(value.code for value in values)}, {function_of(names, body)})")

    def repeated(self, kind: Kind, size: int) -> Node:
        """A costly part and its like, which has the same type, and may or may not have the same operands."""
        x = self.grow(kind, size)
        if kind == Kind.REAL:
            x = Node(f"(sqrt(abs({x.code})) / {unsigned_zero(self.leaf(kind)).code})", kind)
        like = replace(x, code=re.sub(r"\b[xks]\d+\b", lambda name: self.twin_of(name[0]), x.code))
        if kind > Kind.REAL or self.chance(0.3):
            return self.joined([x, like])
        axis = self.random.randrange(len(self.frame))
        return self.joined([x, self.bounded(self.reduction(kind, [axis], self.frame, False, kind).apply(like))])

    def twin_of(self, name: str) -> str:
        choices = 1 if name[0] == "x" else self.parameters[name].count(",") + 1
        if self.chance(0.75) or self.combinations * choices > 32:
            return name
        return self.parameter(name[0], self.parameters[name], choices)

    # Steps

    def step(self, kind: Kind) -> Step:
        makers = [(4, self.constant_taps), (1.5, self.run_time_taps), (3, self.stencil), (1.5, self.decimation)]
        makers += [(6, self.repetition), (9, self.border), (6, self.loop), (25, self.windows)]
        while True:
            # A step that is turned down has made no parameter yet.
            step = self.pick(makers)(kind)
            if step and is_affordable(step.frame):
                return step

    def some_axis(self, span: int = 1) -> int:
        last = len(self.frame) - span
        return last if self.chance(0.4) else self.random.randint(0, last)

    def some_axes(self, among: int) -> list[int]:
        return sorted(self.random.sample(range(among), 2 if among > 1 and self.chance(0.35) else 1))

    def spelled(self, axes: list[int], rank: int) -> str:
        origin = rank if self.chance(0.3) else 0
        return f"{'axis' if len(axes) == 1 else 'axes'}<{', '.join(str(axis - origin) for axis in axes)}>"

    def factor(self, value: int) -> str:
        return f"{value}_c" if self.chance(0.7) else str(value)

    def under(self, box: list[int]) -> tuple[Frame, str]:
        """The frame that a box of these lengths takes the present one from, and the argument that places the box."""
        axis = self.some_axis(len(box))
        frame = changed(self.frame, {axis + k: self.frame[axis + k].scaled(1, length - 1) for k, length in enumerate(box)})
        is_default = axis + len(box) == len(frame) and self.chance(0.5)
        return frame, "" if is_default else ", " + self.spelled([axis], len(frame))

    def some_box(self, lengths: list[int], sides: list[int]) -> list[int]:
        planar = len(self.frame) > 1 and self.chance(0.5)
        return [self.random.choice(sides), self.random.choice(sides)] if planar else [self.random.choice(lengths)]

    def whole_taps(self, count: int, x: Node) -> list[int]:
        if x.kind == Kind.INTEGER and self.chance(0.3):
            totals = scalars_at_a_limit("*", x.interval, INTEGER_TYPES[self.integer_type()])
            taps = self.taps_adding_to(self.random.choice([t for t in totals if abs(t) < 2**31] or [1]), count)
        else:
            taps = self.random.choices([0, 0, 1, 1, 1, -1, 2, 2, -2, 3, 4, 6, -5, 16, 20, 127, -128, 255], k=count)
            if self.chance(0.5):
                sign, half = self.random.choice([1, 1, -1]), count // 2
                taps[count - half :] = [sign * tap for tap in reversed(taps[:half])]
        return taps if any(taps) else [1, *taps[1:]]

    def constant_taps(self, kind: Kind) -> Step:
        box = self.some_box([1, 2, 3, 3, 4, 5, 5, 7, 9, 33], [1, 2, 3, 3, 3, 5])
        frame, where = self.under(box)

        def apply(x: Node) -> Node:
            if len(box) == 2 and self.chance(0.45):
                column = self.whole_taps(box[0], replace(x, kind=Kind.REAL))
                row = self.whole_taps(box[1], replace(x, kind=Kind.REAL))
                taps = [a * b for a in column for b in row]
            else:
                taps = self.whole_taps(prod(box), x)
            element = "int" if kind == Kind.INTEGER or (x.kind == kind and self.chance(0.3)) else self.pick([(5, "float"), (1, "double")])
            scale = self.random.choice([1, 0.25, 0.1])
            texts = [str(tap) if element == "int" else f"{float(tap * scale)!r}{'F' * (element == 'float')}" for tap in taps]
            name = self.new_name("taps")
            if len(box) == 1 and self.chance(0.3):
                declared = f"std::array<{element}, {box[0]}> {name}"
            else:
                declared = f"{element} {name}{''.join(f'[{length}]' for length in box)}"
            rows = [f"{{{', '.join(texts[k : k + box[-1]])}}}" for k in range(0, len(texts), box[-1])]
            self.constants.append(f"[[maybe_unused]] static constexpr {declared} = {rows[0] if len(box) == 1 else '{' + ', '.join(rows) + '}'};")
            ends = [sorted((tap * x.interval.low, tap * x.interval.high)) for tap in taps]
            # Sums may be regrouped, so a step on the way may be as large as all the terms together.
            self.too_wide |= x.interval.magnitude * sum(map(abs, taps)) >= 2**120
            return Node(f"correlate<{name}>({x.code}{where})", kind, hull(*map(sum, zip(*ends))) if kind == Kind.INTEGER else MASK)

        return Step(frame, apply, Kind.INTEGER if kind == Kind.REAL and self.chance(0.25) else None)

    def run_time_taps(self, kind: Kind) -> Step:
        box = self.some_box([1, 2, 3, 5, 8, 16, 17], [1, 2, 3])
        frame, where = self.under(box)

        def apply(x: Node) -> Node:
            element, limit = self.random.choice([("i8", 5), ("i8", 127), ("i16", 32767)]) if kind == Kind.INTEGER else ("float", 2)
            drawn = f"drawn<{element}>({{{', '.join(map(str, box))}}}, {-limit}, {limit})"
            taps = self.parameter("t", f"each_array<{element}, {len(box)}>({{{drawn}}})")
            bound = x.interval.magnitude * limit * prod(box)
            return Node(f"correlate({x.code}, {taps}{where})", kind, Interval(-bound, bound))

        return Step(frame, apply)

    def stencil(self, kind: Kind) -> Step:
        box = self.some_box([1, 2, 3, 3, 5], [1, 2, 3, 3])
        frame, where = self.under(box)

        def apply(x: Node) -> Node:
            outer, self.in_stencil = self.in_stencil, True
            with self.naming(self.frame, [x] * prod(box)) as names:
                body = self.joined([*self.random.sample(names, min(len(names), 2)), self.grow(kind, self.random.randint(0, 2))])
            self.in_stencil = outer
            return replace(body, code=f"stencil<{', '.join(map(str, box))}>({x.code}, {function_of(names, body)}{where})")

        return Step(frame, apply)

    def decimation(self, kind: Kind) -> Step:
        axes, factor = self.some_axes(len(self.frame)), self.random.choice([1, 2, 2, 2, 3, 4, 5])
        frame = changed(self.frame, {axis: self.frame[axis].scaled(factor, -self.random.choice([0, 0, factor - 1])) for axis in axes})
        arguments = f"{self.factor(factor)}, {self.spelled(axes, len(frame))}"
        return Step(frame, lambda x: replace(x, code=f"decimate({x.code}, {arguments})"))

    def repetition(self, kind: Kind) -> Step | None:
        axes, factor = self.some_axes(len(self.frame)), self.random.choice([2, 2, 3, 4])
        lengths = {axis: length for axis in axes if (length := self.frame[axis].divided(factor))}
        if len(lengths) < len(axes):
            return None
        arguments = f"{self.factor(factor)}, {self.spelled(axes, len(self.frame))}"
        return Step(changed(self.frame, lengths), lambda x: replace(x, code=f"repeat({x.code}, {arguments})"))

    def border(self, kind: Kind) -> Step | None:
        axes = self.some_axes(len(self.frame))
        width = min(self.frame[axis].plus for axis in axes)
        if width <= 0:
            return None
        before, border = self.random.randint(0, width), self.random.choice(["replicate", "replicate", "reflect", "periodic", "0"])
        lengths = {axis: self.frame[axis].scaled(1, -width) for axis in axes}

        def apply(x: Node) -> Node:
            code = f"pad({x.code}, {before}, {width - before}, {border}, {self.spelled(axes, len(self.frame))})"
            return Node(code, x.kind, hull(0, x.interval.low, x.interval.high))

        return Step(changed(self.frame, lengths), apply)

    def windows(self, kind: Kind) -> Step | None:
        last = self.frame[-1]
        count = 2 if len(self.frame) > 3 and self.frame[-2] == last and self.chance(0.8) else 1
        if not last.is_fixed or len(self.frame) == 1:
            return None
        rest, stride = self.frame[:-count], self.random.choice([1, 1, 1, 2, last.plus])
        axes = sorted(self.random.sample(range(len(rest)), count))
        frame = changed(rest, {axis: rest[axis].scaled(stride, last.plus - stride) for axis in axes})
        size = self.factor(last.plus)
        arguments = f"{size}, {stride}{'_c' * size.endswith('_c')}, {self.spelled(axes, len(rest))}"
        return Step(frame, lambda x: replace(x, code=f"windows({x.code}, {arguments})"))

    def loop(self, kind: Kind) -> Step:
        at = len(self.frame) if self.chance(0.55) else self.random.randrange(len(self.frame))
        count = 2 if self.chance(0.25) else 1
        length = Length(plus=self.random.choice([1, 2, 2, 3, 3, 4, 5, 6, 8, 17, 32, 33, 50][: 13 if count == 1 else 7]))
        frame = (*self.frame[:at], *[length] * count, *self.frame[at:])
        inner = self.pick([(3, kind), (1, Kind(1 - kind))]) if kind <= Kind.REAL else kind
        return self.reduction(kind, list(range(at, at + count)), frame, True, inner)

    def reduction(self, kind: Kind, axes: list[int], frame: Frame, drops: bool, inner: Kind) -> Step:
        if kind > Kind.REAL:
            functions = ["sum"]
        elif kind == Kind.INTEGER:
            functions = ["any_of", "all_of", *["argmin", "argmax"] * 2 * (len(axes) == 1)]
        else:
            functions = ["mean", *["variance"] * (len(axes) == 1)]
        if kind == inner <= Kind.REAL:
            functions += ["sum", "sum", "reduce_min", "reduce_max"] * 2
        function, count = self.random.choice(functions), prod(frame[axis].longest for axis in axes)

        def apply(x: Node) -> Node:
            self.too_wide |= x.kind == Kind.INTEGER and x.interval.magnitude >= 2**90
            totals = hull(0, count * x.interval.low, count * x.interval.high)
            interval = {"sum": totals, "arg": Interval(0, count), "red": x.interval}.get(function[:3], MASK)
            return Node(f"{function}({x.code}, {self.spelled(axes, len(frame))}{', drop' * drops})", kind, interval)

        return Step(frame, apply, inner)


def function_of(names: list[Node], body: Node) -> str:
    parameters = ", ".join(f"auto {name.code}" if name.code in body.code else "auto" for name in names)
    return f"[&]({parameters}) {{ return {body.code}; }}"
