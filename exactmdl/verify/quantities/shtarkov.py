"""Normalised maximum likelihood, and its normalising sum."""

from collections.abc import Callable
from dataclasses import replace

from exactmdl.codes import maximum_likelihood, nml, nml_sum
from exactmdl.exact import CodeLength, Real, log, log2
from exactmdl.verify.laws import kraft_of_strings
from exactmdl.verify.quantities.counts import (
    LOPSIDED,
    MANY_SYMBOLS,
    MULTINOMIAL,
    NEVER_NEGATIVE,
    TINY,
    log_multinomial,
    of_bits,
    two_or_more,
)
from exactmdl.verify.quantity import LENGTH_CONVENTIONS, Quantity, Variant
from exactmdl.verify.sampling import ORDINARY, Region, Source, ladder

LARGEST = 10**9

# Each region keeps to one alphabet, or grows it by steps, so that a sum by brute force slows down
# by degrees.
REGIONS = (
    Region(
        ORDINARY,
        "the formula itself",
        lambda source, n: (source.split(n, source.integer(2, 4 if n < 8 else 3 if n < 10 else 2)),),
        sorted([*range(2, 13)] * 4),
    ),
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
    """The region with n and the number of symbols in place of the counts."""

    def draw(source: Source, size: int) -> tuple[int, int] | None:
        arguments = region.draw and region.draw(source, size)
        return (sum(arguments[0]), len(arguments[0])) if arguments else None

    return replace(region, draw=draw, examples=[(sum(c), len(c)) for (c,) in region.examples])


def _sum(
    n: int,
    symbols: int,
    then: Callable[[Real], Real] = Real,
    swapped: bool = False,
    empty: int = 1,
) -> Real:
    return then(nml_sum(symbols, n) if swapped else nml_sum(n, symbols) if n else Real(empty))


def _nml(
    counts: list[int],
    then: Callable[[Real], Real] = log2,
    likelihood: bool = True,
    multinomial: bool = False,
    swapped: bool = False,
    empty: int = 1,
) -> Real:
    length = maximum_likelihood(counts) if likelihood else CodeLength(bits=0)
    length -= log_multinomial(counts) if multinomial else 0
    return length.bits + _sum(sum(counts), len(counts), then, swapped, empty)


def _term(then: Callable[[Real], Real]) -> dict[str, object]:
    """The options for the likelihood plus this function of C."""
    return {"likelihood": True, "then": then}


SWAPPED = Variant("arguments swapped", "n and the number of symbols", {"swapped": True})
EMPTY = Variant("0 for n = 0", "the sum over the one empty sequence is 1", {"empty": 0})

QUANTITIES = (
    Quantity(
        "nml",
        nml,
        {"counts": list[int]},
        REGIONS,
        summary="the length of one sequence under normalised maximum likelihood, in bits",
        conventions=[
            *LENGTH_CONVENTIONS,
            MULTINOMIAL,
            Variant("regret only", "it gives log C, without the likelihood", {"likelihood": False}),
            Variant(
                "the sum and not its log", "it gives C alone", {"likelihood": False, "then": Real}
            ),
        ],
        mistakes=[
            SWAPPED,
            EMPTY,
            Variant("units confused", "log C alone is in nats", _term(log)),
            Variant("sum added", "C is added in place of log C", _term(Real)),
            Variant(
                "normaliser left out", "it is the maximum likelihood", _term(lambda c: Real(0))
            ),
        ],
        formula=_nml,
        laws=[kraft_of_strings(of_bits()), NEVER_NEGATIVE],
        domain=two_or_more,
        cancels=True,
    ),
    Quantity(
        "nml_sum",
        nml_sum,
        {"n": int, "symbols": int},
        [_of_sum(region) for region in REGIONS if region.name != LOPSIDED.name],
        summary="C, the sum of the maximum likelihoods of all sequences",
        conventions=[
            Variant("bits", "it gives log2 C", {"then": log2}),
            Variant("nats", "it gives ln C", {"then": log}),
        ],
        mistakes=[SWAPPED, EMPTY],
        formula=_sum,
        domain=lambda n, symbols: symbols >= 2,
    ),
)
