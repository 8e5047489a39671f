import pickle
import subprocess
import sys
from fractions import Fraction
from math import prod

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from exactmdl import definitions, exact
from exactmdl.codes import log_star_constant, universal_length
from exactmdl.complexity import (
    Complexity,
    Family,
    markov_complexity,
    subset_complexity,
    two_part_counts,
)
from exactmdl.exact import CodeLength, InvalidInput, code_length, log


class Listed(Family):
    """A user's family, with every step's probability given."""

    def __init__(self, table, parameters=None):
        super().__init__(parameters or {key: key for key in table}, len(next(iter(table.values()))))
        self.table = table

    def steps(self, key):
        return map(code_length, self.table[key])


HAIR = Fraction(1, 10**60)
PROBABILITIES = [*map(Fraction, ["1/2", "1/3", "1/6", "1", "1/4", "2/3"]), Fraction(1, 2) + HAIR]


@st.composite
def tables(draw):
    n, zero = draw(st.integers(0, 30)), draw(st.sampled_from([[], [], [Fraction(0)]]))
    row = st.lists(st.sampled_from(PROBABILITIES + zero), min_size=n, max_size=n)
    return dict(enumerate(draw(st.lists(row, min_size=1, max_size=4))))


@settings(suppress_health_check=list(HealthCheck))
@given(tables())
def test_a_users_family_follows_the_definition(short_blocks, table):
    c, chosen = Complexity(Listed(table)), definitions.predictive_choices(table)
    assert [(step.key, step.length.probability) for step in c.trace()] == chosen
    assert c.predictive == code_length(prod(p for _, p in chosen))
    assert c.best == max(table, key=lambda key: prod(table[key]))


def test_a_lead_too_small_for_any_rounding_still_counts():
    half = Fraction(1, 2)
    table = {0: ["1/6", half, half, half, half], 1: [half, "1/6", half + HAIR, half - HAIR, half]}
    assert [step.key for step in Complexity(Listed(table)).trace()] == [0, 1, 0, 1, 0]


def test_models_that_all_fail_are_tied(short_blocks):
    table = {0: [0] + [1] * 19, 1: [1] * 9 + [0] + [1] * 10}
    c = Complexity(Listed(table))
    assert [step.key for step in c.trace()] == [0] + [1] * 9 + [0] * 10
    assert c.predictive.bits.is_infinite
    assert c.ties == (0, 1)


def test_ties_go_to_fewer_parameters_whatever_the_listed_order():
    table = {"big": ["1/2", "1/3"], "small": ["1/3", "1/2"], "also small": ["1/6", 1]}
    c = Complexity(Listed(table, {"big": 5, "small": 2, "also small": 2}))
    assert c.ties == ("small", "also small", "big")
    assert c.semi_predictive == code_length("1/12") + universal_length(2)


def test_penalized_ties_are_exact():
    # L*(2) is exactly one bit more than L*(1).
    assert Complexity(Listed({1: ["1/6"], 2: ["1/3"]})).semi_predictive_key == 1
    assert Complexity(Listed({1: ["1/6"], 2: [Fraction(1, 3) + HAIR]})).semi_predictive_key == 2


def test_optional_methods_give_the_rest():
    class Full(Listed):
        def maximum_likelihood(self, key):
            return CodeLength(bits=10 - 4 * key)

        def estimate(self, key):
            return f"theta {key}"

    c = Complexity(Full({0: ["1/2"] * 3, 1: [1] * 3}))
    assert (c.estimate, c.nonpredictive_key) == ("theta 1", 1)
    assert c.nonpredictive == CodeLength(bits=6) + CodeLength(nats=log(3) / 2)


def test_among_restricts_every_choice():
    x = "0110110110110100"
    c = markov_complexity(x, "01", 3).among([2, 0])
    chosen = definitions.predictive_choices({o: definitions.markov_steps(x, 2, o) for o in (0, 2)})
    assert (list(c.lengths), c.best) == ([0, 2], 2)
    assert c.predictive.probability == prod(p for _, p in chosen)


