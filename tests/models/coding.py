"""What the tests of the exact coder and of the coder in balls share."""

from itertools import product

from exactmdl.models import IID

LEAKY = IID(["1/3", "1/2"], mass="3/4")


def possible(model, n):
    return [x for x in product(model.alphabet, repeat=n) if model.probability(x)]
