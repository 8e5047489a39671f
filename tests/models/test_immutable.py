"""A subclass that changes a built-in model gets its own answers, from every engine."""

from fractions import Fraction as F
from itertools import product

import pytest
import sympy

from exactmdl import definitions as d
from exactmdl import exact, symbolic
from exactmdl.complexity import predictive_model
from exactmdl.exact import Real, Undecided
from exactmdl.models import (
    IID,
    KT,
    NML,
    Bernoulli,
    ContextTree,
    Deterministic,
    Dirichlet,
    FiniteModel,
    FunctionModel,
    Laplace,
    Markov,
    Model,
    Product,
    ProductFormula,
    Program,
    arithmetic_coding,
    arithmetic_decode,
    arithmetic_encode,
    code_interval,
)
from exactmdl.models.immutable import is_unchanged
from exactmdl.models.protocol import BuiltInModel
from exactmdl.prediction import (
    RULES,
    ClassifierClass,
    CountableClass,
    LossTable,
    ModelClass,
    RationalBernoulli,
    decision_loss,
    example_18,
    example_19,
    example_ladder,
    expected_loss,
    normalizer_sum,
)
from exactmdl.prediction.engine import shortcuts

HALF = F(1, 2)
MODELS = [
    Bernoulli("1/3"),
    IID(["1/4", "3/4"]),
    Markov([["4/5", "1/5"], ["1/4", "3/4"]]),
    Product([["1/3", "2/3"], ["3/4", "1/4"]], period=2),
    Deterministic("01"),
    KT(2),
    Laplace(2),
    Dirichlet([1, 2], 2),
    NML(6, 2),
    ContextTree(2, 2),
    predictive_model(2, 1),
    Program(",+.]", 10),
    FunctionModel(lambda x: [F(1, 2 + sum(x)), HALF], 2),
    ProductFormula(lambda t: [F(1, t + 1), F(t, t + 1)], 2),
    ModelClass([Bernoulli("1/3"), KT(2)]).bayes_model(),
    example_18().truth,
    example_19().models.models[1],
    example_ladder(2, ratio=2, rungs=2).models.models[0],
]
HISTORIES = [x for n in range(5) for x in product((0, 1), repeat=n)]
TRUTH = Bernoulli("2/5")


def fixed(value):
    return property(lambda self: value, lambda self, other: None)


def changes(parent):
    """For each member of the protocol, what a subclass might put in its place."""
    kind = type(parent)

    def row(self, state):
        zero, one = parent.row(state)
        return F(one) / 2, F(zero) / 2 + F(one) / 4

    def step(self, state, symbol):
        return self.start if symbol else kind.step(self, self.start, symbol)

    def counting_row(self, state):
        return F(1, state[0] + 2), HALF

    def counting_step(self, state, symbol):
        return (state[0] + 1 + symbol,)

    return {
        "row": {"row": row},
        "checked_row": {"checked_row": row},
        "step": {"step": step},
        "start": {"start": fixed(parent.step(parent.start, 0))},
        "mass": {"mass": fixed(HALF)},
        "endless states": {
            "start": fixed((0,)),
            "row": counting_row,
            "step": counting_step,
        },
        "a false promise": {"row": row, "runs_user_code": lambda self: False},
    }


def subclassed(parent, members):
    model = object.__new__(type("Changed", (type(parent),), {"__module__": __name__, **members}))
    for name, value in vars(parent).items():
        setattr(model, name, value)
    return model


CHANGED = [
    pytest.param(subclassed(parent, members), id=f"{type(parent).__name__}-{name}")
    for parent in MODELS
    for name, members in changes(parent).items()
]


def test_every_built_in_model_is_tried():
    def descendants(kind):
        for child in kind.__subclasses__():
            yield from (child, *descendants(child))

    public = {kind for kind in descendants(BuiltInModel) if kind.__module__.startswith("exactmdl.")}
    tried = {kind for model in MODELS for kind in type(model).__mro__}
    assert {kind.__name__ for kind in public - tried} <= {"Tabulated", "_BySum"}


@pytest.mark.parametrize("model", CHANGED)
def test_its_own_probabilities(model):
    nu = d.semimeasure(model)
    for x in HISTORIES:
        assert model.probability(x) == nu(x) == model.code_length(x).probability
        assert tuple(model.predict(x).values()) == tuple(d.conditional(nu, (0, 1), x))


@pytest.mark.parametrize("model", CHANGED)
def test_in_a_class(model):
    models = ModelClass([model, *(Bernoulli(F(k, 11)) for k in range(1, 10))])
    plain = d.Class.of(models)
    for x in (0, 1, 1, 0, 1), (0, 0, 0, 0), (1, 0):
        assert models.selections(x) == tuple(d.selected(plain, x[:t]) for t in range(len(x) + 1))
        assert models.bayes_model().probability(x) == models.mixture(x) == d.mixture(plain, x)
        for rule in RULES:
            assert tuple(models.predict(x, rule).values()) == tuple(d.predict(plain, rule, x))


