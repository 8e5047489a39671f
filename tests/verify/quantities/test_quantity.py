"""How the conventions of a quantity combine into readings."""

import pytest

from exactmdl import InvalidInput, verify
from exactmdl.exact import LN2
from exactmdl.verify.quantities.quantity import scale_of


def test_a_reading_takes_at_most_one_unit_one_sign_and_one_formula():
    entropy = verify.find("entropy")
    # Bits, nats or digits; either sign; with or without Miller-Madow; normalised or not.
    assert len(entropy.readings()) == 3 * 2 * 2 * 2
    with pytest.raises(InvalidInput, match="exclude each other"):
        entropy.reading("nats, base 10")


def test_names_are_read_in_any_order_case_and_spacing():
    reading = verify.find("kt").reading(" Log-Probability,NATS,")
    assert [variant.name for variant in reading] == ["nats", "log-probability"]
    assert scale_of(reading) == -LN2


@pytest.mark.parametrize(
    ("names", "unit"),
    [("log-probability", "bits"), ("base 10", "digits"), ("nats, normalised", "")],
)
def test_the_unit_follows_the_reading(names, unit):
    entropy = verify.find("entropy")
    assert entropy.unit(entropy.reading(names)) == unit
    assert entropy.unit(entropy.reading(names)[::-1]) == unit
