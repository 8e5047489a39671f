from itertools import product

import pytest

from exactmdl import definitions as d
from exactmdl.exact.precision import at_precision
from exactmdl.models import IID, Bernoulli
from exactmdl.prediction import TIE_RULES, ModelClass
from exactmdl.prediction.engine.counted import IIDLeaders


@pytest.mark.parametrize("precision", [4, 128])
@pytest.mark.parametrize("tie", TIE_RULES)
def test_the_counts_select_as_the_definition_does_at_any_precision(tie, precision):
    members = [*map(Bernoulli, [0, "1/3", "2/3"]), IID(["1/2", "1/2"], mass="1/2")]
    models = ModelClass(members, ["1/8", "1/8", "1/4", "1/2"], tie=tie)
    leaders = at_precision(precision, IIDLeaders, models.predictor("static").members)
    for zeros, ones in product(range(5), repeat=2):
        posterior = at_precision(precision, leaders.after, [zeros, ones])
        assert posterior.selected() == d.selected(d.Class.of(models), (0,) * zeros + (1,) * ones)