@pytest.mark.parametrize("model", CHANGED)
def test_in_an_expected_loss(model, monkeypatch):
    monkeypatch.setattr(shortcuts, "_WORTH_ARRAYS", 0)
    mu, nu = d.semimeasure(TRUTH), d.semimeasure(model)

    def total(cost):
        return sum(d.expectations(mu, (0, 1), 4, lambda x: cost(d.conditional(nu, (0, 1), x))))

    for loss in "square", "kl":
        theirs = total(lambda q, loss=loss: d.distance(loss, TRUTH.probabilities, q, exact))
        assert float(expected_loss(TRUTH, model, 4, loss=loss)) == float(theirs)
    assert normalizer_sum(TRUTH, model, 4) == total(lambda q: abs(1 - sum(q)))
    in_symbols = symbolic.expected_loss([sympy.S("3/5"), sympy.S("2/5")], model, 4)
    assert Real(in_symbols) == expected_loss(TRUTH, model, 4)
    models = ModelClass([model, TRUTH])
    for rule in "bayes", "static", "hybrid":
        theirs = d.expected_loss(d.Class.of(models), mu, rule, 4, "square", exact)
        assert float(expected_loss(TRUTH, models.predictor(rule), 4)) == float(theirs)


@pytest.mark.parametrize("model", CHANGED)
def test_in_arithmetic_coding(model, monkeypatch):
    monkeypatch.setattr(arithmetic_coding, "_SHORT", 0)
    nu = d.semimeasure(model)
    for x in filter(nu, HISTORIES[-16:]):
        low, high = code_interval(model, x)
        word = arithmetic_encode(model, x)
        assert high - low == nu(x)
        assert low <= F(int(word, 2), 2 ** len(word)) < high
        assert arithmetic_decode(model, word, len(x)) == x


@pytest.mark.parametrize("parent", MODELS, ids=lambda model: type(model).__name__)
def test_it_inherits_no_promise(parent):
    model = subclassed(parent, changes(parent)["row"])
    assert model == model != parent != model
    assert (model.never_leaks(), model.entry_range(5)) == (False, (0, 1))
    with pytest.raises(Undecided):
        model.is_factorizable()


def test_a_rule_that_forgets():
    class Last(KT):
        def step(self, state, symbol):
            return super().step(self.start, symbol)

        def probability(self, history):
            return super().probability(history)

    assert Last(2).probability("000") == F(9, 32)
    fresh = CountableClass(lambda i: (Last(2), HALF ** (i + 1)), lambda k: HALF**k)
    assert fresh.two_part("000") == F(9, 64) == fresh.two_part("000")


def test_what_counts_as_a_change():
    class Named(Bernoulli):
        def __init__(self):
            super().__init__("1/3")
            self.name = "third"

        def describe(self):
            return self.name

    class Parity(FiniteModel):
        start = 0

        def step(self, state, symbol):
            return state ^ symbol

    class Halved:
        mass = HALF

    class Mixed(Halved, Bernoulli):
        pass

    parity, rebound = Parity(2, {0: [HALF, HALF], 1: [0, 1]}), Named()
    assert Named() == Bernoulli("1/3") and parity.never_leaks()
    rebound.row = lambda state: (HALF, HALF)
    assert rebound.probability("11") == Mixed("1/2").probability("1") == F(1, 4)
    assert [*map(is_unchanged, [Named(), parity, rebound, Mixed(0)])] == [True, True, False, False]
    assert not is_unchanged(type("Own", (Model,), {"row": None, "step": None})())


def test_a_changed_loss_table_is_asked_at_every_step():
    class Fading(LossTable):
        def step(self, state, symbol):
            return state + 1

        def columns(self, state, alphabet):
            return ((F(1, state), F(1, state)),)

    assert decision_loss(TRUTH, TRUTH, 3, Fading([[1], [1]], start=1)) == F(11, 6)


@pytest.mark.parametrize("change", [object.__setattr__, lambda x, k, v: vars(x).update({k: v})])
def test_a_change_behind_setattr_is_seen(change):
    model = type("Primed", (KT,), {})(2)
    change(model, "start", (3, 0))
    assert model.probability("001") == F(7, 8) * F(9, 10) * F(1, 12)


def test_a_class_that_replaces_its_weights_is_refused():
    with pytest.raises(exact.InvalidInput, match="replaces a part of ModelClass"):
        type("Skewed", (ModelClass,), {"weights": (F(1, 9), F(8, 9))})([KT(2), Laplace(2)])


def test_a_changed_countable_class_sees_the_order_of_a_history():
    class Sticky(RationalBernoulli):
        def predict(self, history, rule):
            one = F(3, 4) if tuple(history)[-1:] == (1,) else F(1, 4)
            return {0: 1 - one, 1: one}

    assert expected_loss(Bernoulli("1/3"), Sticky().predictor("static"), 4) == F(7, 18)


def test_a_changed_table_acts_on_its_own_columns():
    class Reversed(LossTable):
        def columns(self, state, alphabet):
            return super().columns(state, alphabet)[::-1]

    assert Reversed([[0, 1], [0, 1]]).action(Bernoulli("1/3"), "") == 1


@pytest.mark.parametrize(
    "built",
    [
        Bernoulli("1/3"),
        Markov([[1, 0], [0, 1]]),
        Deterministic("01"),
        FunctionModel(lambda x: [1, 0], 2),
        KT(2),
        NML(3, 2),
        ContextTree(2, 2),
        Program(".]", 5),
        ModelClass([KT(2)]).bayes_model(),
        ModelClass([KT(2)]),
        RationalBernoulli(),
        ClassifierClass([lambda u: [1, 0]], alphabet=2),
    ],
    ids=repr,
)
def test_no_attribute_of_a_built_in_model_or_class_can_change(built):
    for name in [name for name in dir(built) if not name.startswith("_")]:
        with pytest.raises(AttributeError):
            setattr(built, name, 0)
        with pytest.raises(AttributeError):
            delattr(built, name)
