"""Each case draws an input, and returns our Real with the literal definition in MPFR or mpq."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import gmpy2
from gmpy2 import const_log2, const_pi, exp, lngamma, log, log2, mpfr, mpq, sqrt

import exactmdl as mdl
from exactmdl import codes, complexity, exact, models, prediction

CASES = []


def case(function):
    CASES.append(function)
    return function


def integer(rng):
    """Small, huge, or next to a power of two."""
    return rng.choice(
        [
            rng.randrange(12),
            rng.randrange(3000),
            rng.randrange(10 ** rng.randint(1, 18)),
            rng.randrange(10 ** rng.randint(1, 40)),
            2 ** rng.randint(1, 130) + rng.randint(-2, 1),
        ]
    )


def counts(rng, m=None):
    m, base = m or rng.randint(2, 4), integer(rng)
    nearly_equal = rng.random() < 0.2
    return [base + rng.randrange(3) if nearly_equal else integer(rng) for _ in range(m)]


def table(rng):
    rows, columns = counts(rng, rng.randint(2, 3)), counts(rng, rng.randint(2, 3))
    if rng.random() < 0.5:
        return [counts(rng, len(columns)) for _ in rows]
    noise = rng.randrange(2)  # exactly or nearly independent
    return [[r % 10**18 * (c % 10**18) + rng.randint(0, noise) for c in columns] for r in rows]


def positive(rng):
    return Fraction(integer(rng) + 1, integer(rng) + 1)


def chance(rng):
    return Fraction(rng.randint(1, 11), 12)


def in_a_unit(rng, length, nats):
    return rng.choice([(length.nats, nats), (length.bits, nats / const_log2())])


def ln(q):
    return log(mpfr(mpq(q)))


def polya(n, alpha):
    a = [mpq(x) for x in alpha] if isinstance(alpha, list) else [mpq(alpha)] * len(n)
    cells = sum(lngamma(mpfr(k + x)) - lngamma(mpfr(x)) for k, x in zip(n, a, strict=True))
    return lngamma(mpfr(sum(n) + sum(a))) - lngamma(mpfr(sum(a))) - cells


def entropy(n):
    return sum((k * ln(mpq(sum(n), k)) for k in n if k), mpfr(0))


def iterated(n):
    x = log2(mpfr(n))
    return x + iterated(x) if x > 0 else mpfr(0)


@cache
def constant():
    """MPFR cannot sum c, so this is ours. The tests of the integer codes check it with mpmath."""
    return mpfr(mpq(mdl.log_star_constant().enclosure(1200)[0]))


def universal(n):
    return iterated(n) * const_log2() + log(constant())


@case
def elementary(rng):
    p, q, r = positive(rng), positive(rng), Fraction(rng.randint(-999, 999), 7)
    return rng.choice(
        [
            lambda: (exact.log(p), ln(p)),
            lambda: (exact.log2(p) - exact.log2(q), log2(mpfr(mpq(p / q)))),
            lambda: (exact.sqrt(p) - exact.sqrt(q), sqrt(mpfr(mpq(p))) - sqrt(mpfr(mpq(q)))),
            lambda: (exact.exp(r), exp(mpfr(mpq(r)))),
            lambda: (exact.log_gamma(p), lngamma(mpfr(mpq(p)))),
            lambda: (exact.log(p) * exact.sqrt(q), ln(p) * sqrt(mpfr(mpq(q)))),
            lambda: (r / exact.log(p + 2) ** 3, mpq(r) / ln(p + 2) ** 3),
            lambda: (
                exact.log(exact.sqrt(p) + exact.LOG_PI),
                log(sqrt(mpfr(mpq(p))) + log(const_pi())),
            ),
        ]
    )()


@case
def code_length(rng):
    p = positive(rng)
    return in_a_unit(rng, mdl.code_length(min(p, 1 / p)), abs(ln(p)))


@case
def log_star(rng):
    n = integer(rng) + 1
    return mdl.log_star(n), iterated(n)


@case
def universal_codes(rng):
    n, c, r = integer(rng) + 1, 2 + chance(rng), rng.randrange(5)
    return rng.choice(
        [
            lambda: in_a_unit(rng, mdl.universal_length(n), universal(n)),
            lambda: (mdl.universal_length(n, c).bits, iterated(n) + ln(c) / const_log2()),
            lambda: (codes.universal_density(n - chance(rng)), exp(-universal(n))),
            lambda: (codes.decimal_length(n, r).nats, universal(n) + r * log(10)),
            lambda: (complexity.neutral_length([n, 1]).nats, universal(n) + universal(1)),
        ]
    )()


@case
def kraft_sum(rng):
    ns = [n + 1 for n in counts(rng)]
    lengths = [mdl.CodeLength(bits=mdl.log_star(n)) for n in ns]
    return codes.kraft_sum(lengths), sum(gmpy2.exp2(-iterated(n)) for n in ns)


@case
def laplace(rng):
    n = counts(rng)
    return in_a_unit(rng, mdl.laplace(n), polya(n, 1))


@case
def kt(rng):
    n = counts(rng)
    return in_a_unit(rng, mdl.kt(n), polya(n, mpq(1, 2)))


@case
def dirichlet(rng):
    n = counts(rng)
    alpha = [rng.choice([chance, positive])(rng) for _ in n]
    return in_a_unit(rng, mdl.dirichlet(n, alpha), polya(n, alpha))


@case
def near_tie(rng):
    (a, b), alpha = counts(rng, 2), rng.choice([1, Fraction(1, 2), chance(rng)])
    difference = mdl.dirichlet([a + 1, b], alpha) - mdl.dirichlet([a, b + 1], alpha)
    return in_a_unit(rng, difference, ln(Fraction(b + alpha, a + alpha)))


@case
def exact_tie(rng):
    n, alpha = counts(rng), rng.choice([1, Fraction(1, 2), chance(rng)])
    step = mdl.code_length(Fraction(n[0] + alpha, sum(n) + len(n) * alpha))
    return (mdl.dirichlet([n[0] + 1, *n[1:]], alpha) - mdl.dirichlet(n, alpha) - step).bits, 0


@case
def maximum_likelihood(rng):
    n = counts(rng)
    return in_a_unit(rng, codes.maximum_likelihood(n), entropy(n))


@case
def log_binomial(rng):
    a, b = counts(rng, 2)
    return in_a_unit(rng, codes.log_binomial(a + b, a), polya([a, b], 1) - ln(a + b + 1))


@case
def nml(rng):
    n = [rng.randrange(40) for _ in range(rng.randint(2, 5))]
    t = sum(n)
    binary = sum(math.comb(t, k) * k**k * (t - k) ** (t - k) for k in range(t + 1))
    sums = [1, mpq(binary, t**t)]
    for k in range(1, len(n) - 1):
        sums.append(sums[-1] + mpq(t, k) * sums[-2])
    if rng.random() < 0.3:
        return codes.nml_sum(t, len(n)), sums[-1]
    return in_a_unit(rng, mdl.nml(n), entropy(n) + ln(sums[-1]))


@case
def fair_coin_test(rng):
    n = counts(rng, 2)
    return in_a_unit(rng, mdl.fair_coin_test(n).statistic, polya(n, 1) - sum(n) * const_log2())


@case
def tables(rng):
    t = table(rng)
    cells, rows = [x for row in t for x in row], [sum(row) for row in t]
    columns = [sum(column) for column in zip(*t, strict=True)]
    if rng.random() < 0.5:
        return mdl.g_statistic(t), 2 * (entropy(rows) + entropy(columns) - entropy(cells))
    nats = polya(cells, 1) - polya(rows, len(columns)) - polya(columns, len(rows))
    return in_a_unit(rng, mdl.independence_test(t).statistic, nats)


@case
def network_scores(rng):
    t, size = table(rng), 12 * chance(rng)
    length, alpha = rng.choice([(codes.k2(t), 1), (codes.bdeu(t, size), size / len(t) / len(t[0]))])
    return in_a_unit(rng, length, sum(polya(row, alpha) for row in t))


@case
def stirling(rng):
    n = integer(rng) % 10**18 + 1
    leading = (n + mpq(1, 2)) * ln(n) - n + log(2 * const_pi()) / 2
    if rng.random() < 0.5:
        return codes.robbins_bounds(n)[0], leading + mpq(1, 12 * n + 1)
    return codes.stirling(n, 1).error.nats, lngamma(mpfr(n + 1)) - leading - mpq(1, 12 * n)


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
    if rng.random() < 0.5:
        return in_a_unit(rng, result.lengths[order], -ln(math.prod(steps[order + 1])))
    chosen = (max(steps, key=lambda s: math.prod(s[:t]))[t] for t in range(len(x)))
    return in_a_unit(rng, result.predictive, -ln(math.prod(chosen)))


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

    expected = sum(
        mass(truth, x) * DISTANCES[loss](mass(truth, [a]), predicted(x, a))
        for t in range(horizon)
        for x in product((0, 1), repeat=t)
        for a in (0, 1)
    )
    predictor = mdl.ModelClass(map(mdl.Bernoulli, thetas), weights).predictor(rule)
    return mdl.expected_loss(mdl.Bernoulli(truth), predictor, horizon, loss=loss), expected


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
