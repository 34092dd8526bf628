#!/usr/bin/env python3
"""Prints Markdown tables from weft_bench's JSON output (--benchmark_out=FILE), and draws a chart."""

import argparse
import json
import math
import sys
from collections.abc import Iterable, Sequence
from operator import itemgetter
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

GROUPS = {
    "core": "Core workloads",
    "everyday": "Everyday expressions",
    "layout": "Layouts",
    "streams": "Streams",
    "threads": "Threads",
    "dispatch": "One binary for many CPUs",
}
CONTENDERS = {
    "weft": "weft",
    "weft_plain": "weft, plain ints",
    "weft_parallel": "weft, parallel",
    "weft_dispatched": "weft, dispatched",
    "weft_ops": "weft::ops",
    "hand": "Intrinsics",
    "eigen": "Eigen",
    "loop": "-O3 loop",
    "opencv": "OpenCV",
    "liquid": "liquid-dsp",
}
NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


class Key(NamedTuple):
    group: str
    workload: str
    contender: str
    size: str


class Timing(NamedTuple):
    nanoseconds: float
    inexact: bool


class Results:
    """The fastest repetition of each contender's fastest variant."""

    def __init__(self, path: Path) -> None:
        document = json.loads(path.read_bytes())
        self.machine = f"{document['context']['build'].strip()}, {document['context']['num_cpus']} CPUs"
        self.timings: dict[Key, Timing] = {}
        for run in sorted(document["benchmarks"], key=itemgetter("family_index")):
            if run.get("error_occurred"):
                raise ValueError(f"{run['run_name']}: {run['error_message']}")
            if run["run_type"] == "iteration":
                group, workload, contender, size = run["run_name"].split("/")
                key = Key(group, workload, contender.partition(":")[0], size)
                timing = Timing(run["real_time"] * NANOSECONDS[run["time_unit"]], run.get("label") == "inexact")
                self.timings[key] = min(timing, self.timings.get(key, timing))
        self.ours = [key for key in self.timings if key.contender == "weft"]
        if not self.ours:
            raise ValueError("it holds no repetition of weft to compare with")

    def workloads(self, group: str) -> list[str]:
        return list(dict.fromkeys(key.workload for key in self.ours if key.group == group))

    def sizes(self, group: str) -> list[str]:
        return list(dict.fromkeys(key.size for key in self.ours if key.group == group))

    def rivals(self, group: str) -> list[str]:
        present = {key.contender for key in self.timings if key.group == group}
        return [contender for contender in CONTENDERS if contender in present and contender != "weft"]

    def ratio(self, key: Key) -> float | None:
        """The contender's time over weft's."""
        theirs, ours = self.timings.get(key), self.timings.get(key._replace(contender="weft"))
        return theirs.nanoseconds / ours.nanoseconds if theirs and ours else None

    def mean_ratio(self, group: str, contender: str, size: str) -> float | None:
        ratios = [self.ratio(Key(group, workload, contender, size)) for workload in self.workloads(group)]
        return geometric_mean(filter(None, ratios)) if any(ratios) else None


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(cells) + " |")
    print()


def ratio_text(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:.2f}" if ratio < 10 else f"{ratio:.1f}"


def time_text(timing: Timing | None) -> str:
    if timing is None:
        return "-"
    rounded = float(f"{timing.nanoseconds:.3g}")
    unit = "ns" if rounded < 1e3 else "us" if rounded < 1e6 else "ms"
    return f"{rounded / NANOSECONDS[unit]:g} {unit.replace('u', 'µ')}"


def print_group(results: Results, group: str) -> None:
    sizes, rivals = results.sizes(group), results.rivals(group)
    rows = []
    for workload in results.workloads(group):
        row = [workload]
        for contender in ("weft", *rivals):
            keys = [Key(group, workload, contender, size) for size in sizes]
            timings = [results.timings.get(key) for key in keys]
            cells = map(time_text, timings) if contender == "weft" else map(ratio_text, map(results.ratio, keys))
            row.append(" / ".join(cells) + (" †" if any(timing and timing.inexact for timing in timings) else ""))
        rows.append(row)
    if len(rows) > 1:
        means = (" / ".join(ratio_text(results.mean_ratio(group, rival, size)) for size in sizes) for rival in rivals)
        rows.append(["**Geometric mean**", "", *(f"**{mean}**" for mean in means)])
    print(f"## {GROUPS[group]}\n\nAt {' / '.join(sizes)}.\n")
    print_table(["Workload", "weft", *(CONTENDERS[rival] for rival in rivals)], rows)


