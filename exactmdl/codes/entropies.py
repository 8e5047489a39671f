"""Empirical entropies, from counts or probabilities, and the Gaussian length of real values."""

from collections.abc import Iterable

from exactmdl.codes import formulas
from exactmdl.codes.arguments import (
    CountsLike,
    TableLike,
    read_each,
    read_real,
    read_rows,
    read_weights,
    seen,
)
from exactmdl.codes.evaluation import length
from exactmdl.exact import CodeLength, Number, read_list


def entropy(weights: CountsLike) -> CodeLength:
    """Return H = −Σ p_a log p_a, the length for each symbol, with p the weights over their sum.

    A float means its stored value.

    >>> entropy([1, 1, 2]), f"{entropy([0, 0.25, 0.75]):.20f}"
    (CodeLength(3/2 bits), '0.81127812445913286391 bits')
    """
    return length(formulas.entropy(read_weights(seen(weights, "weights"))))


def conditional_entropy(table: TableLike) -> CodeLength:
    """Return H(column | row) = −Σ p_ij log(p_ij / p_i.), from counts or probabilities.

    >>> conditional_entropy([[1, 1], [2, 0]]).bits.as_fraction()
    Fraction(1, 2)
    """
    return length(formulas.conditional_entropy(read_rows(table, read_weights)))


def mutual_information(table: TableLike) -> CodeLength:
    """Return I = Σ p_ij log(p_ij / (p_i. p_.j)), from counts or probabilities. It is G²/2n nats.

    >>> mutual_information([[5, 0], [0, 5]]).bits == 1, mutual_information([[1, 2], [3, 6]]) == 0
    (True, True)
    """
    return length(formulas.mutual_information(read_rows(table, read_weights)))


def gaussian_length(values: Iterable[Number]) -> CodeLength:
    """Return (n/2) ln(2πe σ̂²) nats, with the mean and σ̂² = Σ (x − x̄)²/n fitted.

    It is −log of a density, so it may be negative, and it is −∞ if all values are equal.

    >>> f"{gaussian_length([1, 2, 3, 6]).nats:.12f}"
    '8.181280069809'
    """
    numbers = read_each(read_real, read_list(values, "values"), "values")
    return length(formulas.gaussian_length(numbers))
