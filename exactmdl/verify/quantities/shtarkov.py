"""Normalised maximum likelihood, and its normalising sum."""

import math
from collections.abc import Callable
from dataclasses import replace

from exactmdl.codes import maximum_likelihood, nml, nml_sum
from exactmdl.exact import Real, log, log2
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, converted_draw, ladder
from exactmdl.verify.quantities.closed_forms import NEVER_NEGATIVE, other_formula
from exactmdl.verify.quantities.counts import (
    LOPSIDED,
    MANY_SYMBOLS,
    MULTINOMIAL,
    SEEN_ONLY,
    TINY,
    counts_of_bits,
    counts_quantity,
)
from exactmdl.verify.quantities.laws import kraft_of_strings
from exactmdl.verify.quantities.quantity import (
    ENTRIES_PER_COST,
    LENGTH_CONVENTIONS,
    Quantity,
    Variant,
)

LARGEST = 10**9  # The usual sum has n terms, so code that is linear in n gives out about here.
SERIES_FROM = 2 * 10**5  # From this n on, the reference is charged a series of fixed length.


def _ordinary(source: Source, n: int) -> tuple[list[int]]:
    """Draw counts with few enough symbols for a sum over all mⁿ sequences: at most 20,000."""
    if n < 8:
        most = 4
    elif n < 10:
        most = 3
    else:
        most = 2
    return (source.split(n, source.integer(2, most)),)


# Each region keeps to one alphabet, or grows it by steps, so that a sum by brute force slows down
# by degrees.
REGIONS = (
    Region(ORDINARY, "the formula itself", _ordinary, sorted([*range(2, 13)] * 4)),
    TINY,
    Region(
        "long",
        "a series cut short or a switch to an asymptotic formula at n = 1000",
        lambda source, n: (source.split(n, 2),),
        ladder(12, LARGEST),
        [([300, n - 300],) for n in (999, 1000, 1001)],
    ),
    Region(
        "four symbols",
        "error that grows in the recurrence over symbols",
        lambda source, n: (source.split(n, 4),),
        ladder(6, 10**6),
    ),
    replace(LOPSIDED, sizes=ladder(12, LARGEST), examples=()),
    replace(MANY_SYMBOLS, examples=[*MANY_SYMBOLS.examples, ([9693, *[1] * 307],)]),
)


def _of_sum(region: Region) -> Region:
    """Return the region with n and the number of symbols in place of the counts."""
    draw = converted_draw(region, lambda source, counts: (sum(counts), len(counts)))
    return replace(region, draw=draw, examples=[(sum(c), len(c)) for (c,) in region.examples])


def _sum(
    n: int,
    symbols: int,
    then: Callable[[Real], Real] = Real,
    swapped: bool = False,
    empty: int = 1,
) -> Real:
    """Return `then` of C(n, symbols), with `empty` for C where n is 0."""
    if swapped:
        return then(nml_sum(symbols, n))
    if n == 0:
        return then(Real(empty))
    return then(nml_sum(n, symbols))


def sum_cost(n: int, symbols: int) -> float:
    """Estimate the work of C(n, m): some √n terms, until a series takes over, and m steps."""
    binary = math.sqrt(n) / 20 if n < SERIES_FROM else 4
    return 1 + symbols / ENTRIES_PER_COST + binary


def _with_sum(name: str, meaning: str, term: Callable[[int, int], Real | int]) -> Variant:
    """Return the variant of NML with this function of n and m in place of log C."""
    return other_formula(name, meaning, lambda c: maximum_likelihood(c).bits + term(sum(c), len(c)))


def _sum_alone(counts: list[int]) -> Real:
    return nml_sum(sum(counts), len(counts))


SWAPPED = Variant("arguments swapped", "n and the number of symbols", {"swapped": True})
EMPTY = Variant("0 for n = 0", "the sum over the one empty sequence is 1", {"empty": 0})

QUANTITIES = (
    counts_quantity(
        nml,
        "the length of one sequence under normalised maximum likelihood",
        regions=REGIONS,
        conventions=[
            *LENGTH_CONVENTIONS,
            MULTINOMIAL,
            other_formula(
                "regret only",
                "it gives log C, without the likelihood",
                lambda c: log2(_sum_alone(c)),
            ),
            other_formula("the sum and not its log", "it gives C alone", _sum_alone, unit=""),
        ],
        mistakes=[
            _with_sum(SWAPPED.name, SWAPPED.meaning, lambda n, m: _sum(n, m, log2, swapped=True)),
            _with_sum(EMPTY.name, EMPTY.meaning, lambda n, m: _sum(n, m, log2, empty=0)),
            _with_sum("units confused", "log C alone is in nats", lambda n, m: _sum(n, m, log)),
            _with_sum("sum added", "C is added in place of log C", _sum),
            _with_sum("normaliser left out", "it is the maximum likelihood", lambda n, m: 0),
            SEEN_ONLY,
        ],
        laws=[kraft_of_strings(counts_of_bits()), NEVER_NEGATIVE],
        cost=lambda counts: sum_cost(sum(counts), len(counts)),
    ),
    Quantity(
        "nml_sum",
        nml_sum,
        {"n": int, "symbols": int},
        [_of_sum(region) for region in REGIONS if region.name != LOPSIDED.name],
        summary="C, the sum of the maximum likelihoods of all sequences",
        conventions=[
            Variant("bits", "it gives log2 C", {"then": log2}, unit="bits"),
            Variant("nats", "it gives ln C", {"then": log}, unit="nats"),
        ],
        mistakes=[SWAPPED, EMPTY],
        formula=_sum,
        domain=lambda n, symbols: symbols >= 2,
        symbols=lambda n, symbols: symbols,
        # Its n terms are often the exponentials of log-gammas, and its recurrence has m steps.
        condition=lambda n, symbols: symbols + n * math.log2(n + 1),
        cancels=False,
        cost=sum_cost,
        far=True,
    ),
)
