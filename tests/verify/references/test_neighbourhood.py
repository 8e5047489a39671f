"""Terms that show only at an input's neighbours, on references with a known slope."""

import math

from exactmdl.verify.references.neighbourhood import terms_around
from exactmdl.verify.references.reference import Reference
from exactmdl.verify.references.values import ReferenceValues


def terms(function, *arguments, where=lambda arguments: True):
    return terms_around(ReferenceValues(Reference(function), where), arguments).absolute


def test_a_difference_that_cancels_has_the_terms_of_its_steepest_argument():
    assert terms(lambda n, k: 3 * n - 3 * k, 1000, 1000) == 3000
    assert terms(lambda counts: 5 * (counts[2] - 40), (1, 7, 40)) == 200


def test_the_lower_neighbour_serves_where_the_upper_one_is_not_wanted():
    def kinked(n):
        return 7 * (n - 10) if n > 10 else 2 * (n - 10)

    assert terms(kinked, 10) == 70
    assert terms(kinked, 10, where=lambda arguments: arguments[0] <= 10) == 20


def test_the_end_of_the_domain_is_unbounded_only_where_doubles_blur_it():
    def ending_at(end):
        return lambda n: 0 if n <= end else None

    assert terms(ending_at(2**40), 2**40) == 0
    assert terms(ending_at(2**60), 2**60) == math.inf
