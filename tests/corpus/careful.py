"""Right implementations within 4 ulps. Each is named for its quantity."""

from collections import Counter, defaultdict
from functools import cache
from math import fsum, inf, log2, prod

import gmpy2
from gmpy2 import mpfr, mpq

from exactmdl import recipes

PRECISE = gmpy2.context(precision=200)


def log_star(n):
    with gmpy2.context(PRECISE):
        bits, x = mpfr(0), gmpy2.log2(n)
        while x > 0:
            bits, x = bits + x, gmpy2.log2(x)
        return float(bits)


def universal_length(n):
    return log_star(n) + log2(2.8651084158399073)


def floor_log(n):
    return n.bit_length() - 1


def elias_gamma(n):
    return 2 * floor_log(n) + 1


def elias_delta(n):
    width = floor_log(n)
    return width + 2 * floor_log(width + 1) + 1


def elias_omega(n):
    bits = 1
    while n > 1:
        bits += n.bit_length()
        n = floor_log(n)
    return bits


def code_length(p):
    return -log2(p) if p else inf


def log_binomial(n, k):
    return recipes.log_binomial(n, k)


def laplace(counts):
    return recipes.laplace(counts)


def kt(counts):
    return recipes.kt(counts)


def dirichlet(counts, alpha):
    return recipes.dirichlet(counts, alpha)


def nml(counts):
    return recipes.nml(counts)


def entropy(counts):
    return recipes.entropy(counts)


def log_multinomial(counts):
    return recipes._log_multinomial(counts)


def maximum_likelihood(counts):
    n = sum(counts)
    return fsum(c * recipes._surprise(c, n) for c in counts if c)


def two_part_counts(counts):
    n, m = sum(counts), len(counts)
    return maximum_likelihood(counts) + (m - 1) / 2 * log2(n)


def fair_coin_test(counts):
    n = sum(counts)
    with gmpy2.context(PRECISE):
        nats = gmpy2.lngamma(mpfr(n + 2)) - sum(gmpy2.lngamma(mpfr(c + 1)) for c in counts)
        bits = nats / gmpy2.const_log2() - n
        return float(bits) if abs(bits) > 1e-35 else 0.0


def g_statistic(table):
    return recipes.g_statistic(table)


def mutual_information(table):
    n = sum(map(sum, table))
    with gmpy2.context(PRECISE):
        return float(mpfr(g_statistic(table)) / (2 * n) / gmpy2.const_log2())


def k2(table):
    return fsum(laplace(row) for row in table)


def bdeu(table, sample_size):
    return recipes.bdeu(table, sample_size)


def fnml(table):
    return fsum(nml(row) for row in table)


def ctw(sequence, depth, alphabet):
    past, tree = [0] * depth + sequence, defaultdict(Counter)
    for window, times in Counter(zip(*(past[i:] for i in range(depth + 1)), strict=False)).items():
        for level in range(depth + 1):
            tree[window[depth - level : depth]][window[depth]] += times

    @cache
    def gamma(halves):
        return gmpy2.gamma(mpfr(halves) / 2)

    def weighted(context):
        if context not in tree:
            return 1
        counts = tree[context]
        own = prod(gamma(2 * c + 1) / gamma(1) for c in counts.values())
        own *= gamma(alphabet) / gamma(2 * counts.total() + alphabet)
        if len(context) == depth:
            return own
        return (own + prod(weighted((a, *context)) for a in range(alphabet))) / 2

    with gmpy2.context(PRECISE):
        return float(-gmpy2.log2(weighted(())))


def markov_length(sequence, alphabet, order):
    after = defaultdict(Counter)
    for t in range(order, len(sequence)):
        after[sequence[t - order : t]][sequence[t]] += 1
    start = min(order, len(sequence)) * log2(len(alphabet))
    return fsum([start, *(laplace([seen[a] for a in alphabet]) for seen in after.values())])


def solve(gram):
    """The coefficients of the leading independent columns. Each row ends in its right side."""
    rows, rank = [list(map(mpq, row)) for row in gram], 0
    while rank < len(rows) and (pivot := rows[rank][rank]):
        top = [x / pivot for x in rows[rank]]
        rows = [[x - row[rank] * t for x, t in zip(row, top, strict=True)] for row in rows]
        rows[rank], rank = top, rank + 1
    return [row[-1] for row in rows[:rank]]


def add_row(gram, row, value):
    for line, u in zip(gram, row, strict=True):
        line[:] = [x + u * v for x, v in zip(line, [*row, value], strict=True)]


def least_squares(y, regressors):
    k = len(regressors[0]) + 1
    gram = [[0] * (k + 1) for _ in range(k)]
    for value, row in zip(y, regressors, strict=True):
        add_row(gram, [1, *row], value)
    return [float(a) for a in solve(gram)]


def predictive_least_squares(y, regressors, k):
    gram, squares = [[0] * (k + 1) for _ in range(k)], []
    for value, row in zip(y, regressors, strict=True):
        row = [1, *row][:k]
        error = value - sum(a * u for a, u in zip(solve(gram), row, strict=False))
        add_row(gram, row, value)
        squares.append(float(error**2))
    return fsum(squares)


def masses(models, weights, history):
    counts = Counter(history).items()
    likelihoods = [prod(mpq(row[a]) ** c for a, c in counts) for row in models]
    return [mpq(w) * p for w, p in zip(weights, likelihoods, strict=True)]


def select(models, weights, history):
    mass = masses(models, weights, history)
    return max(range(len(models)), key=lambda i: (mass[i], weights[i], -i))


def bayes(models, weights, history):
    mass = masses(models, weights, history)
    joint = [sum(masses(models, weights, [*history, a])) for a in range(len(models[0]))]
    return [float(p and p / sum(mass)) for p in joint]


def dynamic(models, weights, history):
    best = max(masses(models, weights, history))
    joint = [max(masses(models, weights, [*history, a])) for a in range(len(models[0]))]
    return [float(p and p / best) for p in joint]


def static(models, weights, history):
    alive = any(masses(models, weights, history))
    return [float(alive * p) for p in models[select(models, weights, history)]]
