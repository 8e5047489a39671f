"""Vectors and baselines. The files in samples/ are from the first release: never rewrite them."""

import csv
import io
import json
import math
import time
from fractions import Fraction
from importlib.resources import files
from pathlib import Path

import jsonschema
import mpmath
import pytest

import exactmdl
from exactmdl import InvalidInput, verify
from exactmdl.verify import assert_no_worse, check, save_baseline
from tests.verify import implementations as field

SAMPLES = Path(__file__).parent / "samples"
SCHEMA = jsonschema.Draft202012Validator(
    json.loads(files("exactmdl.verify").joinpath("vectors.schema.json").read_text())
)


def right(counts):
    return float(exactmdl.laplace(counts).bits)


@pytest.mark.parametrize("quantity", verify.all_quantities(), ids=lambda quantity: quantity.name)
def test_vectors_follow_their_schema(quantity):
    SCHEMA.validate(json.loads(verify.vectors(quantity, max_size=8)))


def test_no_csv_cell_needs_quoting():
    regions = [region for quantity in verify.all_quantities() for region in quantity.regions]
    assert not [region for region in regions if "," in region.name + region.targets]


@pytest.mark.parametrize("name", ["fair_coin_test", "least_squares"])
def test_a_csv_cell_that_starts_with_a_sign_is_a_plain_number(name):
    cells = [cell for row in csv.reader(io.StringIO(verify.vectors(name, "csv"))) for cell in row]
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
    for case in json.loads(verify.vectors("laplace", conventions="nats"))["cases"]:
        with mpmath.workdps(100):
            nats = field.dirichlet_nats(list(map(int, case["inputs"]["counts"])))
            assert Fraction(case["decimal"]) == Fraction(mpmath.nstr(nats, 40))
            assert float.fromhex(case["hex"]) == float(nats)
            if case["probability"]:
                assert int(mpmath.nint(mpmath.exp(nats))) * Fraction(case["probability"]) == 1
        with mpmath.workprec(24):
            assert float.fromhex(case["hex32"]) == +nats


def test_a_baseline_passes_the_same_or_better_and_fails_worse(tmp_path):
    path = tmp_path / "errors.json"
    save_baseline(check(field.lgamma_laplace, "laplace"), path)
    assert_no_worse(field.lgamma_laplace, "laplace", path)
    assert_no_worse(right, "laplace", path)

    def worse(counts):
        return field.lgamma_laplace(counts) * (1 + 1e-12)

    with pytest.raises(AssertionError, match=r"ordinary: .* ulps, up from .*\n  assert .* worse\("):
        assert_no_worse(worse, "laplace", path)
    assert_no_worse(worse, "laplace", path, slack=10**4)


def test_huge_errors_on_huge_inputs_excuse_none_on_small_ones(tmp_path):
    def worse(counts):
        return field.lgamma_laplace(counts) * (1 + 1e-6 * (counts == [0, 900000]))

    save_baseline(check(field.lgamma_laplace, "laplace"), path := tmp_path / "errors.json")
    with pytest.raises(AssertionError, match=r"lopsided: .*\n.*worse\(\[0, 900000\]\)"):
        assert_no_worse(worse, "laplace", path)


def test_a_hang_makes_no_baseline_and_fails_one(tmp_path):
    def hanging(counts):
        return time.sleep(0.6 * (counts == [0, 0])) or right(counts)

    path = tmp_path / "errors.json"
    with pytest.raises(InvalidInput, match="ended early"):
        save_baseline(check(hanging, "laplace", timeout=0.5), path)
    save_baseline(check(right, "laplace", max_size=5), path)
    with pytest.raises(AssertionError, match="no answer within"):
        assert_no_worse(hanging, "laplace", path, timeout=0.5)


def test_a_baseline_allows_only_the_failures_that_it_recorded(tmp_path):
    def failing(*bad):
        return lambda counts: math.nan if counts in bad else right(counts)

    path = tmp_path / "errors.json"
    save_baseline(check(failing([0, 0]), "laplace", max_size=9), path)
    assert_no_worse(failing([0, 0]), "laplace", path)
    with pytest.raises(AssertionError, match="tiny: inf ulps"):
        assert_no_worse(failing([0, 1]), "laplace", path)


def test_a_baseline_keeps_conventions_format_and_form(tmp_path):
    def strictly(counts):
        return exactmdl.fair_coin_test(counts).statistic > 0

    path = tmp_path / "errors.json"
    save_baseline(check(strictly, "fair_coin_test", max_size=9), path)
    assert_no_worse(strictly, "fair_coin_test", path)
    with pytest.raises(AssertionError, match="ties"):
        assert_no_worse(lambda c: exactmdl.fair_coin_test(c).accepts_null, "fair_coin_test", path)


def test_the_first_releases_baseline_opens():
    path = SAMPLES / "baseline-1.json"
    assert_no_worse(lambda counts: float(exactmdl.laplace(counts).nats), "laplace", path)
    with pytest.raises(AssertionError, match="less accurate"):
        assert_no_worse(right, "laplace", path)


def test_saving_replaces_only_a_baseline(tmp_path):
    report, path = check(right, "laplace", max_size=5), tmp_path / "notes.json"
    path.write_text("{}")
    with pytest.raises(InvalidInput, match="would be replaced"):
        save_baseline(report, path, overwrite=True)
    assert path.read_text() == "{}"
    path.write_bytes((SAMPLES / "baseline-1.json").read_bytes())
    with pytest.raises(InvalidInput, match="overwrite=True"):
        save_baseline(report, path)
    assert path.read_bytes() == (SAMPLES / "baseline-1.json").read_bytes()
    save_baseline(report, path, overwrite=True)
    save_baseline(report, path)  # The same bytes lose nothing.
    assert_no_worse(right, "laplace", path)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "Upgrade"),
        ('"laplace"', '"kt"', "it is for 'kt'"),
        ('"ulps"', '"ups"', "'ulps' is missing"),
        ("]\n}", "", "not JSON"),
    ],
)
def test_a_damaged_baseline(old, new, message, tmp_path):
    path = tmp_path / "errors.json"
    with pytest.raises(InvalidInput, match="save_baseline"):
        assert_no_worse(right, "laplace", path)
    path.write_text((SAMPLES / "baseline-1.json").read_text().replace(old, new))
    with pytest.raises(InvalidInput, match=message):
        assert_no_worse(right, "laplace", path)
