"""The definitions, written out in Fractions with no shortcut, to hold the library against."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

from exactmdl import code_length
from exactmdl.exact import INFINITY, log, sqrt, total

# The c in each rule's bound c/w of Corollary 14.
CONSTANTS = {"dynamic-normalized": 2, "dynamic": 8, "static": 21, "static-normalized": 32}


def strings(symbols, n):
    """All strings of length n, in lexicographic order."""
    return list(product(range(symbols), repeat=n))


def shorter_than(symbols, n):
    return [x for t in range(n) for x in strings(symbols, t)]


def counts_of(x, symbols):
    return [x.count(a) for a in range(symbols)]


def table_of(pairs, r, s):
    return [[pairs.count((i, j)) for j in range(s)] for i in range(r)]


def rule_product(x, priors):
    """Π (n_a + α_a)/(t + Σα), where n_a counts the symbol a among the t symbols before."""
    seen, probability = Counter(), Fraction(1)
    for t, a in enumerate(x):
        probability *= Fraction(seen[a] + priors[a]) / (t + sum(priors))
        seen[a] += 1
    return probability


def best_likelihood(x):
    return prod(Fraction(x.count(a), len(x)) for a in x)


def quotient(top, bottom):
    return Fraction(top) / bottom if bottom else Fraction(0)


def scores(models, x):
    """w ν(x) for each model ν."""
    return [w * nu.probability(x) for nu, w in zip(models.models, models.weights, strict=True)]


def leak(f, x, alphabet):
    return f(x) - sum(f((*x, a)) for a in alphabet)


def row(predictor, x):
    return list(predictor.predict(x).values())


def expectation(truth, horizon, f):
    """Σ_t Σ μ(x) f(x), over the strings x of each length t below the horizon with μ(x) > 0."""
    histories = shorter_than(len(truth.alphabet), horizon)
    return total(truth.probability(x) * f(x) for x in histories if truth.probability(x))


def _kl_term(p, q):
    return 0 if not p else p * log(p / q) if q else INFINITY


DISTANCES = {
    "square": lambda p, q: (p - q) ** 2,
    "absolute": lambda p, q: abs(p - q),
    "hellinger": lambda p, q: p + q - 2 * sqrt(p * q),
    "kl": _kl_term,
}


def distance(name, ps, qs):
    return total(DISTANCES[name](p, q) for p, q in zip(ps, qs, strict=True))


def entropy(theta):
    """H(θ), as a code length."""
    return sum(p * code_length(p) for p in (theta, 1 - theta) if p)
