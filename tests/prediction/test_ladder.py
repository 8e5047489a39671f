import pytest

from exactmdl import definitions as d
from exactmdl.exact import InvalidInput, TooLarge
from exactmdl.prediction import example_ladder, expected_loss


@pytest.mark.parametrize("rule", ["dynamic", "static"])
@pytest.mark.parametrize("n", [1, 2, 4])
def test_merged_states_give_the_loss_of_the_definition(n, rule):
    models, truth = example_ladder(n, ratio="3/2", rungs=2)
    expected = d.expected_loss(d.Class.of(models), d.semimeasure(truth), rule, 6)
    assert expected_loss(truth, models.predictor(rule), 6) == expected


def test_bad_arguments_are_refused():
    with pytest.raises(InvalidInput, match="above 1"):
        example_ladder(ratio=1)
    with pytest.raises(InvalidInput, match="rungs"):
        example_ladder(rungs=0)
    with pytest.raises(TooLarge):
        example_ladder(rungs=10**12)
    with pytest.raises(TooLarge):
        example_ladder(ratio="1e900000", rungs=1000)


def test_ladders_compare_by_their_parameters():
    assert example_ladder().models.models == example_ladder().models.models
    assert len({*example_ladder(3).models.models, example_ladder(3, ratio=2).truth}) == 4
