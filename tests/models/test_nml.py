from fractions import Fraction

import pytest

from exactmdl import definitions
from exactmdl.codes import nml
from exactmdl.exact import TooLarge
from exactmdl.models import NML, arithmetic_decode, arithmetic_encode


@pytest.mark.parametrize(("n", "size"), [(0, 2), (1, 2), (3, 1), (6, 2), (4, 3), (3, 4)])
def test_a_string_has_the_normalised_likelihood_of_its_completions(n, size):
    model = NML(n, size)
    likelihood = {x: definitions.maximum_likelihood(x) for x in definitions.strings(range(size), n)}
    by_rows, least = definitions.semimeasure(model), model.entry_range(n)[0]
    for t in range(n + 2):
        for x in definitions.strings(range(size), t):
            completions = sum(p for y, p in likelihood.items() if y[:t] == x)
            expected = Fraction(completions) / sum(likelihood.values())
            assert model.probability(x) == by_rows(x) == expected
            assert model.code_length(x).probability == expected
            assert t >= n or min(model.predict(x).values()) >= least


def test_the_rows_multiply_to_the_closed_form_and_can_be_coded():
    x = "abaacabbaa" * 6
    model = NML(60, "abc")
    assert definitions.semimeasure(model)(x) == nml([36, 18, 6]).probability
    assert "".join(arithmetic_decode(model, arithmetic_encode(model, x), 60)) == x


def test_a_whole_sequence_has_a_length_where_a_prefix_is_refused():
    model = NML(10**6, 2)
    assert model.code_length("01" * 500_000) == nml([500_000] * 2)
    with pytest.raises(TooLarge, match="NML"):
        model.predict("01")
