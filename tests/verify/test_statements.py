"""What a report says about a function is true of it, on functions that invite a false account."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy

from exactmdl import recipes, verify
from exactmdl.codes import kt_expansion, log_binomial
from exactmdl.verify import check
from tests.corpus import textbook
from tests.corpus.specimens import faults
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401

quick = pytest.mark.usefixtures("small_budgets")


def holds(trigger, **names):
    return trigger is None or eval(trigger, {}, names)


@pytest.mark.parametrize("seed", range(3))
def test_an_expansion_is_an_asymptotic_formula_at_every_seed(seed):
    def expanded(counts):
        return kt_expansion(counts, 1).value.bits

    def two_seen(counts):
        return len(counts) == 2 and min(counts) > 0

    report = check(expanded, "kt", where=two_seen, max_size=1000, seed=seed)
    assert (report.verdict, report.cause) == ("inaccurate", "asymptotic formula")
    assert "exactly when" not in report.explanation


def stirling_laplace(counts, terms):
    def log_gamma(x):
        series = [1 / (12 * x), -1 / (360 * x**3)][:terms]
        return (x - 0.5) * math.log(x) - x + math.log(2 * math.pi) / 2 + sum(series)

    n, m = sum(counts), len(counts)
    return (log_gamma(n + m) - math.lgamma(m) - sum(log_gamma(c + 1) for c in counts)) / math.log(2)


@quick
@pytest.mark.parametrize(("terms", "order"), [(0, 1), (1, 3)])
def test_the_order_of_stirlings_series_is_that_of_the_first_term_left_out(terms, order):
    report = check(lambda counts: stirling_laplace(counts, terms), "laplace")
    assert report.cause == "asymptotic formula"
    assert f"falls as n^-{order}." in report.explanation


@quick
@pytest.mark.parametrize("guard", [1e-10, 1e-12, 1e-8])
@pytest.mark.parametrize(
    ("factor", "conventions"), [(1, ()), (math.log(2), ("nats",))], ids=["bits", "nats"]
)
def test_a_guard_in_a_logarithm_is_an_added_constant(guard, factor, conventions):
    def entropy(counts):
        shares = [c / max(sum(counts), 1) for c in counts]
        return -factor * sum(p * math.log2(p + guard) for p in shares)

    report = check(entropy, "entropy")
    assert (report.verdict, report.cause) == ("wrong", "added constant")
    assert report.conventions == conventions


@quick
def test_a_trigger_covers_failures_of_another_shape():
    def in_int32(table):
        rows, columns = [*map(sum, table)], [*map(sum, zip(*table, strict=True))]
        n = sum(rows)
        cells = [(c, i, j) for i, row in enumerate(table) for j, c in enumerate(row) if c]
        wrapped = [(rows[i] * columns[j] + 2**31) % 2**32 - 2**31 for _, i, j in cells]
        return 2 * sum(c * math.log(c * n / e) for (c, *_), e in zip(cells, wrapped, strict=True))

    report = check(in_int32, "g_statistic")
    assert report.cause == "overflow"
    assert holds(report.trigger, table=[[33000, 0], [33000, 1]], n=66001, m=2)


@quick
def test_a_trigger_covers_failures_of_another_sign():
    def one_pass(values):
        n = len(values)
        variance = sum(x * x for x in values) / n - (sum(values) / n) ** 2
        return n / 2 * math.log2(2 * math.pi * math.e * variance)

    report = check(one_pass, "gaussian_length")
    assert (report.verdict, report.cause) == ("inaccurate", "cancellation")
    assert holds(report.trigger, values=[-1e9, -1e9 + 1, -1e9 + 3], n=3)


@quick
def test_a_decision_inverted_from_a_size_is_no_overflow():
    def inverted(counts):
        n = sum(counts)
        accepts = n <= recipes.laplace(counts)
        return accepts != (n >= 20)

    report = check(inverted, "fair_coin_test", max_size=10**4)
    assert (report.verdict, report.cause, report.trigger) == ("wrong", None, "n >= 20")


def test_a_running_sum_of_logarithms_is_no_matter_of_large_integers():
    def running(n, k):
        return sum(math.log2((n - i) / (i + 1)) for i in range(min(k, n - k)))

    report = check(running, "log_binomial", where=lambda n, k: min(k, n - k) <= 3000)
    assert (report.verdict, report.cause) == ("inaccurate", "rounding")


@quick
def test_an_argument_named_n_is_not_taken_for_the_size():
    def draw(source, size):
        n = source.integer(0, size)
        return size, n, source.integer(0, n)

    def exact(population, n, k):
        return log_binomial(population, n) + log_binomial(n, k)

    def faulty(population, n, k):
        return float(exact(population, n, k).bits) + (n >= 12)

    regions = [verify.Region("ordinary", "the formula", draw, range(3, 60))]
    names = dict.fromkeys(["population", "n", "k"], int)
    report = check(faulty, verify.Quantity("nested", exact, names, regions))
    assert (report.trigger, report.residual) == ("n >= 12", 1)


@quick
@pytest.mark.parametrize(
    ("factor", "conventions"),
    [(-1, ("log-probability",)), (sympy.log(2), ("nats",))],
    ids=["sign", "unit"],
)
def test_another_sign_or_unit_hides_no_fault(factor, conventions):
    report = check(lambda c: float(factor) * (recipes.kt(c) + math.log2(max(sum(c), 1)) / 2), "kt")
    n = sympy.Symbol("n")
    assert (report.verdict, report.conventions) == ("wrong", conventions)
    assert sympy.simplify(report.residual - factor * sympy.log(n, 2) / 2) == 0


@quick
def test_an_extra_parameter_in_bic():
    def bic(y, regressors):
        return float(verify.find("bic").reference(y, regressors)) + math.log(len(y))

    report = check(bic, "bic")
    assert report.conventions or report.residual == sympy.log(sympy.Symbol("n"))


@quick
def test_yatess_correction_is_known_for_mutual_information():
    def corrected(table):
        n = sum(map(sum, table))
        return field.g_squared(table, yates=True) / (2 * n * math.log(2)) if n else 0

    report = check(corrected, "mutual_information", max_size=10**6)
    assert "Yates" in " ".join([report.mistake or "", *report.conventions])


@quick
def test_a_rounding_error_below_0_breaks_no_law():
    report = check(lambda t: recipes.g_statistic(t) - 1e-16, "g_statistic", max_size=1000)
    assert not report.broken_laws


@quick
def test_a_result_of_0_is_called_that():
    report = check(lambda c: recipes.kt(c) if sum(c) < 500 else 0, "kt")
    assert report.explanation.startswith("It is wrong exactly when n >= 500. There it returns 0.")


@quick
def test_the_report_opens_with_short_lines_on_everyday_inputs():
    lines = str(check(textbook.laplace, "laplace")).splitlines()
    lead = " ".join(lines[1 : lines.index("")])
    assert lines[0] == "laplace: inaccurate"
    assert lead.startswith("On everyday inputs")
    assert all(words in lead for words in ("digits", "bits", "cancellation", "recipes.laplace"))
    assert max(map(len, lines[:-1])) <= 100


@quick
def test_the_everyday_errors_are_those_of_the_everyday_trials():
    report = check(textbook.dirichlet, "dirichlet")
    trials = [t for t in report.trials if t.size <= 10**6 and 1e-3 <= t.arguments[1] <= 1e3]
    assert report.everyday.inputs == len(trials) < report.inputs
    assert report.everyday.worst_absolute == max(trial.absolute for trial in trials)
    assert 0 < report.everyday.worst_relative < 1e-6


@quick
def test_a_check_can_keep_to_everyday_inputs():
    def clipped(counts, alpha):
        return recipes.dirichlet([min(c, 10**7) for c in counts], max(alpha, 1e-4))

    report = check(clipped, "dirichlet", everyday=True)
    assert report
    assert report.everyday.inputs == report.inputs
    assert not check(clipped, "dirichlet")


@quick
def test_an_answer_that_is_not_finite_makes_the_everyday_errors_infinite():
    report = check(lambda c: recipes.kt(c) if sum(c) != 35 else -np.inf, "kt", inputs=[([5, 30],)])
    assert report.everyday[2:] == (math.inf, math.inf)


def test_a_failed_sweep_shows_its_counterexample():
    report = verify.sweep(lambda c: recipes.kt(c) + Fraction(c == [3, 4]), "kt", max_size=9)
    assert "f([3, 4])" in repr(report)


def of_the_corpus(story):
    [specimen] = [s for s in faults("open") + faults("held_out") if story in s.story]
    return check(specimen.build(), specimen.quantity)


@pytest.mark.parametrize(
    ("story", "false"),
    [
        ("expected counts are kept to two decimals", "overflow"),
        ("the bound of the sum is for six digits", "Centre the data"),
        ("the floor of a float logarithm", "binary32"),
        ("never less than one bit", "ceiling"),
        ("Williams's correction is left on", "breaks a law"),
        ("the data are cast to float32", "only when"),
    ],
)
def test_an_account_that_fits_only_some_of_the_evidence_is_not_given(story, false):
    report = of_the_corpus(story)
    assert not report
    assert false not in str(report).replace("\n", " ")


@quick
@pytest.mark.parametrize("story", ["pi typed as 3.14159", "log2(e) typed as 1.4427"])
def test_a_short_constant_costs_digits(story):
    report = of_the_corpus(story)
    assert (report.verdict, report.cause) == ("inaccurate", "fewer digits")


def test_underflow_is_found_beside_cancellation():
    report = of_the_corpus("the probability of the sequence is formed before its logarithm")
    assert "due to underflow" in report.explanation
    assert "overflow" not in report.explanation


def test_another_input_is_claimed_only_where_it_has_a_value():
    report = of_the_corpus("the estimator's denominator is the binary one")
    assert "in place of alphabet, where the two can be compared." in report.explanation


def test_a_convention_with_a_wider_domain_than_its_quantity():
    report = of_the_corpus("the filter starts from the shock's covariance")
    assert report.conventions == ("conditional",)


def test_a_bound_is_not_misplaced_by_a_neighbour_that_passes():
    def odd_ones_fail(counts):
        return recipes.kt(counts) + (max(counts) > 5000 and max(counts) % 2)

    trigger = check(odd_ones_fail, "kt").trigger
    assert holds(trigger, counts=[5001, 0], n=5001, m=2)
