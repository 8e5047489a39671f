"""What the tests of diagnoses and of reports share."""

import pytest
import sympy

import exactmdl
from exactmdl.verify import check
from tests.corpus.specimens import faults
from tests.verify.implementations import LN2

quick = pytest.mark.usefixtures("small_budgets")


def ctw(sequence, depth, alphabet):
    return float(exactmdl.models.ctw(sequence, depth, alphabet).bits)


def by_gammas(counts, whole, each):
    return (whole(sum(counts), len(counts)) - sum(map(each, counts))) / LN2


def assert_says(report, trigger, residual):
    assert (report.verdict, report.trigger) == ("wrong", trigger)
    assert sympy.simplify(report.residual - residual) == 0
    assert trigger is None or trigger in report.explanation


def holds(trigger, **names):
    return trigger is None or eval(trigger, {}, names)


def of_the_corpus(story):
    [specimen] = [s for s in faults("open") + faults("held_out") if story in s.story]
    return check(specimen.build(), specimen.quantity)
