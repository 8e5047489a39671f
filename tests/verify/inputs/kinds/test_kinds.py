"""A check keeps to the kinds that were declared."""

import numpy as np
import pytest

from exactmdl.verify import Counts, Float, Integer, Sequence, Table, check
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    ("arguments", "holds"),
    [
        ({"z": Integer(-7, 10**6)}, lambda z: type(z) is int and -7 <= z <= 10**6),
        ({"z": Integer(10**8, 10**9)}, lambda z: 10**8 <= z <= 10**9),
        ({"x": Float(1e-9, 0.75)}, lambda x: type(x) is float and 1e-9 <= x <= 0.75),
        ({"x": Float(-1e200, -3)}, lambda x: -1e200 <= x <= -3),
        ({"c": Counts()}, lambda c: type(c) is list and len(c) >= 2 and min(c) >= 0),
        ({"t": Table()}, lambda t: np.ndim(t) == 2 and min(np.shape(t)) >= 2),
        ({"s": Sequence(Integer(1, 3))}, lambda s: set(s) <= {1, 2, 3}),
        ({"s": Sequence(Float(-1, 1))}, lambda s: all(abs(x) <= 1 for x in s)),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else "",
)
def test_every_input_is_of_its_kind_and_the_ends_are_tried(arguments, holds):
    [kind], seen = arguments.values(), []

    def function(value):
        seen.append(value)
        return len(repr(value)) % 3  # A fault sets off the search, which must keep to it too.

    check(function, lambda value: 1, arguments=arguments, max_size=None)
    assert len(seen) > 100
    assert all(map(holds, seen))
    if isinstance(kind, Integer | Float):
        assert {kind.low, kind.high} <= set(seen)
