from fractions import Fraction

import pytest
from flint import arb, fmpq

from exactmdl import definitions
from exactmdl.exact import to_fmpq
from exactmdl.models.context_weighting import Weighting

WEIGHT, ALPHA = Fraction(1, 3), Fraction(2, 7)


@pytest.mark.parametrize("counts", [(), (1,), (2, 5), (1, 1, 3, 4)])
def test_the_estimate_is_the_product_of_the_rules_steps(counts):
    x = [symbol for symbol, count in enumerate(counts) for _ in range(count)]
    steps = definitions.dirichlet_steps(x, dict.fromkeys(range(4), ALPHA))
    expected = to_fmpq(Fraction(definitions.probability(steps)))
    assert Weighting(4, WEIGHT, ALPHA, fmpq(1)).estimator()(counts) == expected
    assert Weighting(4, WEIGHT, ALPHA, arb(1)).estimator()(counts).overlaps(arb(expected))


@pytest.mark.parametrize("chain", [1, 2, 5])
def test_a_chain_is_the_recursion_on_each_of_its_contexts(chain):
    estimate, children = fmpq(1, 50), [fmpq(1, 4), fmpq(2, 9)]
    expected = children[0] * children[1]
    for _ in range(chain):
        expected = estimate / 3 + expected * 2 / 3
    assert Weighting(2, WEIGHT, ALPHA, fmpq(1)).weighted(estimate, children, chain) == expected
