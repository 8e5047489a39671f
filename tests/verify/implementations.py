"""Implementations as people write them, with switches for the variants seen in the field."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import chain, product

import mpmath

LN2 = math.log(2)
C = 2.8651084158399073


def log_star(n, log=math.log2):
    bits, x = 0.0, log(n)
    while x > 0:
        bits, x = bits + x, log(x)
    return bits


def universal(n, c=2.865064):
    return log_star(n) + math.log2(c)


def with_negative_iterate(n):
    bits, x = math.log2(2.865064), n
    while x > 0:
        x = math.log2(x)
        bits += x
    return bits


def iterations(n):
    steps = 0
    while n > 1:
        n, steps = math.log2(n), steps + 1
    return steps + math.log2(2.865064)


def elias_delta(n, floor_log=lambda n: n.bit_length() - 1):
    return floor_log(n) + 2 * floor_log(floor_log(n) + 1) + 1


def precisely(formula):
    """The formula at 80 digits, rounded to a double."""

    def function(*arguments):
        with mpmath.workdps(80):
            return float(formula(*arguments))

    return function


def dirichlet_nats(counts, alpha=1, lgamma=mpmath.loggamma):
    whole = alpha * len(counts)
    terms = [lgamma(alpha + c) - lgamma(alpha) for c in counts if c]
    return lgamma(whole + sum(counts)) - lgamma(whole) - sum(terms)


def lgamma_laplace(counts):
    return dirichlet_nats(counts, 1, math.lgamma) / LN2


def running_product(counts):
    p, t = 1.0, 0
    for count in counts:
        for seen in range(count):
            p, t = p * (seen + 1) / (t + len(counts)), t + 1
    return -math.log2(p)


def laplace_by_factorials(counts):
    n, m = sum(counts), len(counts)
    top = math.factorial(m - 1) * math.prod(map(math.factorial, counts))
    return mpmath.log(math.factorial(n + m - 1) // top, 2)


def nml_sum(n, m, cut=1e-18):
    binary = term = 1.0
    for k in range(n):
        term *= (n - k) / n
        binary += term
        if term < cut * binary:
            break
    previous, current = 1.0, binary
    for k in range(1, m - 1):
        previous, current = current, current + previous * n / k
    return current if m > 1 else 1.0


def nml(counts, normalizer=nml_sum):
    n = sum(counts)
    likelihood = -sum(c * math.log2(c / n) for c in counts if c)
    return likelihood + math.log2(normalizer(n, len(counts)))


def asymptotic_nml_sum(n, m):
    ratio = math.exp(math.lgamma(m / 2) - math.lgamma(m / 2 - 0.5))
    nats = (m - 1) / 2 * math.log(n / 2) + math.log(math.pi) / 2 - math.lgamma(m / 2)
    return math.exp(nats + math.sqrt(2 / n) * m * ratio / 3)


def nml_by_enumeration(counts):
    def likelihood(x):
        return math.prod(Fraction(c, len(x)) ** c for c in Counter(x).values())

    n, m = sum(counts), len(counts)
    own = likelihood([a for a, c in enumerate(counts) for _ in range(c)])
    p = Fraction(own) / sum(map(likelihood, product(range(m), repeat=n)))
    return mpmath.log(mpmath.mpf(p.denominator) / p.numerator, 2)


def g_squared(table, log=math.log, skip_empty=True, yates=False, number=float):
    table = [[number(cell) for cell in row] for row in table]
    n, total = sum(chain(*table)), 0
    for row in table:
        for cell, column in zip(row, zip(*table, strict=True), strict=True):
            expected = sum(row) * sum(column) / n
            if yates and len(table) == len(row) == 2:
                cell += max(-0.5, min(0.5, expected - cell))
            if cell or not skip_empty:
                total += 2 * cell * log(cell / expected)
    return total


def precise_g(table, **options):
    return g_squared(table, mpmath.log, number=mpmath.mpf, **options)


def family(table, alpha):
    return sum(dirichlet_nats(row, mpmath.mpf(alpha)) for row in table) / mpmath.ln2


def ctw(sequence, depth, alphabet=2, weight=0.5, update_deepest=True):
    past, counts = [0] * depth + sequence, defaultdict(Counter)
    for t in range(depth, len(past)):
        for level in range(depth + update_deepest):
            counts[tuple(past[t - level : t])][past[t]] += 1

    def weighted(context):
        if context not in counts:
            return 1
        own = mpmath.exp(-dirichlet_nats([counts[context][a] for a in range(alphabet)], 0.5))
        if len(context) == depth:
            return own
        split = math.prod(weighted((a, *context)) for a in range(alphabet))
        return weight * own + (1 - weight) * split

    return -mpmath.log(weighted(()), 2)


def markov(sequence, alphabet, order):
    seen, bits = defaultdict(Counter), 0.0
    for t, symbol in enumerate(sequence):
        after = seen[sequence[t - order : t]] if t >= order else Counter()
        bits -= math.log2((after[symbol] + 1) / (after.total() + len(alphabet)))
        after[symbol] += 1
    return bits


def solve(rows, y):
    """The least-squares coefficients in Fractions, or None if the rows do not fix them."""
    k = len(rows[0])
    pairs = list(zip(rows, y, strict=True))
    system = [
        [Fraction(sum(r[i] * [*r, v][j] for r, v in pairs)) for j in range(k + 1)] for i in range(k)
    ]
    for i in range(k):
        if not system[i][i]:
            return None
        system[i] = [x / system[i][i] for x in system[i]]
        for j in set(range(k)) - {i}:
            system[j] = [x - system[j][i] * p for x, p in zip(system[j], system[i], strict=True)]
    return [row[-1] for row in system]


def predictive_errors(y, regressors, k):
    rows, errors = [[1, *row] for row in regressors], y[:1]
    for t in range(1, len(y)):
        fits = (solve([row[:j] for row in rows[:t]], y[:t]) for j in range(k, -1, -1))
        fit = next(fit for fit in fits if fit is not None)
        errors.append(y[t] - sum(a * u for a, u in zip(fit, rows[t], strict=False)))
    return errors


def masses(models, weights, history, number=Fraction):
    return [
        math.prod([number(w), *(number(row[a]) for a in history)])
        for row, w in zip(models, weights, strict=True)
    ]


def select(models, weights, history, number=Fraction):
    scores = masses(models, weights, history, number)
    return max(range(len(models)), key=lambda i: (scores[i], weights[i], -i))


def predict(models, weights, history, rule):
    def joint(x):
        scores, best = masses(models, weights, x), select(models, weights, x)
        joints = {"bayes": sum(scores), "hybrid": scores[best] / weights[best]}
        return joints.get(rule, max(scores))

    row = models[select(models, weights, history)]
    if not rule.startswith("static"):
        row = [joint([*history, a]) / joint(history) for a in range(len(row))]
    return [q / sum(row) for q in row] if rule.endswith("normalized") else row
