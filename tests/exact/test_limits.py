import math

import pytest

import exactmdl as mdl
from exactmdl import Real, TooLarge
from exactmdl.exact import exp, log, sqrt, total
from exactmdl.exact.limits import Limit


@pytest.mark.parametrize(
    "question",
    [
        lambda: total(exp(-mdl.laplace([k, k]).nats) for k in range(3000, 3200)).as_fraction(),
        lambda: total(map(sqrt, range(200))) * sqrt(3**20_001),
        lambda: mdl.dirichlet(range(200), "1e-5000").bits + 1,
    ],
)
def test_many_long_numbers_meet_the_limit_together(question, monkeypatch):
    question()
    monkeypatch.setattr("exactmdl.exact.limits.FORM_BITS", Limit("bits", 10**6))
    with pytest.raises(TooLarge, match="Too many bits"):
        question()


@pytest.mark.parametrize(
    "question",
    [
        lambda: format(log(3), ".1000000000f"),
        lambda: log(3).to_decimal(10**9),
        lambda: log(3).enclosure(10**12),
        lambda: exp(-(10**18)).enclosure(10),
        lambda: format(exp(10**18), "f"),
        lambda: math.floor(exp(10**1000)),
        lambda: exp(-(10**30)).to_decimal(5),
        lambda: exp(10**18).ulp_error(1.0),
        lambda: round(log(3), -(10**12)),
        lambda: (Real(3) ** 10**12).as_fraction(),
        lambda: (Real(2) ** -(10**12)).as_fraction(),
        lambda: (sqrt(2) ** 10**12).as_fraction(),
    ],
)
def test_oversize_questions_are_refused(question):
    with pytest.raises(TooLarge):
        question()
