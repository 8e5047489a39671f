"""A sweep lists each input once, as loops over the arguments do."""

from itertools import product

import pytest

from exactmdl import InvalidInput, verify
from exactmdl.verify.inputs.enumeration import InputEnumeration

PAIRS = list(product(range(4), repeat=2))
WORDS = ["".join(letters) for n in range(4) for letters in product("ab", repeat=n)]
TABLES = [table for table in product(PAIRS, repeat=2) if sum(map(sum, table)) <= 3]


@pytest.mark.parametrize(
    ("name", "parameters", "expected", "outside"),
    [
        ("log_binomial", {}, [(n, k) for n, k in PAIRS if k <= n], (4, 0)),
        ("dirichlet", {"alpha": "1/2"}, [(c, 0.5) for c in PAIRS if sum(c) <= 3], ((1, 1), 2.0)),
        ("markov_length", {"order": 1}, [(word, "ab", 1) for word in WORDS], ("abab", "ab", 1)),
        # The optional sample size is not given, so it is left out.
        ("bdeu", {}, [(table,) for table in TABLES], (((0, 0, 0), (0, 0, 1)),)),
    ],
)
def test_all_inputs_up_to_a_size_are_listed_once(name, parameters, expected, outside):
    quantity = verify.find(name)
    domain = InputEnumeration(quantity, 3, None, 2, parameters, len(quantity.arguments))
    inputs = [arguments for batch in domain.batches(rows=4) for arguments in batch.inputs()]
    assert sorted(inputs) == sorted(expected)
    assert domain.length == len(expected)
    assert all(map(domain.holds, expected))
    assert not domain.holds(outside)


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_the_first_argument_that_is_too_large_is_named(names):
    arguments = {name: verify.Integer(5, 10**6) for name in names}
    with pytest.raises(InvalidInput, match=f"No {names[0]} is as small as 2"):
        verify.sweep(max, max, arguments=arguments, max_size=2)
