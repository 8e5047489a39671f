"""Rows of many kinds. A test file that imports `few_rows` screens even the smallest job."""

import random
from fractions import Fraction

import pytest

from exactmdl.complexity.regression import elimination, errors, screening

ROWS = {
    "doubles": lambda rng, t: (rng.gauss(0, 1), rng.random(), rng.gauss(0, 1e6)),
    "small integers": lambda rng, t: (rng.randrange(3), rng.randrange(2), rng.randrange(3)),
    "offsets": lambda rng, t: (10**15 + rng.randrange(99), 10**17 + t, rng.random()),
    "long": lambda rng, t: (rng.getrandbits(300), -rng.getrandbits(90), rng.getrandbits(105)),
    "a late dummy": lambda rng, t: (rng.random(), int(t > 9), rng.random()),
    "nearly collinear": lambda rng, t: (rng.random(), u := rng.random(), u + rng.random() / 10**6),
}


@pytest.fixture(autouse=True)
def few_rows(monkeypatch):
    monkeypatch.setattr(errors, "_WORTH_SCREENING", 0)
    monkeypatch.setattr(elimination, "_ENTRIES", 200)
    monkeypatch.setattr(screening, "_BLOCK", 100)


def drawn(row, seed):
    rng = random.Random(seed)
    return [(Fraction(y), 1, *map(Fraction, u)) for y, *u in (row(rng, t) for t in range(40))]
