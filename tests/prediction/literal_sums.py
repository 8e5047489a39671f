"""Expected losses straight from the definitions, and a class to compare them on."""

from exactmdl import definitions as d
from exactmdl import exact
from exactmdl.models import Bernoulli
from exactmdl.prediction import ModelClass

COINS = ModelClass(map(Bernoulli, ["1/3", "1/2", "2/3", "9/10"]), ["1/4", "1/8", "1/4", "1/3"])


def literal_steps(truth, horizon, loss, row):
    mu, alphabet = d.semimeasure(truth), truth.alphabet

    def cost(x):
        return d.distance(loss, d.conditional(mu, alphabet, x), row(x), exact)

    return d.expectations(mu, alphabet, horizon, cost)
