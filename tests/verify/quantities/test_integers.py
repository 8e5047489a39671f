"""The variants of the codes for integers get their verdicts and their names."""

import math
from functools import partial

import pytest

from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import LN2
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")
CUSTOMARY = "constant 2.865064"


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
