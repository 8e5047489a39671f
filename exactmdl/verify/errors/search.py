"""The search for inputs that the regions miss: larger errors, and the first to lose digits.

It is evolutionary. Each generation changes a few *parents*, the best inputs so far, at random.
"""

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.inputs.arguments import entry_count
from exactmdl.verify.inputs.everyday import has_everyday_parameters
from exactmdl.verify.quantities.quantity import Reading

# More generations climb further from the drawn inputs, and more parents climb in more places.
# Both spread the same budget more thinly.
GENERATIONS = 10
PARENTS = 8
# In the quantity's cost, where a small closed form is a little over 1. It allows about a thousand
# calls. More would find larger errors, and would slow every check.
BUDGET = 1200
DIGITS = 12, 6  # Nearly all the digits of a double, and about those of a binary32.
# A search for the first loss of digits gets 1/4 of the budget. Its result is only approximate.
LOSS_SEARCH_PARTS = 4
# It shrinks an input by up to this factor in one step. A longer step mostly overshoots.
MOST_SHRINKING = 3


def explore(evidence: Evidence, reading: Reading) -> None:
    """Try neighbours of the worst inputs, and of any others, for faults that need two things."""
    for _ in range(GENERATIONS):
        errors = evidence.errors(reading)
        with np.errstate(all="ignore"):
            worst = _highest(errors.ulps) + _highest(errors.gap / errors.envelope)
        anywhere = evidence.source.integers(0, len(evidence.inputs) - 1, PARENTS)
        # The very worst is listed many times, so that it is drawn more often.
        parents = evidence.cheapest(worst[:1] * PARENTS + worst + anywhere)
        evidence.neighbours(parents, _affordable(evidence, parents, GENERATIONS), reading)


def _highest(scores: Doubles) -> list[int]:
    """Return the rows with the highest finite scores."""
    finite = np.where(np.isfinite(scores), scores, -1)
    rows: list[int] = np.argsort(-finite, kind="stable")[:PARENTS].tolist()
    return rows


def _affordable(evidence: Evidence, parents: list[int], parts: int) -> int:
    """Return how many inputs like these fit in one of so many equal parts of the budget."""
    costs = [evidence.quantity.work(evidence.inputs[row]) for row in parents]
    return int(BUDGET / parts / max(sum(costs) / len(costs), 1)) + 1


def round_down(n: int) -> int:
    """Round down to one significant digit."""
    return n - n % int(10 ** (len(str(n)) - 1))


def digits_kept(evidence: Evidence, reading: Reading) -> dict[int, int]:
    """Map 12 and 6 digits to a size up to which no input with everyday parameters lost them."""
    if evidence.judge.tolerance.decisions or evidence.space.is_sized_by_floats:
        return {}
    largest = max(case.size for case in evidence.cases)
    sizes = dict.fromkeys(DIGITS, largest)
    for digits in sorted(DIGITS):
        loss = _first_loss(evidence, reading, digits)
        if loss is not None:
            # Rounding errors are erratic, so stay a quarter short of the first loss that was seen.
            sizes[digits] = round_down(loss * 3 // 4)
    return sizes


def _first_loss(evidence: Evidence, reading: Reading, digits: int) -> int | None:
    """Return the least size at which the function is seen to keep fewer than so many digits."""

    def size_of(row: int) -> int:
        """A long list with a small sum counts as large too."""
        return max(evidence.cases[row].size, entry_count(evidence.inputs[row]))

    def smallest_with_loss() -> list[int]:
        rows = evidence.simplest(evidence.errors(reading).relative > 10.0**-digits)
        everyday = (row for row in rows if has_everyday_parameters(evidence.inputs[row]))
        return sorted(everyday, key=size_of)[:PARENTS]

    rows = smallest_with_loss()
    if not rows:
        return None
    if evidence.ask:
        for _ in range(GENERATIONS):
            _try_smaller(evidence, reading, rows)
            rows = smallest_with_loss()
    return size_of(rows[0])


def _try_smaller(evidence: Evidence, reading: Reading, rows: list[int]) -> None:
    """Try inputs in the shapes of these rows, at sizes up to that of the first."""
    space, source = evidence.space, evidence.source
    size = evidence.cases[rows[0]].size
    parents = evidence.cheapest(rows)
    for _ in range(_affordable(evidence, parents, LOSS_SEARCH_PARTS * GENERATIONS)):
        start = evidence.inputs[source.choice(parents)]
        if source.integer(0, 1):
            start = space.neighbour(start, source)
        smaller = source.integer(size // MOST_SHRINKING, size)
        evidence.row_of(space.move(start, space.n, smaller), reading)
