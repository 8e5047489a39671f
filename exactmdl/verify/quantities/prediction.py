"""Selection and the six prediction rules, on classes of i.i.d. models.

A model is its row of probabilities. Every probability and weight is a terminating decimal.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial

from exactmdl.models import IID
from exactmdl.prediction import RULES, ModelClass, TieRule
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder
from exactmdl.verify.quantities.laws import never_negative, predictions_sum_to_one
from exactmdl.verify.quantities.quantity import Quantity, Variant

FractionList = list[Fraction]
ClassInput = tuple[list[FractionList], FractionList, list[int]]
# A row of probabilities or of weights, as a list or as a tuple.
FractionRow = Sequence[Fraction]

ARGUMENTS = {"models": list[list[Fraction]], "weights": list[Fraction], "history": list[int]}
HALVES = [Fraction(1, 2)] * 2
# Probabilities are multiples of one over these, so they are short decimals. A row needs a multiple
# for each of its entries, so wide rows take the finer one.
COARSE, FINE = 20, 1000
WIDE_HISTORY = 40  # So many symbols in a model's own proportions tend to make it the leader.
# A relative gap in doubles that is larger than this is no tie, and needs no exact comparison.
# Rounding errors are far smaller.
POSSIBLE_TIE = 1e-9
CACHED_LENGTHS = 4096  # The envelope and the features each ask for those of every input in a check.


def _class(
    models: Sequence[FractionRow],
    weights: FractionRow,
    tie: TieRule = "weight",
    equal_weights: bool = False,
) -> ModelClass:
    shares = [Fraction(1, len(weights))] * len(weights) if equal_weights else weights
    return ModelClass([IID(row) for row in models], shares, tie=tie)


def _select(
    models: list[FractionList],
    weights: FractionList,
    history: list[int],
    *,
    tie: TieRule = "weight",
    equal_weights: bool = False,
) -> int:
    return _class(models, weights, tie, equal_weights).selected_index(history)


def _predict(
    models: list[FractionList],
    weights: FractionList,
    history: list[int],
    rule: str,
    *,
    tie: TieRule = "weight",
    equal_weights: bool = False,
) -> list[Fraction]:
    return list(_class(models, weights, tie, equal_weights).predict(history, rule).values())


def _positive_row(source: Source, length: int, whole: int = COARSE) -> FractionList:
    """Draw positive multiples of 1/`whole` that sum to 1."""
    return [Fraction(part + 1, whole) for part in source.split(whole - length, length)]


def _in_proportion(row: FractionList, n: int) -> list[int]:
    """Return a list in which a symbol of probability p occurs ⌈np⌉ times."""
    return [a for a, p in enumerate(row) for _ in range(math.ceil(n * p))]


def _ordinary(source: Source, n: int) -> ClassInput:
    """Draw a small class, and a history of n symbols from one of its models."""
    symbols = source.choice([2, 2, 3])
    count = source.integer(2, 4)
    models = [_positive_row(source, symbols) for _ in range(count)]
    urn = _in_proportion(source.choice(models), COARSE)
    weights = _positive_row(source, count)
    return models, weights, [source.choice(urn) for _ in range(n)]


def _has_no_tie(models: list[FractionList], weights: FractionList, history: list[int]) -> bool:
    """Tell whether one model leads, also after any next symbol, which the hybrid rule looks at."""
    members = _class(models, weights)
    histories = [history, *([*history, a] for a in members.alphabet)]
    return all(len(members.ties(x)) == 1 for x in histories)


def _mirrored(source: Source, n: int) -> ClassInput:
    """Draw an exact tie: two mirrored coins, whose weights make up for any surplus of ones."""
    p = Fraction(source.choice([1, 2, 3, 4]), 10)
    surplus = source.integer(0, 1)
    coins = [[1 - p, p], [p, 1 - p]]
    weights = [1 - p, p] if surplus else HALVES
    order = source.shuffled([0, 1])
    history = source.shuffled([0, 1] * (n // 2) + [1] * surplus)
    return [coins[i] for i in order], [weights[i] for i in order], history


def _semimeasures(source: Source, n: int) -> ClassInput:
    models, weights, history = _ordinary(source, n)
    shares = [Fraction(source.integer(5, 9), 10) for _ in models]
    rows = [[p * share for p in row] for row, share in zip(models, shares, strict=True)]
    return rows, [w / 2 for w in weights], history


def _with_zeros(source: Source, n: int) -> ClassInput:
    models, weights, history = _ordinary(source, n)
    models[0] = source.shuffled([Fraction(1), *[Fraction(0)] * (len(models[0]) - 1)])
    return models, weights, history


def _plain_tie(source: Source, n: int) -> ClassInput:
    """Draw a tie that no rounding breaks: a model twice, no history, or two factors swapped."""
    models, _, history = _ordinary(source, n)
    p = Fraction(source.integer(1, 9), 20)
    same_model = [models[0]] * 2, HALVES, history
    no_history: ClassInput = models[:2], HALVES, []
    heavier_first = [[1 - p, p], [p, 1 - p]], [1 - p, p], [1]
    lighter_first = [[p, 1 - p], [1 - p, p]], [p, 1 - p], [1]
    return source.choice([same_model, no_history, heavier_first, lighter_first])


def _near_tie(source: Source, digits: int) -> ClassInput:
    """Draw an exact tie, and lower one weight by the share 10^−digits."""
    models, weights, history = _mirrored(source, source.integer(0, 10))
    lighter = source.integer(0, 1)
    weights[lighter] *= 1 - Fraction(1, 10**digits)
    return models, weights, history


def _wide(source: Source, width: int) -> ClassInput:
    """Draw many models or many symbols. The last of each matters."""
    count, symbols = source.choice([(width, 2), (width, 3), (3, width)])
    models = [_positive_row(source, symbols, FINE) for _ in range(count)]
    history = _in_proportion(models[-1], WIDE_HISTORY)
    return models, _positive_row(source, count, FINE), source.shuffled(history)


def _rare(source: Source, digits: int) -> ClassInput:
    """Draw a tiny probability or weight, which the history or the other model makes up for."""
    p = Fraction(source.integer(1, 9), 10**digits)
    if source.choice(["weight", "probability"]) == "probability":
        return [[1 - p, p], [1 - p / 10, p / 10]], [Fraction(1, 4), Fraction(3, 4)], [0, 1, 0]
    return [HALVES, [Fraction(1, 100), Fraction(99, 100)]], [1 - p, p], [1] * (4 * digits)


_COINS = [[Fraction(7, 10), Fraction(3, 10)], [Fraction(3, 10), Fraction(7, 10)]]
REGIONS = (
    Region(ORDINARY, "the formula itself", _ordinary, sorted([*range(16)] * 2)).where(_has_no_tie),
    Region(
        "ties",
        "rounding that breaks an exact tie or the tie rule",
        _mirrored,
        sorted([*range(0, 24, 2)] * 3),
        [(_COINS, HALVES, [0] * 5 + [1] * 5), (_COINS, HALVES, [1] * 5 + [0] * 5)],
    ),
    Region("semimeasures", "rows and weights that sum to less than 1", _semimeasures, range(12)),
    Region("zeros", "a model that the history rules out", _with_zeros, range(10)),
    Region("long", "masses that underflow", _ordinary, ladder(64, 3000)),
    Region("plain ties", "the tie rule", _plain_tie, [*range(10)] * 4, further=True),
    Region("near-ties", "a tolerance on ties", _near_tie, [*range(2, 16)] * 3, further=True),
    Region("wide", "a buffer for a few models or symbols", _wide, [*range(4, 35)], further=True),
    Region("rare", "a floor on probabilities", _rare, [*range(2, 21)] * 2, further=True),
)
TIE_CONVENTIONS = (
    Variant("ties to the lowest index", "whatever the weights", {"tie": "index"}),
    Variant("ties to the highest index", "whatever the weights", {"tie": lambda ties, n: ties[-1]}),
    Variant("ties alternate", "the lowest index at even lengths", {"tie": "alternate"}),
)
WEIGHTS_IGNORED = Variant("weights ignored", "all models count alike", {"equal_weights": True})


def _size(models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]) -> int:
    return len(history)


def _possible(models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]) -> bool:
    """Tell whether some model on two symbols or more gives the history a positive probability."""
    seen = set(history)
    return any(len(row) > max({1, *seen}) and all(row[a] for a in seen) for row in models)


@lru_cache(maxsize=CACHED_LENGTHS)
def _lengths(
    models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]
) -> list[float]:
    """Return −log₂ of each model's weighted mass, in doubles."""
    counts = Counter(history).items()
    lengths: list[float] = []
    for row, weight in zip(models, weights, strict=True):
        powers = [(weight, 1), *((row[a], count) for a, count in counts)]
        lengths.append(sum(-count * math.log2(p) if p else math.inf for p, count in powers))
    return lengths


