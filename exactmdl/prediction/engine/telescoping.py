"""The KL loss of Bayes or dynamic MDL on i.i.d. models, from the counts at the last step.

It is `definitions.expected_loss`, and test_a_shortcut_agrees_with_the_general_engine checks that.
"""

from flint import arb

from exactmdl.prediction.engine.log_ratios import telescoped
from exactmdl.prediction.engine.series import NEAR_STEPS, LossSeries
from exactmdl.prediction.losses import Scalar


class TelescopingSeries(LossSeries):
    """The series that walks to nearby steps, and takes the sum up to a far one from its counts."""

    _walked = 0  # the last step that the general method has made

    def head(self, first: int, last: int, precision: int) -> Scalar:
        if last <= self._walked + NEAR_STEPS or not self.few_counts(last):
            self._walked = max(self._walked, last)
            return super().head(first, last, precision)
        return telescoped(self.problem, first, last, floor=arb(2) ** -precision)
