"""Grows one random expression tree, as C++ text that both weft and the reference accept."""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random
from typing import Callable, Sequence, TypeVar

from intervals import BINARY, INTEGER_TYPES, MASK, Interval, hull, scalars_at_a_limit, types_holding

T = TypeVar("T")

ROUNDINGS = ["to_zero", "down", "nearest_up", "nearest_even", "nearest_away"]
COMPARISONS = ["<", "<=", "==", "!=", ">=", ">"]
QUANTIZED = {
    "qasymm8": INTEGER_TYPES["u8"],
    "qasymm8_signed": INTEGER_TYPES["i8"],
    "qasymm16": INTEGER_TYPES["u16"],
    "qsymm16": Interval(0, 0),
}
# The values of each integer element, or of each part of a complex one.
ELEMENTS = {**INTEGER_TYPES, "int24": Interval(-(2**23), 2**23 - 1), "ci16": INTEGER_TYPES["i16"], "ci32": INTEGER_TYPES["i32"]}
REALS = ["0.5", "0.25", "1.0", "0x1p-8", "0x1p-15", "0x1p-31", "2.0", "-0.5", "0.1", "255.0", "1e10", "0.0", "-3.7"]


class Kind(IntEnum):
    INTEGER = 0
    REAL = 1
    COMPLEX = 2
    COMPLEX_DOUBLE = 3
    COMPLEX_INTEGER = 4


@dataclass(frozen=True)
class Node:
    code: str
    kind: Kind = Kind.INTEGER
    interval: Interval = MASK  # of an integer, or of both parts of a complex one


# A way to grow a node of a kind and size, and its weight.
Rule = tuple[float, Callable[[Kind, int], Node]]


