"""Vectors with results added to them."""

import json
from fractions import Fraction
from importlib.resources import files

import jsonschema
import mpmath
import pytest

from exactmdl import verify
from exactmdl.exact import log
from exactmdl.verify import Float
from tests.verify.budgets import small_budgets  # noqa: F401

pytestmark = pytest.mark.usefixtures("small_budgets")


@pytest.mark.parametrize("reference", [lambda x: log(x), lambda x: mpmath.log(x)])
def test_vectors_are_right_and_come_back_as_results(reference):
    arguments = {"x": Float(1e-3, 1e3)}
    text = verify.vectors(reference, arguments=arguments)
    assert text == verify.vectors(reference, arguments=arguments)
    document = json.loads(text)
    schema = json.loads((files("exactmdl.verify") / "vectors.schema.json").read_text())
    jsonschema.validate(document, schema)
    assert ("certified" in document) == ("mpmath" in reference.__code__.co_names)
    for case in document["cases"]:
        x = float(case["inputs"]["x"])
        assert Fraction(case["inputs"]["x"]) == x
        assert case["decimal"] == f"{log(x):.39e}"
        case["result"] = case["hex"]
    rows = verify.read_results(json.dumps(document), reference, arguments=arguments).rows
    assert verify.check_results(rows, reference, arguments=arguments, max_ulps=0)
