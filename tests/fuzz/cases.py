"""Turns random trees into doctest cases: picks a destination and a way of assigning."""

from random import Random

from frames import Length
from intervals import INTEGER_TYPES, types_holding
from neighbours import NeighbourTree
from trees import QUANTIZED, Kind, Node, Tree


def destination_for(tree: Tree, root: Node) -> str:
    if root.kind >= Kind.COMPLEX:
        return tree.random.choice([["c64", "c64", "ci16"], ["c128"], ["ci16", "ci16", "ci32", "ci64", "c64"]][root.kind - Kind.COMPLEX])
    # Saturation hides faults, so often nothing is lost.
    if tree.chance(0.5):
        return (types_holding(root.interval) + ["double"])[0] if root.kind == Kind.INTEGER else "double"
    others = [(0.5, name) for name in ("half", "bfloat16", "bool", "int24", *QUANTIZED)]
    return tree.pick([(3, "u8"), (2, "i16"), (3, "float"), *((1, name) for name in INTEGER_TYPES), *others])


def grow_tree(random: Random) -> tuple[Tree, Node]:
    while True:
        tree = Tree(random, bits=random.choice([17, 17, 33, 33, 33, 65, 65, 126]), along_axes=random.random() < 0.2)
        kind = tree.pick([(14, Kind.INTEGER), (5, Kind.REAL), (0.6, Kind.COMPLEX), (0.5, Kind.COMPLEX_DOUBLE), (1, Kind.COMPLEX_INTEGER)])
        root = tree.grow(kind, random.choice([1, 2, 2, 3, 3, 4, 5, 7]))
        if not tree.too_wide:
            return tree, root


def grow_neighbours(random: Random) -> tuple[Tree, Node]:
    while True:
        # Lengths that are multiples leave room for a repeat.
        frame = Length(per_row=random.choice([1, 1, 1, 2])), Length(per_column=random.choice([1, 1, 1, 2, 2, 3, 4]))
        tree = NeighbourTree(random, bits=random.choice([17, 33, 33, 65]), along_axes=True, frame=frame)
        kind = tree.pick([(12, Kind.INTEGER), (7, Kind.REAL), (0.5, Kind.COMPLEX)])
        root = tree.pick(tree.rules_along_axes(kind))(kind, random.choice([0, 1, 1, 2, 2, 3]))
        if tree.chance(0.4):
            root = tree.joined([root, tree.grow(kind, random.choice([0, 1]))])
        # Larger trees take seconds each to compile.
        if not tree.too_wide and len(tree.parameters) <= 6 and tree.steps <= 4:
            return tree, root


def check_statement(number: int) -> str:
    tree, root = (grow_neighbours if number % 3 == 0 else grow_tree)(Random(number))
    how = tree.pick([(8, "AtOnce"), (1, "InWindows"), (1, "WithoutThrowing")])
    has_index = any(given.startswith("position") for given in tree.parameters.values())
    if root.kind < Kind.COMPLEX and root.interval.magnitude < 2**48 and not has_index and tree.chance(0.08):
        reduction = tree.random.choice(["sum", "sum", "mean", "reduce_min", "reduce_max", "argmax"])
        root, how = Node(f"{reduction}({root.code})", Kind.REAL), "AtOnce"
        out = "double"
    else:
        out = destination_for(tree, root)
        if not has_index and out not in ("bool", *QUANTIZED) and tree.chance(0.08):
            how = "ThroughDelay"
    given = f"given({', '.join(tree.parameters.values())}).briefly()"
    if out in QUANTIZED:
        given += f".into({tree.quantization(out)})"
    names = ", ".join(f"auto {name}" for name in tree.parameters)
    body = " ".join([*tree.statements, f"return {root.code};"])
    return " ".join([*tree.constants, f"check<{out}, {how}>({given}, []({names}) {{ {body} }});"])


def source_file(first: int, count: int) -> str:
    lines = ['#include "support/exact/products.hpp"', '#include "support/streamed.hpp"']
    for number in range(first, first + count):
        statement = check_statement(number)
        # A check's line number seeds its values, so an expression meets the same ones in any file.
        lines += [f'#line {number} "expression"', f'TEST_CASE("{statement}") {{ {statement} }}']
    return "\n".join(lines) + "\n"
