"""Up to which size an inaccurate function keeps 12 digits, and 6."""

import numpy as np

from exactmdl.verify.errors.evidence import FIRST, Evidence
from exactmdl.verify.quantities.quantity import Reading

DIGITS = 12, 6
BUDGET, ROUNDS = 400, 8  # For each, in the quantity's cost.


def round_down(n: int) -> int:
    """To one significant digit."""
    return n - n % int(10 ** (len(str(n)) - 1))


def _first_loss(evidence: Evidence, reading: Reading, digits: int) -> int | None:
    """The least size at which it loses them. The shapes that lose them are tried smaller."""
    space, source, spent = evidence.space, evidence.source, 0.0
    for turn in range(1, ROUNDS + 2) if evidence.ask else [ROUNDS + 1]:
        rows = evidence.simplest(evidence.errors(reading).relative > 10.0**-digits)[:FIRST]
        cases = sorted((evidence.cases[row] for row in rows), key=lambda case: case.size)[:6]
        while cases and turn <= ROUNDS and spent < BUDGET * turn / ROUNDS:
            start = source.choice(cases).arguments
            if source.integer(0, 1):
                start = space.neighbour(start, source)
            smaller = space.move(start, space.n, source.integer(cases[0].size // 3, cases[0].size))
            spent += evidence.cost_of(smaller, reading)
    return cases[0].size if cases else None


@np.errstate(all="ignore")
def digits_kept(evidence: Evidence, reading: Reading) -> dict[int, int]:
    """For each number of digits, a size up to which no input that was tried lost them."""
    if evidence.judge.tolerance.decisions:
        return {}
    largest = max(case.size for case in evidence.cases)
    losses = {digits: _first_loss(evidence, reading, digits) for digits in DIGITS[::-1]}
    # Rounding errors are erratic, so stay a quarter short of the first loss that was seen.
    return {
        d: largest if losses[d] is None else round_down((losses[d] or 0) * 3 // 4) for d in DIGITS
    }
