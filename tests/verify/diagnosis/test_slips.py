"""A slip whose text is Python does what that Python does."""

import pytest

from exactmdl.verify.diagnosis.slips import slips_of
from exactmdl.verify.inputs import kinds
from exactmdl.verify.inputs.arguments import frozen, thawed

TABLE = (3, 0, 9), (0, 0, 0), (5, 0, 1)


@pytest.mark.parametrize(
    ("kind", "value"),
    [(kinds.AnyInteger(), 7), (kinds.AnyFloat(), 0.123456789), (kinds.Table(), TABLE)],
)
def test_a_slip_is_its_own_text(kind, value):
    others = "x with", "x transposed"  # These are words.
    slips = [slip for slip in slips_of(kind, "x", [4, 0.01]) if not slip.text.startswith(others)]
    assert slips
    for slip in slips:
        assert slip.change(value) == frozen(eval(slip.text, {"x": thawed(value)})), slip.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x without its empty rows", ((3, 0, 9), (5, 0, 1))),
        ("x without its empty columns", ((3, 9), (0, 0), (5, 1))),
        ("x with each entry capped at 4", ((3, 0, 4), (0, 0, 0), (4, 0, 1))),
        ("x with -1 added to each entry above 4", ((3, 0, 8), (0, 0, 0), (4, 0, 1))),
    ],
)
def test_slips_in_a_table(text, expected):
    [slip] = [slip for slip in slips_of(kinds.Table(), "x", [4]) if slip.text == text]
    assert slip.change(TABLE) == expected
