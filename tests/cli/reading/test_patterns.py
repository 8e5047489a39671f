from itertools import product

import pytest

from exactmdl.cli.reading.patterns import are_numbering, are_rising, are_serial, look_like_codes


def test_each_order_agrees_with_its_definition_on_all_short_lists():
    for size in 2, 3, 4:
        counting = [list(range(size)), list(range(1, size + 1))]
        for values in map(list, product(range(-1, 5), repeat=size)):
            cells = list(map(str, values))
            assert are_serial(cells) == (values in counting)
            assert are_numbering(cells) == (sorted(values) in counting)
            assert are_rising(cells) == (values == sorted(set(values)))


@pytest.mark.parametrize(
    ("codes", "near_miss"),
    [
        ("31 34 37", "31 34"),  # Evenly spaced.
        ("9 11", "10 12"),  # Far below the counts, from one digit.
        ("2 12", "2 13"),  # Less than a third of the median, 38.
        ("20 45", "45 20"),  # Rising multiples of five.
        ("21 24 29 33 38 44", "21 24 29 33 38"),  # Six that rise.
    ],
)
def test_each_sign_of_codes_ends_at_its_threshold(codes, near_miss):
    counts = ["41", "27", "38"]
    assert look_like_codes(codes.split(), counts)
    assert not look_like_codes(near_miss.split(), counts)
