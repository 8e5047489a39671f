"""The leaders of a race are those of the exact totals, whatever the rounding did."""

import math
import random
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np
import pytest

from exactmdl.filters.race import Race


class Table:
    """`Costs` from exact entries and their roundings. A row is infinite from where it ends."""

    def __init__(self, priors, entries, roundings, error):
        self.error, self._roundings, self._asked = error, roundings, {}
        rows = zip(priors, entries, strict=True)
        self.totals = [list(accumulate(row, initial=prior)) for prior, row in rows]

    def rounded(self, row, start, stop):
        entries = self._roundings[row][start:stop]
        return np.array(entries, np.int64 if all(abs(x) < 2**63 for x in entries) else object)

    def compare(self, a, b, times):
        assert all(s < t for s, t in pairwise([self._asked.get((a, b), 0), *times]))
        self._asked[a, b] = times[-1]
        gaps = [self.totals[a][t] - self.totals[b][t] for t in times]
        return np.array([(gap > 0) - (gap < 0) for gap in gaps])

    def leaders(self, time):
        finite = {row: totals[time] for row, totals in enumerate(self.totals) if time < len(totals)}
        return [row for row, total in finite.items() if total == min(finite.values())]


def assert_runs_exactly(race, table, stops):
    for start, stop in pairwise([0, *stops]):
        leaders = race.run(table, stop)
        expected = [table.leaders(time) for time in range(start + 1, stop + 1)]
        assert [leaders.rows[leads].tolist() for leads in leaders.leads.T] == expected
        assert leaders.first().tolist() == [rows[0] if rows else 0 for rows in expected]
        assert set(expected[-1]) <= set(race.candidates())


@pytest.mark.parametrize("size", [1, 2**60, 2**62, 2**200], ids=["1", "2^60", "2^62", "2^200"])
@pytest.mark.parametrize("error", [0, 1, 5])
def test_random_races_against_exact_totals(size, error):
    rng = random.Random(size + error)

    def rounded(x, bias):
        least, most = math.ceil(x - error), math.floor(x + error)
        return rng.choice({"down": [least], "up": [most], "either": [least, most]}[bias])

    for _ in range(100):
        # Few distinct entries make ties common, and a row may round all of its own one way.
        parts = [Fraction(rng.randrange(4), 3 if error else 1) for _ in range(3)]
        pool = [size * rng.choice([-1, 0, 1, 1]) + part for part in parts]
        steps, count = rng.randint(1, 24), rng.randint(1, 5)
        biases = rng.choices(["down", "up", "either"], k=count)
        priors = rng.choices(pool, k=count)
        lengths = [rng.choice([steps, steps, rng.randint(0, steps)]) for _ in range(count)]
        entries = [rng.choices(pool, k=length) for length in lengths]
        roundings = [[rounded(x, b) for x in row] for row, b in zip(entries, biases, strict=True)]
        race = Race(dict(enumerate(map(rounded, priors, biases))), error)
        stops = sorted({steps, *rng.choices(range(1, steps + 1), k=rng.randrange(6))})
        assert_runs_exactly(race, Table(priors, entries, roundings, error), stops)


@pytest.mark.parametrize("stops", [[6], [1, 2, 3, 4, 5, 6]], ids=["at once", "step by step"])
def test_a_widened_tie(stops):
    table = Table([0, 0], [[0] * 6] * 2, [[1] * 6, [-1] * 6], error=1)
    assert_runs_exactly(Race({0: 3, 1: -3}, 3), table, stops)


def test_a_tie_contends():
    race = Race({0: 3, 1: -3, 2: 4}, 3)  # The true totals may be 0, 0 and 1.
    assert race.candidates() == [0, 1]
    assert race.plus({0: 2, 1: -2}, 2).candidates() == [0, 1]


def test_an_error_near_64_bits():
    table = Table([0, 0], [[0, 9], [5, 0]], [[0, 9], [5, 0]], error=0)
    assert_runs_exactly(Race({0: 0, 1: 0}, 2**62 - 1), table, [2])
