import pytest

from exactmdl import InvalidInput, TooLarge
from exactmdl.inputs import read_alphabet, spellings


@pytest.mark.parametrize(
    ("alphabet", "cause"),
    [
        (0, "at least 1"),
        ("", "at least one symbol"),
        ("aba", "each once"),
        ([1, 1.0], "each once"),
        ([[0], [1]], "hashable"),
        ({0, 1}, "must be a list"),
    ],
)
def test_what_lists_no_distinct_symbols_in_order_is_refused(alphabet, cause):
    with pytest.raises(InvalidInput, match=cause):
        read_alphabet(alphabet)


def test_a_huge_alphabet_is_refused_before_it_is_listed():
    with pytest.raises(TooLarge, match="alphabet"):
        read_alphabet(10**30)


def test_a_symbol_comes_before_the_text_of_another():
    assert spellings(("1", 1, 2)) == {"1": "1", 1: 1, "2": 2, 2: 2}
