"""The recipes are within 4 ulps, by `verify` and by a search that shares nothing with it."""

import ast
import inspect

import pytest

from exactmdl import recipes, verify
from tests.recipe_search import EXACT, search, ulps


def test_the_recipes_import_only_math():
    nodes = ast.walk(ast.parse(inspect.getsource(recipes)))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert list(map(ast.unparse, imports)) == ["import math"]


@pytest.mark.parametrize("name", EXACT)
def test_a_short_search_finds_no_error_above_4_ulps(name):
    assert 0.5 < search(name, 400)[0] <= 4


@pytest.mark.parametrize(
    "name, arguments",
    [
        ("laplace", [[0, 0]]),
        ("laplace", [[2**63 - 1, 2**63 - 1, 1]]),
        ("laplace", [[1] * 10**4]),
        ("log_binomial", [2**63, 2**63]),
        ("entropy", [[2**63, 1]]),
        ("nml", [[1] + [0] * 10**4]),
        ("nml", [[10**18] + [0] * 10**4]),
        ("dirichlet", [[2**63, 2**63], 5e-324]),
        ("dirichlet", [[2**63, 0], 1.7e308]),
        ("dirichlet", [[0, 0], 0.3]),
        ("bdeu", [[[0, 0], [1, 10**18]], 1e-300]),
        ("g_statistic", [[[0, 0], [0, 0]]]),
        ("g_statistic", [[[1, 2], [3, 6]]]),
        ("g_statistic", [[[2**62, 2**62 + 1], [2**62 - 1, 2**62]]]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_corners_of_the_domain(name, arguments):
    assert ulps(name, arguments) <= 4


@pytest.mark.parametrize("name", EXACT)
def test_verify_finds_them_correct(name):
    regions = [region.name for region in verify.find(name).regions]
    verify.assert_correct(getattr(recipes, name), name, regions=regions)
