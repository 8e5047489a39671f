import math
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest

from exactmdl import InvalidInput, codes
from exactmdl.codes import bdeu, family_counts, k2


def test_network_scores_count_unseen_states():
    four = [0, 1, 2, 3]
    assert k2(family_counts([four] * 3, [four] * 3)).probability == Fraction(1, 256)
    table = family_counts([[0, 0, 1, 1], [0, 1, 0, 1]], [[0, 1], [0, 1, 2]])
    assert bdeu(table).nats.to_decimal(30) == Decimal("6.59167373200865814837147142154")


def test_a_data_frame_gives_its_columns():
    frame = pytest.importorskip("pandas").DataFrame({"parent": [0, 0], "child": [1, 1]})
    assert family_counts(frame, [[0, 1], [0, 1]]) == ((0, 2), (0, 0))


def test_mirror_graphs_tie_under_bdeu():
    def graph(parent, child):
        return bdeu(family_counts([parent], [["0", "1"]])) + bdeu(
            family_counts([parent, child], [["0", "1"]] * 2)
        )

    x, y = list("00111"), list("01111")
    assert graph(x, y) == graph(y, x)
    assert graph(x, y).probability == Fraction(3, 8192)


def shtarkov(n, m):
    strings = product(range(m), repeat=n)
    return sum(math.prod(Fraction(x.count(a), n) for a in x) for x in strings)


def nml(counts):
    n = sum(counts)
    return math.prod(Fraction(c, n) ** c for c in counts if c) / Fraction(shtarkov(n, len(counts)))


@pytest.mark.parametrize("table", [[[2, 1], [0, 0]], [[1, 0, 2], [0, 1, 1]], [[3], [1]]])
def test_the_nml_scores(table):
    cells = [cell for row in table for cell in row]
    assert codes.fnml(table).probability == math.prod(map(nml, table))
    assert codes.qnml(table).probability == nml(cells) / nml(list(map(sum, table)))


def test_a_state_must_be_hashable():
    with pytest.raises(InvalidInput, match="hashable"):
        codes.family_counts([[[1]]], [[0, 1]])
