"""Small cases in which the awkward things are common: ties, leaks, zeros and a third symbol."""

from fractions import Fraction
from typing import NamedTuple

from hypothesis import strategies as st

from exactmdl.models import IID, Bernoulli, Markov, Model, Product
from exactmdl.prediction import TIE_RULES, ModelClass, example_8

sizes = st.sampled_from([2, 3])
horizons = st.integers(1, 4)
probabilities = st.fractions(0, 1, max_denominator=12)
counts = st.integers(0, 30) | st.integers(0, 10**18)


def histories(symbols, most=6, least=0):
    return st.lists(st.integers(0, symbols - 1), min_size=least, max_size=most).map(tuple)


def grids(entries, rows, columns):
    return st.lists(
        st.lists(entries, min_size=columns, max_size=columns), min_size=rows, max_size=rows
    )


def tables(entries):
    return st.tuples(sizes, sizes).flatmap(lambda shape: grids(entries, *shape))


@st.composite
def rows(draw, symbols, leaky=False):
    """Probabilities with small denominators. A leaky row may sum to less than 1, and even to 0."""
    cells = symbols + leaky
    shares = draw(st.lists(st.integers(0, 3), min_size=cells, max_size=cells))
    if not any(shares):
        shares = [1] * symbols
    return [Fraction(share, sum(shares)) for share in shares[:symbols]]


@st.composite
def semimeasures(draw, symbols, leaky=True):
    """An independent, a Markov or a time-varying model. If not leaky, it is a measure."""
    row = rows(symbols, leaky)
    mass = draw(st.sampled_from([1, 1, "1/2"])) if leaky else 1
    kind = draw(st.sampled_from([IID, Markov, Product]))
    if kind is IID:
        return IID(draw(row), mass=mass)
    if kind is Markov:
        return Markov([draw(row) for _ in range(symbols)], draw(row), mass=mass)
    return Product(draw(st.lists(row, min_size=2, max_size=3)), mass=mass)


def measures(symbols):
    return semimeasures(symbols, leaky=False)


def last_tied(ties, length):
    return ties[-1]


class Case(NamedTuple):
    """A class, the measure in it that is true, a horizon and a history."""

    models: ModelClass
    truth: Model
    horizon: int = 4
    x: tuple = ()

    @property
    def w(self):
        pairs = zip(self.models.models, self.models.weights, strict=True)
        return max(w for nu, w in pairs if nu == self.truth)

    @property
    def symbols(self):
        return len(self.truth.alphabet)

    @property
    def setting(self):
        """The first arguments of the functions that give bounds."""
        return self.models, self.truth, self.horizon


@st.composite
def cases(draw, leaky=True):
    symbols = draw(sizes)
    truth = draw(measures(symbols))
    rivals = st.booleans().flatmap(lambda leaks: semimeasures(symbols, leaky and leaks))
    models = draw(st.permutations([truth, *draw(st.lists(rivals, min_size=1, max_size=3))]))
    horizon = 5 - draw(horizons)  # Hypothesis favours small numbers, and we want long horizons.
    x = draw(histories(symbols, horizon - 1))
    if draw(st.booleans()):
        shares = [draw(st.sampled_from([1, 1, 2, 4])) for _ in models]
    else:  # All models that allow x tie there.
        shares = [1 / (nu.probability(x) or Fraction(1)) for nu in models]
    whole = sum(shares) + draw(st.integers(0, 1))
    tie = draw(st.sampled_from([*TIE_RULES, last_tied]))
    weighted = ModelClass(models, [Fraction(share, whole) for share in shares], tie=tie)
    return Case(weighted, truth, horizon, x)


FAIR = Bernoulli("1/2")
# Every loss is 0, and so is the bound ln(1/w).
ALONE = Case(ModelClass([FAIR], [1]), FAIR, x=(0, 1))
# One rival falls away at each step, which attains the sharpest bounds.
STAIRS = Case(*example_8(4), x=(1,))
# After one symbol the selected model is one that has nothing more to say.
SILENT = Case(ModelClass([FAIR, Product([["1/2", "1/2"], [0, 0]])], ["1/4", "3/4"]), FAIR, x=(0,))
