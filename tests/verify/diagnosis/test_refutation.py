"""A condition that fits only by chance is refuted."""

from exactmdl import recipes
from exactmdl.verify import check
from tests.verify.diagnosis.helpers import holds


def test_a_bound_is_not_misplaced_by_a_neighbour_that_passes():
    def odd_ones_fail(counts):
        return recipes.kt(counts) + (max(counts) > 5000 and max(counts) % 2)

    trigger = check(odd_ones_fail, "kt").trigger
    assert holds(trigger, counts=[5001, 0], n=5001, m=2)
