"""The derived regions reach every size and each boundary."""

from itertools import chain

import pytest

from exactmdl import verify


def test_derived_regions_reach_every_size_and_each_boundary_in_each_role():
    inputs = [case.arguments[0] for case in verify.find("laplace").cases(3)]
    totals, counts, widths = set(map(sum, inputs)), set(chain(*inputs)), set(map(len, inputs))
    edges = {centre + step for centre in (170, 256, 1000, 2**31, 10**17) for step in range(-2, 3)}
    assert totals >= {*range(4100), *edges} and counts >= {*range(2000), *edges}
    assert widths >= {*range(2, 70), *(edge for edge in edges if edge < 1030)}
    assert any(len(set(c)) == 1 and c[0] > 10**9 for c in inputs)


@pytest.mark.parametrize("name", ["markov_length", "bayes", "least_squares"])
def test_long_inputs_reach_boundaries_too(name):
    assert {case.size for case in verify.find(name).cases()} >= {*range(4, 100), 256, 1024}
