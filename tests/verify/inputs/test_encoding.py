"""Arguments as text are exact, and are read back as they were."""

from decimal import Decimal
from fractions import Fraction

import pytest

from exactmdl import InvalidInput
from exactmdl.verify.inputs.encoding import as_text, number_text, read_argument


@pytest.mark.parametrize("x", [0.1, -0.375, 2.0**-60, -1e22, 5e-324, 2**64, -7])
def test_a_number_is_written_as_its_exact_decimal(x):
    assert number_text(x) == f"{Decimal(x):f}"


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        ((), list[int], ""),
        ((Fraction(-1, 3), Fraction(1, 5)), list[Fraction], "-1/3 0.2"),
        ((((1, 2), (3, 4)), ((5, 6), (7, 8))), list[list[list[int]]], "1 2;3 4|5 6;7 8"),
    ],
)
def test_a_list_is_read_back_from_its_text(value, kind, text):
    assert as_text(value) == text
    assert read_argument(text, kind, "x") == value


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("1,200", list[int], "Write a list as"),
        ("1e3", int, "all its digits"),
        ("1e999", float, "no float can"),
        ("[[1]]", list[int], "its type is integer"),
    ],
)
def test_text_that_does_not_suit_its_type_is_refused(text, kind, words):
    with pytest.raises(InvalidInput, match=words):
        read_argument(text, kind, "x")
