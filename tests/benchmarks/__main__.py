"""`python -m tests.benchmarks [bench_MODULE ...] [WORD ...]`: all rows, or those named."""

import importlib
import pkgutil
import sys

from tests import benchmarks
from tests.benchmarks.harness import measure


def rows(arguments):
    modules = [word for word in arguments if word.startswith("bench_")]
    words = [word for word in arguments if word not in modules]
    for module in pkgutil.iter_modules(benchmarks.__path__):
        if module.name.startswith("bench_") and (not modules or module.name in modules):
            for row in importlib.import_module(f"tests.benchmarks.{module.name}").ROWS:
                if not words or any(word in f"{module.name} {row.work}" for word in words):
                    yield row


def shown(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


if __name__ == "__main__":
    print("| Work | Baseline | Ours | Its time | Ratio | Target | Floats |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for row in rows(sys.argv[1:]):
        ours, theirs, *floats = measure(row)
        ratio = theirs / ours
        target = f"{row.target:.3g}×" + ("" if ratio >= row.target else ", missed")
        times = f"{shown(ours)} | {shown(theirs)} | {ratio:,.{2 if ratio < 10 else 0}f}×"
        scale = "".join(map(shown, floats))
        print(f"| {row.work} | {row.baseline} | {times} | {target} | {scale} |", flush=True)