@dataclass
class Tree:
    random: Random
    # No integer step exceeds this many bits, so that most trees stay in narrow lanes.
    bits: int
    # Filters and reductions take operands of rank 2 only, and no index.
    along_axes: bool
    parameters: dict[str, str] = field(default_factory=dict)  # the lambda's names, and what the harness gives them
    constants: list[str] = field(default_factory=list)  # declared before the lambda
    statements: list[str] = field(default_factory=list)
    leaves: list[Node] = field(default_factory=list)
    combinations: int = 1
    # Whether some step might pass 128 bits, so that the tree is no use.
    too_wide: bool = False

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def pick(self, weighted: Sequence[tuple[float, T]]) -> T:
        return self.random.choices([item for _, item in weighted], [weight for weight, _ in weighted])[0]

    def parameter(self, prefix: str, given: str, choices: int = 1) -> str:
        name = f"{prefix}{len(self.parameters)}"
        self.parameters[name] = given
        self.combinations *= choices
        return name

    def operand(self, prefix: str, given: str) -> str:
        return self.parameter(prefix, given)

    def some_of(self, values: Sequence[T]) -> list[T]:
        return self.random.sample(values, min(len(values), 4 if self.combinations < 8 else 1))

    def integer_type(self) -> str:
        return self.random.choice([name for name in INTEGER_TYPES if int(name[1:]) < self.bits] + ["u8", "i16"])

    def integer_element(self) -> str:
        return "int24" if self.bits > 24 and self.chance(0.12) else self.integer_type()

    def quantization(self, element: str) -> str:
        zero_point = self.random.choice([QUANTIZED[element].low, QUANTIZED[element].high, QUANTIZED[element].high // 2])
        return f"{{{self.random.choice(['1.0', '0.5', '0.02', '0.0039', '3.3'])}F, {zero_point}}}"

    # Leaves

    def leaf(self, kind: Kind) -> Node:
        known = [leaf for leaf in self.leaves if leaf.kind == kind]
        if not known or (len(self.leaves) < 4 and self.chance(0.65)):
            self.leaves += (known := self.new_leaves(kind))
        return self.random.choice(known)

    def new_leaves(self, kind: Kind) -> list[Node]:
        if kind == Kind.INTEGER and self.leaves and not self.along_axes and self.bits > 32 and self.chance(0.05):
            return [Node(self.parameter("i", f"position<{self.random.choice([-1, -2])}>()"), kind, Interval(0, 2**31))]
        element = [
            lambda: "bool" if self.chance(0.05) else self.integer_element(),
            lambda: self.pick([(6, "float"), (2, "double"), (1, "half"), (1, "bfloat16"), *((0.7, q) for q in QUANTIZED)]),
            lambda: "c64",
            lambda: "c128",
            lambda: "ci32" if self.bits > 33 and self.chance(0.3) else "ci16",
        ][kind]()
        interval = ELEMENTS.get(element, MASK)
        rank = 2 if self.along_axes or not self.leaves or self.chance(0.85) else self.random.choice([1, 1, 3])
        if element in QUANTIZED:
            given = f"any<{element}, {rank}>({self.quantization(element)})"
        elif self.chance(0.1):
            count = self.random.choice([2, 3, 4])
            name = self.operand("p", f"pixels<{element}, {rank}>({count})")
            self.statements.append(f"const auto {name}s = channels<{count}>({name});")
            return [Node(f"std::get<{k}>({name}s)", kind, interval) for k in range(count)]
        elif kind != Kind.INTEGER and self.chance(0.5):
            given = f"between<{element}, {rank}>(-300, 300)"
        else:
            given = f"any<{element}, {rank}>()"
        return [Node(self.operand("x", given), kind, interval)]

    def integer_scalar(self, candidates: Sequence[int]) -> Node:
        values = self.some_of([k for k in candidates if -(2**63) < k < 2**63] or [1])
        if self.chance(0.4):
            value = values[0]
            return Node(f"{value}_c" if value >= 0 else f"constant<{value}>", interval=hull(value))
        holding = types_holding(hull(*values))
        scalar_type = "i32" if "i32" in holding and self.chance(0.8) else self.random.choice(holding)
        given = f"each<{scalar_type}>({{{', '.join(map(str, values))}}})"
        return Node(self.parameter("k", given, len(values)), interval=hull(*values))

    def aimed_scalar(self, operator: str, x: Node) -> Node:
        return self.integer_scalar(scalars_at_a_limit(operator, x.interval, INTEGER_TYPES[self.integer_type()]))

    def real_scalar(self) -> Node:
        suffix = "F" if self.chance(0.75) else ""
        values = [value + suffix for value in self.some_of(REALS)]
        return Node(self.parameter("s", f"each({{{', '.join(values)}}})", len(values)), Kind.REAL)

    def rounding(self) -> str:
        if self.combinations < 8 and self.chance(0.25):
            return self.parameter("r", "each_rounding()", len(ROUNDINGS))
        return self.random.choice(ROUNDINGS)

    def overflow(self) -> str:
        if self.combinations < 16 and self.chance(0.2):
            return self.parameter("o", "each_overflow()", 2)
        return self.random.choice(["saturate", "wrap"])

    # Nodes

    def grow(self, kind: Kind, size: int) -> Node:
        """A tree of about `size` operations."""
        if size <= 0:
            return self.leaf(kind)
        if kind == Kind.COMPLEX_INTEGER:
            return self.complex_integer(size - 1)
        rules: list[Rule] = [(1, self.selection), (0.4, self.shared)]
        if kind == Kind.INTEGER:
            rules += [(11, self.integer_binary), (1.5, self.integer_unary), (3, self.integer_cast), (1.2, self.mask)]
            rules += [(1, self.rounded_quotient), (1.5, self.rounding_shift), (2, self.idiom), (0.3, self.table)]
            rules += [(0.8, self.told_shift), (0.4, self.complex_integer_part)]
        elif kind == Kind.REAL:
            rules += [(8, self.real_binary), (2, self.real_unary), (2, self.real_cast), (2, self.scaled), (1, self.fused)]
            rules += [(0.3, self.table), (0.3, self.complex_part), (0.3, self.noise)]
        else:
            rules += [(6, self.complex_operation)]
        return self.bounded(self.pick(rules + self.rules_along_axes(kind))(kind, size - 1))

    def rules_along_axes(self, kind: Kind) -> list[Rule]:
        rules = [(3, self.filtered), (1.5, self.resampled), (2.5, self.reduced), (3, self.rearranged), (1, self.accumulated)]
        rules += [(1.5, self.multiplied)] + ([(1.5, self.median)] if kind <= Kind.REAL else [])
        return rules if self.along_axes else []

    def bounded(self, node: Node) -> Node:
        kind = node.kind
        self.too_wide |= kind == Kind.INTEGER and node.interval.magnitude >= 2**126
        return node if kind != Kind.INTEGER or node.interval.magnitude < 2**self.bits else self.narrowed(node)

    def narrowed(self, x: Node) -> Node:
        target = self.integer_type()
        return Node(f"cast<{target}>({x.code}, wrap)", interval=INTEGER_TYPES[target])

    def pair(self, kind: Kind, size: int) -> tuple[Node, Node]:
        """Two subtrees; the first is of the kind, and the second of no wider one."""
        share = self.random.randint(0, size)
        return self.grow(kind, share), self.grow(kind if self.chance(0.7) else Kind.INTEGER, size - share)

    def integer_binary(self, kind: Kind, size: int) -> Node:
        operator = self.pick([(5, "+"), (4, "-"), (5, "*"), (2, ">>"), *((1, name) for name in BINARY)])
        if self.chance(0.5):
            x = self.grow(kind, size)
            y = self.aimed_scalar(operator, x)
            if operator not in ("<<", ">>") and self.chance(0.25):
                x, y = y, x
        else:
            x, y = self.pair(kind, size)
            if operator in ("<<", ">>"):
                y = Node(f"min({y.code}, 9_c)", interval=BINARY["min"](y.interval, hull(9)))
        return combine(operator, x, y)

    def integer_unary(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        low, high = x.interval.low, x.interval.high
        return self.random.choice([
            Node(f"(-{x.code})", interval=Interval(-high, -low)),
            Node(f"(~{x.code})", interval=hull(~high, ~low, 1) if MASK.holds(x.interval) else Interval(~high, ~low)),
            Node(f"abs({x.code})", interval=Interval(0, x.interval.magnitude)),
        ])

    def integer_cast(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind if self.chance(0.5) else Kind.REAL, size)
        target = self.integer_element()
        overflow = self.overflow()
        bounds = ELEMENTS[target]
        tight = x.kind == Kind.INTEGER and (overflow == "saturate" or bounds.holds(x.interval))
        code = f"cast<{target}>({x.code}, {overflow}{', ' + self.rounding() if x.kind == Kind.REAL else ''})"
        return Node(code, interval=x.interval.clamped(bounds) if tight else bounds)

    def mask(self, kind: Kind, size: int) -> Node:
        if size > 1 and self.chance(0.3):
            x, y = self.mask(kind, size // 2), self.mask(kind, size // 2 - 1)
            return Node(f"({self.random.choice(['', '!'])}{x.code} {self.random.choice(['&&', '||', '^'])} {y.code})")
        if self.chance(0.06):
            return Node(f"{self.random.choice(['isnan', 'isinf', 'isfinite'])}({self.grow(Kind.REAL, size - 1).code})")
        compared = Kind.INTEGER if self.chance(0.75) else Kind.REAL
        x, y = self.pair(compared, size) if self.chance(0.5) else self.with_scalar(compared, size)
        if self.chance(0.12):
            y = self.real_scalar() if x.kind == Kind.INTEGER else self.integer_scalar([0, 2**24 + 1, -(2**31) + 1, 2**53 + 1])
        return Node(f"({x.code} {self.random.choice(COMPARISONS)} {y.code})")

    def with_scalar(self, kind: Kind, size: int) -> tuple[Node, Node]:
        x = self.grow(kind, size)
        return x, self.aimed_scalar("<", x) if x.kind == Kind.INTEGER else self.real_scalar()

    def rounded_quotient(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        return self.divided(x, self.aimed_scalar("/", x) if self.chance(0.75) else self.leaf(kind))

    def divided(self, x: Node, y: Node) -> Node:
        return replace(combine("/", x, y), code=f"divide({x.code}, {y.code}, {self.rounding()})")

    def rounding_shift(self, kind: Kind, size: int) -> Node:
        operator = self.random.choice("+*")
        x = self.grow(kind, size) if self.chance(0.4) else combine(operator, *self.pair(kind, size // 2))
        count = self.random.choice([1, 1, 2, 8] if operator == "+" else [1, 7, 8, 9, 14, 15, 15, 16, 30, 31, 32])
        self.too_wide |= x.interval.magnitude >= 2**120
        if self.chance(0.3):
            return self.divided(x, self.integer_scalar([1 << count, (1 << count) + 1, 2 << count]))
        half = 1 << (count - 1)
        bias = self.integer_scalar([half] if self.chance(0.7) else [half - 1, half, half + 1])
        return combine(">>", combine("+", x, bias), self.integer_scalar([count]))

    def told_shift(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        count = self.aimed_scalar(">>", x) if self.chance(0.4) else Node(f"({self.leaf(kind).code} % 70_c)")
        return Node(f"shift_right({x.code}, {count.code}, {self.rounding()})", interval=hull(0, x.interval.low, x.interval.high))

    def idiom(self, kind: Kind, size: int) -> Node:
        """A shape that weft rewrites and that chance would seldom build, on operands that may or may not qualify."""
        x, y = self.pair(kind, size // 2)
        difference, product = combine("-", x, y), combine("*", x, y)
        shapes: list[Callable[[], Node]] = [
            lambda: Node(f"abs({difference.code})", interval=Interval(0, difference.interval.magnitude)),
            lambda: combine("+", product, combine("*", self.leaf(kind), self.leaf(kind))),
            lambda: combine("+", combine("*", x, self.aimed_scalar("*", x)), combine("*", self.aimed_scalar("*", y), y)),
            lambda: self.divided(product, self.integer_scalar([255, 255, 254])),
            lambda: combine("/", combine("+", product, self.integer_scalar([127])), self.integer_scalar([255])),
            lambda: combine("*", x, combine("-", self.integer_scalar([y.interval.high, y.interval.high - 1]), y)),
            lambda: combine("min", combine("max", difference, self.aimed_scalar("max", x)), self.aimed_scalar("min", y)),
        ]
        self.too_wide |= product.interval.magnitude >= 2**120
        return self.random.choice(shapes)()

    def real_binary(self, kind: Kind, size: int) -> Node:
        operator = self.pick([(3, "+"), (2, "-"), (4, "*"), (1, "/"), (1, "min"), (1, "max")])
        x, y = (self.grow(kind, size), self.real_scalar()) if self.chance(0.35) else self.pair(kind, size)
        if self.chance(0.4):
            x, y = y, x
        return combine(operator, x, unsigned_zero(y) if operator == "/" else y)

    def real_unary(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        function = self.random.choice(["-", "abs", "sqrt", "floor", "ceil", "round"])
        return Node(f"({function}({x.code}{', ' + self.rounding() if function == 'round' else ''}))", kind)

    def real_cast(self, kind: Kind, size: int) -> Node:
        x = self.grow(Kind.INTEGER if self.chance(0.6) else kind, size)
        return Node(f"cast<{self.pick([(3, 'float'), (1, 'double'), (1, 'half'), (1, 'bfloat16')])}>({x.code})", kind)

    def scaled(self, kind: Kind, size: int) -> Node:
        operands = [self.grow(Kind.INTEGER, size), self.real_scalar()]
        self.random.shuffle(operands)
        return combine("*", *operands)

    def fused(self, kind: Kind, size: int) -> Node:
        x, y = self.pair(kind, size)
        z = self.real_scalar() if self.chance(0.3) else self.leaf(kind)
        return Node(f"fma({x.code}, {y.code}, {z.code})", kind)

    def noise(self, kind: Kind, size: int) -> Node:
        return Node(f"noise({self.random.randrange(-9, 9)}, {self.grow(Kind.INTEGER, size).code})", kind)

    def complex_part(self, kind: Kind, size: int) -> Node:
        z = self.grow(self.random.choice([Kind.COMPLEX, Kind.COMPLEX_DOUBLE]), size)
        return Node(f"{self.random.choice(['real', 'imag', 'norm', 'abs'])}({z.code})", kind)

    def complex_integer_part(self, kind: Kind, size: int) -> Node:
        z = self.grow(Kind.COMPLEX_INTEGER, size)
        function = self.random.choice(["real", "imag", "norm"])
        return Node(f"{function}({z.code})", kind, hull(0, 2 * z.interval.magnitude**2) if function == "norm" else z.interval)

    def complex_integer(self, size: int) -> Node:
        kind = Kind.COMPLEX_INTEGER
        x = self.grow(kind, size)
        a = x.interval.magnitude

        def with_leaf(form: str, bound: Callable[[int], int]) -> tuple[str, int]:
            y = self.leaf(kind if self.chance(0.7) else Kind.INTEGER)
            code = f"conj({y.code})" if y.kind == kind and self.chance(0.4) else y.code
            return form.replace("LEAF", code), bound(y.interval.magnitude)

        def scaled_product() -> tuple[str, int]:
            divisor = self.integer_scalar([1, 2, 3, 2**15, 2**16, 2**17])
            return with_leaf(f"divide({x.code} * LEAF, {divisor.code}, {self.rounding()})", lambda b: 2 * a * b)

        forms: list[tuple[float, Callable[[], tuple[str, int]]]] = [
            (3, lambda: with_leaf(f"({x.code} {self.random.choice('+-')} LEAF)", lambda b: a + b)),
            (3, lambda: with_leaf(f"({x.code} * LEAF)", lambda b: 2 * a * b)),
            (2, scaled_product),
            (1, lambda: with_leaf(f"complex(imag({x.code}), real(LEAF))", lambda b: max(a, b))),
            (1, lambda: (f"shift_right(-{x.code}, {self.integer_scalar([0, 1, 15]).code}, {self.rounding()})", a)),
            (1, lambda: (f"cast<ci16>({x.code}, {self.overflow()})", 2**15)),
            (1, lambda: with_leaf(f"select({self.mask(Kind.INTEGER, 0).code}, {x.code}, LEAF)", lambda b: max(a, b))),
        ]
        if self.along_axes:
            forms += [(3, lambda: (self.filtered(Kind.INTEGER, 0, x).code, a * 2**32)), (2, lambda: (f"sum({x.code}, {self.axis()})", a * 2**31))]
        code, bound = self.pick(forms)()
        self.too_wide |= bound >= 2**120
        return Node(code, kind, hull(-bound, bound))

    def complex_operation(self, kind: Kind, size: int) -> Node:
        if self.chance(0.25):
            x, y = self.pair(Kind.REAL, size)
            return Node(f"complex({x.code}, {y.code})", kind)
        if self.chance(0.15):
            return Node(f"({self.grow(kind, size).code} {self.random.choice('*/')} {self.leaf(Kind.REAL).code})", kind)
        x, y = self.grow(kind, size), self.leaf(kind)
        return Node(f"({x.code} {self.random.choice('+-*/')} {self.random.choice(['', 'conj'])}({y.code}))", kind)

    def selection(self, kind: Kind, size: int) -> Node:
        condition = self.mask(Kind.INTEGER, size // 2)
        x, y = self.with_scalar(kind, size // 2) if self.chance(0.4) else self.pair(kind, size // 2)
        either = hull(x.interval.low, x.interval.high, y.interval.low, y.interval.high)
        return Node(f"select({condition.code}, {x.code}, {y.code})", kind, either)

    def shared(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        value = replace(x, code=f"v{len(x.code)}")
        body = combine(self.random.choice("+-"), combine("*", value, self.leaf(kind)), value)
        return replace(body, code=f"let({x.code}, [&](auto {value.code}) {{ return {body.code}; }})")

    def table(self, kind: Kind, size: int) -> Node:
        position = self.grow(Kind.INTEGER, size)
        element = self.integer_type() if kind == Kind.INTEGER else "float"
        arrays = [f"drawn<{element}>({{{length}}})" for length in self.some_of([1, 16, 17, 64, 255, 256, 257])]
        name = self.parameter("t", f"each_table<{element}>({{{', '.join(arrays)}}})", len(arrays))
        return Node(f"lookup({name}, {position.code})", kind, INTEGER_TYPES.get(element, MASK))

    # Each of these gives a result that still broadcasts with the other operands.

    def axis(self) -> str:
        return self.random.choice(["axis<-1>", "axis<-1>", "axis<0>"])

    def filtered(self, kind: Kind, size: int, operand: Node | None = None) -> Node:
        x = operand or self.grow(kind, size)
        count = self.random.choice([1, 2, 3, 5, 8])
        if kind == Kind.INTEGER:
            totals = scalars_at_a_limit("*", x.interval, INTEGER_TYPES[self.integer_type()])
            filters = [self.taps_adding_to(total, count) for total in self.some_of([t for t in totals if abs(t) < 2**31] or [1])]
            element = types_holding(hull(*(tap for taps in filters for tap in taps)))[0]
            arrays = [f"listed<{element}>({{{', '.join(map(str, taps))}}})" for taps in filters]
            bound = max(x.interval.magnitude, 9) * max(sum(map(abs, taps)) for taps in filters)
        else:
            element, arrays, bound = "float", [f"drawn<float>({{{count}}}, -2, 2)"], 0
        taps = self.parameter("t", f"each_array<{element}>({{{', '.join(arrays)}}})", len(arrays))
        before = self.random.randrange(count)
        axis = self.axis()
        border = self.random.choice(["replicate", "reflect", "symmetric", "periodic", "0", "9"])
        padded = f"pad({x.code}, {before}, {count - 1 - before}, {border}, {axis})"
        return Node(f"correlate({padded}, {taps}, {axis})", kind, Interval(-bound, bound))

    def taps_adding_to(self, total: int, count: int) -> list[int]:
        cuts = [0, *sorted(self.random.randint(0, abs(total)) for _ in range(count - 1)), abs(total)]
        mixed = self.chance(0.3)
        return [(b - a) * (-1 if total < 0 or (mixed and self.chance(0.5)) else 1) for a, b in zip(cuts, cuts[1:])]

    def resampled(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        factor, axis = self.random.choice([2, 3, 4]), self.axis()
        return replace(x, code=f"decimate(repeat({x.code}, {factor}, {axis}), {factor}, {axis})")

    def rearranged(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        axis, count = self.axis(), self.random.choice([1, 2, 5])
        bordered = f"pad({x.code}, {count}, 0, {self.random.choice(['periodic', 'symmetric'])}, {axis})"
        forms = [
            f"flip({x.code}, {axis})",
            f"transposed(flip(transposed({x.code}), {axis}))",
            f"trimmed({bordered}, 0, {count}, 1, {axis})",
            f"decimate(concat({axis}, {x.code}, flip({x.code}, axis<0>)), 2, {axis})",
            f"take({x.code}, {self.random.choice(['sum', 'argmax'])}(POSITIONS, axis<0>), {axis})",
            f"nearest_rows({x.code}, 1)",
            f"summed_away(windows({bordered}, {count + 1}, 1, {axis}))",
        ]
        code = self.random.choice(forms)
        if "POSITIONS" in code:
            code = code.replace("POSITIONS", self.parameter("t", "each_table<i8>({drawn<i8>({9}, -2, 9)})"))
        bound = x.interval.magnitude * (count + 1)
        return Node(code, kind, Interval(-bound, bound) if code.startswith("summed_away") else x.interval)

    def multiplied(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        depth = self.random.choice([1, 2, 3, 4, 5, 9])
        element = self.integer_type() if kind == Kind.INTEGER else self.random.choice(["float", "float", "double", "i8"])
        # The node gives the rows or the columns, and an operand of its own gives the others.
        if self.chance(0.5):
            other = self.parameter("w", f"shaped(any<{element}>(), {{{{0, 0, {depth}}}, {{0, 1, 0}}}})")
            operands = f"transposed(nearest_rows(transposed({x.code}), {depth})), {other}"
        else:
            other = self.parameter("w", f"shaped(any<{element}>(), {{{{1, 0, 0}}, {{0, 0, {depth}}}}})")
            operands = f"{other}, nearest_rows({x.code}, {depth})"
        bound = x.interval.magnitude * INTEGER_TYPES.get(element, MASK).magnitude * depth
        return Node(f"matmul({operands})", kind, Interval(-bound, bound))

    def median(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        if self.chance(0.3):
            return replace(x, code=f"median({x.code}, {self.axis()})")
        count = self.random.choice([3, 3, 5, 5, 7] if kind == Kind.INTEGER else [2, 3, 4, 5])
        along, taken = self.random.choice([("axes<0, 1>", "axes<2, 3>"), (self.axis(), "axis<2>")])
        padded = f"pad({x.code}, {count // 2}, {(count - 1) // 2}, {self.random.choice(['replicate', 'symmetric'])}, {along})"
        return replace(x, code=f"median(windows({padded}, {count}, 1, {along}), {taken}, drop)")

    def accumulated(self, kind: Kind, size: int) -> Node:
        x = self.grow(kind, size)
        if kind == Kind.INTEGER and x.interval.magnitude > 2**48:
            x = Node(f"cast<i32>({x.code}, wrap)", kind, INTEGER_TYPES["i32"])
        return Node(f"cumsum({x.code}, {self.axis()})", kind, INTEGER_TYPES["i64"])

    def reduced(self, kind: Kind, size: int) -> Node:
        if kind == Kind.INTEGER and self.chance(0.3):
            x = self.grow(Kind.INTEGER if self.chance(0.6) else Kind.REAL, size)
            function = self.random.choice(["argmax", "argmin", "any_of", "all_of"])
            return Node(f"{function}({x.code}, {self.axis()})", kind, INTEGER_TYPES["i64"] if function.startswith("arg") else MASK)
        x = self.grow(kind, size)
        function = self.random.choice([["sum", "reduce_min", "reduce_max"], ["sum", "mean", "reduce_max", "variance"], ["sum"], ["sum", "mean"]][kind])
        if kind == Kind.INTEGER and x.interval.magnitude > 2**48:
            x = Node(f"cast<i32>({x.code}, wrap)", kind, INTEGER_TYPES["i32"])
        return Node(f"{function}({x.code}, {self.axis()})", kind, INTEGER_TYPES["i64"] if function == "sum" else x.interval)


def unsigned_zero(x: Node) -> Node:
    """The sign of a zero from min or max is unspecified, and dividing by it would make that matter."""
    return replace(x, code=f"({x.code} + 0)") if "min(" in x.code or "max(" in x.code else x


def combine(operator: str, x: Node, y: Node) -> Node:
    code = f"{operator}({x.code}, {y.code})" if operator.isalpha() else f"({x.code} {operator} {y.code})"
    kind = max(x.kind, y.kind)
    return Node(code, kind, BINARY[operator](x.interval, y.interval) if kind == Kind.INTEGER else MASK)
