"""How a function is called. The calls that raise are among the bad inputs of `check`."""

import pytest

import exactmdl
from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


def test_an_optional_argument_may_be_left_out():
    assert check(lambda table: exactmdl.codes.bdeu(table), "bdeu", max_size=100)
    report = check(lambda table, sample_size: exactmdl.codes.bdeu(table), "bdeu", max_size=100)
    assert report.verdict == "wrong"
    binary = field.precisely(field.ctw)
    assert check(lambda sequence, depth: binary(sequence, depth), "ctw", max_size=20)
