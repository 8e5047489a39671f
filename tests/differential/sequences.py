"""Cases for sequences, regressions and expected losses."""

import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product

import gmpy2
from gmpy2 import const_pi, exp, log, mpfr, mpq, sqrt

import exactmdl as mdl
from exactmdl import complexity, models, prediction
from tests.differential.definitions import (
    case,
    chance,
    entropy,
    in_a_unit,
    integer,
    ln,
    polya,
    positive,
    universal,
)


def markov_steps(x, m, order):
    seen = Counter()
    for t, symbol in enumerate(x):
        context = tuple(x[max(t - order, 0) : t])
        yield mpq(seen[context, symbol] + 1, seen[context] + m) if t >= order else mpq(1, m)
        seen.update([context, (context, symbol)] if t >= order else [])


@case
def markov(rng):
    m = rng.randint(2, 3)
    x = [rng.choice([0, rng.randrange(m)]) for _ in range(rng.randint(3, 60))]
    steps = [[mpq(1, m)] * len(x), *(list(markov_steps(x, m, order)) for order in range(3))]
    result, order = mdl.markov_complexity(x, range(m), 2), rng.randrange(3)
    lengths = [-ln(math.prod(s)) for s in steps]
    chosen = (max(steps, key=lambda s: math.prod(s[:t]))[t] for t in range(len(x)))
    sizes, fits = [m**o * (m - 1) for o in range(3)], []
    for o, k in enumerate(sizes):
        blocks = Counter(tuple(x[t - o : t + 1]) for t in range(o, len(x)))
        rows = [[blocks[*c, a] for a in range(m)] for c in product(range(m), repeat=o)]
        fits.append(sum(map(entropy, rows)) + o * ln(m) + k * ln(len(x)) / 2)
    options = [
        (result.lengths[order], lengths[order + 1]),
        (result.predictive, -ln(math.prod(chosen))),
        (result.semi_predictive, min(lengths[o + 1] + universal(k) for o, k in enumerate(sizes))),
        (result.nonpredictive, min(lengths[0], *fits)),
    ]
    return in_a_unit(rng, *rng.choice(options))


@case
def context_tree(rng):
    depth, x = rng.randrange(4), [rng.randrange(2) for _ in range(rng.randrange(40))]
    padded = [0] * depth + x

    def weighted(context):
        seen = [
            a for t, a in enumerate(x) if padded[t + depth - len(context) : t + depth] == context
        ]
        own = exp(-polya([seen.count(0), seen.count(1)], mpq(1, 2)))
        return (
            own
            if len(context) == depth
            else (own + weighted([0, *context]) * weighted([1, *context])) / 2
        )

    return in_a_unit(rng, models.ctw(x, depth, 2), -log(weighted([])))


@case
def information(rng):
    n, length = integer(rng) + 1, positive(rng)
    return rng.choice(
        [
            (
                complexity.useful_information([n], mdl.CodeLength(nats=length)).nats,
                universal(n) - mpq(length),
            ),
            (complexity.prediction_error_bound(1, 2, n), 1 + 3 * ln(n) / n),
        ]
    )


@case
def regression(rng):
    offset = rng.choice([0, 2000, 10**12])
    u = [offset + rng.randrange(5) for _ in range(rng.randint(2, 9))]
    y = [Fraction(rng.randint(-99, 99), 10) for _ in u]
    squares = y[0] ** 2
    for t in range(1, len(y)):
        mean_u, mean_y = Fraction(sum(u[:t]), t), sum(y[:t]) / t
        spread = sum((a - mean_u) ** 2 for a in u[:t])
        slope = spread and sum((a - mean_u) * b for a, b in zip(u[:t], y, strict=False)) / spread
        squares += (y[t] - mean_y - slope * (u[t] - mean_u)) ** 2
    rows = [[a] for a in u]
    if rng.random() < 0.5:
        return mdl.predictive_least_squares(y, rows, 2), squares
    nats = mpq(squares) / 2 + len(y) * log(2 * const_pi()) / 2
    return in_a_unit(rng, mdl.regression_complexity(y, rows).lengths[2], nats)


