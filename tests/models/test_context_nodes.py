import random
from collections import Counter
from fractions import Fraction

from flint import fmpq

from exactmdl.models.context_nodes import (
    empty_node,
    from_events,
    mass_before,
    next_row,
    weighted_probability,
    with_symbol,
)
from exactmdl.models.context_weighting import Weighting

WEIGHTING = Weighting(3, Fraction(1, 3), Fraction(2, 7), fmpq(1))
X = tuple(random.Random(0).choices(range(3), k=30))


def trees():
    """Each context of depth 2 in X, with the tree of the symbols up to its end."""
    root = empty_node(WEIGHTING)
    for t in range(2, len(X)):
        yield X[t - 2 : t], root
        root = with_symbol(root, X[t - 2 : t], X[t])


def test_a_tree_built_at_once_is_the_one_grown_step_by_step():
    for n, (_, grown) in enumerate(trees()):
        events = list(Counter(X[t : t + 3] for t in range(n)).items())
        built = from_events(WEIGHTING, WEIGHTING.estimator(), events, 2)
        assert (built, hash(built)) == (grown, hash(grown))
        assert weighted_probability(built) == weighted_probability(grown)


def test_rows_and_partial_sums_are_those_of_the_grown_trees():
    for context, root in trees():
        masses = [weighted_probability(with_symbol(root, context, a)) for a in range(3)]
        assert next_row(root, context) == [mass / weighted_probability(root) for mass in masses]
        assert [mass_before(root, context, a) for a in range(3)] == [0, masses[0], sum(masses[:2])]
