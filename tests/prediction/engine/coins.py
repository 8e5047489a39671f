"""A fair coin, and a class of two coins that does not hold it."""

from exactmdl.models import Bernoulli
from exactmdl.prediction import ModelClass

FAIR = Bernoulli("1/2")
COINS = ModelClass(map(Bernoulli, ["1/3", "3/4"]))
