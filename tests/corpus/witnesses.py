"""Inputs on which a fault shows or does not. They share nothing with the inputs of `verify`."""

import inspect
import math
import random
import re
import signal
import warnings
from copy import deepcopy
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tests.corpus import careful
from tests.corpus.specimens import MATH

LONGEST, WIDEST = 5000, 1100


def _split(rng, n, m):
    cuts = sorted(rng.randint(0, n) for _ in range(m - 1))
    return [b - a for a, b in zip([0, *cuts], [*cuts, n], strict=True)]


def _counts(rng, t, m):
    t = rng.choice([t, t, t, t**2 % 2**62])
    few = [rng.choice([0, 1, 2, 7]) for _ in range(m - 1)]
    return rng.choice([_split(rng, t, m), _split(rng, t, m), [t, *few], [*few, t], [t] * m])


def _distribution(rng, m):
    weights = [rng.randint(1, 3) for _ in range(m)]
    return [Fraction(w, sum(weights)) for w in weights]


def _draw(rng, quantity, names, t):
    """Arguments in which t is a size, a count, a width or a depth."""
    m = t if 2 <= t <= WIDEST and rng.random() < 0.3 else rng.choice([2, 2, 3, 4, 5])
    small = t if t <= 12 and rng.random() < 0.5 else rng.randint(0, 3)
    n = t if t <= LONGEST and rng.random() < 0.7 else rng.randint(1, 400)
    parameter = rng.choice([1.0, 0.5, float(t or 1), 1 / (t or 1), 10 ** rng.uniform(-8, 8)])
    match names:
        case ["n"]:
            return [rng.choice([t or 1, t or 1, 2 ** t.bit_length() - 1 or 1])]
        case ["p"]:
            return [Fraction(rng.choice([1 / (t or 1), 1 - 1 / (t + 2), rng.random()]))]
        case ["n", "k"]:
            return [t, rng.choice([min(small, t), rng.randint(0, t)])]
        case ["n", "symbols"]:
            return [t, m]
        case ["counts", *rest]:
            counts = _counts(rng, t, 2 if quantity == "fair_coin_test" else m)
            return [counts, parameter][: 1 + len(rest)]
        case ["table", *rest]:
            rows, m = max(small, 2), min(m, 12)
            cells = rng.choice([_counts(rng, t, rows * m), [t + 1] + [t] * (rows * m - 1)])
            return [[cells[i * m : i * m + m] for i in range(rows)], parameter][: 1 + len(rest)]
        case ["tables"]:
            m, sizes = min(m, 12), rng.choices([t, t, 0, 9, 40], k=max(small, 1))
            strata = [_counts(rng, size, 2 * m) for size in sizes]
            return [[[cells[:m], cells[m:]] for cells in strata]]
        case ["series", "max_order"]:
            return [[rng.randint(-20, 20) for _ in range(min(n, 300) + 3 * small + 6)], small]
        case ["series", *_]:
            # Coefficients whose magnitudes sum to less than 1 make a stationary process.
            orders = rng.randint(0, 3), rng.randint(0, 3)
            ar, ma = ([rng.randint(-15, 15) / 16 / p for _ in range(p)] for p in orders)
            series = [rng.randint(-9, 9) for _ in range(min(max(n, 1), 300))]
            return [series, ar, ma, rng.choice([1.0, 0.25, 3.0])]
        case ["values"]:
            t %= 2**30  # Beyond this, the twin's own rounding hides a residual.
            return [[t + rng.randint(-9, 9) for _ in range(min(n, 50))] + [t, t + 1]]
        case ["sequence", "depth", _]:
            period = rng.choices(range(min(m, 4)), k=rng.choice([13, 200]))
            return [(period * n)[:n], small, min(m, 4)]
        case ["sequence", *_]:
            return ["".join(rng.choices("abcd"[:m], k=n)), "abcd"[:m], small]
        case ["y", _, *rest]:
            n, offset = min(max(n, 6), 120), t * (t < 10**7)
            rows = [[offset + i, rng.randint(-9, 9) * 7 + i * i] for i in range(n)]
            return [[rng.randint(-20, 20) for _ in rows], rows, small % 4][: 2 + len(rest)]
    models = [_distribution(rng, 2) for _ in range(max(small, 2))]
    if rng.random() < 0.2:  # The masses tie after a single 1, and the weights differ.
        p = Fraction(1, rng.randint(3, 9))
        return [[[1 - p, p], [p, 1 - p]], [1 - p, p], [1] + [0, 1] * small]
    return [models, _distribution(rng, len(models)), rng.choices([0, 1], k=rng.choice([n, small]))]


