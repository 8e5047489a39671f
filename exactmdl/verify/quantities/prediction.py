"""Selection and the six prediction rules, on classes of i.i.d. models.

A model is its row of probabilities. Every probability and weight is a terminating decimal.
"""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from exactmdl.models import IID
from exactmdl.prediction import RULES, ModelClass, TieRule
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, ladder
from exactmdl.verify.quantities.laws import never_negative, predictions_sum_to_one
from exactmdl.verify.quantities.quantity import Quantity, Variant

FractionList = list[Fraction]
ClassInput = tuple[list[FractionList], FractionList, list[int]]

ARGUMENTS = {"models": list[list[Fraction]], "weights": list[Fraction], "history": list[int]}
HALVES = [Fraction(1, 2)] * 2


def _class(
    models: list[FractionList],
    weights: FractionList,
    tie: TieRule = "weight",
    equal_weights: bool = False,
) -> ModelClass:
    shares = [Fraction(1, len(weights))] * len(weights) if equal_weights else weights
    return ModelClass([IID(row) for row in models], shares, tie=tie)


def _select(
    models: list[FractionList], weights: FractionList, history: list[int], **options: Any
) -> int:
    return _class(models, weights, **options).selected_index(history)


def _predict(
    models: list[FractionList], weights: FractionList, history: list[int], rule: str, **options: Any
) -> list[Fraction]:
    return list(_class(models, weights, **options).predict(history, rule).values())


def _positive_row(source: Source, length: int, whole: int = 20) -> FractionList:
    return [Fraction(part + 1, whole) for part in source.split(whole - length, length)]


def _any(source: Source, n: int) -> ClassInput:
    symbols, count = source.choice([2, 2, 3]), source.integer(2, 4)
    models = [_positive_row(source, symbols) for _ in range(count)]
    bag = [a for a, p in enumerate(source.choice(models)) for _ in range(int(20 * p))]
    return models, _positive_row(source, count), [source.choice(bag) for _ in range(n)]


def _has_no_tie(models: list[FractionList], weights: FractionList, history: list[int]) -> bool:
    """Now, and after any one more symbol, which the hybrid rule looks at."""
    members = _class(models, weights)
    histories = [history, *([*history, a] for a in members.alphabet)]
    return all(len(members.ties(x)) == 1 for x in histories)


