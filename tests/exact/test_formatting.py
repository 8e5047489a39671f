import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exactmdl import InvalidInput, Real
from exactmdl.exact import INFINITY
from tests.exact.samples import DOUBLES, HIDDEN_ZERO


@given(
    DOUBLES,
    st.sampled_from(["", "+", " ", "z", "#", "*^", "<", "0", "+0"]),
    st.sampled_from(["", "14"]),
    st.integers(0, 30),
    st.sampled_from("efgEFG"),
)
@example(0.125, "", "", 2, "f")
@example(0.375, "", "", 2, "f")
@example(9.5, "", "", 0, "e")
@example(999999.5, "", "", 6, "g")
@example(0.0001, "#", "", 0, "g")
@example(-1e-9, "z", "", 3, "f")
@example(-1e-9, "", "", 3, "f")
@example(0.0, "#", "", 5, "g")
def test_a_double_formats_as_python_formats_it(x, flags, width, precision, style):
    x += 0.0  # There is no exact −0.
    spec = f"{flags}{width}.{precision}{style}"
    assert format(Real(x), spec) == format(x, spec)
    assert format(Real(x) + HIDDEN_ZERO, spec) == format(x, spec)


def test_grouping_percent_and_infinity():
    assert f"{Real('1234567.125'):,.2f} {Real('1/8'):.0%}" == "1,234,567.12 12%"
    assert f"{-INFINITY:>6.2f}|{INFINITY:E}" == "  -inf|INF"
    with pytest.raises(InvalidInput, match="not a format"):
        format(Real(1), "d")
