"""What the checks are tried on: `verify.strategies`, with a horizon and a history added."""

from typing import NamedTuple

from hypothesis import strategies as st

from exactmdl import definitions as d
from exactmdl.models import Bernoulli, Model, Product
from exactmdl.prediction import ModelClass, example_8, expected_loss
from exactmdl.verify.strategies import histories, problems

sizes = st.sampled_from([2, 3])
probabilities = st.fractions(0, 1, max_denominator=12)
counts = st.integers(0, 30) | st.integers(0, 10**18)


def grids(entries, rows, columns):
    return st.lists(
        st.lists(entries, min_size=columns, max_size=columns), min_size=rows, max_size=rows
    )


def tables(entries):
    return st.tuples(sizes, sizes).flatmap(lambda shape: grids(entries, *shape))


def counts_of(x, symbols):
    return [x.count(a) for a in range(symbols)]


def table_of(pairs, r, s):
    return [[pairs.count((i, j)) for j in range(s)] for i in range(r)]


def row(predictor, x):
    return list(predictor.predict(x).values())


def last_tied(ties, length):
    return ties[-1]


class Case(NamedTuple):
    """A class, the measure in it that is true, a horizon and a history."""

    models: ModelClass
    truth: Model
    horizon: int = 4
    x: tuple = ()

    @property
    def plain(self):
        """The class, for `definitions`."""
        return d.Class.of(self.models)

    @property
    def mu(self):
        """The truth, for `definitions`."""
        return d.semimeasure(self.truth)

    @property
    def alphabet(self):
        return self.truth.alphabet

    @property
    def w(self):
        pairs = zip(self.models.models, self.models.weights, strict=True)
        return max(w for nu, w in pairs if nu == self.truth)

    @property
    def setting(self):
        """The first arguments of the functions that give bounds."""
        return self.models, self.truth, self.horizon

    @property
    def past(self):
        """Every string before the horizon."""
        return [x for t in range(self.horizon) for x in d.strings(self.alphabet, t)]

    def expectation(self, f):
        """Σₜ E f(x<ₜ) up to the horizon."""
        return sum(d.expectations(self.mu, self.alphabet, self.horizon, f))

    def loss(self, rule, loss="square"):
        return expected_loss(self.truth, self.models.predictor(rule), self.horizon, loss=loss)


@st.composite
def cases(draw, leaky=True):
    models, truth = draw(problems(leaky=leaky))
    tie = draw(st.sampled_from([models.tie] * 3 + [last_tied]))
    horizon = 4 - draw(st.integers(0, 3))  # Hypothesis favours small numbers.
    case = Case(ModelClass(models.models, models.weights, tie=tie), truth, horizon)
    x = draw(histories(len(case.alphabet), horizon - 1))
    if draw(st.booleans()):  # Move to a tie, if there is one.
        x = next((y for y in [x, *case.past[:7]] if len(models.ties(y)) > 1), x)
    return case._replace(x=x)


FAIR = Bernoulli("1/2")
# Every loss is 0, and so is the bound ln(1/w).
ALONE = Case(ModelClass([FAIR], [1]), FAIR, x=(0, 1))
# One rival falls away at each step, which attains the sharpest bounds.
STAIRS = Case(*example_8(4), x=(1,))
# After one symbol the selected model is one that has nothing more to say.
SILENT = Case(ModelClass([FAIR, Product([["1/2", "1/2"], [0, 0]])], ["1/4", "3/4"]), FAIR, x=(0,))
