"""Classes of two coins, and the truth that they hold."""

from exactmdl.models import Bernoulli
from exactmdl.prediction import ModelClass

COINS, THIRD = ModelClass([Bernoulli("1/3"), Bernoulli("3/4")], ["1/3", "2/3"]), Bernoulli("1/3")
EVEN = ModelClass(map(Bernoulli, ["1/3", "3/4"]))
