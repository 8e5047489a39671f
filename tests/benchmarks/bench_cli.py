"""Whole processes: each command against a short script that prints its main result."""

import os
import random
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from tests.benchmarks.harness import Row

MPMATH = "import sys, csv\nfrom mpmath import mp, loggamma as G, log\nmp.dps = 30\n"
COUNTS = MPMATH + "a, b = map(int, sys.argv[1:])\nprint((G(a+b+2) - G(a+1) - G(b+1)) / log(2))"
TABLE = (
    MPMATH
    + """
t = [list(map(int, row)) for row in csv.reader(open(sys.argv[1]))]
r, s, cells = len(t), len(t[0]), [x for row in t for x in row]
rows, columns, n = list(map(sum, t)), list(map(sum, zip(*t))), sum(cells)
L = lambda xs, a: G(n + r*s) - G(r*s) - sum(G(x + a) - G(a) for x in xs)
H = lambda xs: sum(x * log(x) for x in xs if x)
print(L(cells, 1), L(rows, s) + L(columns, r), 2 * (H(cells) - H(rows) - H(columns) + H([n])))
"""
)
SEQUENCE = """
import sys
from collections import Counter
from math import log2
x = open(sys.argv[1]).read()
m, past, counts, predictive = len(set(x)), [0.0] * 9, Counter(), 0.0
for t, a in enumerate(x):
    leader = past.index(min(past))
    for o in range(9):
        c = x[t-o:t] if t >= o else (o, t)
        cost = log2((counts[c] + m) / (counts[c, a] + 1))
        counts[c] += 1; counts[c, a] += 1; past[o] += cost
        predictive += cost * (o == leader)
print(past, predictive)
"""
REGRESSION = """
import sys, csv
from fractions import Fraction as F
data = [list(map(F, row)) for row in list(csv.reader(open(sys.argv[1])))[1:]]
k = len(data[0])
gram, sums = [[F(0)] * (k + 1) for _ in range(k)], [0.0] * k
for y, *u in data:
    row = [1, *u, y]
    a, left = [r[:] for r in gram], row
    for j in range(k):
        if a[j][j]:
            left = [p - left[j] / a[j][j] * q for p, q in zip(left, a[j])]
            for i in range(j + 1, k):
                f = a[i][j] / a[j][j]
                a[i] = [p - f * q for p, q in zip(a[i], a[j])]
        sums[j] += float(left[k]) ** 2
    gram = [[g + row[i] * v for g, v in zip(gram[i], row)] for i in range(k)]
print(sums)
"""
CLASS = """
import sys, tomllib
from fractions import Fraction as F
thetas = [F(model["theta"]) for model in tomllib.load(open(sys.argv[1], "rb"))["model"]]
"""
PREDICT = (
    CLASS
    + """
masses = [F(1)] * len(thetas)
for a in sys.argv[2]:
    masses = [m * (p if a == "1" else 1 - p) for m, p in zip(masses, thetas)]
after = [m * p for m, p in zip(masses, thetas)]
print(float(sum(after) / sum(masses)), float(max(after) / max(masses)))
"""
)
LOSS = (
    CLASS
    + """
from math import comb
truth, loss = thetas[0], 0
for n in range(int(sys.argv[2])):
    for k in range(n + 1):
        q = max(thetas, key=lambda p: p**k * (1 - p) ** (n - k))
        loss += comb(n, k) * truth**k * (1 - truth) ** (n - k) * 2 * (q - truth) ** 2
print(float(loss))
"""
)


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
        [sys.executable, *arguments], stdout=subprocess.DEVNULL, env=settings, check=True
    )


@cache
def compile_modules():
    commands = "counts, table, sequence, regression, loss"
    python("-c", f"import sympy, numpy, tomllib\nfrom exactmdl.cli import {commands}")
    python("-m", "exactmdl", "sequence", saved("abab"))


def pair(command, script, *arguments, ours=None):
    def prepare():
        compile_modules()
        given = [argument() if callable(argument) else argument for argument in arguments]
        line = ours(*given) if ours else given
        return partial(python, "-m", "exactmdl", command, *line), partial(
            python, "-c", script, *given
        )

    return prepare


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def table(size):
    return saved(lines([random.randrange(10**5, 10**6) for _ in range(size)] for _ in range(size)))


def symbols(n, alphabet):
    return "".join(random.choices(alphabet, k=n))


def regression(n, k):
    rows = ([f"{random.gauss(0, 9):.4f}" for _ in range(k)] for _ in range(n))
    return saved(lines([["y", *(f"x{i}" for i in range(1, k))], *rows]))


def coins(n):
    model = '[[model]]\ntype = "bernoulli"\ntheta = "{}/{}"\n'
    return saved('truth = "model 1"\n' + "".join(model.format(i + 1, n + 1) for i in range(n)))


def static(path, horizon):
    return [path, "--horizon", horizon, "--rule", "static"]


ROWS = [
    Row(
        "command counts 3 7, start-up", "import sympy", pair("counts", "import sympy", "3", "7"), 1
    ),
    Row("command counts 3 7", "mpmath script", pair("counts", COUNTS, "3", "7")),
    *(
        Row(f"command table, {n} × {n}", "mpmath script", pair("table", TABLE, partial(table, n)))
        for n in (2, 200)
    ),
    *(
        Row(
            f"command sequence, {n:,} bases",
            "Counter and float script",
            pair("sequence", SEQUENCE, lambda n=n: saved(symbols(n, "ACGT"))),
        )
        for n in (1000, 300_000)
    ),
    *(
        Row(
            f"command regression, {n:,} × {k}",
            "Fraction script",
            pair("regression", REGRESSION, partial(regression, n, k)),
        )
        for n, k in [(20, 3), (1000, 10)]
    ),
    *(
        Row(
            f"command predict, {k} models, {n:,} symbols",
            "Fraction script",
            pair("predict", PREDICT, partial(coins, k), partial(symbols, n, "01")),
        )
        for k, n in [(3, 10), (100, 5000)]
    ),
    *(
        Row(
            f"command loss, 8 models, horizon {n}",
            "Fraction script",
            pair("loss", LOSS, partial(coins, 8), str(n), ours=static),
        )
        for n in (10, 200)
    ),
]
