"""Whole processes: each command against a short script that prints its main result."""

import os
import random
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import exactmdl
from tests.benchmarks.harness import Row

CHECKOUT = Path(exactmdl.__file__).parents[1]  # Commands run there, to use the same library.
FLINT = """
import csv, sys
from collections import Counter
from flint import arb, ctx
ctx.prec = 100
def G(xs, a=1): return sum(k * arb(x + a).lgamma() for x, k in Counter(xs).items())
def H(xs): return sum(k * x * arb(x).log() for x, k in Counter(xs).items() if x)
"""
COUNTS = FLINT + "a, b = map(int, sys.argv[1:])\nprint((G([a+b+1]) - G([a, b])) / arb(2).log())"
TEST = """
r, s, cells = len(t), len(t[0]), [x for row in t for x in row]
rows, columns, n = list(map(sum, t)), list(map(sum, zip(*t))), sum(cells)
L = lambda xs, a: G([n], r*s) - G([0], r*s) - G(xs, a) + len(xs) * G([0], a)
print(L(cells, 1), L(rows, s) + L(columns, r), 2 * (H(cells) - H(rows) - H(columns) + H([n])))
"""
TABLE = FLINT + "t = [list(map(int, row)) for row in csv.reader(open(sys.argv[1]))]" + TEST
TALLY = """
seen = Counter(map(tuple, list(csv.reader(open(sys.argv[1])))[1:]))
t = [[seen[a, b] for b in {b for _, b in seen}] for a in {a for a, _ in seen}]
"""
SEQUENCE = """
import sys
import numpy as np
letters, x = np.unique(np.fromfile(sys.argv[1], np.uint8), return_inverse=True)
m, t = len(letters), np.arange(len(x))
def earlier(keys):
    order, ranks = np.argsort(keys, kind="stable"), np.empty_like(t)
    starts = np.r_[True, np.diff(keys[order]) != 0]
    ranks[order] = t - np.maximum.accumulate(t * starts)
    return ranks
context, costs = np.zeros_like(x), []
for o in range(9):
    keys = np.where(t >= o, context, -1 - t)
    costs.append(np.log2((earlier(keys) + m) / (earlier(keys * m + x) + 1)))
    context = np.roll(context * m + x, 1)
past = np.cumsum(costs, axis=1)
print(past[:, -1], np.array(costs)[np.r_[0, past.argmin(axis=0)[:-1]], t].sum())
"""


@cache
def folder():
    return tempfile.TemporaryDirectory()


def saved(text):
    path = Path(folder().name) / "input"
    path.write_text(text)
    return str(path)


def python(*arguments):
    """Run with compiled modules at hand, as they are after an install."""
    settings = os.environ | {"PYTHONPYCACHEPREFIX": folder().name, "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run(
        [sys.executable, *arguments],
        stdout=subprocess.DEVNULL,
        env=settings,
        cwd=CHECKOUT,
        check=True,
    )


def pair(command, script, arguments):
    def prepare():
        given = arguments()
        ours = partial(python, "-m", "exactmdl", command, *given)
        if command not in compiled:
            compiled.add(command)
            ours()
        return ours, partial(python, "-c", script, *given)

    return prepare


def lines(rows):
    return [saved("".join(",".join(map(str, row)) + "\n" for row in rows))]


def table():
    return lines([random.randrange(10**5, 10**6) for _ in range(200)] for _ in range(200))


def observations():
    answers = (random.choices(["yes", "no", "maybe"], k=2) for _ in range(300_000))
    return lines([["before", "after"], *answers])


def bases():
    return [saved("".join(random.choices("ACGT", k=200_000)))]


compiled = set()
ROWS = [
    Row("command table, 200 × 200", "flint script", pair("table", TABLE, table)),
    Row(
        "command table, 300,000 observations",
        "Counter and flint script",
        pair("table", FLINT + TALLY + TEST, observations),
    ),
    Row(
        "command sequence, 200,000 bases",
        "numpy script in floats",
        pair("sequence", SEQUENCE, bases),
    ),
]
LATENCIES = [
    Row("command counts 3 7", "flint script", pair("counts", COUNTS, lambda: ["3", "7"])),
]
