from decimal import Decimal

from exactmdl import (
    CodeLength,
    universal_length,
)
from exactmdl.codes import (
    decimal_length,
    universal_density,
)
from exactmdl.exact import log


def test_decimal_numbers():
    assert decimal_length("275.233") == CodeLength(nats=log(1000)) + universal_length(276)
    assert decimal_length(Decimal("2.50")) - decimal_length(2.5) == CodeLength(nats=log(10))
    assert decimal_length("-3", signed=True) == universal_length(3) + CodeLength(bits=1)
    assert decimal_length(0) == decimal_length("1e0") == universal_length(1)
    assert -log(universal_density("16.5")) == universal_length(17).nats