def _length(models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]) -> float:
    return min(_lengths(models, weights, history))


def _gap(models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]) -> float:
    """Return the gap between the two shortest lengths, relative to 1 plus the shortest."""
    first, second = sorted([*_lengths(models, weights, history), math.inf])[:2]
    return (second - first) / (1 + first) if second < math.inf else math.inf


def _is_tie(models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]) -> bool:
    is_close = _gap(models, weights, history) < POSSIBLE_TIE
    return is_close and len(_class(models, weights).ties(history)) > 1


def _margin(models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]) -> float:
    """Return the leader's gap. In a tie it is 0 if rounding can break it, and infinite if not.

    Rounding cannot break a tie of the same factors in the same order, or of two factors swapped.
    """
    if not _is_tie(models, weights, history):
        return _gap(models, weights, history)
    ties = _class(models, weights).ties(history)
    products = ([weights[i], *(models[i][a] for a in history)] for i in ties)
    distinct = {tuple(sorted(factors) if len(factors) <= 2 else factors) for factors in products}
    return math.inf if len(distinct) == 1 else 0.0


def _hybrid_margin(
    models: Sequence[FractionRow], weights: FractionRow, history: Sequence[int]
) -> float:
    longer = [(*history, a) for a in range(len(models[0]))]
    return min(_margin(models, weights, x) for x in (history, *longer))


