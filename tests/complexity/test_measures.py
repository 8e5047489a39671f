from fractions import Fraction

import mpmath
import pytest

from exactmdl.complexity import AbsoluteError, SquaredError
from exactmdl.exact import InvalidInput, code_length
from tests.complexity.digits import digits, mp

CELLS = [
    (0, 1),
    ("1/2", 1),
    ("-0.3", 1),
    (3, "1/1024"),
    (1, 40),
    (25, "0.1"),
    ("0.7", "1e-30"),
    (-9, "1e-30"),
]


def ends(error, width):
    return mp(error) - mp(width) / 2, mp(error) + mp(width) / 2


def test_lengths_are_those_of_the_densities(precise):
    errors = ["1.5", -2, 0, "1/3"]
    gaussian = -sum(mpmath.log(mpmath.npdf(mp(e), 0, mpmath.sqrt(3))) for e in errors)
    laplace = -sum(mpmath.log(mpmath.exp(-abs(mp(e)) / 3) / 6) for e in errors)
    assert digits(SquaredError(3).length(errors).nats) == digits(gaussian)
    assert digits(AbsoluteError(3).length(errors).nats) == digits(laplace)
    assert SquaredError().length([]) == 0


@pytest.mark.parametrize(("error", "width"), CELLS)
def test_a_gaussian_cell(precise, error, width):
    low, high = (mpmath.ncdf(end, 0, mpmath.sqrt(2)) for end in ends(error, width))
    assert digits(SquaredError(2).probability(error, width)) == digits(high - low)
    length = SquaredError(2).rounded_length(error, width)
    assert digits(length.nats) == digits(-mpmath.log(high - low))


@pytest.mark.parametrize(("error", "width"), CELLS)
def test_a_laplace_cell(precise, error, width):
    low, high = (mpmath.sign(e) * -mpmath.expm1(-abs(e) / 2) / 2 for e in ends(error, width))
    assert digits(AbsoluteError(2).probability(error, width)) == digits(high - low)


def test_a_cell_far_out_has_a_length(precise):
    tail = (mpmath.erfc(10**9 - 1) - mpmath.erfc(10**9 + 1)) / 2
    assert digits(SquaredError("1/2").rounded_length(10**9, 2).nats) == digits(-mpmath.log(tail))


def test_cells_tie_across_signs_and_units():
    for first, second in (
        (SquaredError(1), SquaredError(100)),
        (AbsoluteError(1), AbsoluteError(10)),
    ):
        assert first.rounded_length("0.2", 1) == second.rounded_length(-2, 10)
        assert first.rounded_length(2, 1) == second.rounded_length(-20, 10)


def test_bad_input_is_named():
    with pytest.raises(InvalidInput, match="scale is -1"):
        AbsoluteError(-1)
    with pytest.raises(InvalidInput, match="width is 0"):
        SquaredError().probability(Fraction(1, 3), 0)
    with pytest.raises(InvalidInput, match="summed_error"):
        SquaredError().total_length(-1, 3)
    with pytest.raises(InvalidInput, match="n is -3"):
        SquaredError().total_length(1, -3)


def test_a_very_narrow_or_very_far_cell_is_still_rounded():
    # The first is the density times the width to 20,000 digits, and the second is x²/2 to 9,990.
    narrow = SquaredError().length([3]) + code_length("1e-10000")
    assert digits(SquaredError().rounded_length(3, "1e-10000").nats) == digits(narrow.nats)
    assert f"{SquaredError().rounded_length('1e5000', 1).nats:.3e}" == "5.000e+9999"


def test_a_cell_that_holds_nearly_everything_has_its_tiny_length(precise):
    length = AbsoluteError("1e-5").rounded_length(0, 1)
    assert float(length.bits) == 0
    assert digits(length.nats) == digits(-mpmath.log1p(-mpmath.exp(-50_000)))
    assert length > AbsoluteError("1e-6").rounded_length(0, 1) > 0


@pytest.mark.parametrize("measure", [SquaredError("1e-10"), AbsoluteError("1e-5")])
def test_a_cell_that_holds_nearly_half_costs_just_over_a_bit(measure):
    assert measure.rounded_length("1/2", 1).bits.to_float(rounding="up") == 1 + 2**-52
