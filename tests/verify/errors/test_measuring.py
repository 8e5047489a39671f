"""Errors in bulk are those of the exact comparison, row by row."""

import math
import random
from itertools import product

import numpy as np
import pytest

import exactmdl
from exactmdl import verify
from exactmdl.exact import Real
from exactmdl.filters.balls import Ball
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.subjects.answers import read_answer
from tests.truth import points

BULK = [quantity for quantity in verify.all_quantities() if quantity.bulk]


def stepped(x, steps, format):
    x = np.dtype(format.replace("binary", "float")).type(x)
    for _ in range(abs(steps)):
        x = np.nextafter(x, math.copysign(math.inf, steps), dtype=x.dtype)
    return float(x)


@pytest.mark.parametrize("quantity", BULK, ids=lambda quantity: quantity.name)
def test_bulk_errors_agree_with_exact_ones(quantity, monkeypatch):
    monkeypatch.setattr(verify.errors.enclosures, "BULK_ROWS", 2)
    rng = random.Random(quantity.name)
    format, max_ulps = rng.choice(["binary64", "binary32"]), rng.choice([0, 1, 4])
    reading = rng.choice([r for r in quantity.readings() if not any(v.options for v in r)])
    judge = Judge(quantity, read_tolerance(format, max_ulps, 0, 0))
    drawn = quantity.drawn(0, quantity.regions, verify.quantities.quantity.EVERYWHERE)
    inputs = [case.arguments for case in drawn[:: len(drawn) // 40]]
    exact = [judge.exact(arguments, reading) for arguments in inputs]
    steps = (rng.choice([0, 0, -1, 1, -4, 4, 5, -9]) for _ in inputs)
    answers = [
        read_answer(stepped(x.numbers[0].to_float(format), next(steps), format)) for x in exact
    ]
    errors = judge.errors(inputs, answers, reading)
    assert errors.passed.tolist() == list(map(judge.tolerance.passes, answers, exact))
    for bound, answer, value in zip(errors.ulps, answers, exact, strict=True):
        assert 0 <= bound - judge.tolerance.error(answer, value).ulps + 1e-300 < 0.01


def assert_doubles_judge_rightly(returned, exact, max_ulps=0, abs_tol=0, decisions=False):
    """Unless they leave it in doubt, their verdict and bounds hold at each end of both balls."""
    judge = Judge(BULK[0], read_tolerance("binary64", max_ulps, 0, abs_tol))
    tolerance = judge.tolerance = judge.tolerance._replace(decisions=decisions)
    balls = [Ball(*np.array(triple, float)[:, None]) for triple in (returned, exact)]
    errors = judge._compare(*balls)
    for sides in product([-1, 1], repeat=2) if not np.isnan(errors.ulps[0]) else ():
        answer, value = (read_answer(Real(*x)) for x in map(points, balls, sides))
        assert errors.close[0] == tolerance.passes(answer, value)
        assert errors.absolute[0] >= tolerance.error(answer, value).absolute
        assert errors.ulps[0] >= tolerance.error(answer, value).ulps


THIRD, ULP = 1 / 3, 2.0**-54
# The returned and the exact number as (high, low, radius), and the tolerance.
CLOSE_CALLS = {
    "the highs round": ((1, 0, 0), (-THIRD * 2.0**-80, 0, 0), {}),
    "the lows round": ((THIRD, 2.0**-60, 0), (THIRD, -(2.0**-130), 0), {"max_ulps": 1}),
    "the answer is wide": ((THIRD + ULP, 0, 2.0**-80), (THIRD, 0, 0), {"max_ulps": 2}),
    "the value is wide": ((THIRD + ULP, 0, 0), (THIRD, 0, 2.0**-80), {"max_ulps": 2}),
    "the tolerance rounds up": ((THIRD, 0, 0.1), (THIRD, 0, 0), {"abs_tol": "0.1"}),
    "it may just pass": ((THIRD + ULP, 0, 0), (THIRD, -(2.0**-90), 2.0**-80), {"max_ulps": 1}),
    "either binade": ((1 + 2.0**-52, 0, 0), (1, 0, 2.0**-80), {"max_ulps": 1.5}),
    "a decision": ((THIRD, 0, 0), (THIRD, 0, 2.0**-80), {"decisions": True}),
}


@pytest.mark.parametrize("case", CLOSE_CALLS)
def test_doubles_decide_no_close_call_wrongly(case):
    returned, exact, tolerance = CLOSE_CALLS[case]
    assert_doubles_judge_rightly(returned, exact, **tolerance)


def test_results_in_bulk_evaluate_few_values_one_by_one(monkeypatch):
    counts = np.random.default_rng(0).integers(0, 10**6, (3000, 2))
    rows = [((c,), x) for c, x in zip(counts, exactmdl.arrays.kt(counts), strict=True)]
    rows[1234] = (rows[1234][0], rows[1234][1] * (1 + 2e-15))
    calls, evaluate = [], verify.Quantity.evaluate
    monkeypatch.setattr(verify.Quantity, "evaluate", lambda *a: calls.append(a) or evaluate(*a))
    report = verify.check_results(rows, "kt")
    assert (report.verdict, report.inputs) == ("inaccurate", 3000)
    assert report.counterexample.arguments == (counts[1234].tolist(),)
    assert len(calls) == len(set(calls)) < 300


def test_values_past_the_range_of_doubles_are_compared_exactly():
    value = exactmdl.codes.nml_sum(10**4, 400)
    assert verify.check_results([((10**4, 400), value.enclosure(80)[0])], "nml_sum")
    assert not verify.check_results([((10**4, 400), 1.7e308)], "nml_sum", accept="rounding")


def test_a_subnormal_tolerance_is_not_rounded_up():
    results = [(([0, 0],), 5e-324)]
    assert not verify.check_results(results, "kt", max_ulps=0, abs_tol="3e-324")