def _mirrored(source: Source, n: int) -> ClassInput:
    """Two mirrored coins, whose weights make up for any surplus of ones."""
    p = Fraction(source.choice([1, 2, 3, 4]), 10)
    surplus = source.integer(0, 1)
    members = [
        ([1 - p, p], 1 - p if surplus else HALVES[0]),
        ([p, 1 - p], p if surplus else HALVES[0]),
    ]
    models, weights = zip(*source.shuffled(members), strict=True)
    return list(models), list(weights), source.shuffled([0, 1] * (n // 2) + [1] * surplus)


def _leaking(source: Source, n: int) -> ClassInput:
    models, weights, history = _any(source, n)
    shares = [Fraction(source.integer(5, 9), 10) for _ in models]
    rows = [[p * share for p in row] for row, share in zip(models, shares, strict=True)]
    return rows, [w / 2 for w in weights], history


def _with_zeros(source: Source, n: int) -> ClassInput:
    models, weights, history = _any(source, n)
    models[0] = source.shuffled([Fraction(1), *[Fraction(0)] * (len(models[0]) - 1)])
    return models, weights, history


def _plain_tie(source: Source, n: int) -> ClassInput:
    """Ties that no rounding breaks: a model twice, no history, or one symbol and two factors."""
    models, _, history = _any(source, n)
    p = Fraction(source.integer(1, 9), 20)
    mirrored = [[1 - p, p], [p, 1 - p]], [1 - p, p], [1]
    turned = [[p, 1 - p], [1 - p, p]], [p, 1 - p], [1]
    return source.choice(
        [([models[0]] * 2, HALVES, history), (models[:2], HALVES, []), mirrored, turned]
    )


def _near_tie(source: Source, digits: int) -> ClassInput:
    models, weights, history = _mirrored(source, source.integer(0, 10))
    lighter = source.integer(0, 1)
    weights = [w * (1 - Fraction(i == lighter, 10**digits)) for i, w in enumerate(weights)]
    return models, weights, history


def _wide(source: Source, width: int) -> ClassInput:
    """Many models or many symbols. The last of each matters."""
    count, symbols = source.choice([(width, 2), (width, 3), (3, width)])
    models = [_positive_row(source, symbols, 1000) for _ in range(count)]
    history = [a for a, p in enumerate(models[-1]) for _ in range(math.ceil(40 * p))]
    return models, _positive_row(source, count, 1000), source.shuffled(history)


def _rare(source: Source, digits: int) -> ClassInput:
    """A tiny probability or weight, which the history or the other model makes up for."""
    p = Fraction(source.integer(1, 9), 10**digits)
    if source.integer(0, 1):
        return [[1 - p, p], [1 - p / 10, p / 10]], [Fraction(1, 4), Fraction(3, 4)], [0, 1, 0]
    return [HALVES, [Fraction(1, 100), Fraction(99, 100)]], [1 - p, p], [1] * (4 * digits)


_COINS = [[Fraction(7, 10), Fraction(3, 10)], [Fraction(3, 10), Fraction(7, 10)]]
REGIONS = (
    Region(ORDINARY, "the formula itself", _any, sorted([*range(16)] * 2)).where(_has_no_tie),
    Region(
        "ties",
        "rounding that breaks an exact tie or the tie rule",
        _mirrored,
        sorted([*range(0, 24, 2)] * 3),
        [(_COINS, HALVES, [0] * 5 + [1] * 5), (_COINS, HALVES, [1] * 5 + [0] * 5)],
    ),
    Region("semimeasures", "rows and weights that sum to less than 1", _leaking, range(12)),
    Region("zeros", "a model that the history rules out", _with_zeros, range(10)),
    Region("long", "masses that underflow", _any, ladder(64, 3000)),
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


def _size(models: Any, weights: Any, history: Sequence[int]) -> int:
    return len(history)


def _possible(models: Sequence[Sequence[Fraction]], weights: Any, history: Sequence[int]) -> bool:
    """Whether some model on two symbols or more gives the history a positive probability."""
    seen = set(history)
    return any(len(row) > max({1, *seen}) and all(row[a] for a in seen) for row in models)


@lru_cache(maxsize=4096)
def _lengths(models: Any, weights: Any, history: Any) -> list[float]:
    """−log₂ of each weighted mass, in doubles."""
    counts = Counter(history).items()
    factors = (
        [(w, 1), *((row[a], c) for a, c in counts)] for row, w in zip(models, weights, strict=True)
    )
    return [sum(-c * math.log2(p) if p else math.inf for p, c in member) for member in factors]


def _length(models: Any, weights: Any, history: Any) -> float:
    return min(_lengths(models, weights, history))


def _gap(models: Any, weights: Any, history: Any) -> float:
    first, second = sorted([*_lengths(models, weights, history), math.inf])[:2]
    return (second - first) / (1 + first) if second < math.inf else math.inf


def _is_tie(models: Any, weights: Any, history: Any) -> bool:
    return _gap(models, weights, history) < 1e-9 and len(_class(models, weights).ties(history)) > 1


def _margin(models: Any, weights: Any, history: Any) -> float:
    """The leader's gap. Rounding cannot part masses that are one product or one pair."""
    if not _is_tie(models, weights, history):
        return _gap(models, weights, history)
    ties = _class(models, weights).ties(history)
    products = ([weights[i], *(models[i][a] for a in history)] for i in ties)
    distinct = {tuple(sorted(factors) if len(factors) <= 2 else factors) for factors in products}
    return math.inf if len(distinct) == 1 else 0.0


def _hybrid_margin(models: Any, weights: Any, history: Any) -> float:
    longer = [(*history, a) for a in range(len(models[0]))]
    return min(_margin(models, weights, x) for x in (history, *longer))


COMMON: dict[str, Any] = {
    "size": _size,
    "far": True,
    "domain": _possible,
    "terms": lambda *arguments: 1 + _length(*arguments),
    "symbols": lambda models, weights, history: len(models[0]),
    "features": {"tie": _is_tie, "length": _length, "gap": _gap},
    "cost": lambda models, weights, history: (
        3 + len(models) * (len(models[0]) + len(history) / 40) / 2
    ),
}


def _rule(rule: str) -> Quantity:
    return Quantity(
        rule,
        partial(_predict, rule=rule),
        ARGUMENTS,
        REGIONS,
        summary=f"ModelClass.predict by the {rule} rule, one number for each symbol",
        returns=list[float],
        conventions=TIE_CONVENTIONS if rule.startswith(("static", "hybrid")) else (),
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
        margin={"static": _margin, "hybrid": _hybrid_margin}.get(rule.partition("-")[0]),
        **COMMON,
    )


QUANTITIES = (
    Quantity(
        "select",
        _select,
        ARGUMENTS,
        REGIONS,
        summary="the index, from 0, of the model that ModelClass.select takes",
        returns=int,
        conventions=TIE_CONVENTIONS,
        mistakes=[WEIGHTS_IGNORED],
        formula=_select,
        margin=_margin,
        **COMMON,
    ),
    *map(_rule, RULES),
)
