from fractions import Fraction

from gmpy2 import log

from exactmdl import exact
from exactmdl.codes import formulas
from tests.differential import bulk, campaign


def test_a_seeded_slice_agrees_with_mpfr():
    tally, failures = campaign.run(6000, seed=0)
    assert failures == []
    assert tally.keys() == {"plain", "extreme", "near a boundary", "on a boundary"}


def test_an_error_far_below_the_last_place_is_found(monkeypatch):
    def slightly_off(rng):
        return exact.log(3) + Fraction(1, 2**200), log(3)

    monkeypatch.setattr(campaign, "CASES", [slightly_off])
    assert campaign.run(400, seed=0)[1]


def test_a_seeded_slice_of_the_arrays_agrees_with_mpfr():
    assert bulk.run(2 * len(bulk.FORMS) * bulk.ROWS, seed=0)[1] == []
    assert {form.__name__ for form in formulas.ALL} <= set(bulk.FORMS)
