"""Models through which the tests of several modules pass their collections."""

from exactmdl import models, prediction

CHAIN = models.Markov([["1/4", "3/4"], ["1/2", "1/2"]])
COINS = prediction.ModelClass([models.Bernoulli("1/4"), models.Bernoulli("1/2")])
