"""A file of another version, or a damaged one, is refused with the reason."""

from pathlib import Path

import pytest

from exactmdl import InvalidInput
from exactmdl.verify import assert_no_worse
from tests.verify.subjects.functions import right

SAMPLES = Path(__file__).parents[1] / "samples"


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
