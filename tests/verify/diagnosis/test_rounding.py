"""Errors within the envelope get the cause that they have."""

import math

from exactmdl.verify import check
from tests.verify.formulas import running_sum


def test_a_running_sum_of_logarithms_is_no_matter_of_large_integers():
    def running(n, k):
        return running_sum(math.log2((n - i) / (i + 1)) for i in range(min(k, n - k)))

    report = check(running, "log_binomial", where=lambda n, k: min(k, n - k) <= 3000)
    assert (report.verdict, report.cause) == ("inaccurate", "rounding")