_class_quantity = partial(
    Quantity,
    arguments=ARGUMENTS,
    regions=REGIONS,
    size=_size,
    far=True,
    domain=_possible,
    terms=lambda *arguments: 1 + _length(*arguments),
    symbols=lambda models, weights, history: len(models[0]),
    features={"tie": _is_tie, "length": _length, "gap": _gap},
    cost=lambda models, weights, history: (
        3 + len(models) * (len(models[0]) + len(history) / 40) / 2
    ),
)
# The rules that select a model, and so jump at a tie, by the first word of their names.
_MARGINS = {"static": _margin, "hybrid": _hybrid_margin}


def _rule(rule: str) -> Quantity:
    margin = _MARGINS.get(rule.partition("-")[0])
    return _class_quantity(
        rule,
        partial(_predict, rule=rule),
        summary=f"ModelClass.predict by the {rule} rule, one number for each symbol",
        returns=list[float],
        conventions=TIE_CONVENTIONS if margin else (),
        mistakes=[
            WEIGHTS_IGNORED,
            *(
                Variant(f"the {other} rule", "another rule under this name", {"rule": other})
                for other in RULES
                if other != rule
            ),
        ],
        formula=partial(_predict, rule=rule),
        laws=[predictions_sum_to_one, never_negative("a prediction")],
        margin=margin,
    )


QUANTITIES = (
    _class_quantity(
        "select",
        _select,
        summary="the index, from 0, of the model that ModelClass.select takes",
        returns=int,
        conventions=TIE_CONVENTIONS,
        mistakes=[WEIGHTS_IGNORED],
        formula=_select,
        margin=_margin,
    ),
    *map(_rule, RULES),
)
