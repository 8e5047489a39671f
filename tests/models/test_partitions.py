import random
from fractions import Fraction
from itertools import product

import pytest

from exactmdl.exact import TooLarge, limits
from exactmdl.models import IID, KT, Dirichlet, FunctionModel, Laplace, arithmetic_encode
from exactmdl.models.arithmetic_coding import arithmetic_decode

RULES = [KT(1), KT(3), Laplace(2), Dirichlet(["1/6", "5/4", "7/12", 2], 4)]


@pytest.mark.parametrize("model", [*RULES, IID([0, "1/3", 0, "1/2", 0])], ids=repr)
def test_each_cell_holds_its_share_of_the_points(model):
    for x in product(model.alphabet, repeat=3):
        *_, state = model.states(x)
        partition, row = model._partitions()(state), model.row(state)
        whole = int(partition.denominator)
        owners = [partition.place_of(point) for point in range(partition.covered)]
        assert owners == sorted(owners)
        assert Fraction(len(owners), whole) == sum(row)
        for place, p in enumerate(row):
            assert Fraction(owners.count(place), whole) == p
            cell = tuple(map(int, partition.cell(place)))
            assert cell == (sum(row[:place]) * whole, p * whole, whole, 1)


@pytest.mark.parametrize(
    "rule", [KT(256), Dirichlet([Fraction(1 + a % 5, 1 + a % 7) for a in range(256)], 256)]
)
def test_counts_give_the_word_that_rows_give_and_need_no_row(rule, monkeypatch):
    x = random.Random(1).randbytes(100) + b"\x00\xff" * 30
    by_rows = FunctionModel(rule.row, 256, start=rule.start, step=rule.step)
    word = arithmetic_encode(by_rows, x)
    monkeypatch.delattr(Dirichlet, "row")
    assert arithmetic_encode(rule, x) == word
    assert bytes(arithmetic_decode(rule, word, len(x))) == x


def test_a_prior_too_long_for_a_row_is_too_long_for_a_partition(monkeypatch):
    monkeypatch.setattr(limits, "MASS_BITS", limits.Limit("bits", 1000))
    with pytest.raises(TooLarge, match="Code lengths still work"):
        arithmetic_encode(Dirichlet("1e-100", 2), "01")
