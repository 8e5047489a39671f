"""A long search for the worst error of each recipe, against MPFR. It shares nothing with `verify`.

python -m tests.recipe_search [TRIALS] [RECIPE ...]
"""

import math
import random
import sys

import gmpy2
from gmpy2 import mpfr

from exactmdl import recipes
from exactmdl.codes import nml_sum


def lgamma(x):
    return gmpy2.lngamma(mpfr(x))


def dirichlet(counts, alpha):
    whole = alpha * len(counts)
    seen = [c for c in counts if c]
    nats = lgamma(whole + sum(seen)) - lgamma(whole) + len(seen) * lgamma(alpha)
    return (nats - sum(lgamma(alpha + c) for c in seen)) / gmpy2.const_log2()


def likelihood(counts):
    n = mpfr(sum(counts))
    return sum((c * gmpy2.log2(n / c) for c in counts if c), mpfr(0))


def g_statistic(table):
    n, columns = sum(map(sum, table)), [sum(column) for column in zip(*table, strict=True)]
    cells = [(o, sum(row) * c) for row in table for o, c in zip(row, columns, strict=True) if o]
    return 2 * sum((o * gmpy2.log(mpfr(o * n) / e) for o, e in cells), mpfr(0))


EXACT = {
    "laplace": lambda counts: dirichlet(counts, 1),
    "kt": lambda counts: dirichlet(counts, mpfr(0.5)),
    "dirichlet": lambda counts, alpha: dirichlet(counts, mpfr(alpha)),
    "log_binomial": lambda n, k: (
        (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)) / gmpy2.const_log2()
    ),
    "entropy": lambda counts: likelihood(counts) / sum(counts),
    "nml": lambda counts: (
        likelihood(counts) + gmpy2.log2(mpfr(f"{nml_sum(sum(counts), len(counts)):.30e}"))
    ),
    "bdeu": lambda table, size: sum(
        dirichlet(row, mpfr(size) / (len(table) * len(row))) for row in table
    ),
    "g_statistic": g_statistic,
}


def ulps(name, arguments):
    # A large parameter cancels as many bits as it has.
    extra = max((math.frexp(x)[1] for x in arguments if isinstance(x, float)), default=0)
    with gmpy2.context(precision=(400 if name == "g_statistic" else 160) + max(extra, 0)):
        exact = EXACT[name](*arguments)
        ulp = math.ulp(float(exact * (1 - mpfr(2) ** -53)) or 1.0)
        error = float(abs(getattr(recipes, name)(*arguments) - exact) / ulp)
    return math.inf if math.isnan(error) else error


def spread(rng, bits):
    """An integer of any length up to this, whose last bits are random too."""
    length = rng.randrange(bits)
    return (1 << length) + rng.getrandbits(length)


def draw_counts(rng, m):
    bits = rng.choice([2, 4, 6, 10, 14, 20, 40, 63])
    level = spread(rng, bits)
    entry = rng.choice(
        [
            lambda: spread(rng, bits) - 1,
            lambda: rng.randint(0, level),
            lambda: level,
            lambda: rng.choice([0, 0, 1]),
            lambda: 0,
        ]
    )
    counts = [level, *(entry() for _ in range(m - 1))]
    rng.shuffle(counts)
    return counts


def draw_parameter(rng):
    return 10 ** rng.uniform(*rng.choice([(-1, 2), (-6, 6), (0, 20), (-300, 308)]))


def draw_table(rng):
    rows, columns = (rng.choice([2, 2, 2, 2, 3, 5]) for _ in range(2))
    if rng.random() < 0.4:
        return [draw_counts(rng, columns) for _ in range(rows)]
    left, right = ([spread(rng, 31) for _ in range(k)] for k in (rows, columns))
    scale, noise = spread(rng, rng.choice([1, 60])), spread(rng, rng.choice([1, 4, 30]))
    return [[a * b // scale + rng.randint(0, noise) for b in right] for a in left]


def draw(rng, name):
    m = rng.choice([2, 2, 2, 3, 3, 4, 7]) if rng.random() < 0.98 else 1 + spread(rng, 11)
    if name in ("g_statistic", "bdeu"):
        return [draw_table(rng), draw_parameter(rng)][: 1 + (name == "bdeu")]
    if name == "log_binomial":
        k, others = draw_counts(rng, 2)
        return [k + others, k]
    return [draw_counts(rng, m), draw_parameter(rng)][: 1 + (name == "dirichlet")]


def nudged(rng, value):
    if isinstance(value, list):
        return [nudged(rng, x) if rng.random() < 0.7 else x for x in value]
    if isinstance(value, float):
        return min(value * (1 + rng.uniform(-1, 1) * 2 ** -rng.uniform(3, 40)), 1e308)
    step = 1 + (value >> rng.randint(3, 40))
    return max(0, value + rng.randint(-step, step)) if value else 0


def search(name, trials, seed=0):
    """The worst (ulps, arguments). Half the trials are drawn, and half climb from the worst 20."""
    rng = random.Random(seed)
    drawn = (draw(rng, name) for _ in range(trials // 2))
    worst = sorted(((ulps(name, a), a) for a in drawn), key=lambda pair: -pair[0])[:20]
    for step in range(trials // 2):
        i = step % len(worst)
        near = nudged(rng, worst[i][1])
        possible = near[0] >= near[1] if name == "log_binomial" else any(near[0])
        if possible and (error := ulps(name, near)) > worst[i][0]:
            worst[i] = error, near
    return max(worst, key=lambda pair: pair[0])


if __name__ == "__main__":
    trials, *names = sys.argv[1:] or ["200000"]
    for name in names or EXACT:
        error, arguments = search(name, int(trials))
        print(f"{name:13} {error:5.2f} ulps at {str(arguments)[:200]}", flush=True)
