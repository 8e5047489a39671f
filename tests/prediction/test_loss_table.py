from fractions import Fraction

import pandas as pd
import pytest

from exactmdl.exact import InvalidInput
from exactmdl.models import IID, Bernoulli, Laplace
from exactmdl.prediction import LossTable, decision_loss, regret

ZERO_ONE = [[0, 1], [1, 0]]


def test_the_action_comes_from_the_whole_row():
    leaky = IID(["1/10", "1/5"])
    assert LossTable(ZERO_ONE).action(leaky, "") == 1


WEATHER = IID(["2/3", "1/3"], alphabet=["sun", "rain"])
BY_LABEL = {"rain": {"leave": 1, "take": 0.25}, "sun": {"take": 0.25, "leave": 0}}


@pytest.mark.parametrize(
    "table",
    [
        BY_LABEL,
        pd.DataFrame(BY_LABEL).T,
        pd.Series(BY_LABEL),
        [pd.Series(BY_LABEL[symbol]) for symbol in WEATHER.alphabet],
        pd.DataFrame({"leave": [0, 1], "take": [0.25, 0.25]}),
        lambda x: pd.DataFrame(BY_LABEL).T,
    ],
)
def test_labels_are_matched(table):
    assert LossTable(table).action(WEATHER, []) == "take"
    assert decision_loss(WEATHER, IID(["9/10", "1/10"], alphabet=WEATHER.alphabet), 3, table) == 1


def test_the_numbering_of_a_frame_is_matched_to_integer_symbols():
    backwards = IID([1, 0], alphabet=[1, 0])  # It is sure of the symbol 1.
    assert LossTable(pd.DataFrame(ZERO_ONE)).action(backwards, []) == 1
    assert LossTable(ZERO_ONE).action(backwards, []) == 0


def test_a_later_change_to_a_table_changes_nothing():
    frame = pd.DataFrame(ZERO_ONE)
    table = LossTable(frame)
    loss = decision_loss(Bernoulli("3/4"), Laplace(2), 2, table)
    frame.iloc[:, :], frame.index = 0, [1, 0]
    assert loss.as_fraction() == Fraction(9, 8)
    assert table.action(Bernoulli("3/4"), "") == 1
    with pytest.raises(AttributeError):
        table.high = 0


def test_a_summary_lets_histories_merge():
    fading = LossTable(
        lambda t: [[0, Fraction(1, t)], [Fraction(1, t), 0]], start=1, step=lambda t, symbol: t + 1
    )
    loss = decision_loss(Bernoulli("1/2"), Laplace(2), 60, fading)
    assert loss == sum(Fraction(1, 2 * t) for t in range(1, 61))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pd.DataFrame(), "a row for each symbol"),
        (pd.DataFrame(ZERO_ONE, index=pd.MultiIndex.from_tuples([(0, 0), (1, 1)])), "label"),
        ([], "a row for each symbol"),
        ([[0, 1], [1]], "a loss for each action"),
        ([[0, 1]] * 3, "3 rows, but there are 2"),
        ({0: [0, 1], 2: [1, 0]}, "label 2"),
        ([{"a": 0, "b": 1}, [1, 0]], "must name"),
        ([{"a": 0, "b": 1}, {"a": 1}], "must name"),
        (pd.DataFrame(ZERO_ONE, index=[0, 0]), "twice"),
        (pd.DataFrame(ZERO_ONE, index=["a", "b"]), "label 'a'"),
        ([[0, 0.1], [1, 0]], "float"),
        (lambda x: [[0, len(x)], [1, 0]], "within"),
    ],
)
def test_a_bad_table_is_refused(table, message):
    with pytest.raises(InvalidInput, match=message):
        regret(Bernoulli("1/2"), Laplace(2), 4, table)