def print_losses(results: Results, margin: float) -> None:
    losses: dict[str, list[str]] = {}
    for key in results.ours:
        for peer in (rival for rival in results.rivals(key.group) if not rival.startswith("weft")):
            ratio = results.ratio(key._replace(contender=peer))
            if ratio and 1 / ratio > 1 + margin / 100:
                loss = f"{ratio_text(1 / ratio)} × {CONTENDERS[peer]} at {key.size}"
                losses.setdefault(f"{key.group}/{key.workload}", []).append(loss)
    print(f"## Where weft loses by more than {margin:g}%\n")
    if losses:
        print_table(["Workload", "weft's time"], ([name, "; ".join(found)] for name, found in losses.items()))
    else:
        print("Nowhere.")


def chart(results: Results) -> str:
    """One panel of bars for each size of the core workloads, all on one scale."""
    sizes, contenders = results.sizes("core"), ["weft", *results.rivals("core")]
    count = len(results.workloads("core"))
    means = {(who, size): results.mean_ratio("core", who, size) for who in contenders for size in sizes}
    left, top, panel, row, longest = 140, 84, 240, 26, 180
    # One slow contender must not flatten the others' bars: past this ratio a bar ends in an arrow.
    limit = min(6, math.ceil(max(filter(None, means.values()))))
    width, height = max(left + panel * len(sizes), 600), top + row * len(contenders) + 16

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'

    bold = 'font-weight="bold"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#24292f">',
        f'<rect width="{width}" height="{height}" rx="6" fill="#ffffff"/>',
        text(16, 26, "Time relative to weft (shorter is faster)", f'{bold} font-size="16"'),
        text(16, 45, f"Geometric mean of {count} workloads, one thread", 'fill="#57606a"'),
    ]
    for column, size in enumerate(sizes):
        parts.append(text(left + panel * column, top - 10, f"{size} elements" if size.isdigit() else size, bold))
    for line, who in enumerate(contenders):
        y = top + row * line
        colour = "#0969da" if who == "weft" else "#80b7f5" if who.startswith("weft") else "#afb8c1"
        covered = len({key.workload for key in results.timings if key.group == "core" and key.contender == who})
        label = CONTENDERS[who] + (f" ({covered} of {count})" if covered < count else "")
        parts.append(text(left - 10, y + 14, label, 'text-anchor="end"'))
        for column, size in enumerate(sizes):
            if mean := means[who, size]:
                x, length, tip = left + panel * column, longest * min(mean, limit) / limit, 9 * (mean > limit)
                parts.append(f'<path d="M{x} {y}h{length:.1f}l{tip} 9l{-tip} 9H{x}z" fill="{colour}"/>')
                parts.append(text(x + length + tip + 6, y + 14, ratio_text(mean)))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path)
    parser.add_argument("--chart", type=Path, metavar="SVG", help="draw the core workloads' geometric means here")
    parser.add_argument("--margin", type=float, default=5, help="percent that counts as a loss (default: %(default)s)")
    args = parser.parse_args()
    try:
        results = Results(args.json)
        if args.chart and results.workloads("core"):
            args.chart.write_text(chart(results), encoding="utf-8")
        elif args.chart:
            print("No chart is drawn: it shows the core workloads, which this run left out.", file=sys.stderr)
    except (KeyError, TypeError) as error:
        sys.exit(f"{args.json} is not weft_bench's output: {error!r}")
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot report on {args.json}: {error}")

    print(f"Built with {results.machine}. The weft column is the time of one call. The others are times over weft's:")
    print("above 1, weft is faster. † marks a result that differs slightly from the plain loop's.\n")
    for group in GROUPS:
        if results.workloads(group):
            print_group(results, group)
    print_losses(results, args.margin)


if __name__ == "__main__":
    main()