def _marks(specimen):
    """The numbers in the fault and its label, with their neighbours and something beyond."""
    numbers = re.findall(r"\d+\*\*\d+|\d+e-?\d+|\d+\.?\d*", f"{specimen.when} {specimen.edit}")
    values = {eval(number) for number in numbers if not re.match(r"0\d", number)}
    wholes = {round(max(x, 1 / x)) for x in values if x}
    return sorted({x for t in wholes for x in (t - 1, t, t + 1, 3 * t) if t < 2**60})


def _call(function, arguments):
    """The result as an array: NaN if the function raises, runs on or changes its arguments."""

    def interrupt(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 1)
    try:
        with warnings.catch_warnings(action="ignore"):
            result = function(*(given := deepcopy(arguments)))
        return np.array(result if given == arguments else math.nan, dtype=float, ndmin=1)
    except Exception:
        return np.array([math.nan])
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class Witness(NamedTuple):
    """`change` is what the fault adds to the result, and `noise` bounds the rounding in that."""

    arguments: list
    scope: dict
    change: float
    noise: float

    @property
    def shows(self):
        return not abs(self.change) <= self.noise

    def matches(self, residual):
        return abs(residual - self.change) <= self.noise + 1e-9 * abs(residual)

    def value(self, expression):
        return eval(expression, MATH | self.scope)


def _scope(named, exact):
    first = next(iter(named.values()))
    scope = {"exact": exact, "tie": False}
    if "counts" in named:
        scope |= {"n": sum(first), "m": len(first)}
    elif "table" in named:
        scope |= {"n": sum(map(sum, first)), "m": len(first[0])}
    elif "tables" in named:
        scope |= {"n": sum(sum(row) for table in first for row in table), "m": len(first[0][0])}
    elif "symbols" in named:
        scope |= {"m": named["symbols"]}
    elif "models" in named:
        mass = careful.masses(*named.values())
        scope |= {"n": len(named["history"]), "m": len(first[0]), "tie": mass.count(max(mass)) > 1}
    elif isinstance(first, list | str):
        m = named.get("alphabet", 0)
        scope |= {"n": len(first), "m": m if isinstance(m, int) else len(m)}
    return scope | named


class Pair:
    """A specimen beside the same code without its fault."""

    def __init__(self, specimen):
        self.specimen, self.faulty, self.twin = specimen, specimen.build(), specimen.twin.build()
        self.names = list(inspect.signature(self.twin).parameters)

    def witness(self, arguments):
        """None where even the twin has no finite result."""
        got, right = _call(self.faulty, arguments), _call(self.twin, arguments)
        if not np.isfinite(right).all():
            return None
        changes = got - right if got.shape == right.shape else np.array([math.nan])
        i = np.argmax(np.nan_to_num(abs(changes), nan=math.inf))
        scope = _scope(dict(zip(self.names, arguments, strict=True)), float(right[i]))
        scale = abs(right[i])
        if self.specimen.base.startswith(("textbook", "methods")) and "n" in scope:
            size = scope["n"] + scope.get("m", 0) * (
                1 + scope.get("alpha", 0) + scope.get("sample_size", 0)
            )
            scale += size * math.log2(size + 2) if self.names != ["n"] else 0
        return Witness(arguments, scope, float(changes[i]), 2.0**-48 * scale)

    def witnesses(self, count=300):
        rng, marks = random.Random(0), _marks(self.specimen)
        for i in range(count):
            bits = rng.choice([3, 6, 12, 24, 60])
            t = rng.choice(marks) if marks and i % 3 else rng.getrandbits(rng.randint(1, bits))
            if found := self.witness(_draw(rng, self.specimen.quantity, self.names, t)):
                yield found
