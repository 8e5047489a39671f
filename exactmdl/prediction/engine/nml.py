"""The redundancy of NML at its own length under an i.i.d. truth, one symbol at a time.

Its code length is ln C + n ln n − Σ N ln N, and each count N is binomial. It is
`definitions.redundancy`, and test_nml_needs_no_rows_at_its_own_length compares the two.
"""

from collections import Counter

from flint import arb

from exactmdl.codes import nml_sum
from exactmdl.exact import ball_of
from exactmdl.models import NML
from exactmdl.prediction.engine.counts import binomial_mean, x_log_x
from exactmdl.prediction.engine.problem import true_row
from exactmdl.prediction.engine.series import LossSeries
from exactmdl.prediction.losses import Scalar


class NMLSeries(LossSeries):
    """The KL loss of NML. Only the sum of all steps up to its own length has a shortcut."""

    def head(self, first: int, last: int, precision: int) -> Scalar:
        truth, model = self.problem.truth, self.problem.predictor
        assert isinstance(model, NML)
        n = model.length
        if (first, last) != (0, n):
            return super().head(first, last, precision)
        value: arb = ball_of(nml_sum(n, len(model.alphabet))).log() + x_log_x(n)
        for p, times in Counter(true_row(truth, truth.start)).items():
            value += times * (n * x_log_x(p) - binomial_mean(n, p, x_log_x, x_log_x(n), precision))
        return value
