"""Every variant seen in public code gets its verdict and its name."""

import math
from functools import partial

import mpmath
import numpy as np
import pytest

import exactmdl
from exactmdl.prediction import RULES
from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import LN2, dirichlet_nats, precisely

pytestmark = pytest.mark.usefixtures("small_budgets")
CUSTOMARY = "constant 2.865064"


def found(function, quantity, **options):
    report = check(function, quantity, **options)
    for name in filter(None, (*report.conventions, report.mistake)):
        assert name in report.explanation
    return report.verdict, ", ".join(report.conventions), report.mistake


@pytest.mark.parametrize(
    ("function", "names"),
    [
        (field.universal, CUSTOMARY),
        (partial(field.universal, c=2.865), "constant 2.865"),
        (partial(field.universal, c=2.86511), "constant 2.86511"),
        (lambda n: field.log_star(n) + 1.5186, "log constant 1.5186"),
        (lambda n: field.universal(n) * LN2, f"nats, {CUSTOMARY}"),
        (lambda n: field.universal(n + 1), f"codes n + 1, {CUSTOMARY}"),
        (lambda n: field.universal(n + 1) * LN2, f"nats, codes n + 1, {CUSTOMARY}"),
        (field.log_star, "constant left out"),
        (field.elias_delta, "Elias delta"),
    ],
)
def test_conventions_of_log_star_compose_and_can_be_declared(function, names):
    assert found(function, "universal_length") == ("convention", names, None)
    assert found(function, "universal_length", conventions=names) == ("correct", names, None)


def test_log_star_with_and_without_the_true_constant():
    assert found(partial(field.universal, c=field.C), "universal_length")[0] == "correct"
    assert found(field.log_star, "log_star")[0] == "correct"
    assert found(field.universal, "log_star") == ("convention", CUSTOMARY, None)


@pytest.mark.parametrize(("c", "breaks"), [(2.865064, True), (1, True), (2.86511, False)])
def test_a_constant_that_is_too_small_is_said_to_break_kraft(c, breaks):
    assert (
        "Kraft" in check(partial(field.universal, c=c), "universal_length").explanation
    ) is breaks


@pytest.mark.parametrize(
    ("function", "name", "n"),
    [
        (
            lambda n: field.log_star(n, math.log) + math.log(2.865064),
            "natural log at every level",
            45,
        ),
        (field.with_negative_iterate, "negative last iterate added", 19),
        (field.iterations, "number of iterations", 11),
    ],
)
def test_mistakes_in_log_star_are_named_with_where_kraft_fails(function, name, n):
    report = check(function, "universal_length")
    assert (report.verdict, report.mistake, report.conventions) == ("wrong", name, (CUSTOMARY,))
    assert f"at n = {n}," in report.broken_laws[0] + ","
    assert report.counterexample.arguments[0] <= 3


def test_a_float_logarithm_in_elias_delta_fails_below_a_power_of_two():
    report = check(partial(field.elias_delta, floor_log=lambda n: int(math.log2(n))), "elias_delta")
    assert report.verdict == "inaccurate"
    assert report.counterexample.arguments == (2**49 - 1,)


def log_multinomial(counts):
    return mpmath.loggamma(sum(counts) + 1) - sum(mpmath.loggamma(c + 1) for c in counts)


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        (dirichlet_nats, "nats"),
        (lambda counts: -dirichlet_nats(counts) / mpmath.ln2, "log-probability"),
        (lambda counts: dirichlet_nats(counts, mpmath.mpf(0.5)) / mpmath.ln2, "KT"),
        (lambda counts: -dirichlet_nats(counts, mpmath.mpf(0.5)), "nats, log-probability, KT"),
        (
            lambda counts: (dirichlet_nats(counts) - log_multinomial(counts)) / mpmath.ln2,
            "multinomial coefficient included",
        ),
    ],
)
def test_conventions_of_counts(formula, names):
    assert found(precisely(formula), "laplace") == ("convention", names, None)


def test_lgamma_cancels_on_lopsided_counts():
    report = check(lambda counts: field.lgamma_laplace(counts) * LN2, "laplace")
    assert (report.verdict, report.conventions) == ("inaccurate", ("nats",))
    assert report.regions["lopsided"].worst_ulps > 1e11
    assert "Its worst finite answer keeps no digit" in report.explanation


def test_a_running_product_underflows():
    report = check(field.running_product, "laplace", max_size=5000, max_ulps=100)
    assert report.verdict == "inaccurate"
    assert report.regions["long"].unbounded
    assert not report.regions["ordinary"].failed


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda c: field.lgamma_laplace(c) + math.lgamma(len(c)) / LN2, "(m-1)! left out"),
        (lambda c: field.lgamma_laplace([x for x in c if x] or [0]), "unseen symbols dropped"),
    ],
)
def test_a_mistake_is_named_though_its_formula_also_cancels(function, name):
    assert found(function, "laplace") == ("wrong", "", name)
    assert found(lambda c: function(c) + (c == [0, 900000]), "laplace") == ("wrong", "", None)


