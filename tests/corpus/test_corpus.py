"""The labels are true, and `verify` meets its targets on a slice of the corpus."""

import math

import pytest

from tests.corpus.__main__ import misses
from tests.corpus.grading import grade
from tests.corpus.specimens import faults, right
from tests.corpus.witnesses import Pair

FAULTS = faults("open") + faults("held_out")
STORIES = "half a log", "memo keyed", "factor 2", "returned as a float32", "first 100 rows"
SLICE = [s for s in faults("open") if any(story in s.story for story in STORIES)]
SLICE += [s for s in right() if s.base == "textbook.log_binomial"]


@pytest.mark.parametrize("specimen", FAULTS[::6], ids=str)
def test_a_fault_shows_where_and_as_its_label_says(specimen):
    shown = [witness for witness in Pair(specimen).witnesses() if witness.shows]
    assert shown
    for witness in shown:
        assert witness.value(specimen.when or "True")
        if specimen.by and math.isfinite(witness.change):
            assert witness.matches(witness.value(specimen.by))


@pytest.mark.parametrize("specimen", SLICE, ids=str)
def test_verify_misses_nothing_on_a_slice(specimen):
    assert misses(grade(specimen)) == []
