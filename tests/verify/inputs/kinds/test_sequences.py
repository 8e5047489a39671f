"""Patterns and moves of texts, lists and rows."""

from exactmdl.verify.inputs.kinds import AnySequence, Rows


def test_the_patterns_of_a_text_are_constant_alternating_in_runs_mirrored_and_reversed():
    patterns = list(AnySequence(str).shapes("bcabb", 5))
    assert patterns == ["aaaaa", "ccccc", "acaca", "aaccc", "bcacb", "bbacb"]


def test_the_high_entries_move_together_with_the_maximum():
    axes = {axis.name: axis for axis in Rows(list[int]).axes("x")}
    rows = (2000, 1), (2004, 0), (1503, 1502)
    assert axes["max(map(max, x))"].to(rows, 3004) == ((3000, 1), (3004, 0), (2503, 1502))
    assert axes["len(x[0])"].to(rows, 1) == ((2000,), (2004,), (1503,))
