"""Every closed form, once, in nats. Numbers in brackets are Rissanen's equations.

`arrays` and `symbolic` offer each form that is marked here, and read its arguments by their names.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from flint import fmpq

from exactmdl.codes.terms import (
    LOG_2PI_E,
    Formula,
    Matrix,
    Value,
    Vector,
    add,
    log,
    log_factorial,
    log_nml_sum,
    log_rising,
    x_log_x,
)


class Hypotheses(NamedTuple):
    """The lengths of the same data under the two hypotheses of a test."""

    null: Formula
    alternative: Formula


F = TypeVar("F", bound=Callable[..., Formula | Hypotheses])
LENGTHS: list[Callable[..., Formula]] = []
STATISTICS: list[Callable[..., Formula]] = []  # plain numbers, which have no unit
TESTS: list[Callable[..., Hypotheses]] = []
HALF = fmpq(1, 2)


def _among(forms: list[F]) -> Callable[[F], F]:
    def mark(form: F) -> F:
        forms.append(form)
        return form

    return mark


length, statistic, test = _among(LENGTHS), _among(STATISTICS), _among(TESTS)


def cells(table: Matrix) -> Vector:
    """All entries, row by row."""
    return [cell for row in table for cell in row]


def margins(table: Matrix) -> tuple[Vector, Vector]:
    """The row sums and the column sums."""
    return list(map(sum, table)), list(map(sum, zip(*table, strict=True)))


# Counts n_a of m symbols, n in all


@length
def dirichlet(counts: Vector, alpha: Vector) -> Formula:
    """−log[Π (α_a)_n_a / (Σα)_n], from the rule (n_a + α_a)/(t + Σα)."""
    return log_rising([sum(alpha)], [sum(counts)]) - log_rising(alpha, counts)


@length
def laplace(counts: Vector) -> Formula:
    """−log[(m−1)! Π n_a! / (n+m−1)!], from Laplace's rule."""
    return dirichlet(counts, [1] * len(counts))


@length
def kt(counts: Vector) -> Formula:
    """The length under Krichevsky and Trofimov's rule, where α = ½."""
    return dirichlet(counts, [HALF] * len(counts))


@length
def maximum_likelihood(counts: Vector) -> Formula:
    """nH = −log Π (n_a/n)^n_a."""
    return x_log_x(sum(counts)) - x_log_x(*counts)


@length
def nml(counts: Vector) -> Formula:
    """nH + log C(n, m), Shtarkov's normalised maximum likelihood."""
    return maximum_likelihood(counts) + log_nml_sum(sum(counts), len(counts))


@length
def entropy(weights: Vector) -> Formula:
    """H = −Σ p_a log p_a, where p is the weights over their sum."""
    return maximum_likelihood(weights) / sum(weights)


@length
def log_multinomial(counts: Vector) -> Formula:
    """log(n! / Π n_a!)."""
    return log_factorial(sum(counts)) - log_factorial(*counts)


@length
def log_binomial(n: Value, k: Value) -> Formula:
    """log C(n, k)."""
    return log_multinomial([k, n - k])


@test
def fair_coin_test(counts: Vector) -> Hypotheses:
    """n bits against Laplace's rule (5.1)."""
    return Hypotheses(log(2) * sum(counts), laplace(counts))


# Tables of r rows and s columns


@length
def free_table(table: Matrix) -> Formula:
    """Laplace's rule on the rs cells (5.2)."""
    return laplace(cells(table))


@length
def independent_table(table: Matrix) -> Formula:
    """Row and column, each predicted from the margins of a table of ones and more (5.3)."""
    rows, columns = margins(table)
    r, s = len(rows), len(columns)
    return dirichlet(rows, [s] * r) + dirichlet(columns, [r] * s)


@test
def independence_test(table: Matrix) -> Hypotheses:
    """Independence against the free model."""
    return Hypotheses(independent_table(table), free_table(table))


@statistic
def g_statistic(table: Matrix) -> Formula:
    """G² = 2 Σ n_ij ln(n n_ij / (n_i. n_.j))."""
    rows, columns = margins(table)
    return (x_log_x(sum(rows), *cells(table)) - x_log_x(*rows, *columns)) * 2


@statistic
def conditional_g_statistic(tables: Sequence[Matrix]) -> Formula:
    """The sum of G² over strata."""
    return add(map(g_statistic, tables))


@length
def conditional_entropy(table: Matrix) -> Formula:
    """H(column | row) = −Σ p_ij log(p_ij / p_i.)."""
    return add(map(maximum_likelihood, table)) / sum(cells(table))


@length
def mutual_information(table: Matrix) -> Formula:
    """I(row; column), which is G²/2n nats."""
    return g_statistic(table) * HALF / sum(cells(table))


# One variable of a Bayesian network, with a row for each configuration of its parents


@length
def k2(table: Matrix) -> Formula:
    """Laplace's rule in each row."""
    return add(map(laplace, table))


@length
def bdeu(table: Matrix, sample_size: Value = 1) -> Formula:
    """Dirichlet's rule in each row, with the sample size spread evenly over all cells."""
    alpha = [sample_size / (len(table) * len(table[0]))] * len(table[0])
    return add(dirichlet(row, alpha) for row in table)


@length
def fnml(table: Matrix) -> Formula:
    """Factorised NML: the NML of each row."""
    return add(map(nml, table))


@length
def qnml(table: Matrix) -> Formula:
    """Quotient NML: the NML of the cells less that of the row sums."""
    return nml(cells(table)) - nml(list(map(sum, table)))


# Real values


@length
def gaussian_length(values: Vector) -> Formula:
    """(n/2) log(2πe σ̂²), with the mean and σ̂² = Σ (x − x̄)²/n fitted by maximum likelihood."""
    n, deviations = len(values), [x - values[0] for x in values]  # Any origin gives the same σ̂².
    n_squared_variance = n * sum(d * d for d in deviations) - sum(deviations) * sum(deviations)
    return (LOG_2PI_E + log(n_squared_variance) - log(n * n)) * (HALF * n)


ALL: list[Callable[..., Formula | Hypotheses]] = [*LENGTHS, *STATISTICS, *TESTS]
OF_WEIGHTS = (entropy, conditional_entropy, mutual_information)  # These take probabilities too.