def test_units_confused():
    def length(counts):
        n = sum(counts)
        nats = -sum(c * math.log(c / n) for c in counts if c)
        return nats + (len(counts) - 1) / 2 * math.log2(n)

    assert found(length, "two_part_counts") == ("wrong", "", "units confused")


def switching(condition):
    return lambda n, m: (field.asymptotic_nml_sum if condition(n, m) else field.nml_sum)(n, m)


@pytest.mark.parametrize(
    ("normalizer", "region"),
    [
        (partial(field.nml_sum, cut=1e-10), "long"),
        (switching(lambda n, m: n > 1000), "long"),
    ],
)
def test_shortcuts_in_the_nml_sum_are_inaccurate(normalizer, region):
    options = {"rel_tol": 1e-12, "max_size": 2000}
    assert check(field.nml_sum, "nml_sum", **options)
    report = check(normalizer, "nml_sum", **options)
    assert report.verdict == "inaccurate"
    assert report.regions[region].failed


def test_an_asymptotic_formula_where_it_does_not_hold_is_wrong():
    report = check(switching(lambda n, m: m > 100), "nml_sum", rel_tol=1e-12, max_size=2000)
    assert (report.verdict, report.trigger) == ("wrong", "m >= 101")


def test_an_nml_sum_that_overflows_is_found():
    report = check(field.nml, "nml", regions=["many symbols"], rel_tol=1e-12)
    assert (report.verdict, report.counterexample.failure) == ("inaccurate", "returned inf")


@pytest.mark.parametrize(
    ("function", "quantity", "expected"),
    [
        (lambda n, m: math.log(field.nml_sum(n, m)), "nml_sum", ("convention", "nats", None)),
        (lambda n, m: field.nml_sum(m, n), "nml_sum", ("wrong", "", "arguments swapped")),
        (lambda n, m: field.nml_sum(n, m) if n else 0, "nml_sum", ("wrong", "", "0 for n = 0")),
        (lambda c: field.nml(c) * LN2, "nml", ("convention", "nats", None)),
        (lambda c: field.nml(c) if any(c) else -math.inf, "nml", ("wrong", "", "0 for n = 0")),
        (lambda c: field.nml(c) + 0 / sum(c), "nml", ("wrong", "", None)),
        (
            lambda c: field.nml([x for x in c if x] or [0]),
            "nml",
            ("wrong", "", "unseen symbols dropped"),
        ),
        (
            lambda c: field.nml_sum(sum(c), len(c)),
            "nml",
            ("convention", "the sum and not its log", None),
        ),
    ],
)
def test_variants_of_nml(function, quantity, expected):
    assert found(function, quantity, rel_tol=1e-12, max_size=200) == expected


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (precisely(field.precise_g), ("correct", "", None)),
        (precisely(partial(field.precise_g, yates=True)), ("convention", "Yates correction", None)),
        (
            precisely(lambda table: field.precise_g([[c or 0.5 for c in row] for row in table])),
            ("convention", "0.5 in empty cells", None),
        ),
        (partial(field.g_squared, skip_empty=False), ("wrong", "", "NaN on an empty cell")),
        (
            partial(field.g_squared, log=np.log, skip_empty=False, number=np.float64),
            ("wrong", "", "NaN on an empty cell"),
        ),
        (partial(field.g_squared, log=math.log2), ("wrong", "", "log2 in place of ln")),
        (field.g_squared, ("inaccurate", "", None)),
        (lambda table: max(0, field.g_squared(table)), ("inaccurate", "", None)),
        (partial(field.g_squared, yates=True), ("inaccurate", "Yates correction", None)),
    ],
)
def test_variants_of_g_squared(function, expected):
    assert found(function, "g_statistic") == expected


def k2(table):
    return field.family(table, 1)


def bdeu(table, sample_size=1):
    return field.family(table, mpmath.mpf(sample_size) / (len(table) * len(table[0])))


def seen_rows(table):
    return [row for row in table if any(row)]


def seen_states(table):
    return list(zip(*seen_rows(list(zip(*table, strict=True))), strict=True))


@pytest.mark.parametrize(
    ("formula", "quantity", "expected"),
    [
        (k2, "k2", ("correct", "", None)),
        (bdeu, "bdeu", ("correct", "", None)),
        (lambda t: -k2(t) * mpmath.ln2, "k2", ("convention", "nats, log-probability", None)),
        (lambda t: k2(t) + len(t) * (len(t[0]) - 1), "k2", ("convention", "structure prior", None)),
        (lambda t: k2(seen_states(t)), "k2", ("wrong", "", "unseen states dropped")),
        (lambda t, s: bdeu(seen_rows(t), s), "bdeu", ("wrong", "", "unseen parent rows dropped")),
    ],
)
def test_variants_of_network_scores(formula, quantity, expected):
    assert found(precisely(formula), quantity) == expected


