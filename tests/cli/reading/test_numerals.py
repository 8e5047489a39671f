from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from exactmdl.cli.reading.numerals import plain


@given(st.decimals(-(10**9), 10**9, places=4), st.sampled_from(["", " ", "'", "mark"]))
def test_a_number_survives_either_way_of_writing_it(value, group):
    for name, decimal, thousands in ("point", ".", ","), ("comma", ",", "."):
        marks = {ord("."): decimal, ord(","): thousands if group == "mark" else group}
        assert Fraction(plain(f"{value:,f}".translate(marks), name)) == value
