"""Hypothesis strategies: the inputs of the quantities, and model classes to try a conjecture on."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from itertools import cycle, islice
from operator import itemgetter
from typing import Any, TypeVar

from hypothesis import strategies as st

from exactmdl.exact import limits, read_integer
from exactmdl.models import IID, Dirichlet, FunctionModel, Markov, Model, Product
from exactmdl.prediction import RULES, TIE_RULES, Example, ModelClass
from exactmdl.verify.inputs.arguments import Arguments, frozen, thawed
from exactmdl.verify.inputs.regions import Region, Source
from exactmdl.verify.quantities import QuantityLike, find

__all__ = [
    "counts",
    "histories",
    "inputs",
    "integers",
    "loss_tables",
    "measures",
    "model_classes",
    "problems",
    "regressions",
    "rows",
    "rules",
    "semimeasures",
    "sequences",
    "tables",
]

T = TypeVar("T")
Regions = Iterable[str] | None

# Hypothesis gives up on an example that takes thousands of draws. So it makes only the first
# choices for an input, and picks a seed for the rest, from so many that a repeat is rare.
MOST_CHOICES = 400
LARGEST_SEED = 2**32

# The numbers in a model or a class are few and small. That makes ties and zeros common, which is
# where conjectures break, and keeps a counterexample short. An entry that is repeated is drawn more
# often, and Hypothesis shrinks towards the first.
LOSS_DENOMINATOR = 4
LARGEST_SHARE = 3  # A row of probabilities is in proportion to whole shares up to this.
LEAKY_MASSES_IN_HALVES = (2, 2, 2, 2, 1, 1, 0)
WEIGHT_SHARES = (1, 1, 2, 4)
MOST_TABLE_ROWS = 3  # of a model that picks its row by the time or by the history
ALPHABET_SIZES = (2, 3)  # Three symbols allow ties and zeros that two do not.
LONGEST_TIED_HISTORY = 3  # A tie must come early for a test with a short horizon to meet it.


@st.composite
def _drawn(draw: st.DrawFn, region: Region) -> Arguments | None:
    """One input of the region, for which Hypothesis makes the random choices."""
    size = draw(st.sampled_from(region.sizes))
    rest = Source.seeded(str(draw(st.integers(0, LARGEST_SEED))))
    made = 0

    def integer(low: int, high: int) -> int:
        nonlocal made
        made += 1
        return draw(st.integers(low, high)) if made <= MOST_CHOICES else rest.integer(low, high)

    return region.sample(Source(integer), size)


def inputs(quantity: QuantityLike, regions: Regions = None) -> st.SearchStrategy[tuple[Any, ...]]:
    """Tuples of a quantity's arguments, from all its regions or from those named.

    >>> import hypothesis
    >>> hypothesis.find(inputs("log_binomial", ["lopsided"]), lambda arguments: True)
    (800000, 2)
    """
    quantity = find(quantity)
    parts: list[st.SearchStrategy[Arguments | None]] = []
    for region in quantity.named_regions(regions):
        if region.examples:
            parts.append(st.sampled_from(list(map(frozen, region.examples))))
        if region.sizes:
            parts.append(_drawn(region))
    valid = st.one_of(parts).filter(lambda drawn: drawn is not None and quantity.domain(*drawn))
    return valid.map(lambda arguments: tuple(thawed(arguments)))


def integers(regions: Regions = None) -> st.SearchStrategy[int]:
    """Positive integers: the argument of `universal_length`.

    >>> import hypothesis
    >>> hypothesis.find(integers(), lambda n: True)
    1
    """
    return inputs("universal_length", regions).map(itemgetter(0))


def counts(regions: Regions = None, *, symbols: int | None = None) -> st.SearchStrategy[list[int]]:
    """Lists of counts: the argument of `laplace`. With `symbols`, each list has that many.

    >>> import hypothesis
    >>> hypothesis.find(counts(["ordinary"]), lambda counts: True)
    [3, 7]
    >>> len(hypothesis.find(counts(symbols=5), lambda counts: True))
    5
    """
    drawn = inputs("laplace", regions).map(itemgetter(0))
    if symbols is None:
        return drawn
    size = read_integer(symbols, "symbols", 1)
    limits.ALPHABET.check(size)
    return drawn.map(lambda counts: list(islice(cycle(counts), size)))


def tables(regions: Regions = None) -> st.SearchStrategy[list[list[int]]]:
    """Contingency tables: the argument of `g_statistic`.

    >>> import hypothesis
    >>> hypothesis.find(tables(), lambda table: True)
    [[4, 0], [1, 3]]
    """
    return inputs("g_statistic", regions).map(itemgetter(0))


def sequences(regions: Regions = None) -> st.SearchStrategy[tuple[str, str]]:
    """Pairs of a sequence and its alphabet.

    >>> from hypothesis import Phase, find, settings
    >>> unshrunk = settings(phases=[Phase.generate], database=None)
    >>> sequence, alphabet = find(sequences(), lambda drawn: True, settings=unshrunk)
    >>> set(sequence) <= set(alphabet)
    True
    """
    return inputs("markov_length", regions).map(itemgetter(0, 1))


def regressions(regions: Regions = None) -> st.SearchStrategy[tuple[list[int], list[list[int]]]]:
    """Pairs of a response and its rows of regressors, of full rank.

    >>> from hypothesis import Phase, find, settings
    >>> unshrunk = settings(phases=[Phase.generate], database=None)
    >>> y, regressors = find(regressions(), lambda drawn: True, settings=unshrunk)
    >>> len(y) == len(regressors)
    True
    """
    return inputs("least_squares", regions)


def model_classes(
    regions: Regions = None,
) -> st.SearchStrategy[tuple[list[list[Fraction]], list[Fraction], list[int]]]:
    """Triples of i.i.d. models as rows of probabilities, their weights, and a history.

    >>> from hypothesis import Phase, find, settings
    >>> unshrunk = settings(phases=[Phase.generate], database=None)
    >>> rows, weights, history = find(model_classes(), lambda drawn: True, settings=unshrunk)
    >>> len(rows) == len(weights)
    True
    """
    return inputs("select", regions)


def rules() -> st.SearchStrategy[str]:
    """The names of the six rules.

    >>> import hypothesis
    >>> hypothesis.find(rules(), lambda rule: rule.startswith("static-"))
    'static-normalized'
    """
    return st.sampled_from(list(RULES))


def histories(symbols: int, most: int = 6, least: int = 0) -> st.SearchStrategy[tuple[int, ...]]:
    """Tuples of the symbols 0, 1, …, of a length from `least` to `most`.

    >>> import hypothesis
    >>> hypothesis.find(histories(2), lambda x: sum(x) == 2)
    (1, 1)
    """
    symbol = st.sampled_from(range(read_integer(symbols, "symbols", minimum=1)))
    return st.lists(symbol, min_size=least, max_size=most).map(tuple)


def loss_tables(symbols: int, actions: int = 2) -> st.SearchStrategy[list[list[Fraction]]]:
    """Losses from 0 to 1, with a row for each symbol and a column for each action.

    >>> import hypothesis
    >>> hypothesis.find(loss_tables(2, actions=1), lambda table: True)
    [[Fraction(0, 1)], [Fraction(0, 1)]]
    """
    row = _lists(st.fractions(0, 1, max_denominator=LOSS_DENOMINATOR), actions, "actions")
    return _lists(row, symbols, "symbols")


def _lists(entries: st.SearchStrategy[T], size: int, name: str) -> st.SearchStrategy[list[T]]:
    """Lists of exactly this size. `name` is that of the size, for a message."""
    size = read_integer(size, name, minimum=1)
    return st.lists(entries, min_size=size, max_size=size)


@st.composite
def rows(draw: st.DrawFn, symbols: int, leaky: bool = False) -> list[Fraction]:
    """Probabilities with small denominators, zeros among them. A leaky row may sum to 0.

    >>> import hypothesis
    >>> hypothesis.find(rows(2), lambda row: True)
    [Fraction(1, 2), Fraction(1, 2)]
    """
    shares = draw(_lists(st.integers(0, LARGEST_SHARE), symbols, "symbols"))
    lost = draw(st.integers(0, LARGEST_SHARE)) if leaky else 0
    if not any(shares) and not lost:
        shares = [1] * len(shares)
    return [Fraction(share, sum(shares) + lost) for share in shares]


@st.composite
def semimeasures(draw: st.DrawFn, symbols: int, leaky: bool = True, finite: bool = False) -> Model:
    """Independent, Markov, time-varying and Dirichlet models, and functions of the whole history.

    `finite` keeps to the first three, which have finitely many states.

    >>> import hypothesis
    >>> hypothesis.find(semimeasures(2), lambda nu: True)
    IID([1/2, 1/2])
    """
    row = rows(symbols, leaky)
    mass = Fraction(draw(st.sampled_from(LEAKY_MASSES_IN_HALVES)), 2) if leaky else Fraction(1)
    kinds: list[type[Model]] = [IID, Markov, Product]
    if not finite:
        kinds += [Dirichlet, FunctionModel]
    kind = draw(st.sampled_from(kinds))
    if kind is IID:
        return IID(draw(row), mass=mass)
    if kind is Markov:
        return Markov([draw(row) for _ in range(symbols)], draw(row), mass=mass)
    if kind is Dirichlet:
        return Dirichlet([p + Fraction(1, 2) for p in draw(row)], symbols)
    table = draw(st.lists(row, min_size=2, max_size=MOST_TABLE_ROWS))
    if kind is Product:
        return Product(table, period=draw(st.integers(1, 2)), mass=mass)
    return _BySum(table, mass)


class _BySum(FunctionModel):
    """A model in which the sum of the history picks the row. Its repr shows that rule."""

    def __init__(self, table: list[list[Fraction]], mass: Fraction):
        super().__init__(partial(_row_by_sum, table), len(table[0]), mass=mass)
        self._text = str([list(map(str, row)) for row in table]) + f"[sum(x) % {len(table)}]"

    def __repr__(self) -> str:
        return f"FunctionModel(lambda x: {self._text}, {len(self.alphabet)}, mass='{self.mass}')"


def _row_by_sum(table: list[list[Fraction]], x: tuple[int, ...]) -> list[Fraction]:
    return table[sum(x) % len(table)]


def measures(symbols: int, finite: bool = False) -> st.SearchStrategy[Model]:
    """Those `semimeasures` that lose no probability.

    >>> import hypothesis
    >>> hypothesis.find(measures(2), lambda mu: True)
    IID([1/2, 1/2])
    """
    return semimeasures(symbols, leaky=False, finite=finite)


@st.composite
def problems(
    draw: st.DrawFn,
    symbols: int | None = None,
    *,
    most_models: int = 4,
    leaky: bool = True,
    finite: bool = False,
) -> Example:
    """Pairs of a `ModelClass` and a truth that is a measure and a member, on 2 or 3 symbols.

    What breaks a conjecture is common: ties, zeros, semimeasures (unless `leaky` is False), every
    tie rule, and weights that sum to less than 1. They shrink towards a few i.i.d. coins.

    >>> import hypothesis
    >>> models, truth = hypothesis.find(problems(), lambda problem: True)
    >>> models, truth
    (ModelClass([IID([1/2, 1/2]), IID([1/2, 1/2])], [1/2, 1/2]), IID([1/2, 1/2]))
    """
    size = draw(st.sampled_from(ALPHABET_SIZES)) if symbols is None else symbols
    if not finite:  # Engines take another path if all models are finite, so make that common.
        finite = not draw(st.booleans())
    truth = draw(measures(size, finite))
    rival = measures(size, finite) | semimeasures(size, leaky, finite)
    most = read_integer(most_models, "most_models", minimum=2)
    rivals = draw(st.lists(rival, min_size=1, max_size=most - 1))
    models = draw(st.permutations([truth, *rivals]))
    if draw(st.booleans()):  # All models that allow x tie there.
        x = draw(histories(size, LONGEST_TIED_HISTORY))
        probabilities = [nu.probability(x) for nu in models]
        shares = [1 / p if p else Fraction(1) for p in probabilities]
    else:
        shares = [Fraction(draw(st.sampled_from(WEIGHT_SHARES))) for _ in models]
    unused_share = draw(st.integers(0, 1))
    whole = sum(shares) + unused_share
    tie = draw(st.sampled_from(TIE_RULES))
    return Example(ModelClass(models, [share / whole for share in shares], tie=tie), truth)
