"""A test of a hypothesis, in its two forms: the statistic and the decision."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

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


def last_accepted(test: Callable[[int], HypothesisTest], accepted: int, rejected: int) -> int:
    """Where the decision changes between two integers, by bisection."""
    while abs(accepted - rejected) > 1:
        middle = (accepted + rejected) // 2
        accepted, rejected = (middle, rejected) if test(middle).accepts_null else (accepted, middle)
    return accepted


def hypothesis_quantity(
    test: Callable[[Any], HypothesisTest],
    arguments: Mapping[str, Any],
    regions: Sequence[Region],
    domain: Callable[..., bool],
) -> Quantity:
    """The statistic. A function that returns a bool is judged on the decision."""

    def decide(data: Any, strict: bool = False, rejects: bool = False) -> bool:
        outcome = test(data)
        return (outcome.statistic > 0 if strict else outcome.accepts_null) != rejects

    def margin(data: Any) -> float:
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
