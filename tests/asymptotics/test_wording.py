import pytest
import sympy
from sympy import log

from exactmdl import InvalidInput, prove
from tests.asymptotics.classics import n


def test_numbers_that_python_refuses_to_print():
    result = prove(n < 10**5000)
    assert str(result).startswith("False at n = 10^5000: n < (10^5000)")
    assert "10^5000" in result._repr_markdown_()
    with pytest.raises(InvalidInput, match="no finite real value"):
        prove(log(n / sympy.Integer(3) ** 10_000) < n)
