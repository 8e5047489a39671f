"""Time all rows, or those named, beside their baselines or beside another checkout."""

import argparse
import importlib
import math
import pkgutil
from pathlib import Path

from tests import benchmarks
from tests.benchmarks.checkouts import HERE, time_with
from tests.benchmarks.harness import measure


def rows(arguments, kind):
    """The module's name and the row, for each chosen one of the ROWS or the LATENCIES."""
    modules = [word for word in arguments if word.startswith("bench_")]
    words = [word for word in arguments if word not in modules]
    for _, name, _ in pkgutil.iter_modules(benchmarks.__path__):
        if name.startswith("bench_") and (not modules or name in modules):
            for row in getattr(importlib.import_module(f"tests.benchmarks.{name}"), kind, []):
                if not words or any(word in f"{name} {row.work}" for word in words):
                    yield name, row


def shown(seconds):
    if seconds is None:
        return "absent"
    if seconds == math.inf:
        return "refused"
    if seconds >= 0.9995:
        return f"{seconds:.3g} s"
    return f"{seconds * 1e3:.3g} ms" if seconds >= 1e-4 else f"{seconds * 1e6:.3g} µs"


def compared(ours, theirs):
    """Both times, and their ratio if there is one."""
    if {ours, theirs} & {None, math.inf}:
        return shown(ours), shown(theirs), ""
    ratio = theirs / ours
    form = "#.2g" if ratio < 1 else ".2f" if ratio < 10 else ",.0f"
    return shown(ours), shown(theirs), f"{ratio:{form}}×"


def line(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(words, numbers):
    line(*words, *numbers)
    print("|---" * len(words) + "|--:" * len(numbers) + "|")


def print_targets(chosen):
    heading(["Work", "Baseline"], ["Ours", "Its time", "Ratio", "Target", "Floats"])
    for _, row in chosen:
        ours, theirs, *floats = measure(row)
        target = f"{row.target:.3g}×" + ("" if theirs / ours >= row.target else ", missed")
        line(row.work, row.baseline, *compared(ours, theirs), target, "".join(map(shown, floats)))


def print_latencies(chosen):
    heading(["One call", "Baseline"], ["Ours", "Its time", "Ratio", "Floats"])
    for _, row in chosen:
        ours, theirs, *floats = measure(row)
        line(row.work, row.baseline, *compared(ours, theirs), "".join(map(shown, floats)))


def print_against(checkout, chosen):
    heading(["Work"], ["This tree", "The other", "Ratio"])
    for module, row in chosen:
        line(row.work, *compared(*(time_with(tree, module, row) for tree in (HERE, checkout))))


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="bench_MODULE, or a part of a row's name")
    parser.add_argument("--against", type=Path, metavar="DIR", help="another checkout of exactmdl")
    given = parser.parse_intermixed_args()
    if given.against and not (given.against / "exactmdl" / "__init__.py").is_file():
        parser.error(f"{given.against} holds no package exactmdl")
    targets, latencies = (list(rows(given.words, kind)) for kind in ("ROWS", "LATENCIES"))
    if not targets + latencies:
        parser.error("no row matches these words")
    if given.against:
        print_against(given.against, targets + latencies)
        return
    if targets:
        print_targets(targets)
    if targets and latencies:
        print()
    if latencies:
        print_latencies(latencies)


if __name__ == "__main__":
    main()