def test_a_complexity_is_immutable_and_short():
    c = markov_complexity("1111111", "01", 1)
    assert repr(c) == "Complexity(best=0, length=CodeLength(3 bits))"
    with pytest.raises(AttributeError):
        c.best = 1
    with pytest.raises(TypeError):
        c.lengths[0] = None


class Floats(Listed):
    def steps(self, key):
        return self.table[key]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Complexity({0: []}), "Family"),
        (lambda: Complexity(Listed({0: [1]}, {0: -1})), r"parameters\[0\]"),
        (lambda: Complexity(Listed({0: [1]}, [0])), "must map"),
        (lambda: Complexity(Listed({0: [1]}), []), "no model"),
        (lambda: Complexity(Listed({0: [1]})).among([[3]]), "names no model"),
        (lambda: Complexity(Listed({0: [1], 1: [1, 1]})).best, "2 code lengths for 1"),
        (lambda: Complexity(Floats({0: [0.5]})).predictive, "not a CodeLength"),
        (lambda: Complexity(Floats({0: [-code_length(0)]})).best, "must be finite"),
        (lambda: Complexity(Listed({0: [1]})).semi_predictive, "at least one parameter"),
        (lambda: Complexity(Listed({0: [1]})).nonpredictive, "maximum_likelihood"),
        (lambda: Complexity(Listed({0: [1]})).estimate, "estimate"),
    ],
)
def test_a_faulty_family_is_named(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_importing_does_not_load_numpy():
    script = "import sys, exactmdl.complexity; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_penalized_complexities_follow_the_definitions():
    x = tuple(map(int, "0110110110110100"))
    c = markov_complexity(x, 2, 3)
    bits = {k: c.lengths[key].bits for key, k in c.parameters.items()}
    assert c.semi_predictive.bits == definitions.semi_predictive(bits, log_star_constant(), exact)
    best = {k: definitions.markov_likelihood(x, 2, key) for key, k in c.parameters.items()}
    assert c.nonpredictive.bits == definitions.nonpredictive(best, len(x), exact)
    assert two_part_counts([7, 9]).bits == definitions.nonpredictive({1: best[1]}, len(x), exact)
    assert two_part_counts({"a": 2, "c": 2}, alphabet="abc") == CodeLength(bits=6)
    assert two_part_counts([0, 0]) == 0


def test_pandas_takes_the_lengths_and_not_the_keys():
    for c in (
        markov_complexity("0110", 2, 1),
        subset_complexity([1, 3, 2], [[1, 0], [2, 5], [4, 1]]),
    ):
        for mapping in c.lengths, c.parameters, c.nonpredictive_lengths:
            assert list(pd.DataFrame({"L": mapping}).L) == list(mapping.values())
        assert pickle.loads(pickle.dumps(c)).lengths == c.lengths


def test_a_notebook_shows_the_lengths_and_keys_stay_text():
    html = Complexity(Listed({"<i>": ["1/8"], "b": ["1/16"]}, {"<i>": 1, "b": 2}))._repr_html_()
    assert "<td><b>&#x27;&lt;i&gt;&#x27;</b></td><td><b>1</b></td><td><b>3</b></td>" in html
    assert "<td>2</td><td>4</td>" in html
    html = Complexity(Listed({k: [Fraction(1, 99 - k)] for k in range(50)}))._repr_html_()
    assert "the 20 shortest of 50" in html
    assert html.index("<b>49</b>") < html.index("<td>30</td>")


def test_a_tie_is_found_however_its_steps_were_rounded():
    for k in range(2, 12):
        steps = [Fraction(1, k)] * 8 + [1], [Fraction(1, k**8)] + [1] * 8
        for table in dict(enumerate(steps)), dict(enumerate(reversed(steps))):
            assert list(Complexity(Listed(table)).trace())[-1].key == 0
