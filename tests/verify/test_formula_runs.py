"""A formula of one's own in sweeps, baselines, programs, vectors and strategies."""

import json
import math
import sys
from fractions import Fraction
from importlib.resources import files

import hypothesis
import jsonschema
import mpmath
import numpy as np
import pytest

from exactmdl import InvalidInput, codes, recipes, verify
from exactmdl.exact import log
from exactmdl.verify import Counts, Float, Integer, Sequence, check, strategies
from tests.verify import formulas
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")
PAIR = {"n": Integer(0, 10**9), "k": Integer(0, 10**9)}


def at_most(n, k):
    return k <= n


def by_gammas(n, k):
    return formulas.log_choose(n, k) / math.log(2)


def test_a_sweep_tries_every_combination():
    arguments = {"n": Integer(0, 60), "k": Integer(0, 60)}
    options = {"arguments": arguments, "accept": "rounding"}
    report = verify.sweep(by_gammas, codes.log_binomial, where=at_most, **options)
    assert (report.verdict, report.inputs, report.refused) == ("correct", 61 * 62 // 2, 0)
    report = verify.sweep(by_gammas, codes.log_binomial, **options)
    assert (report.inputs, report.refused) == (61 * 62 // 2, 61 * 60 // 2)
    report = verify.sweep(
        lambda n, k: by_gammas(n, k) + ((n, k) == (47, 5)), codes.log_binomial, **options
    )
    assert (report.verdict, report.counterexample.arguments) == ("wrong", (47, 5))


def test_a_sweep_holds_any_argument_fixed_and_lists_any_kind():
    def seen_by(arguments, **options):
        seen = set()
        verify.sweep(
            lambda *a: seen.add(repr(a)) or 1, lambda *a: 1, arguments=arguments, **options
        )
        return seen

    arguments = {"alpha": Float(0, 1), "c": Counts(), "d": Integer(-1, 1)}
    assert seen_by(arguments, parameters={"alpha": 0.1}, max_size=3) == {
        repr((0.1, [a, b], d)) for a in range(4) for b in range(4 - a) for d in (-1, 0, 1)
    }
    words = [[], [5], [6], [5, 5], [5, 6], [6, 5], [6, 6]]
    assert seen_by({"s": Sequence(Integer(5, 6))}, max_size=2) == {repr((w,)) for w in words}
    assert len(seen_by({"s": Sequence(Integer(5, 9))}, max_size=2)) == 1 + 5 + 25
    assert len(seen_by({"s": Sequence(Integer(5, 9))}, max_size=2, symbols=3)) == 1 + 3 + 9


def test_a_sweep_takes_a_parameter_whole_and_states_its_domain():
    arguments = {"s": Sequence(), "m": Integer(1, 40)}
    report = verify.sweep(lambda s, m: min(m, 29), lambda s, m: m, arguments=arguments, max_size=3)
    assert (report.verdict, report.inputs) == ("wrong", 15 * 40)
    assert "s of up to 3 entries from 0 to 1, m from 1 to 40" in report.explanation


def test_a_vectorized_sweep():
    arguments = {"a": Integer(1, 40), "b": Integer(-3, 3)}
    report = verify.sweep(np.multiply, lambda a, b: a * b, arguments=arguments, vectorized=True)
    assert (report.verdict, report.inputs) == ("correct", 280)


def test_assertions_and_baselines(tmp_path):
    path, options = tmp_path / "errors.json", {"arguments": PAIR, "where": at_most}
    verify.assert_correct(recipes.log_binomial, codes.log_binomial, **options)
    verify.save_baseline(check(by_gammas, codes.log_binomial, **options), path)
    verify.assert_no_worse(by_gammas, codes.log_binomial, path, **options)
    assert verify.Baseline(path, codes.log_binomial, arguments=PAIR).compare(recipes.log_binomial)
    with pytest.raises(AssertionError, match="less accurate"):
        verify.assert_no_worse(
            lambda n, k: np.float32(by_gammas(n, k)), codes.log_binomial, path, **options
        )
    with pytest.raises(InvalidInput, match="it has the arguments"):
        verify.Baseline(path, codes.log_binomial, arguments={"N": PAIR["n"], "K": PAIR["k"]})


def test_a_program_gets_each_float_in_full():
    script = "while True: print(float(input()).hex(), flush=True)"
    command, arguments = [sys.executable, "-c", script], {"x": Float(-1e30, 1e30)}
    assert verify.check_program(command, lambda x: x, arguments=arguments, max_ulps=0)


@pytest.mark.parametrize("reference", [lambda x: log(x), lambda x: mpmath.log(x)])
def test_vectors_are_right_and_come_back_as_results(reference):
    arguments = {"x": Float(1e-3, 1e3)}
    text = verify.vectors(reference, arguments=arguments)
    assert text == verify.vectors(reference, arguments=arguments)
    document = json.loads(text)
    schema = json.loads((files("exactmdl.verify") / "vectors.schema.json").read_text())
    jsonschema.validate(document, schema)
    assert ("certified" in document) == ("mpmath" in reference.__code__.co_names)
    for case in document["cases"]:
        x = float(case["inputs"]["x"])
        assert Fraction(case["inputs"]["x"]) == x
        assert case["decimal"] == f"{log(x):.39e}"
        case["result"] = case["hex"]
    rows = verify.read_results(json.dumps(document), reference, arguments=arguments).rows
    assert verify.check_results(rows, reference, arguments=arguments, max_ulps=0)


def test_a_formula_has_strategies():
    quantity = verify.formula(codes.log_binomial, PAIR, where=at_most)
    n, k = hypothesis.find(strategies.inputs(quantity), lambda given: given[1] > 100)
    assert 100 < k <= n
