"""What a report shows of itself."""

from fractions import Fraction

from exactmdl import recipes, verify


def test_a_failed_sweep_shows_its_counterexample():
    report = verify.sweep(lambda c: recipes.kt(c) + Fraction(c == [3, 4]), "kt", max_size=9)
    assert "f([3, 4])" in repr(report)
