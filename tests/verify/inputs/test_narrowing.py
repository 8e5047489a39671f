"""The options that limit the inputs of a check."""

from fractions import Fraction

from exactmdl.verify.inputs.narrowing import read_narrowing


def test_where_gets_lists_as_the_function_does():
    narrowing = read_narrowing(lambda counts, alpha: counts == [1, 2], None)
    assert narrowing.keep(((1, 2), 0.5))
    assert not narrowing.keep(((2, 1), 0.5))


def test_everyday_inputs_have_the_limits_that_the_manual_states():
    narrowing = read_narrowing(None, None, everyday=True)
    parameters = [0.0, 0.0009, 0.001, -1000.0, Fraction(1001), 10**9]
    assert [x for x in parameters if narrowing.keep((x,))] == [0.0, 0.001, -1000.0, 10**9]
    assert narrowing.max_size == 10**6
    assert read_narrowing(None, 50, everyday=True).max_size == 50
