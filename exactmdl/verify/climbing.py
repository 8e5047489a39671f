"""The search for larger errors: from the worst inputs so far, on a fixed budget."""

import numpy as np

from exactmdl.verify.evidence import Evidence
from exactmdl.verify.quantity import Reading

BUDGET = 3000  # In the quantity's cost, where a small closed form is a little over 1.
GENERATIONS, PARENTS = 25, 8


def _best(scores: np.ndarray, count: int) -> list[int]:
    finite = np.where(np.isfinite(scores), scores, -1)
    rows: list[int] = np.argsort(-finite, kind="stable")[:count].tolist()
    return rows


def climb(evidence: Evidence, reading: Reading) -> None:
    """Add rows. Half descend from the largest errors in ulps, which are mostly cancellation.

    Others descend from the errors that are largest for their envelope, which may be a fault in the
    making, and the rest from anywhere, for faults that need two things at once.
    """
    space, source = evidence.space, evidence.source
    drawn, spent = [case.arguments for case in space.drawn], 0.0
    for generation in range(1, GENERATIONS + 1):
        errors = evidence.errors(reading)
        with np.errstate(all="ignore"):
            scores = errors.ulps, errors.gap / errors.envelope
        worst, oddest = ([evidence.inputs[r] for r in _best(s, PARENTS)] for s in scores)
        families = [worst[:1], worst, worst, oddest, drawn, evidence.inputs]
        while spent < BUDGET * generation / GENERATIONS:
            child = source.choice(source.choice(families))
            for _ in range(source.choice([1, 1, 2])):
                child = space.neighbour(child, source)
            spent += evidence.cost_of(child, reading)
