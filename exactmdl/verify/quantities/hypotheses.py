"""A test of a hypothesis, in its two forms: the statistic and the decision."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from exactmdl.codes import HypothesisTest
from exactmdl.verify.inputs.arguments import frozen, leaves
from exactmdl.verify.inputs.regions import Region
from exactmdl.verify.quantities.quantity import (
    NATS,
    NEGATED,
    Quantity,
    Variant,
    plain_cost,
    total_size,
)

T = TypeVar("T")


def last_accepted(test: Callable[[int], HypothesisTest], accepted: int, rejected: int) -> int:
    """Bisect from an integer whose null is accepted to one whose null is rejected.

    Return the accepted one of the two neighbours between which the decision changes.
    """
    while abs(accepted - rejected) > 1:
        middle = (accepted + rejected) // 2
        if test(middle).accepts_null:
            accepted = middle
        else:
            rejected = middle
    return accepted


def hypothesis_quantity(
    test: Callable[[T], HypothesisTest],
    arguments: Mapping[str, type],
    regions: Sequence[Region],
    domain: Callable[..., bool],
) -> Quantity:
    """Return the quantity of the test's statistic.

    Its other form is the decision, on which a function that returns a bool is judged.
    """

    def decide(data: T, strict: bool = False, rejects: bool = False) -> bool:
        outcome = test(data)
        accepts = outcome.statistic > 0 if strict else outcome.accepts_null
        return not accepts if rejects else accepts

    def margin(data: T) -> float:
        """Return the statistic as a share of the lengths compared, which are near n log n."""
        n = total_size(frozen(data)) + len(leaves(frozen(data)))
        return abs(float(test(data).statistic.bits)) / (n * math.log2(n + 1))

    # A tie that rounding breaks is lost accuracy, so no tie may be ordinary.
    regions = [
        regions[0].where(lambda data: domain(data) and test(data).statistic != 0),
        *regions[1:],
    ]
    statistic = Quantity(
        test.__name__,
        test,
        arguments,
        regions,
        summary="the alternative's length less the null's, in bits",
        conventions=[NATS, replace(NEGATED, name="null less alternative")],
        domain=domain,
        bulk=test.__name__,
        far=True,
    )
    decision = replace(
        statistic,
        name=f"{test.__name__}.accepts_null",
        reference=decide,
        summary="whether the null's length is at most the alternative's",
        returns=bool,
        conventions=[
            Variant("ties reject", "the null must be strictly shorter", {"strict": True}),
            Variant("true rejects", "it tells whether the null is rejected", {"rejects": True}),
        ],
        formula=decide,
        bulk=None,
        margin=margin,
        features={"tie": lambda data: test(data).statistic == 0},
        cost=lambda data: 2 * plain_cost(data),
    )
    return replace(statistic, forms=[decision])