@case
def error_measures(rng):
    e, width, b = Fraction(rng.randint(-40, 40), 10), chance(rng), 1 + chance(rng)
    ends = [mpfr(mpq(e + side * width / 2)) for side in (-1, 1)]
    normal = [gmpy2.erf(z / sqrt(mpfr(mpq(2 * b)))) / 2 for z in ends]
    double = [gmpy2.sign(z) * (1 - exp(-abs(z) / mpq(b))) / 2 for z in ends]
    return rng.choice(
        [
            (complexity.SquaredError(b).probability(e, width=width), normal[1] - normal[0]),
            (complexity.AbsoluteError(b).probability(e, width=width), double[1] - double[0]),
            (complexity.AbsoluteError(b).length([e]).nats, mpq(abs(e) / b) + ln(2 * b)),
        ]
    )


@case
def autoregression(rng):
    phi, x = chance(rng), [rng.randint(-9, 9) for _ in range(rng.randint(1, 6))]
    squares = (1 - phi**2) * x[0] ** 2 + sum((b - phi * a) ** 2 for a, b in pairwise(x))
    nats = (mpq(squares) + len(x) * log(2 * const_pi()) - ln(1 - phi**2)) / 2
    return in_a_unit(rng, complexity.ARMA([phi]).code_length(x), nats)


@case
def fair_coin_power(rng):
    n, p = rng.randint(1, 40), chance(rng)
    rejected = (k for k in range(n + 1) if (n + 1) * math.comb(n, k) < 2**n)
    power = sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in rejected)
    return complexity.fair_coin_power(n, p), Fraction(power)


DISTANCES = {
    "square": lambda p, q: (p - q) ** 2,
    "absolute": lambda p, q: abs(p - q),
    "hellinger": lambda p, q: (sqrt(mpfr(p)) - sqrt(mpfr(q))) ** 2,
    "kl": lambda p, q: p * ln(p / q),
}


@case
def expected_loss(rng):
    truth, *thetas = (chance(rng) for _ in range(3))
    rule, loss = rng.choice(["bayes", "dynamic", "static"]), rng.choice(list(DISTANCES))
    weights, horizon = [Fraction(2, 3), Fraction(1, 3)], rng.randint(1, 5)

    def mass(theta, x):
        return mpq(theta ** sum(x) * (1 - theta) ** (len(x) - sum(x)))

    def predicted(x, a):
        before, after = (
            [w * mass(theta, z) for w, theta in zip(map(mpq, weights), thetas, strict=True)]
            for z in (x, (*x, a))
        )
        if rule == "static":
            return mass(thetas[before.index(max(before))], [a])
        return sum(after) / sum(before) if rule == "bayes" else max(after) / max(before)

    def expectation(step):
        """Σ over the histories of μ(x) · step(true row, predicted row)."""
        p = [mass(truth, [a]) for a in (0, 1)]
        histories = (x for t in range(horizon) for x in product((0, 1), repeat=t))
        return sum(mass(truth, x) * step(p, [predicted(x, a) for a in (0, 1)]) for x in histories)

    predictor = mdl.ModelClass(map(mdl.Bernoulli, thetas), weights).predictor(rule)
    setting = mdl.Bernoulli(truth), predictor, horizon
    value, step = rng.choice(
        [
            *[
                (
                    mdl.expected_loss(*setting, loss=loss),
                    lambda p, q: sum(map(DISTANCES[loss], p, q)),
                )
            ]
            * 3,
            (prediction.normalizer_sum(*setting, kind="log"), lambda p, q: abs(ln(sum(q)))),
            (
                prediction.large_errors(*setting, "1/5"),
                lambda p, q: max(map(DISTANCES["absolute"], p, q)) > mpq(1, 5),
            ),
            (prediction.regret(*setting, [[0, 1], [1, 0]]), lambda p, q: p[q[0] >= q[1]] - min(p)),
        ]
    )
    return value, expectation(step)


@case
def density_distance(rng):
    p, q, loss = chance(rng), chance(rng), rng.choice(list(DISTANCES))
    f, g = (prediction.StepDensity([0, 1, 2], [r, 1 - r]) for r in (p, q))
    expected = DISTANCES[loss](mpq(p), mpq(q)) + DISTANCES[loss](mpq(1 - p), mpq(1 - q))
    return prediction.density_distance(f, g, loss), expected


@case
def expected_redundancy(rng):
    n, p = rng.randint(1, 12), chance(rng)
    masses = [mpq(p**k * (1 - p) ** (n - k)) for k in range(n + 1)]
    nats = sum(
        math.comb(n, k) * m * ln(m * (n + 1) * math.comb(n, k)) for k, m in enumerate(masses)
    )
    return in_a_unit(
        rng, prediction.expected_redundancy(mdl.Bernoulli(p), models.Laplace(2), n), nats
    )
