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
    "jobs": "Whole jobs",
    "more_jobs": "More jobs",
    "margins": "Images with their own margin",
    "stencils": "Stencils",
    "axes": "Loops over an axis",
    "natural": "Jobs typed as in NumPy",
    "nesting": "Deep nesting",
    "gathers": "Warps and interleaved results",
    "products": "Products and order",
    "short_rows": "Short rows",
    "core": "Core workloads",
    "everyday": "Everyday expressions",
    "codecs": "Expressions from codecs, audio and cameras",
    "layout": "Layouts",
    "streams": "Streams",
    "spectra": "Spectra",
    "threads": "Threads",
    "dispatch": "One binary for many CPUs",
}
CONTENDERS = {
    "weft": "weft",
    "weft_plain": "weft, plain ints",
    "weft_run_time": "weft, run-time taps",
    "weft_staged": "weft, stage by stage",
    "weft_parallel": "weft, parallel",
    "weft_dispatched": "weft, dispatched",
    "weft_ops": "weft::ops",
    "hand": "Intrinsics",
    "eigen": "Eigen",
    "loop": "-O3 loop",
    "halide": "Halide",
    "opencv": "OpenCV",
    "liquid": "liquid-dsp",
    "fftw": "FFTW",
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

    def row(self, group: str, workload: str, contender: str) -> list[Key]:
        """One key for each of the workload's sizes."""
        return [key._replace(contender=contender) for key in self.ours if key[:2] == (group, workload)]

    def sizes(self, group: str) -> list[str]:
        """Those that all of the group's workloads share, or none if each has its own."""
        rows = {tuple(key.size for key in self.row(group, workload, "weft")) for workload in self.workloads(group)}
        return list(rows.pop()) if len(rows) == 1 else []

    def rivals(self, group: str) -> list[str]:
        present = {key.contender for key in self.timings if key.group == group}
        return [contender for contender in CONTENDERS if contender in present and contender != "weft"]

    def ratio(self, key: Key) -> float | None:
        """The contender's time over weft's."""
        theirs, ours = self.timings.get(key), self.timings.get(key._replace(contender="weft"))
        return theirs.nanoseconds / ours.nanoseconds if theirs and ours else None

    def mean_ratio(self, group: str, contender: str, column: int) -> float | None:
        rows = [self.row(group, workload, contender)[column : column + 1] for workload in self.workloads(group)]
        ratios = [self.ratio(key) for row in rows for key in row]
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
        own_sizes = " / ".join(key.size for key in results.row(group, workload, "weft"))
        row = [workload if sizes else f"{workload}, {own_sizes}"]
        for contender in ("weft", *rivals):
            keys = results.row(group, workload, contender)
            timings = [results.timings.get(key) for key in keys]
            cells = map(time_text, timings) if contender == "weft" else map(ratio_text, map(results.ratio, keys))
            row.append(" / ".join(cells) + (" †" if any(timing and timing.inexact for timing in timings) else ""))
        rows.append(row)
    if len(rows) > 1:
        columns = range(max(len(sizes), 1))
        means = (" / ".join(ratio_text(results.mean_ratio(group, rival, k)) for k in columns) for rival in rivals)
        rows.append(["**Geometric mean**", "", *(f"**{mean}**" for mean in means)])
    print(f"## {GROUPS[group]}\n" + (f"\nAt {' / '.join(sizes)}.\n" if sizes else ""))
    print_table(["Workload", "weft", *(CONTENDERS[rival] for rival in rivals)], rows)


def chart(results: Results) -> str:
    """One panel of bars for each size of the core workloads, and one for the whole jobs, all on one scale."""
    panels = [("core", k, f"{size} elements" if size.isdigit() else size) for k, size in enumerate(results.sizes("core"))]
    panels += [("jobs", 0, "Whole jobs")] * bool(results.workloads("jobs"))
    contenders = [who for who in CONTENDERS if who in ("weft", *results.rivals("core"), *results.rivals("jobs"))]
    means = {(who, title): results.mean_ratio(group, who, k) for who in contenders for group, k, title in panels}
    titles = [title for _, _, title in panels]
    left, top, panel, row, longest = 140, 84, 190, 26, 135
    # One slow contender must not flatten the others' bars: past this ratio a bar ends in an arrow.
    limit = min(6, math.ceil(max(filter(None, means.values()))))
    width, height = max(left + panel * len(titles), 600), top + row * len(contenders) + 16

    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{words}</text>'

    bold = 'font-weight="bold"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#24292f">',
        f'<rect width="{width}" height="{height}" rx="6" fill="#ffffff"/>',
        text(16, 26, "Time relative to weft (shorter is faster)", f'{bold} font-size="16"'),
        text(16, 45, "Geometric means over the workloads that each can run, on one thread", 'fill="#57606a"'),
    ]
    for column, title in enumerate(titles):
        parts.append(text(left + panel * column, top - 10, title, bold))
    for line, who in enumerate(contenders):
        y = top + row * line
        colour = "#0969da" if who == "weft" else "#80b7f5" if who.startswith("weft") else "#afb8c1"
        parts.append(text(left - 10, y + 14, CONTENDERS[who], 'text-anchor="end"'))
        for column, title in enumerate(titles):
            if mean := means[who, title]:
                x, length, tip = left + panel * column, longest * min(mean, limit) / limit, 9 * (mean > limit)
                parts.append(f'<path d="M{x} {y}h{length:.1f}l{tip} 9l{-tip} 9H{x}z" fill="{colour}"/>')
                parts.append(text(x + length + tip + 6, y + 14, ratio_text(mean)))
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path)
    parser.add_argument("--chart", type=Path, metavar="SVG", help="draw the geometric means here")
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


if __name__ == "__main__":
    main()
