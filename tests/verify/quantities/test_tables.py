"""The variants of G² get their verdicts and their names."""

import math
from functools import partial

import numpy as np
import pytest

from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import precisely
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (precisely(field.precise_g), ("correct", "", None)),
        (precisely(partial(field.precise_g, yates=True)), ("convention", "Yates correction", None)),
        (
            precisely(lambda table: field.precise_g([[c or 0.5 for c in row] for row in table])),
            ("convention", "0.5 in empty cells", None),
        ),
        (partial(field.g_squared, skip_empty=False), ("wrong", "", "NaN on an empty cell")),
        (
            partial(field.g_squared, log=np.log, skip_empty=False, number=np.float64),
            ("wrong", "", "NaN on an empty cell"),
        ),
        (partial(field.g_squared, log=math.log2), ("wrong", "", "log2 in place of ln")),
        (field.g_squared, ("inaccurate", "", None)),
        (lambda table: max(0, field.g_squared(table)), ("inaccurate", "", None)),
        (partial(field.g_squared, yates=True), ("inaccurate", "Yates correction", None)),
    ],
)
def test_variants_of_g_squared(function, expected):
    assert found(function, "g_statistic") == expected
