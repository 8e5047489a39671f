import hypothesis
import pytest
from hypothesis import find, given

from exactmdl import codes, verify
from exactmdl import definitions as d
from exactmdl.exact import InvalidInput
from exactmdl.models import FiniteModel, FunctionModel
from exactmdl.verify import strategies
from exactmdl.verify.strategies import problems, semimeasures
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.subjects.functions import PAIR, at_most


def loses_nothing(model):
    nu = d.semimeasure(model)
    return d.kraft_sum(nu, model.alphabet, 3) == 1


@given(problems())
def test_the_truth_is_a_measure_and_a_member(problem):
    models, truth = problem
    assert any(model is truth for model in models.models)
    assert loses_nothing(truth)


@given(problems(4, most_models=6, leaky=False, finite=True))
def test_the_options_are_kept(problem):
    models = problem.models.models
    assert problem.models.alphabet == (0, 1, 2, 3) and 2 <= len(models) <= 6
    assert all(isinstance(model, FiniteModel) and loses_nothing(model) for model in models)


def test_a_function_of_the_history_prints_its_rows():
    model = find(semimeasures(2), lambda model: isinstance(model, FunctionModel))
    rows = "[['1/2', '1/2'], ['1/2', '1/2']]"
    assert repr(model) == f"FunctionModel(lambda x: {rows}[sum(x) % 2], 2, mass='1')"


@pytest.mark.parametrize("options", [{"symbols": 0}, {"most_models": 1}])
def test_bad_options_are_refused(options):
    with pytest.raises(InvalidInput, match=next(iter(options))):
        find(problems(**options), lambda problem: True)


@pytest.mark.usefixtures("small_budgets")
def test_a_formula_has_strategies():
    quantity = verify.formula(codes.log_binomial, PAIR, where=at_most)
    n, k = hypothesis.find(strategies.inputs(quantity), lambda given: given[1] > 100)
    assert 100 < k <= n
