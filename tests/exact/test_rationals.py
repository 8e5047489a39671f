from fractions import Fraction

from flint import fmpq

from exactmdl.exact import brief, fraction_text, to_fraction


def test_a_fraction_crosses_from_flint_without_a_gcd(monkeypatch):
    monkeypatch.setattr("math.gcd", None)
    value = to_fraction(fmpq(6, 4))
    monkeypatch.undo()
    assert type(value) is Fraction
    assert value + 1 == Fraction(5, 2)


def test_huge_numbers_print():
    assert fraction_text(Fraction(-1, 10**5000)) == "-1/1" + "0" * 5000
    assert len(brief({"x": [Fraction(1, 7**10**5)] * 100})) < 200
