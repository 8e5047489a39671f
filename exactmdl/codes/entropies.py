"""Empirical entropies, from counts or probabilities, and the Gaussian length of real values."""

from collections.abc import Iterable

from exactmdl.codes import formulas
from exactmdl.codes.evaluation import length
from exactmdl.codes.kinds import exact_formula
from exactmdl.exact import CodeLength, Number
from exactmdl.inputs import CountsLike, TableLike


def entropy(weights: CountsLike) -> CodeLength:
    """Return H = −Σ p_a log p_a, the length for each symbol, with p the weights over their sum.

    A float means its stored value.

    >>> entropy([1, 1, 2]), f"{entropy([0, 0.25, 0.75]):.20f}"
    (CodeLength(3/2 bits), '0.81127812445913286391 bits')
    """
    return length(exact_formula(formulas.entropy, weights))


def kl_divergence(p: CountsLike, q: CountsLike) -> CodeLength:
    """Return D(p‖q) = Σ p_a log(p_a/q_a), from counts or probabilities, each divided by its sum.

    It is infinite if q gives 0 to a symbol to which p does not. Labels are matched.

    >>> kl_divergence([1, 0], [1, 3]), kl_divergence({"a": 1, "b": 1}, {"b": 5})
    (CodeLength(2 bits), CodeLength(inf bits))
    """
    return length(exact_formula(formulas.kl_divergence, p, q))


def conditional_entropy(table: TableLike) -> CodeLength:
    """Return H(column | row) = −Σ p_ij log(p_ij / p_i.), from counts or probabilities.

    >>> conditional_entropy([[1, 1], [2, 0]]).bits.as_fraction()
    Fraction(1, 2)
    """
    return length(exact_formula(formulas.conditional_entropy, table))


def mutual_information(table: TableLike) -> CodeLength:
    """Return I = Σ p_ij log(p_ij / (p_i. p_.j)), from counts or probabilities. It is G²/2n nats.

    >>> mutual_information([[5, 0], [0, 5]]).bits == 1, mutual_information([[1, 2], [3, 6]]) == 0
    (True, True)
    """
    return length(exact_formula(formulas.mutual_information, table))


def gaussian_length(values: Iterable[Number]) -> CodeLength:
    """Return (n/2) ln(2πe σ̂²) nats, with the mean and σ̂² = Σ (x − x̄)²/n fitted.

    It is −log of a density, so it may be negative, and it is −∞ if all values are equal.

    >>> f"{gaussian_length([1, 2, 3, 6]).nats:.12f}"
    '8.181280069809'
    """
    return length(exact_formula(formulas.gaussian_length, values))
