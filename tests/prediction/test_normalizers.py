from fractions import Fraction
from functools import partial
from math import prod

from hypothesis import given

from exactmdl import definitions as d
from exactmdl.exact import limits, log
from exactmdl.models import KT, Bernoulli
from exactmdl.prediction import normalizer, normalizer_sum
from exactmdl.verify.strategies import problems, rules


@given(problem=problems(), rule=rules())
def test_normalisers_follow_their_definitions(problem, rule):
    models, truth = problem
    predictor = models.predictor(rule)
    mean = partial(d.expectations, d.semimeasure(truth), truth.alphabet, 3)

    def u(x):
        return sum(d.predict(d.Class.of(models), rule, x))

    for kind, cost in ("absolute", lambda x: abs(1 - u(x))), ("leak", lambda x: 1 - u(x)):
        assert normalizer_sum(truth, predictor, 3, kind=kind) == sum(mean(cost))
    logs = sum(mean(lambda x: abs(log(u(x)))))
    assert float(normalizer_sum(truth, predictor, 3, kind="log")) == float(logs)
    x = (1, 0, 1)
    assert normalizer(predictor, x) == prod(u(x[:t]) for t in range(4))


def test_the_rows_of_a_measure_need_no_pass(monkeypatch):
    monkeypatch.setattr(limits, "VISITS", limits.Limit("visits", 0))
    assert normalizer_sum(Bernoulli("1/3"), KT(2), 10**6) == 0
    monkeypatch.undo()
    assert normalizer_sum(Bernoulli("1/2"), Bernoulli(1), 2) == Fraction(1, 2)
