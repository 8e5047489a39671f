"""Each operation, and each way to combine formulas, means the number that its name says."""

import pytest
from flint import fmpq

from exactmdl.codes import terms
from exactmdl.codes.evaluation import real
from exactmdl.exact import log, pi


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        (terms.log_rising([3, fmpq(1, 2)], [2, 3]), log(3 * 4) + log("15/8")),
        (terms.log_factorials([0, 4, 5]), log(24 * 120)),
        (terms.sum_x_log_x([0, 2], [3]), log(2**2 * 3**3)),
        (terms.sum_x_log_y([0, 2], [0, 5]), log(25)),
        (terms.log_nml_sum(2, 2), log("5/2")),
        (terms.LOG_2PI_E, log(2 * pi) + 1),
    ],
)
def test_operations(formula, value):
    assert real(formula) == value


def test_arithmetic_leaves_its_operands_as_they_were():
    twelve, three = terms.log(12), terms.log(3)
    assert real(twelve + three) == log(36)
    assert real(twelve - three * 2) == log("4/3")
    assert real((twelve - three).over(2) * 3) == log(8)
    assert (real(twelve), real(three)) == (log(12), log(3))
