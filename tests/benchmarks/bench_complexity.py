"""Stochastic complexity: Markov orders, regression, ARMA, information and tests."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import product

import mpmath
import numpy as np
import sympy

from exactmdl.complexity import (
    ARMA,
    fair_coin_size,
    independence_size,
    least_squares,
    markov_complexity,
    neutral_length,
    predictive_least_squares,
    regression_complexity,
    subset_complexity,
)
from tests.benchmarks.harness import Row
from tests.complexity import literal

SYMBOLS = {"bits": "01", "bases": "ACGT", "bytes": bytes(range(256))}


@cache
def sequence(kind, n):
    """Random symbols, of which one in ten repeats the symbol two places back."""
    rng, alphabet = np.random.default_rng(n), SYMBOLS[kind]
    x = rng.integers(len(alphabet), size=n)
    copies = 2 + np.flatnonzero(rng.random(n - 2) < 0.1)
    x[copies] = x[copies - 2]
    if kind == "bytes":
        return x.astype(np.uint8).tobytes()
    return np.frombuffer(alphabet.encode(), np.uint8)[x].tobytes().decode()


def counter_lengths(x, m):
    lengths, log_gamma = [], cache(mpmath.loggamma)
    for order in range(9):
        pairs, contexts = Counter(x[t - order : t + 1] for t in range(order, len(x))), Counter()
        for gram, count in pairs.items():
            contexts[gram[:-1]] += count
        up, down = Counter(contexts.values()), Counter(pairs.values())
        length = order * mpmath.log(m) - len(contexts) * log_gamma(m)
        length += sum(times * log_gamma(n + m) for n, times in up.items())
        lengths.append(length - sum(times * log_gamma(n + 1) for n, times in down.items()))
    return lengths.index(min(lengths))


def float_loop(x, m):
    places = {symbol: i for i, symbol in enumerate(set(x))}
    orders = [(order + 1, m**order, {}, {}) for order in range(9)]
    totals, length, past, uniform = [0.0] * 10, 0.0, 0, math.log(m)
    for t, symbol in enumerate(map(places.get, x)):
        leader = totals.index(min(totals))
        totals[0] += uniform
        length += 0 if leader else uniform
        for row, span, pairs, contexts in orders:
            cost = uniform
            if t + 1 >= row:
                gram = (context := past % span) * m + symbol
                pairs[gram] = hits = pairs.get(gram, 0) + 1
                contexts[context] = visits = contexts.get(context, m - 1) + 1
                cost = math.log(visits / hits)
            totals[row] += cost
            if row == leader:
                length += cost
        past = past % span * m + symbol
    return length


def markov_lengths(kind, n):
    c = markov_complexity(sequence(kind, n), SYMBOLS[kind], 8)
    return c.best, [float(length.bits) for length in c.lengths.values()]


def markov_predictive(kind, n):
    return float(markov_complexity(sequence(kind, n), SYMBOLS[kind], 8).predictive.bits)


def markov(ours, baseline, kind, n):
    x = sequence(kind, n)
    return partial(ours, kind, n), partial(baseline, x, len(SYMBOLS[kind]))


def markov_growth(ours):
    sequence("bases", 10**6), sequence("bases", 10**7)
    return partial(ours, "bases", 10**7), lambda: [ours("bases", 10**6) for _ in range(15)]


@cache
def table(n, k):
    """Rows (y, 1, u1, …) with four decimals."""
    rng = random.Random(n)
    rows = [[Fraction(rng.randrange(-(10**5), 10**5), 10**4) for _ in range(k)] for _ in range(n)]
    return [(noise / 10 + sum(u[:2]), 1, *u) for noise, *u in rows]


def regression(ours, baseline, n, k):
    rows = table(n, k)
    y, regressors = [row[0] for row in rows], [row[2:] for row in rows]
    return partial(ours, y, regressors, k), partial(baseline, rows, k)


def pls(y, regressors, k, order="given"):
    return float(predictive_least_squares(y, regressors, k, order=order))


def all_three(y, regressors, k):
    c = regression_complexity(y, regressors)
    return [float(length.bits) for length in (c.predictive, c.semi_predictive, c.nonpredictive)]


def sympy_running_gram(rows, k):
    gram, moment, total = sympy.zeros(k, k), sympy.zeros(k, 1), 0.0
    for t, (y, *u) in enumerate(rows):
        j, u = min(t, k), sympy.Matrix(u[:k])
        predicted = (u[:j, :].T * (gram[:j, :j].inv() * moment[:j, :]))[0] if j else 0
        total += float(y - predicted) ** 2
        gram, moment = gram + u * u.T, moment + u * y
    return total


def fraction_running_gram(rows, columns, choose=lambda unseen, error: 0):
    gram, moment = [[0] * len(columns) for _ in columns], [0] * len(columns)
    unseen, total = [(row[0], *(row[c] for c in columns)) for row in rows], 0.0
    for t in range(len(rows)):
        fitted = literal.solve([row[:t] for row in gram[:t]], moment[:t])
        y, *u = row = unseen.pop(choose(unseen, partial(literal.error, fitted)))
        total += float(literal.error(fitted, row)) ** 2
        gram = [
            [g + a * b for g, b in zip(line, u, strict=True)]
            for line, a in zip(gram, u, strict=True)
        ]
        moment = [g + a * y for g, a in zip(moment, u, strict=True)]
    return total


def fraction_every_size(rows, k):
    return [fraction_running_gram(rows, range(1, j + 1)) for j in range(k + 1)]


def fraction_subsets(rows, k):
    masks = product([False, True], repeat=k - 1)
    return [fraction_running_gram(rows, [1, *(2 + np.flatnonzero(mask))]) for mask in masks]


def fraction_greedy(rows, k):
    def cheapest(unseen, error):
        return min(range(len(unseen)), key=lambda i: abs(error(unseen[i])))

    return fraction_running_gram(rows, range(1, k + 1), cheapest)


def fraction_best(rows, k):
    @cache
    def rest(seen):
        fitted = literal.fit([rows[i] for i in seen], k)
        unseen = set(range(len(rows))) - seen
        costs = (literal.error(fitted, rows[i]) ** 2 + rest(seen | {i}) for i in unseen)
        return min(costs, default=0)

    return float(rest(frozenset()))


def pls_growth():
    large, small = (regression(pls, print, n, 10)[0] for n in (10_000, 1000))
    return large, lambda: [small() for _ in range(15)]


def innovations(x, number):
    """The one-step predictions and variances of ARMA(1, 1), in the given kind of number."""
    a, b, mean = number(1) / 2, number(3) / 10, 0
    v = (1 + 2 * a * b + b * b) / (1 - a * a)
    for value in x:
        yield value - mean, v
        mean, v = a * value + b * (value - mean) / v, 1 + b * b - b * b / v


def arma(n, exact):
    rng, process = random.Random(n), ARMA(["0.5"], ["0.3"])
    x = [rng.randrange(-100, 100) for _ in range(n)]
    if exact:
        return lambda: process.predictions(x), lambda: list(innovations(x, Fraction))
    steps = innovations(x, mpmath.mpf)
    return (
        lambda: float(process.code_length(x).nats),
        lambda: sum(e * e / v + mpmath.log(2 * mpmath.pi * v) for e, v in steps) / 2,
    )


def arma_2_2(n):
    rng, ar, ma = random.Random(n), ["0.5", "-0.2"], ["0.3", "0.1"]
    x, process = [rng.randrange(-100, 100) for _ in range(n)], ARMA(ar, ma)
    a, b = ([Fraction(c) for c in part] for part in (ar, ma))
    move, g = np.array([[a[0], 1, 0], [a[1], 0, 1], [0, 0, 0]]), np.array([1, *b])
    noise = np.outer(g, g)
    start = literal.solve(np.eye(9, dtype=int).astype(object) - np.kron(move, move), noise.ravel())

    def kalman():
        state, covariance, means = 0 * g, np.reshape(start, (3, 3)), []
        for value in x:
            means.append(state[0])
            gain = covariance[0] / covariance[0, 0]
            state = move @ (state + gain * (value - state[0]))
            covariance = move @ (covariance - np.outer(gain, covariance[0])) @ move.T + noise
        return tuple(means)

    return lambda: process.predictions(x), kalman


def information(n):
    rng = random.Random(n)
    x = [rng.uniform(0, 1000) for _ in range(n)]

    def log_star(y):
        return (bits := mpmath.log(y, 2)) + log_star(bits) if y > 1 else 0

    return lambda: float(neutral_length(x).bits), lambda: sum(log_star(math.ceil(y)) for y in x)


def coin_size(n):
    def baseline():
        ways, rejected = 1, 0
        for k in range(n + 1):
            rejected += ways * ((n + 1) * ways < 1 << n)
            ways = ways * (n - k) // (k + 1)
        return float(Fraction(rejected, 1 << n))

    return lambda: float(fair_coin_size(n)), baseline


def table_size(n):
    def baseline():
        f, size = math.factorial, 0
        for a, b, c in product(range(n + 1), repeat=3):
            if (d := n - a - b - c) >= 0:
                cells = f(a) * f(b) * f(c) * f(d)
                margins = f(a + b + 1) * f(c + d + 1) * f(a + c + 1) * f(b + d + 1)
                if 6 * margins < cells * f(n + 3):
                    size += Fraction(f(n), cells * 4**n)
        return size

    return lambda: independence_size(n, ["1/2"] * 2, ["1/2"] * 2), baseline


LEVEL = "0101011".ljust(10**6, "0")
GRAM = "Fractions, running Gram matrix"
MARKOV = [
    ("Markov lengths", "Counter per order and mpmath", markov_lengths, counter_lengths, 10),
    ("Markov predictive length", "a float loop", markov_predictive, float_loop, 4),
]
ROWS = [
    *(
        Row(
            f"{work}, orders 0–8, {n:,} {kind}",
            name,
            partial(markov, ours, baseline, kind, n),
            target if n == 10**6 else 2,
        )
        for work, name, ours, baseline, target in MARKOV
        for kind, n in [("bases", 1000), ("bits", 10**6), ("bases", 10**6), ("bytes", 10**6)]
    ),
    Row(
        "Markov predictive length, two orders drawing level, 10^6 bits",
        "a float loop",
        lambda: (
            lambda: float(markov_complexity(LEVEL, "01", 8).predictive.bits),
            partial(float_loop, LEVEL, 2),
        ),
    ),
    *(
        Row(f"{work}, 10^7 bases", "15 runs of ours at 10^6", partial(markov_growth, ours), 1)
        for work, _, ours, _, _ in MARKOV
    ),
    Row(
        "predictive_least_squares, 1,000 × 10",
        "sympy, running Gram matrix",
        partial(regression, pls, sympy_running_gram, 1000, 10),
        20,
    ),
    Row("predictive_least_squares, 10,000 × 10", "15 runs of ours at 1,000", pls_growth, 1),
    *(
        Row(f"{work}, {n:,} × {k}", name, partial(regression, ours, baseline, n, k))
        for work, name, ours, baseline, shapes in [
            (
                "least_squares",
                "Fractions, normal equations",
                lambda y, u, k: least_squares(y, u),
                literal.fit,
                [(16, 7), (2000, 10)],
            ),
            (
                "regression_complexity, all three",
                GRAM,
                all_three,
                fraction_every_size,
                [(20, 3), (200, 10)],
            ),
            (
                "subset_complexity",
                GRAM,
                lambda y, u, k: subset_complexity(y, u).best,
                fraction_subsets,
                [(20, 3), (100, 6)],
            ),
            (
                "greedy order",
                GRAM,
                partial(pls, order="greedy"),
                fraction_greedy,
                [(20, 3), (500, 3)],
            ),
            (
                "best order",
                "Fractions, recursion over subsets",
                partial(pls, order="best"),
                fraction_best,
                [(6, 2), (12, 3)],
            ),
        ]
        for n, k in shapes
    ),
    *(
        Row(f"ARMA(1, 1) length, {n:,} values", "mpmath recursion", partial(arma, n, False))
        for n in (100, 20_000)
    ),
    Row(
        "ARMA(1, 1) predictions, 1,000 values",
        "its own Fraction recursion",
        partial(arma, 1000, True),
    ),
    *(
        Row(
            f"ARMA(2, 2) predictions, {n:,} values",
            "Kalman filter in Fractions",
            partial(arma_2_2, n),
        )
        for n in (30, 500)
    ),
    *(
        Row(f"neutral_length, {n:,} values", "mpmath", partial(information, n))
        for n in (100, 10_000)
    ),
    *(
        Row(f"fair_coin_size, n = {n:,}", "integer sum", partial(coin_size, n))
        for n in (1000, 50_000)
    ),
    *(
        Row(f"independence_size, 2 × 2, n = {n}", "Fraction sum", partial(table_size, n))
        for n in (10, 80)
    ),
]