def test_k2_under_the_name_of_bdeu_breaks_the_tie_of_mirror_graphs():
    report = check(lambda table, sample_size: float(k2(table)), "bdeu", max_size=100)
    assert (report.verdict, report.mistake) == ("wrong", None)
    assert "must tie" in report.broken_laws[0]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ("correct", "", None)),
        ({"weight": 0.25}, ("convention", "node weight 1/4", None)),
        ({"update_deepest": False}, ("wrong", "", "deepest level never updated")),
    ],
)
def test_variants_of_context_trees(options, expected):
    assert found(precisely(partial(field.ctw, **options)), "ctw", max_size=100) == expected


def test_a_context_tree_that_never_updates_its_leaves_breaks_kraft():
    function = precisely(partial(field.ctw, update_deepest=False))
    assert "Kraft" in check(function, "ctw", max_size=20).broken_laws[0]


def test_markov_lengths_one_at_a_time_or_all_at_once():
    def lengths(sequence, alphabet, most):
        return [field.markov(sequence, alphabet, order) * LN2 for order in range(most + 1)]

    def uncoded(sequence, alphabet, order):
        start = len(sequence[:order]) * math.log2(len(alphabet))
        return field.markov(sequence, alphabet, order) - start

    check_markov = partial(found, quantity=exactmdl.complexity.markov_complexity, abs_tol=1e-9)
    assert check_markov(field.markov) == ("correct", "", None)
    assert check_markov(lengths) == ("convention", "nats", None)
    assert check_markov(uncoded) == ("convention", "first symbols uncoded", None)


def squared_errors(y, regressors, k, skip=False):
    return float(sum(e * e for e in field.predictive_errors(y, regressors, k)[k * skip :]))


def by_numpy(y, regressors, k, ridge=0, skip=False, updated=False):
    x, y, total = np.array([[1, *row][:k] for row in regressors], float), np.array(y, float), 0
    for t in range(k * skip, len(y)):
        if ridge:
            fit = np.linalg.solve(x[:t].T @ x[:t] + ridge * np.eye(k), x[:t].T @ y[:t])
        else:
            fit = np.linalg.lstsq(x[: t + updated], y[: t + updated])[0]
        total += (y[t] - x[t] @ fit) ** 2
    return total


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (squared_errors, ("correct", "", None)),
        (partial(squared_errors, skip=True), ("convention", "skips the first k rows", None)),
        (
            partial(by_numpy, ridge=1e-7, skip=True),
            ("inaccurate", "skips the first k rows, minimum-norm start-up", None),
        ),
        (partial(by_numpy, updated=True), ("wrong", "", "error after the update")),
        (by_numpy, ("inaccurate", "minimum-norm start-up", None)),
    ],
)
def test_variants_of_predictive_least_squares(function, expected):
    assert found(function, "predictive_least_squares", max_size=20) == expected


def test_least_squares_in_fractions_is_correct():
    assert check(lambda y, rows: field.solve([[1, *row] for row in rows], y), "least_squares")


def first_best(models, weights, history):
    scores = field.masses(models, weights, history)
    return scores.index(max(scores))


def test_selection_is_compared_exactly():
    check_select = partial(found, quantity="select", max_size=100)
    assert check_select(field.select) == ("correct", "", None)
    assert check_select(first_best) == ("convention", "ties to the lowest index", None)
    report = check(partial(field.select, number=float), "select", max_size=100, abs_tol=10)
    assert report.verdict == "inaccurate"
    assert report.regions["ties"].failed and not report.regions["ordinary"].failed
    assert check(partial(field.select, number=float), "select", max_size=100, accept="rounding")


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_passes_as_itself_and_is_named_as_another(rule):
    function = partial(field.predict, rule=rule)
    other = [*RULES, *RULES][list(RULES).index(rule) + 1]
    assert found(function, rule, max_size=20) == ("correct", "", None)
    assert found(function, other, max_size=20) == ("wrong", "", f"the {rule} rule")


def test_predictions_that_do_not_sum_to_one_break_a_law():
    report = check(partial(field.predict, rule="dynamic"), "dynamic-normalized", max_size=20)
    assert report.broken_laws[0].startswith("predictions sum to 1, but")


def test_a_test_that_returns_a_bool_is_judged_on_its_decision():
    def excess(counts):
        n = sum(counts)
        return (n + 1) * math.comb(n, counts[0]) - 2**n

    check_coin = partial(found, quantity="fair_coin_test", max_size=3000)
    assert check_coin(lambda counts: excess(counts) >= 0) == ("correct", "", None)
    assert check_coin(lambda counts: excess(counts) > 0) == ("convention", "ties reject", None)
    assert check_coin(lambda counts: excess(counts) >= 0 or counts[0] == 0)[0] == "wrong"
