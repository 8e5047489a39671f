"""Right formulas, evaluated as a textbook prints them. Each is named for its quantity.

The same source runs in float32, with `real` and the functions of `math` replaced.
"""

from collections import Counter, defaultdict
from itertools import chain
from math import e, exp, inf, lgamma, log, log2, pi

import numpy as np

real = float
LN2 = log(2)


def log_star(n):
    bits, x = 0, log2(n)
    while x > 0:
        bits += x
        x = log2(x)
    return bits


def universal_length(n):
    return log_star(n) + log2(2.8651084158399073)


def log_binomial(n, k):
    return (lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)) / LN2


def log_multinomial(counts):
    return (lgamma(sum(counts) + 1) - sum(lgamma(c + 1) for c in counts)) / LN2


def laplace(counts):
    n, m = sum(counts), len(counts)
    return (lgamma(n + m) - lgamma(m) - sum(lgamma(c + 1) for c in counts)) / LN2


def kt(counts):
    n, m = sum(counts), len(counts)
    nats = lgamma(n + m / 2) - lgamma(m / 2)
    for c in counts:
        nats -= lgamma(c + 0.5) - lgamma(0.5)
    return nats / LN2


def dirichlet(counts, alpha):
    n, m = sum(counts), len(counts)
    nats = lgamma(n + m * alpha) - lgamma(m * alpha)
    return (nats - sum(lgamma(c + alpha) - lgamma(alpha) for c in counts)) / LN2


def maximum_likelihood(counts):
    n = sum(counts)
    return -sum(c * log2(real(c) / n) for c in counts if c > 0)


def entropy(counts):
    n = sum(counts)
    return -sum(p * log2(p) for p in (real(c) / n for c in counts) if p > 0)


def two_part_counts(counts):
    n, m = sum(counts), len(counts)
    return maximum_likelihood(counts) + (m - 1) / 2 * log2(n)


def fair_coin_test(counts):
    return laplace(counts) - sum(counts)


def regret(n, m):
    if n == 0:
        return 0
    if n > 10**6:
        ratio = (pi * real(n) / 2) ** 0.5 * (1 + (1 / 12 + 1 / 288 / n) / n) + 2 / 3 - 4 / 135 / n
    else:
        ratio, term, i = real(1), real(1), 0
        while term > 1e-17:
            term *= real(n - i) / n
            ratio, i = ratio + term, i + 1
    bits = 0
    for j in range(1, m):
        bits += log2(ratio)
        ratio = 1 + n / (j * ratio)
    return bits


def nml(counts):
    return maximum_likelihood(counts) + regret(sum(counts), len(counts))


def fnml(table):
    return sum(nml(row) for row in table)


def qnml(table):
    return nml(list(chain(*table))) - nml([sum(row) for row in table])


def xlogx(x):
    return x * log(x) if x else 0


def g_statistic(table):
    rows, columns = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))
    n, total = sum(rows), 0
    for i, row in enumerate(table):
        for j, observed in enumerate(row):
            if observed > 0:
                expected = real(rows[i]) * columns[j] / n
                total += observed * log(observed / expected)
    return 2 * total


def g_statistic__by_entropies(table):
    rows, columns = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))
    margins = sum(map(xlogx, rows)) + sum(map(xlogx, columns))
    return 2 * (sum(map(xlogx, chain(*table))) - margins + xlogx(sum(rows)))


def mutual_information(table):
    rows, columns = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))
    return entropy(rows) + entropy(columns) - entropy(list(chain(*table)))


def conditional_entropy(table):
    n = sum(map(sum, table))
    return sum(sum(row) / n * entropy(row) for row in table if sum(row))


def k2(table):
    r, score = len(table[0]), 0
    for row in table:
        score += lgamma(r) - lgamma(sum(row) + r) + sum(lgamma(c + 1) for c in row)
    return -score / LN2


def bdeu(table, sample_size):
    q, r, score = len(table), len(table[0]), 0
    per_row, per_cell = sample_size / q, sample_size / (q * r)
    for row in table:
        score += lgamma(per_row) - lgamma(per_row + sum(row))
        score += sum(lgamma(per_cell + c) - lgamma(per_cell) for c in row)
    return -score / LN2


def gaussian_length(values):
    n = len(values)
    mean = sum(map(real, values)) / n
    variance = sum((real(x) - mean) ** 2 for x in values) / n
    return n / 2 * log2(2 * pi * e * variance)


def ctw(sequence, depth, alphabet):
    past, tree = [0] * depth + sequence, defaultdict(lambda: [0] * alphabet)
    for t in range(depth, len(past)):
        for level in range(depth + 1):
            tree[tuple(past[t - level : t])][past[t]] += 1

    def length(context):
        if context not in tree:
            return 0
        own = kt(tree[context])
        if len(context) == depth:
            return own
        split = sum(length((a, *context)) for a in range(alphabet))
        return 1 + min(own, split) - log2(1 + 2 ** -abs(own - split))

    return length(())


def markov_length(sequence, alphabet, order):
    after, m, bits = defaultdict(Counter), len(alphabet), 0
    for t, symbol in enumerate(sequence):
        seen = after[sequence[t - order : t]] if t >= order else Counter()
        bits -= log2(real(seen[symbol] + 1) / (seen.total() + m))
        seen[symbol] += 1
    return bits


def least_squares(y, regressors):
    design = np.array([[1, *row] for row in regressors], dtype=real)
    q, r = np.linalg.qr(design)
    return np.linalg.solve(r, q.T @ np.array(y, dtype=real))


def bayes(models, weights, history):
    scores = [
        log(w) + sum(log(row[a]) if row[a] else -inf for a in history)
        for row, w in zip(models, weights, strict=True)
    ]
    if max(scores) == -inf:
        return [0] * len(models[0])
    posterior = [exp(score - max(scores)) for score in scores]
    return [
        sum(w * real(p) for w, p in zip(posterior, column, strict=True)) / sum(posterior)
        for column in zip(*models, strict=True)
    ]
