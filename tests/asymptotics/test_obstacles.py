import pytest
from sympy import factorial

from exactmdl import Undecided, prove
from exactmdl.exact import limits
from tests.asymptotics.classics import GOSPER, n


def test_the_time_limit(monkeypatch):
    monkeypatch.setattr(limits, "PROOF_SECONDS", limits.PROOF_SECONDS._replace(most=-1))
    with pytest.raises(Undecided, match=r"its limit of -1 s\. It was checked at no n"):
        prove(factorial(n) > GOSPER, n >= 1)
