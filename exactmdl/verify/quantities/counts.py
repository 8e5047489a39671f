"""Code lengths of a sequence from its counts, and the test of a fair coin."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, TypedDict

from exactmdl import codes
from exactmdl.complexity import two_part_counts
from exactmdl.exact import LN2, CodeLength, Number, Real, log, log2, log_gamma, total
from exactmdl.verify.inputs.arguments import Arguments
from exactmdl.verify.inputs.kinds.counts import LARGEST_TOTAL
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, converted_draw, ladder
from exactmdl.verify.quantities.closed_forms import (
    NEVER_NEGATIVE,
    added_term,
    closed_form,
    edited_input,
    other_formula,
)
from exactmdl.verify.quantities.hypotheses import hypothesis_quantity, last_accepted
from exactmdl.verify.quantities.laws import kraft_of_strings
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Quantity, Variant

MOST_SYMBOLS = 308  # A published NML normaliser overflows with so many, at n = 10,000.
# A float parameter is taken only if it is exactly the decimal that it prints as.
ALPHAS = (0.5, 1.0, 2.0, 0.25, 1.5, 0.125, 10.0)
EXTREMES = (
    *(2.0**-k for k in (23, 16, 12, 8, 5)),
    *(10.0**k for k in (2, 3, 6, 9, 12, 15, 17, 18)),
)
TINY_PARAMETER = 2.0**-60  # Added to a positive count in doubles, it is lost altogether.
TINY_PARAMETER_STRIDE = 8  # It is one value, so it takes only every eighth of the ordinary sizes.


def _lopsided(source: Source, size: int) -> tuple[list[int]]:
    return (source.shuffled([size, source.integer(0, 3)]),)


def _few_symbols(source: Source, size: int) -> tuple[list[int]]:
    return (source.split(size, source.choice([2, 2, 3, 4])),)


def _many_symbols(source: Source, size: int) -> tuple[list[int]]:
    return (source.split(size, min(size, MOST_SYMBOLS)),)


ORDINARY_COUNTS = Region(
    ORDINARY,
    "the formula itself",
    _few_symbols,
    [*range(2, 20), *range(20, 120, 5)],
    [([3, 7],), ([2, 3],), ([0, 5],), ([2, 0, 1],)],
)
TINY = Region(
    "tiny",
    "an empty sequence or a single symbol",
    examples=[([0, 0],), ([0, 1],), ([1, 0],), ([0, 0, 0],), ([0, 1, 0],)],
)
LONG = Region(
    "long",
    "a product that underflows or factorials that overflow",
    _few_symbols,
    ladder(100, LARGEST_TOTAL),
    [([535, 535],), ([540, 540],)],
)
LOPSIDED = Region(
    "lopsided",
    "cancellation where one count dwarfs the other",
    _lopsided,
    ladder(40, LARGEST_TOTAL),
    [([2, 10**16 - 1],), ([0, 10**12],), ([0, 900000],), ([LARGEST_TOTAL + 2, 0],)],
)
MANY_SYMBOLS = Region(
    "many symbols",
    "overflow or a switch of method at 100 symbols",
    _many_symbols,
    ladder(5, 20000),
    [([1] * m,) for m in (99, 100, 101)],
)
REGIONS = (
    ORDINARY_COUNTS,
    TINY,
    LONG,
    LOPSIDED,
    replace(MANY_SYMBOLS, sizes=ladder(5, 1000)),
    Region(
        "wide",
        "a buffer or an index for a few hundred symbols",
        lambda source, m: (source.integers(0, 3, m),),
        [400, 600, 1030],
        further=True,
    ),
)


def counts_of_bits(*rest: object) -> Callable[[tuple[int, ...]], Arguments]:
    """Return a function that turns a bit string into an input: its counts, and then `rest`."""
    return lambda bits: ((len(bits) - sum(bits), sum(bits)), *rest)


def _two_or_more(counts: Sequence[int], *rest: object) -> bool:
    return len(counts) >= 2


def _with_values(region: Region, values: Sequence[float]) -> Region:
    """Return the region with one more argument, which takes one of these values."""
    draw = converted_draw(region, lambda source, *arguments: (*arguments, source.choice(values)))
    return replace(region, draw=draw, examples=[(*e, values[0]) for e in region.examples])


class _RegionFields(TypedDict):
    regions: list[Region]
    unstored: tuple[Region, ...]


def with_parameter(regions: Sequence[Region], values: Sequence[float]) -> _RegionFields:
    """Return the regions of a quantity with one more argument, which mostly takes these values.

    Two further regions give ordinary counts an extreme parameter.
    """
    ordinary = replace(regions[0], examples=(), further=True)
    extreme = replace(ordinary, name="parameter", targets="a prior that is clipped or that cancels")
    tiny = replace(ordinary, name="tiny parameter", sizes=ordinary.sizes[::TINY_PARAMETER_STRIDE])
    each_extreme = [(*regions[0].examples[0], value) for value in EXTREMES]
    return {
        "regions": [
            *(_with_values(region, values) for region in regions),
            replace(_with_values(extreme, EXTREMES), examples=each_extreme),
        ],
        # This float is not the decimal that it prints as, so it is not for others to read.
        "unstored": (_with_values(tiny, [TINY_PARAMETER]),),
    }


def _dirichlet(counts: list[int], alpha: Number) -> CodeLength:
    return codes.dirichlet(counts, Fraction(alpha) if isinstance(alpha, float) else alpha)


MULTINOMIAL = added_term(
    "multinomial coefficient included",
    "it codes the counts, not one sequence with them",
    lambda counts, *rest: -codes.log_multinomial(counts).bits,
)
SEEN_ONLY = edited_input(
    "unseen symbols dropped",
    "a count of 0 is left out of the alphabet",
    lambda counts: [count for count in counts if count],
)
BASE_10 = Variant("base 10", "the unit is the decimal digit", scale=LN2 / log(10), unit="digits")
counts_quantity = partial(
    closed_form, arguments={"counts": list[int]}, regions=REGIONS, domain=_two_or_more
)


def _estimator(
    code: Callable[..., CodeLength], summary: str, *others: Variant, **fields: Any
) -> Quantity:
    """Return the quantity of a sequential estimator, with `others` as further conventions."""
    usual: dict[str, Any] = {
        "mistakes": [SEEN_ONLY],
        "laws": [kraft_of_strings(counts_of_bits()), NEVER_NEGATIVE],
    }
    conventions = (*LENGTH_CONVENTIONS, *others, MULTINOMIAL)
    return counts_quantity(code, summary, conventions=conventions, **(usual | fields))


def _has_data(counts: Sequence[int]) -> bool:
    return _two_or_more(counts) and any(counts)


def _penalty(counts: list[int]) -> Real:
    return (two_part_counts(counts) - codes.maximum_likelihood(counts)).bits


def _miller_madow(counts: list[int]) -> Real:
    return Fraction(len(counts) - counts.count(0) - 1, 2 * sum(counts)) / LN2


def _binary(region: Region) -> Region:
    return replace(region, draw=lambda source, size: (source.split(size, 2),))


def _near_threshold(source: Source, size: int) -> tuple[list[int]]:
    """Draw one of the two pairs of counts between which the test changes its decision."""
    last = last_accepted(lambda k: codes.fair_coin_test([k, size - k]), size // 2, 0)
    ones = last - source.integer(0, 1)
    return ([ones, size - ones],)


QUANTITIES = (
    _estimator(
        codes.laplace,
        "the length of one sequence under Laplace's rule",
        other_formula("KT", "each count starts at 1/2, not 1", codes.kt),
        mistakes=[
            added_term(
                "(m-1)! left out", "right for two symbols only", lambda c: log_gamma(len(c)) / LN2
            ),
            SEEN_ONLY,
        ],
    ),
    _estimator(
        codes.kt,
        "the length of one sequence under Krichevsky and Trofimov's rule",
        other_formula("Laplace", "each count starts at 1, not 1/2", codes.laplace),
    ),
    _estimator(
        _dirichlet,
        "the length of one sequence when each count starts at alpha",
        arguments={"counts": list[int], "alpha": float},
        laws=[kraft_of_strings(counts_of_bits(1.0)), NEVER_NEGATIVE],
        **with_parameter(REGIONS, ALPHAS),
    ),
    _estimator(
        codes.maximum_likelihood,
        "n times the empirical entropy",
        mistakes=(),
        laws=[NEVER_NEGATIVE],
    ),
    counts_quantity(
        two_part_counts,
        "maximum_likelihood + (m - 1)/2 log n",
        mistakes=[
            added_term(
                "units confused",
                "the likelihood alone is in nats",
                lambda counts: codes.maximum_likelihood(counts).bits * (LN2 - 1),
            ),
            added_term(
                "units confused", "the penalty alone is in nats", lambda c: _penalty(c) * (LN2 - 1)
            ),
        ],
        domain=_has_data,
    ),
    counts_quantity(
        codes.entropy,
        "the entropy of the counts' proportions, for each symbol",
        conventions=[
            *LENGTH_CONVENTIONS,
            BASE_10,
            added_term("Miller-Madow", "(symbols seen - 1)/2n nats are added", _miller_madow),
            other_formula(
                "normalised",
                "it is divided by log m",
                lambda counts: codes.entropy(counts).bits / log2(len(counts)),
                unit="",
            ),
        ],
        mistakes=[
            other_formula(
                "NaN on a count of 0",
                "0 log 0 is not taken as 0",
                lambda counts: math.nan if 0 in counts else codes.entropy(counts),
            ),
            other_formula(
                "counts not normalised",
                "they are taken for probabilities",
                lambda counts: -total(c * log2(c) for c in counts if c),
            ),
        ],
        domain=_has_data,
        per_symbol=True,
    ),
    counts_quantity(codes.log_multinomial, "log of n! over the product of the counts' factorials"),
    closed_form(
        codes.log_binomial,
        "log C(n, k)",
        {"n": int, "k": int},
        [
            Region(
                ORDINARY,
                "the formula itself",
                lambda source, n: (n, source.integer(0, n)),
                [*range(2, 20), *range(20, 120, 5)],
                [(0, 0), (1, 0), (1, 1), (10, 3)],
            ),
            Region(
                "long",
                "factorials that overflow",
                lambda source, n: (n, source.integer(0, n)),
                ladder(100, LARGEST_TOTAL),
            ),
            Region(
                "lopsided",
                "cancellation where k or n - k is small",
                lambda source, n: (n, source.choice([0, 1, 2, 3, n - 2, n - 1, n])),
                ladder(40, LARGEST_TOTAL),
                [(800000, 2), (LARGEST_TOTAL + 2, 135)],
            ),
        ],
        domain=lambda n, k: k <= n,
    ),
    hypothesis_quantity(
        codes.fair_coin_test,
        {"counts": list[int]},
        [
            _binary(ORDINARY_COUNTS),
            replace(TINY, name="ties", targets="exact ties where the null stands"),
            Region(
                "threshold",
                "cancellation where the two lengths nearly agree",
                _near_threshold,
                ladder(10, 10**13),
            ),
            _binary(LONG),
            LOPSIDED,
        ],
        domain=lambda counts: len(counts) == 2,
    ),
)
