"""The search for inputs that the regions miss: larger errors, and the first to lose digits."""

import numpy as np

from exactmdl.filters.balls import Doubles
from exactmdl.verify.errors.evidence import Evidence
from exactmdl.verify.inputs.arguments import entry_count
from exactmdl.verify.inputs.everyday import has_everyday_parameters
from exactmdl.verify.quantities.quantity import Reading

GENERATIONS, PARENTS = 10, 8
BUDGET = 1200  # In the quantity's cost, where a small closed form is a little over 1.
DIGITS = 12, 6


def explore(evidence: Evidence, reading: Reading) -> None:
    """Try neighbours of the worst inputs, and of any others, for faults that need two things."""
    for _ in range(GENERATIONS):
        errors = evidence.errors(reading)
        with np.errstate(all="ignore"):
            worst = _highest(errors.ulps) + _highest(errors.gap / errors.envelope)
        anywhere = evidence.source.integers(0, len(evidence.inputs) - 1, PARENTS)
        parents = evidence.cheapest(worst[:1] * PARENTS + worst + anywhere)
        evidence.neighbours(parents, _affordable(evidence, parents, GENERATIONS), reading)


def _highest(scores: Doubles) -> list[int]:
    finite = np.where(np.isfinite(scores), scores, -1)
    rows: list[int] = np.argsort(-finite, kind="stable")[:PARENTS].tolist()
    return rows


def _affordable(evidence: Evidence, parents: list[int], shares: int) -> int:
    """How many inputs like these fit in one share of the budget."""
    costs = [evidence.quantity.work(evidence.inputs[row]) for row in parents]
    return int(BUDGET / shares / max(sum(costs) / len(costs), 1)) + 1


def round_down(n: int) -> int:
    """To one significant digit."""
    return n - n % int(10 ** (len(str(n)) - 1))


def digits_kept(evidence: Evidence, reading: Reading) -> dict[int, int]:
    """For 12 and 6 digits, a size up to which no input with everyday parameters lost them."""
    if evidence.judge.tolerance.decisions or evidence.space.is_sized_by_floats:
        return {}
    largest = max(case.size for case in evidence.cases)
    losses = {digits: _first_loss(evidence, reading, digits) for digits in DIGITS[::-1]}
    # Rounding errors are erratic, so stay a quarter short of the first loss that was seen.
    return {
        digits: largest if (loss := losses[digits]) is None else round_down(loss * 3 // 4)
        for digits in DIGITS
    }


def _first_loss(evidence: Evidence, reading: Reading, digits: int) -> int | None:
    """The least size at which it loses them. The shapes that lose them are tried smaller."""
    space, source = evidence.space, evidence.source

    def size_of(row: int) -> int:
        """A long list with a small sum is large too."""
        return max(evidence.cases[row].size, entry_count(evidence.inputs[row]))

    def smallest_losers() -> list[int]:
        rows = evidence.simplest(evidence.errors(reading).relative > 10.0**-digits)
        fair = (row for row in rows if has_everyday_parameters(evidence.inputs[row]))
        return sorted(fair, key=size_of)[:PARENTS]

    for _ in range(GENERATIONS if evidence.ask else 0):
        if not (rows := smallest_losers()):
            break
        size, parents = evidence.cases[rows[0]].size, evidence.cheapest(rows)
        for _ in range(_affordable(evidence, parents, 4 * GENERATIONS)):
            start = evidence.inputs[source.choice(parents)]
            if source.integer(0, 1):
                start = space.neighbour(start, source)
            evidence.row_of(space.move(start, space.n, source.integer(size // 3, size)), reading)
    rows = smallest_losers()
    return size_of(rows[0]) if rows else None
