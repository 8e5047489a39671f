"""Predictions and expected losses, beside recursions in Fraction and mpmath."""

from fractions import Fraction

from exactmdl.models import Bernoulli, Markov
from exactmdl.prediction import ModelClass

THETAS = [Fraction(i, 9) for i in range(1, 9)]
WEIGHTS = [Fraction(1, 2**i) for i in range(1, 9)]
TRUE = Fraction(4, 9)


def coins():
    return ModelClass(map(Bernoulli, THETAS), WEIGHTS)


def chains():
    stays = [("4/5", "3/4"), ("1/2", "1/2"), ("1/3", "2/3"), ("2/7", "1/4")]
    stays = [tuple(map(Fraction, pair)) for pair in stays]
    return ModelClass([Markov([[a, 1 - a], [1 - b, b]]) for a, b in stays], ["1/4"] * 4)


def static_by_counts(horizon):
    """The square loss of static MDL. A level holds, by count of ones, μ and the scores."""
    total, level = Fraction(0), [(Fraction(1), WEIGHTS)]
    for _ in range(horizon):
        for mass, scores in level:
            total += mass * 2 * (THETAS[scores.index(max(scores))] - TRUE) ** 2
        masses = [0, *(mass for mass, _ in level), 0]
        scores = [[s * (1 - t) for s, t in zip(row, THETAS, strict=True)] for _, row in level]
        scores.append([s * t for s, t in zip(level[-1][1], THETAS, strict=True)])
        level = [
            (masses[k] * TRUE + masses[k + 1] * (1 - TRUE), row) for k, row in enumerate(scores)
        ]
    return total
