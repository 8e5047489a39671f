"""Moves among inputs keep the arguments consistent with each other."""

from exactmdl import verify
from exactmdl.verify.inputs.narrowing import EVERYWHERE
from exactmdl.verify.inputs.space import Space


def ordinary_space(name):
    quantity = verify.find(name)
    return Space(quantity, quantity.drawn(0, [], EVERYWHERE), EVERYWHERE)


def test_k_shrinks_and_grows_with_n():
    space = ordinary_space("log_binomial")
    assert space.move((100, 60), space.n, 10) == (10, 6)
    assert space.move((100, 6), space.n, 10) == (10, 6)
    assert space.scaled((10, 3), 5) == (50, 15)


def test_the_lists_of_a_data_set_keep_one_length():
    space = ordinary_space("least_squares")
    data = (1, 3, 2, 5), ((1,), (2,), (4,), (8,))
    assert space.move(data, space.n, 3) == ((1, 3, 2), ((1,), (2,), (4,)))


def test_an_input_beyond_the_drawn_ones_is_allowed_once_one_as_large_was_answered():
    space = ordinary_space("kt")
    assert space.in_domain(((500, 500),))
    assert not space.allows(((500, 500),))
    space.extend(((1000, 0),))
    assert space.allows(((500, 500),))
    assert not space.allows(((500, 501),))
