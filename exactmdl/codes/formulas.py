"""Every closed form, once, in nats. Numbers in brackets are Rissanen's equations.

`codes`, `arrays` and `symbolic` offer each form that is marked here, and read its arguments by the
`kinds` that it declares.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from flint import fmpq

from exactmdl.codes.kinds import (
    Alpha,
    Count,
    CountMatrix,
    CountStrata,
    CountVector,
    Parameter,
    RealVector,
    RivalWeights,
    SeenCounts,
    TwoCounts,
    Weights,
    WeightTable,
)
from exactmdl.codes.terms import (
    LOG_2PI_E,
    Formula,
    add,
    log,
    log_factorials,
    log_nml_sum,
    log_rising,
    sum_x_log_x,
    sum_x_log_y,
    x_log_x,
)
from exactmdl.codes.vectors import Value, Vector, cells, each, margins, total, total_prior
from exactmdl.exact import InvalidInput, brief


class Hypotheses(NamedTuple):
    """The lengths of the same data under the two hypotheses of a test."""

    null: Formula
    alternative: Formula

    @property
    def statistic(self) -> Formula:
        """D = alternative − null."""
        return self.alternative - self.null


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


# These refuse what is known to be wrong. On a column nothing is: there such a row gets no
# certificate, and so comes back here as exact numbers.


def _whole(weights: Vector) -> Value:
    if ((whole := total(weights)) == 0) is True:
        raise InvalidInput("All weights are 0, so they give no distribution.")
    return whole


def _per_weight(formula: Formula, weights: Vector) -> Formula:
    return formula.over(_whole(weights))


def _is_known_negative(x: Value) -> bool:
    return x < 0 if isinstance(x, int) else bool(getattr(x, "is_negative", False))


def _rest(n: Value, k: Value) -> Value:
    rest = n - k
    if _is_known_negative(rest):
        raise InvalidInput(f"k is {brief(k)}, but it must be at most n = {brief(n)}.")
    return rest


# Counts n_a of m symbols, n in all


@length
def dirichlet(counts: CountVector, alpha: Alpha) -> Formula:
    """−log[Π (α_a)_n_a / (Σα)_n], from the rule (n_a + α_a)/(t + Σα)."""
    return log_rising([total_prior(alpha)], [total(counts)]) - log_rising(alpha, counts)


@length
def laplace(counts: CountVector) -> Formula:
    """−log[(m−1)! Π n_a! / (n+m−1)!], from Laplace's rule."""
    return dirichlet(counts, [1] * len(counts))


@length
def kt(counts: CountVector) -> Formula:
    """The length under Krichevsky and Trofimov's rule, where α = ½."""
    return dirichlet(counts, [HALF] * len(counts))


@length
def maximum_likelihood(counts: SeenCounts) -> Formula:
    """nH = −log Π (n_a/n)^n_a."""
    return x_log_x(total(counts)) - sum_x_log_x(counts)


@length
def nml(counts: CountVector) -> Formula:
    """nH + log C(n, m), Shtarkov's normalised maximum likelihood."""
    return maximum_likelihood(counts) + log_nml_sum(total(counts), len(counts))


@length
def entropy(weights: Weights) -> Formula:
    """H = −Σ p_a log p_a, where p is the weights over their sum."""
    return _per_weight(maximum_likelihood(weights), weights)


@length
def dirichlet_regret(counts: CountVector, alpha: Alpha) -> Formula:
    """Dirichlet's length less nH: its excess over the best i.i.d. model in hindsight."""
    return dirichlet(counts, alpha) - maximum_likelihood(counts)


@length
def laplace_regret(counts: CountVector) -> Formula:
    """Laplace's length less nH."""
    return laplace(counts) - maximum_likelihood(counts)


@length
def kt_regret(counts: CountVector) -> Formula:
    """Krichevsky and Trofimov's length less nH."""
    return kt(counts) - maximum_likelihood(counts)


