"""A slice of the campaign."""

import pytest

from tests.saved_files.grading import ADVISED, READ, graded_measurements, graded_tables
from tests.saved_files.surveys import measurements, survey


@pytest.mark.parametrize("kinds", [("from 3", "from 0"), ("words", "years"), ("decimals", "words")])
def test_a_saved_table_is_read_or_the_advice_gives_it(kinds):
    graded = list(graded_tables(survey(*kinds, seed=1), every=7))
    assert [(name, data) for name, data, grade in graded if grade not in (READ, ADVISED)] == []
    assert {grade for _, _, grade in graded} == {READ, ADVISED}


@pytest.mark.parametrize("seed", [0, 2, 3])
def test_saved_measurements_are_read_or_the_advice_gives_them(seed):
    graded = list(graded_measurements(measurements(seed), every=3))
    assert [(name, data) for name, data, grade in graded if grade not in (READ, ADVISED)] == []
    assert len(graded) > 5
