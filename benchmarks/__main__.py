"""Runs the benchmarks and prints a Markdown table. Exits 1 if a target is missed."""

import argparse
import importlib
import os
import pkgutil
import platform
import re
import sys
import tempfile
from pathlib import Path

import pytest

import benchmarks
from benchmarks.measure import measure
from tests.support.sandbox import Sandbox

COLUMNS = ("Case", "Ours", "Yardstick", "Its time", "Ratio", "Target", "Met")


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("-k", metavar="PATTERN", default="", help="only cases whose `module: name` matches")
    parser.add_argument("--runs", type=int, help="how many times to run each command")
    options = parser.parse_args()
    cases = {name: prepare for name, prepare in all_cases() if re.search(options.k, name)}
    if not cases:
        parser.error(f"no case matches {options.k!r}")
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    print(f"Medians of interleaved runs. {machine}, Python {platform.python_version()}.\n")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    outcomes = [run_case(name, prepare, options.runs) for name, prepare in cases.items()]
    return 0 if all(outcomes) else 1


def all_cases():
    for module in pkgutil.iter_modules(benchmarks.__path__):
        cases = getattr(importlib.import_module(f"benchmarks.{module.name}"), "CASES", {})
        yield from ((f"{module.name}: {name}", prepare) for name, prepare in cases.items())


def run_case(name, prepare, runs):
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        box = Sandbox(Path(folder))
        try:
            comparison = prepare(box)
            result = measure(comparison, box, runs)
        except pytest.skip.Exception as reason:
            print_row([name, f"skipped: {reason}", *[""] * (len(COLUMNS) - 2)])
            return True
    limits = [
        (result.ratio, comparison.ratio, "x"),
        (result.own, comparison.milliseconds, " ms"),
        (result.megabytes, comparison.megabytes, " MB"),
    ]
    met = all(value <= limit for value, limit, _ in limits if limit)
    target = ", ".join(f"{limit:g}{unit}" for _, limit, unit in limits if limit)
    verdict = "" if not target else "yes" if met else "**no**"
    print_row([name, our_cell(comparison, result), *yardstick_cells(comparison, result), target, verdict])
    return met


def our_cell(comparison, result):
    text = f"{result.own:.1f} ms"
    if comparison.beyond:
        text += f" beyond `{comparison.beyond.label}` ({result.beyond:.1f} ms)"
    return f"{text}, {result.megabytes:.0f} MB" if result.megabytes else text


def yardstick_cells(comparison, result):
    if not comparison.yardstick:
        return ["", "", ""]
    return [f"`{comparison.yardstick.label}`", f"{result.yardstick:.1f} ms", f"{result.ratio:.2f}x"]


def print_row(cells):
    print("|", " | ".join(cell.replace("|", r"\|").replace("\n", " ") for cell in cells), "|", flush=True)


if __name__ == "__main__":
    sys.exit(main())