@length
def kl_divergence(p: Weights, q: RivalWeights) -> Formula:
    """D(p‖q) = Σ p_a log(p_a/q_a), where each of p and q is divided by its sum."""
    cross_entropy = sum_x_log_y([total(p)], [_whole(q)]) - sum_x_log_y(p, q)
    return _per_weight(cross_entropy - maximum_likelihood(p), p)


@length
def log_multinomial(counts: SeenCounts) -> Formula:
    """log(n! / Π n_a!)."""
    return log_factorials([total(counts)]) - log_factorials(counts)


@length
def log_binomial(n: Count, k: Count) -> Formula:
    """log C(n, k)."""
    return log_multinomial([k, _rest(n, k)])


@test
def fair_coin_test(counts: TwoCounts) -> Hypotheses:
    """n bits against Laplace's rule (5.1)."""
    if len(counts) != 2:
        raise InvalidInput(f"A coin has two counts, not {len(counts)}.")
    return Hypotheses(log(2) * total(counts), laplace(counts))


# Tables of r rows and s columns


@length
def free_table(table: CountMatrix) -> Formula:
    """Laplace's rule on the rs cells (5.2)."""
    return laplace(cells(table))


@length
def independent_table(table: CountMatrix) -> Formula:
    """Row and column, each predicted from the margins of a table of ones and more (5.3)."""
    rows, columns = margins(table)
    r, s = len(rows), len(columns)
    return dirichlet(rows, [s] * r) + dirichlet(columns, [r] * s)


@test
def independence_test(table: CountMatrix) -> Hypotheses:
    """Independence against the free model."""
    return Hypotheses(independent_table(table), free_table(table))


@statistic
def g_statistic(table: CountMatrix) -> Formula:
    """G² = 2 Σ n_ij ln(n n_ij / (n_i. n_.j))."""
    rows, columns = margins(table)
    return (sum_x_log_x([total(rows)], cells(table)) - sum_x_log_x(rows, columns)) * 2


@statistic
def conditional_g_statistic(tables: CountStrata) -> Formula:
    """The sum of G² over strata."""
    return add(map(g_statistic, tables))


@length
def conditional_entropy(table: WeightTable) -> Formula:
    """H(column | row) = −Σ p_ij log(p_ij / p_i.)."""
    return _per_weight(add(map(maximum_likelihood, table)), cells(table))


@length
def mutual_information(table: WeightTable) -> Formula:
    """I(row; column), which is G²/2n nats."""
    return _per_weight(g_statistic(table) * HALF, cells(table))


# One variable of a Bayesian network, with a row for each configuration of its parents


@length
def k2(table: CountMatrix) -> Formula:
    """Laplace's rule in each row."""
    return add(map(laplace, table))


@length
def bdeu(table: CountMatrix, sample_size: Parameter = 1) -> Formula:
    """Dirichlet's rule in each row, with the sample size spread evenly over all cells."""
    alpha = [sample_size / (len(table) * len(table[0]))] * len(table[0])
    return add(dirichlet(row, alpha) for row in table)


@length
def fnml(table: CountMatrix) -> Formula:
    """Factorised NML: the NML of each row."""
    return add(map(nml, table))


@length
def qnml(table: CountMatrix) -> Formula:
    """Quotient NML: the NML of the cells less that of the row sums."""
    return nml(cells(table)) - nml(margins(table)[0])


# Real values


@length
def gaussian_length(values: RealVector) -> Formula:
    """(n/2) log(2πe σ̂²), with the mean and σ̂² = Σ (x − x̄)²/n fitted by maximum likelihood."""
    n, deviations = len(values), each(lambda x: x - values[0], values)  # Any origin will do.
    squares, drift = total(each(lambda d: d * d, deviations)), total(deviations)
    n_squared_variance = n * squares - drift * drift
    return (LOG_2PI_E + log(n_squared_variance) - log(n * n)) * (HALF * n)


ALL: list[Callable[..., Formula | Hypotheses]] = [*LENGTHS, *STATISTICS, *TESTS]
