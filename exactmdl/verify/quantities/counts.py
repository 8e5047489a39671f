"""Code lengths of a sequence from its counts, and the test of a fair coin."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from exactmdl.codes import dirichlet, fair_coin_test, kt, laplace, log_binomial, maximum_likelihood
from exactmdl.exact import LN2, CodeLength, Real, log, log_gamma_sum
from exactmdl.verify.laws import kraft_of_strings, never_negative
from exactmdl.verify.quantities.hypotheses import hypothesis_quantity
from exactmdl.verify.quantity import LENGTH_CONVENTIONS, Quantity, Variant
from exactmdl.verify.sampling import ORDINARY, Region, Source, ladder

LARGEST = 10**18
# A float parameter is taken only if it is exactly the decimal that it prints as.
ALPHAS = (0.5, 1.0, 2.0, 0.25, 1.5, 0.125, 10.0)


def _lopsided(source: Source, size: int) -> tuple[list[int]]:
    return (source.shuffled([size, source.integer(0, 3)]),)


def _long(source: Source, size: int) -> tuple[list[int]]:
    return (source.split(size, source.choice([2, 2, 3, 4])),)


def _many(source: Source, size: int) -> tuple[list[int]]:
    return (source.split(size, min(size, 308)),)


ORDINARY_COUNTS = Region(
    ORDINARY,
    "the formula itself",
    lambda source, size: (source.split(size, source.choice([2, 2, 3, 4])),),
    [*range(2, 20), *range(20, 120, 5)],
    [([3, 7],), ([2, 3],), ([0, 5],), ([2, 0, 1],)],
)
TINY = Region(
    "tiny",
    "an empty sequence or a single symbol",
    examples=[([0, 0],), ([0, 1],), ([1, 0],), ([0, 0, 0],), ([0, 1, 0],)],
)
LOPSIDED = Region(
    "lopsided",
    "cancellation where one count dwarfs the other",
    _lopsided,
    ladder(40, LARGEST),
    [([2, 10**16 - 1],), ([0, 10**12],), ([0, 900000],)],
)
MANY_SYMBOLS = Region(
    "many symbols",
    "overflow or a switch of method at 100 symbols",
    _many,
    ladder(5, 20000),
    [([1] * m,) for m in (99, 100, 101)],
)
REGIONS = (
    ORDINARY_COUNTS,
    TINY,
    Region(
        "long",
        "a product that underflows or factorials that overflow",
        _long,
        ladder(100, LARGEST),
        [([535, 535],), ([540, 540],)],
    ),
    LOPSIDED,
    replace(MANY_SYMBOLS, sizes=ladder(5, 1000)),
)


def of_bits(*rest: Any) -> Callable[[tuple[int, ...]], tuple[Any, ...]]:
    """The arguments for a bit string: its counts, and then these."""
    return lambda bits: ((len(bits) - sum(bits), sum(bits)), *rest)


def two_or_more(counts: Sequence[int], *rest: Any) -> bool:
    return len(counts) >= 2


def with_parameter(regions: Sequence[Region], values: Sequence[float]) -> list[Region]:
    """The regions with one more argument, which is drawn from the values."""

    def draw(region: Region, source: Source, size: int) -> tuple[Any, ...] | None:
        arguments = region.draw and region.draw(source, size)
        return (*arguments, source.choice(values)) if arguments else None

    return [
        replace(
            region,
            draw=partial(draw, region),
            examples=[(*example, values[0]) for example in region.examples],
        )
        for region in regions
    ]


def log_multinomial(counts: Sequence[int]) -> CodeLength:
    return CodeLength(nats=log_gamma_sum([(sum(counts) + 1, 1), *((c + 1, -1) for c in counts)]))


def _counts(
    counts: list[int],
    *rest: Any,
    code: Callable[..., CodeLength],
    multinomial: bool = False,
    prior_left_out: bool = False,
    seen_only: bool = False,
) -> CodeLength:
    counts = [count for count in counts if count or not seen_only]
    length = code(counts, *rest) - (log_multinomial(counts) if multinomial else 0)
    return length + (CodeLength(nats=log_gamma_sum([(len(counts), 1)])) if prior_left_out else 0)


MULTINOMIAL = Variant(
    "multinomial coefficient included",
    "it codes the counts, not one sequence with them",
    {"multinomial": True},
)
SEEN_ONLY = Variant(
    "unseen symbols dropped", "a count of 0 is left out of the alphabet", {"seen_only": True}
)
NEVER_NEGATIVE = never_negative("a length")


def _estimator(
    code: Callable[..., CodeLength],
    summary: str,
    *others: Variant,
    mistakes: Sequence[Variant] = (SEEN_ONLY,),
) -> Quantity:
    return Quantity(
        code.__name__,
        code,
        {"counts": list[int]},
        REGIONS,
        summary=f"{summary}, in bits",
        conventions=(*LENGTH_CONVENTIONS, *others, MULTINOMIAL),
        mistakes=mistakes,
        formula=partial(_counts, code=code),
        laws=[kraft_of_strings(of_bits()), NEVER_NEGATIVE],
        domain=two_or_more,
        cancels=True,
    )


def two_part_counts(
    counts: list[int], likelihood: Real | int = 1, penalty: Real | int = 1
) -> CodeLength:
    """−log(maximum likelihood) + (k/2) log n for k = m − 1. The factors put a term in nats."""
    cost = log(max(sum(counts), 1)) * Fraction(len(counts) - 1, 2)
    return CodeLength(nats=maximum_likelihood(counts).nats * likelihood + cost * penalty)


def _binary(region: Region) -> Region:
    return replace(region, draw=lambda source, size: (source.split(size, 2),))


def _near_threshold(source: Source, size: int) -> tuple[list[int]]:
    """One of the two counts between which the decision changes, found by bisection."""
    low, high = 0, size // 2
    while high - low > 1:
        middle = (low + high) // 2
        accepted = fair_coin_test([middle, size - middle]).accepts_null
        low, high = (low, middle) if accepted else (middle, high)
    ones = source.choice([low, high])
    return ([ones, size - ones],)


QUANTITIES = (
    _estimator(
        laplace,
        "the length of one sequence under Laplace's rule",
        Variant("KT", "each count starts at 1/2, not 1", {"code": kt}),
        mistakes=[
            Variant("(m-1)! left out", "right for two symbols only", {"prior_left_out": True}),
            SEEN_ONLY,
        ],
    ),
    _estimator(
        kt,
        "the length of one sequence under Krichevsky and Trofimov's rule",
        Variant("Laplace", "each count starts at 1, not 1/2", {"code": laplace}),
    ),
    replace(
        _estimator(dirichlet, "the length of one sequence when each count starts at alpha"),
        arguments={"counts": list[int], "alpha": float},
        regions=with_parameter(REGIONS, ALPHAS),
        laws=[kraft_of_strings(of_bits(1.0)), NEVER_NEGATIVE],
    ),
    replace(
        _estimator(maximum_likelihood, "n times the empirical entropy", mistakes=()),
        laws=[NEVER_NEGATIVE],
    ),
    Quantity(
        "two_part_counts",
        two_part_counts,
        {"counts": list[int]},
        REGIONS,
        summary="maximum_likelihood + (m - 1)/2 log n, in bits",
        conventions=LENGTH_CONVENTIONS,
        mistakes=[
            Variant("units confused", "the likelihood alone is in nats", {"likelihood": LN2}),
            Variant("units confused", "the penalty alone is in nats", {"penalty": LN2}),
        ],
        formula=two_part_counts,
        laws=[NEVER_NEGATIVE],
        domain=lambda counts: two_or_more(counts) and any(counts),
        cancels=True,
    ),
    Quantity(
        "log_binomial",
        log_binomial,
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
                ladder(100, LARGEST),
            ),
            Region(
                "lopsided",
                "cancellation where k or n - k is small",
                lambda source, n: (n, source.choice([0, 1, 2, 3, n - 2, n - 1, n])),
                ladder(40, LARGEST),
                [(800000, 2)],
            ),
        ],
        summary="log C(n, k), in bits",
        conventions=LENGTH_CONVENTIONS,
        laws=[NEVER_NEGATIVE],
        cancels=True,
    ),
    hypothesis_quantity(
        fair_coin_test,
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
            _binary(REGIONS[2]),
            LOPSIDED,
        ],
        domain=lambda counts: len(counts) == 2,
    ),
)
