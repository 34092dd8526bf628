#!/usr/bin/env python3
"""Counts the NEON instructions that weft's kernels execute, and holds them to budgets.tsv. Nothing is timed."""

import argparse
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import geometric_mean, median

from tracing import ELEMENTS, check_results, disassemble, modelled_cycles, trace

BUDGETS = Path(__file__).with_name("budgets.tsv")
GROUPS = ("core", "everyday")
JOBS = ("jobs/", "margins/", "axes/")
# A job's count depends a little on where its buffers lie, and on all of the scheduler.
JOB_TOLERANCE = 0.03
LEAST_SCHEDULE = 2000  # instructions of set-up, past which a single expression counts as a job
CONTENDERS = ("weft", "weft_plain", "loop", "hand")


def counted_rows(probe: Path, names: list[str]) -> dict[str, tuple[int, int]]:
    ours = [name for name in names if name.split("/")[2].startswith("weft")]
    return {name: (kernel.loop, kernel.setup) for name, kernel in trace(probe, ours).items()}


def record(probe: Path, compiler: str, names: list[str]) -> None:
    rows = [f"{name}\t{loop}\t{setup}\n" for name, (loop, setup) in counted_rows(probe, names).items()]
    BUDGETS.write_text("".join([f"kernel ({compiler})\tper {ELEMENTS} elements, or 4096 of a job\tset-up\n", *rows]))
    print(f"Recorded {len(rows)} budgets in {BUDGETS}")


def keeps_to(name: str, budget: tuple[int, int] | None, count: tuple[int, int] | None) -> bool:
    if budget is None or count is None or not (name.startswith(JOBS) or abs(budget[1]) > LEAST_SCHEDULE):
        return budget == count
    return all(abs(now - then) <= JOB_TOLERANCE * sum(budget) for now, then in zip(count, budget, strict=True))


def check(probe: Path, compiler: str, names: list[str]) -> None:
    """Fewer instructions fail too: a budget left loose would hide the next loss."""
    header, *rows = (line.split("\t") for line in BUDGETS.read_text().splitlines())
    budgets = {name: (int(loop), int(setup)) for name, loop, setup in rows}
    counts = counted_rows(probe, names)
    changed = [name for name in budgets | counts if not keeps_to(name, budgets.get(name), counts.get(name))]
    if not changed:
        print(f"All {len(counts)} kernels keep to their budgets.")
        return
    print(f"Instructions (in the loop, in the set-up) differ from {BUDGETS}:")
    for name in changed:
        print(f"  {name}: budget {budgets.get(name)}, now {counts.get(name)}")
    if f"({compiler})" not in header[0]:
        print(f"The budgets were recorded with another compiler than this {compiler}.")
    sys.exit("If the change is meant, build the target weft_budgets_record and commit the file.")


def model(probe: Path, names: list[str], cpu: str) -> None:
    cycles: dict[str, dict[str, float]] = defaultdict(dict)
    traces = trace(probe, names)
    for name, kernel in traces.items():
        workload, contender = name.partition(":")[0].rsplit("/", 1)
        cost = modelled_cycles(kernel, cpu)
        cycles[workload][contender] = min(cost, cycles[workload].get(contender, cost))

    print(f"Cycles for each element on {cpu}, modelled by llvm-mca and not measured.\n")
    print("| Workload | " + " | ".join(CONTENDERS) + " | weft's instructions for each element | weft's set-up |")
    print("|---" + "|--:" * (len(CONTENDERS) + 2) + "|")
    for workload, costs in cycles.items():
        cells = [f"{costs[contender]:.3f}" if contender in costs else "" for contender in CONTENDERS]
        ours = traces.get(f"{workload}/weft")
        cells += [f"{ours.loop / ELEMENTS:.3f}", str(ours.setup)] if ours else ["", ""]
        print(f"| {workload} | " + " | ".join(cells) + " |")

    print("\n| Group | Cycles of | Workloads | Geometric mean | Worst |\n|---|---|--:|--:|---|")
    for group in GROUPS:
        for top, bottom in (("weft", "hand"), ("weft", "loop"), ("weft_plain", "weft")):
            ratios = {
                workload.partition("/")[2]: costs[top] / costs[bottom]
                for workload, costs in cycles.items()
                if workload.startswith(group) and top in costs and bottom in costs
            }
            if ratios:
                worst = max(ratios, key=ratios.__getitem__)
                figures = f"{len(ratios)} | {geometric_mean(ratios.values()):.2f} | {ratios[worst]:.2f} ({worst})"
                print(f"| {group} | {top} over {bottom} | {figures} |")
    if setups := [kernel.setup for name, kernel in traces.items() if re.fullmatch("core/.*/weft", name)]:
        print(f"\nMedian set-up of the core workloads: {median(setups):g} instructions.")


def show(probe: Path, names: list[str]) -> None:
    for name, kernel in trace(probe, names).items():
        print(f"{name}: {kernel.loop} instructions per {ELEMENTS} elements, {kernel.setup} of set-up")
        growth = Counter(disassemble(kernel.twice)) - Counter(disassemble(kernel.once))
        for instruction, count in growth.items():
            print(f"{count:8}  {instruction}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", type=Path, help="the program weft_probe")
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("check", help="fail if a count differs from its budget")
    actions.add_parser("record", help="write the counts to budgets.tsv")
    modelling = actions.add_parser("model", help="print llvm-mca's cycles beside a plain loop's and intrinsics'")
    modelling.add_argument("--cpu", default="neoverse-n1", help="such as cortex-a55 (default: %(default)s)")
    showing = actions.add_parser("show", help=f"list what kernels execute per {ELEMENTS} elements")
    for action in (modelling, showing):
        action.add_argument("pattern", nargs="?", default="", help="a regular expression for group/workload/contender")
    args = parser.parse_args()

    compiler, names = check_results(args.probe)
    pattern = getattr(args, "pattern", "")
    groups = (*GROUPS, *JOBS) if args.action in ("check", "record") else GROUPS
    names = [name for name in names if name.startswith(groups) and re.search(pattern, name)]
    if not names:
        sys.exit(f"No kernel matches '{pattern}'.")
    if args.action == "check":
        check(args.probe, compiler, names)
    elif args.action == "record":
        record(args.probe, compiler, names)
    elif args.action == "model":
        model(args.probe, names, args.cpu)
    else:
        show(args.probe, names)


if __name__ == "__main__":
    try:
        main()
    except (OSError, re.error) as error:
        sys.exit(f"budgets.py: {error}")
