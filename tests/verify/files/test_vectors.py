"""Vectors. The files in samples/ are from the first release: never rewrite them."""

import csv
import io
import json
from fractions import Fraction
from importlib.resources import files
from pathlib import Path

import jsonschema
import mpmath
import pytest

from exactmdl import InvalidInput, verify
from tests.verify import implementations as field

SAMPLES = Path(__file__).parents[1] / "samples"
SCHEMA = jsonschema.Draft202012Validator(
    json.loads(files("exactmdl.verify").joinpath("vectors.schema.json").read_text())
)


@pytest.mark.parametrize("quantity", verify.all_quantities(), ids=lambda quantity: quantity.name)
def test_vectors_follow_their_schema(quantity):
    SCHEMA.validate(json.loads(verify.vectors(quantity, max_size=12)))


def test_no_csv_cell_needs_quoting():
    regions = [region for quantity in verify.all_quantities() for region in quantity.all_regions]
    assert not [region for region in regions if "," in region.name + region.targets]


@pytest.mark.parametrize("name", ["fair_coin_test", "least_squares"])
def test_a_csv_cell_that_starts_with_a_sign_is_a_plain_number(name):
    cells = [
        cell
        for row in csv.reader(io.StringIO(verify.vectors(name, "csv", max_size=30)))
        for cell in row
    ]
    assert all(float(cell) < 0 for cell in cells if cell.startswith(("-", "+", "=", "@")))
    assert any(cell.startswith(" -0x") for cell in cells)


def test_text_that_a_spreadsheet_would_run_is_kept_out_of_csv():
    region = verify.Region("ordinary", "the formula", examples=[("=1+1",)])
    quantity = verify.Quantity("letters", len, {"text": str}, [region])
    assert "=1+1" in verify.vectors(quantity)
    with pytest.raises(InvalidInput, match="Use JSON"):
        verify.vectors(quantity, "csv")


def test_the_schema_takes_the_first_release_and_an_overflow_but_not_a_bare_number():
    SCHEMA.validate(document := json.loads((SAMPLES / "vectors-1.json").read_text()))
    document["cases"][0]["decimal"] = 1.5
    assert not SCHEMA.is_valid(document)
    huge = json.loads(verify.vectors("nml_sum", where=lambda n, m: n > 10**4 and m > 300))
    SCHEMA.validate(huge)
    assert huge["cases"][-1]["hex"] == "inf"


def test_vectors_agree_with_mpmath():
    for case in json.loads(
        verify.vectors("laplace", conventions="nats", regions=["tiny", "long", "lopsided"])
    )["cases"]:
        with mpmath.workdps(100):
            nats = field.dirichlet_nats(list(map(int, case["inputs"]["counts"])))
            assert Fraction(case["decimal"]) == Fraction(mpmath.nstr(nats, 40))
            assert float.fromhex(case["hex"]) == float(nats)
            if case["probability"]:
                assert int(mpmath.nint(mpmath.exp(nats))) * Fraction(case["probability"]) == 1
        with mpmath.workprec(24):
            assert float.fromhex(case["hex32"]) == +nats
