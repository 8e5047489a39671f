"""The variants of the network scores get their verdicts and their names."""

from fractions import Fraction

import mpmath
import pytest

from exactmdl import verify
from exactmdl.verify import check
from tests.verify import implementations as field
from tests.verify.budgets import small_budgets  # noqa: F401
from tests.verify.implementations import precisely
from tests.verify.quantities.verdicts import found

pytestmark = pytest.mark.usefixtures("small_budgets")


def k2(table):
    return field.family(table, 1)


def bdeu(table, sample_size=1):
    return field.family(table, mpmath.mpf(sample_size) / (len(table) * len(table[0])))


def seen_rows(table):
    return [row for row in table if any(row)]


def seen_states(table):
    return list(zip(*seen_rows(list(zip(*table, strict=True))), strict=True))


@pytest.mark.parametrize(
    ("formula", "quantity", "expected"),
    [
        (k2, "k2", ("correct", "", None)),
        (bdeu, "bdeu", ("correct", "", None)),
        (lambda t: -k2(t) * mpmath.ln2, "k2", ("convention", "nats, log-probability", None)),
        (lambda t: k2(t) + len(t) * (len(t[0]) - 1), "k2", ("convention", "structure prior", None)),
        (lambda t: k2(seen_states(t)), "k2", ("wrong", "", "unseen states dropped")),
        (lambda t, s: bdeu(seen_rows(t), s), "bdeu", ("wrong", "", "unseen parent rows dropped")),
    ],
)
def test_variants_of_network_scores(formula, quantity, expected):
    assert found(precisely(formula), quantity) == expected


def test_k2_under_the_name_of_bdeu_breaks_the_tie_of_mirror_graphs():
    report = check(lambda table, sample_size: float(k2(table)), "bdeu", max_size=100)
    assert (report.verdict, report.mistake) == ("wrong", None)
    assert "must tie" in report.broken_laws[0]


def test_mirror_graphs_tie():
    bdeu = verify.find("bdeu")
    tables = [example[0] for example in bdeu.named_regions("mirror graphs")[0].examples]
    p = [bdeu.reference(table).probability for table in tables]
    assert p[0] * p[1] == p[2] * p[3] == Fraction(3, 8192)
