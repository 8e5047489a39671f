"""Results as other languages print them."""

from exactmdl import verify


def test_a_decimal_is_rounded_once_to_its_format():
    above_a_tie = "1.00000005960464477539062500001"
    assert verify.Printed("binary32").read(above_a_tie) == 1 + 2**-23
    assert verify.Printed().read(above_a_tie) == 1 + 2**-24
