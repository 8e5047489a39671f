"""The axes of counts measure what their names say, and set it."""

import pytest

from exactmdl.verify.inputs.arguments import thawed
from exactmdl.verify.inputs.kinds import Counts, Strata, Table

VALUES = [
    (Counts(), (3, 0, 7, 3)),
    (Counts(), (1, 2)),
    (Table(), ((1, 2, 0), (4, 9, 4))),
    (Table(), ((1, 2), (2, 1))),
    (Strata(), (((1, 2), (3, 4)), ((0, 6), (7, 8)))),
]


def named(axis, value):
    result = eval(axis.name, {"x": thawed(value)})
    return set(result) if axis.role == "members" else result


@pytest.mark.parametrize(("kind", "value"), VALUES, ids=str)
def test_an_axis_reads_and_sets_the_expression_that_names_it(kind, value):
    for axis in kind.axes("x"):
        assert axis.of(value) == named(axis, value)
        if axis.to:
            assert [named(axis, axis.to(value, x)) for x in (1, 5, 40)] == [1, 5, 40]


def test_resized_counts_keep_their_proportions_and_the_largest_takes_the_rest():
    assert Counts().sized((3, 0, 7), 25) == (7, 0, 18)
    assert Table().scaled(((1, 0), (2, 3)), 10) == ((10, 10), (20, 30))
