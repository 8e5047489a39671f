"""The search for larger errors: from the worst inputs so far, on a fixed budget."""

import numpy as np

from exactmdl.verify.errors.envelope import Doubles
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.inputs.arguments import Arguments, entry_count, leaves
from exactmdl.verify.inputs.axes import put, refilled
from exactmdl.verify.quantities.quantity import Reading

BUDGET = 3000  # In the quantity's cost, where a small closed form is a little over 1.
GENERATIONS, PARENTS = 25, 8


def _best(scores: Doubles, count: int) -> list[int]:
    finite = np.where(np.isfinite(scores), scores, -1)
    rows: list[int] = np.argsort(-finite, kind="stable")[:count].tolist()
    return rows


def _best_by_size(evidence: Evidence, scores: Doubles) -> list[int]:
    """The best of each binary order of size, so that a plateau does not fill all places."""
    bands: dict[int, int] = {}
    for row in _best(scores, 100 * PARENTS):
        bands.setdefault(evidence.cases[row].size.bit_length(), row)
    return list(bands.values())[: 2 * PARENTS]


def _resized(evidence: Evidence, parent: Arguments) -> Arguments:
    """The same shape at another size, which draws the rounding afresh."""
    space, source = evidence.space, evidence.source
    n, reach = space.n.of(parent), source.choice([2, 2, 64, 2**20])
    size = source.magnitude(n // min(reach, 64), max(min(n * reach, space.largest), n))
    spacing = int(2 ** (size.bit_length() - 1) * evidence.judge.epsilon)
    if spacing > 1 and source.integer(0, 1):  # Integers this close round to different floats.
        size += spacing // 2 - size % spacing + source.integer(-1, 2)
    cells = leaves(parent[0]) if space.quantity.is_summed else []
    if cells and 2 * min(cells) > max(cells) and source.integer(0, 1):
        # Counts that nearly agree keep their differences.
        step = (size - n) // len(cells)
        return put(parent, 0, refilled(parent[0], [max(cell + step, 0) for cell in cells]))
    return space.move(parent, space.n, size)


def _child(evidence: Evidence, parent: Arguments) -> Arguments:
    how = evidence.source.integer(0, 4)
    child = evidence.space.neighbour(parent, evidence.source) if how > 1 else parent
    return _resized(evidence, child) if how < 3 else child


def climb(evidence: Evidence, reading: Reading) -> None:
    """Add rows. Most descend from the largest errors in ulps, which are mostly cancellation.

    Others descend from the errors that are largest for their envelope, which may be a fault in the
    making, and the rest from anywhere, for faults that need two things at once.
    """
    source, spent = evidence.source, 0.0
    for generation in range(1, GENERATIONS + 1):
        errors = evidence.errors(reading)
        with np.errstate(all="ignore"):
            oddest = _best(errors.gap / errors.envelope, PARENTS)
        worst, banded = _best(errors.ulps, PARENTS), _best_by_size(evidence, errors.ulps)
        families = [worst[:1], worst, banded, banded, oddest, range(len(evidence.inputs))]
        while spent < BUDGET * generation / GENERATIONS:
            parent = evidence.inputs[source.choice(source.choice(families))]
            child = _child(evidence, parent)
            # A few inputs that are far longer than their parents would take the whole budget.
            is_tried = entry_count(child) <= 4 * entry_count(parent) + 16 or not source.integer(
                0, 15
            )
            spent += evidence.cost_of(child, reading) if is_tried else 0
