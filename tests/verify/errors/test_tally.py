"""A tally of batches has the totals of all the rows together."""

import math

from exactmdl import verify
from exactmdl.verify.errors.measuring import Judge
from exactmdl.verify.errors.tally import Tally
from exactmdl.verify.errors.tolerance import read_tolerance
from exactmdl.verify.subjects.answers import read_answer


def test_the_totals_and_the_failures_of_two_batches():
    judge = Judge(verify.find("elias_gamma"), read_tolerance("binary64", 4, 0, 0))
    ulp = math.ulp(7.0)  # Each integer from 8 to 15 has a code of 7 bits.
    returned = {8: 7.0, 9: 7 + 2 * ulp, 10: math.inf, 11: 7 - 16 * ulp, 12: 7 + 7 * ulp, 13: 7.0}
    rows = [((n,), read_answer(x)) for n, x in returned.items()]
    tally = Tally(judge, ())
    for batch in rows[:3], rows[3:]:
        inputs, answers = zip(*batch, strict=True)
        tally.add(judge.errors(inputs, answers), batch.__getitem__)
    summary = tally.summary
    assert (summary.inputs, summary.failed, summary.unbounded) == (6, 3, 1)
    assert (tally.worst, summary.worst_ulps) == ((11,), 16)
    assert {(10,), (11,), (12,)} <= set(tally.kept)
    assert tally.last_failure == [rows[4]]
