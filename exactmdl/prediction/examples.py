"""The examples of Poland and Hutter, under their numbers in the paper."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from exactmdl.exact import limits, read_integer
from exactmdl.models import (
    Bernoulli,
    Deterministic,
    Model,
    Product,
    ProductFormula,
    Row,
    State,
    Symbol,
)
from exactmdl.models.protocol import BuiltInModel, shortcut
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.rules import TieRule

_HALF = Fraction(1, 2)


class Example(NamedTuple):
    """A class, and the member that is true.

    >>> models, truth = example_static_kl()
    >>> models, truth
    (ModelClass([Bernoulli(1/2), Bernoulli(0)], [1/2, 1/2]), Bernoulli(1/2))
    """

    models: ModelClass
    truth: Model


def read_example_size(n: int) -> int:
    """Return the size `n` of an example, checked against its limit."""
    size = read_integer(n, "n", minimum=1)
    limits.EXAMPLE_SIZE.check(size)
    return size


def example_8(n: int = 4, *, tie: TieRule = "weight") -> Example:
    """n sequences of weight 1/n: 1ⁱ000... for i < n − 1, and last the truth 111...

    Normalised dynamic MDL predicts ½ for n − 1 steps, so its square loss is (n − 1)/2.

    >>> from exactmdl.prediction import expected_loss
    >>> models, truth = example_8(8)
    >>> expected_loss(truth, models.predictor("dynamic-normalized"), 20).as_fraction()
    Fraction(7, 2)
    """
    n = read_example_size(n)
    rivals = [Deterministic("0", prefix="1" * i) for i in range(n - 1)]
    truth = Deterministic("1")
    return Example(ModelClass([*rivals, truth], [Fraction(1, n)] * n, tie=tie), truth)


def example_15(n: int = 4, *, tie: TieRule = "weight") -> Example:
    """The fair coin, which is true, and Bernoulli(½ + 2^(−k−1)) for k = 1..n, of equal weight.

    Static MDL's square loss grows linearly in n, but only over about 4^(n+2) steps.

    >>> example_15(2).models
    ModelClass([Bernoulli(1/2), Bernoulli(3/4), Bernoulli(5/8)], [1/3, 1/3, 1/3])
    """
    n = read_example_size(n)
    truth = Bernoulli(_HALF)
    rivals = [Bernoulli(_HALF + _HALF ** (k + 1)) for k in range(1, n + 1)]
    return Example(ModelClass([truth, *rivals], [Fraction(1, n + 1)] * (n + 1), tie=tie), truth)


def example_17(*, tie: TieRule = "alternate") -> Example:
    """The fair coin, true and of weight ⅔, against a model that begins with 1 and is then fair.

    Every history that begins with 1 is a tie. If ties alternate, hybrid MDL never converges.

    >>> [example_17().models.predict(x, "hybrid")[1] for x in ("1", "10", "101")]
    [Fraction(1, 4), Fraction(1, 1), Fraction(1, 4)]
    """
    models = [Bernoulli(_HALF), Product([[0, 1], [_HALF, _HALF]])]
    return Example(ModelClass(models, ["2/3", "1/3"], tie=tie), models[0])


class AlmostOnes(ProductFormula):
    """A product measure whose chance of a 0 is positive and tends to 0."""

    @shortcut
    def never_leaks(self) -> bool:
        return True

    @shortcut
    def is_uniformly_stochastic(self) -> bool:
        return False


def mu_18(t: int) -> Row:
    return _bit(1 - _HALF ** (2 * ((t + 1) // 2)))


def nu_18(t: int) -> Row:
    return _bit(1 - _HALF ** (2 * (t // 2) + 1))


def _bit(p: Fraction) -> Row:
    """Return the row that gives a 1 the probability p."""
    return 1 - p, p


def example_18(*, tie: TieRule = "weight") -> Example:
    """Product measures with μₜ(1) = 1 − 2^(−2⌈t/2⌉), true, and νₜ(1) = 1 − 2^(1−2⌈(t+1)/2⌉).

    ν(1ᵗ)/μ(1ᵗ) swings about its limit 0.74212674..., so the selection along 111... alternates
    for ever only if w_μ/w_ν is exactly that limit. With the weights 3/7 and 4/7 used here it
    settles. `example_18_rational` never does.

    >>> from exactmdl.prediction import selections
    >>> selections(example_18().models, "11111111")
    (1, 0, 1, 0, 1, 0, 0, 0, 0)
    """
    models = [AlmostOnes(mu_18, 2), AlmostOnes(nu_18, 2)]
    return Example(ModelClass(models, ["3/7", "4/7"], tie=tie), models[0])


def mu_rational(t: int) -> Row:
    return _bit((1 + _HALF**t) / (1 + _HALF ** (t - 1)))


def nu_rational(t: int) -> Row:
    swing = Fraction(-1, 8)
    return _bit(mu_rational(t)[1] * (1 + swing**t) / (1 + swing ** (t - 1)))


def example_18_rational(*, tie: TieRule = "weight") -> Example:
    """Our variant of Example 18: μ(1ᵗ) = (1 + 2⁻ᵗ)/2 and ν(1ᵗ) = μ(1ᵗ)(1 + (−⅛)ᵗ)/2.

    With weights ⅓ and ⅔ the selection alternates for ever along 111..., which has probability ½.

    >>> example_18_rational().truth.probability("111")
    Fraction(9, 16)
    """
    models = [AlmostOnes(mu_rational, 2), AlmostOnes(nu_rational, 2)]
    return Example(ModelClass(models, ["1/3", "2/3"], tie=tie), models[0])


class Martingale(BuiltInModel):
    """ν = f λ for the fair coin λ and a martingale f. After n symbols the state is (n, 2ⁿ⁺² f)."""

    alphabet = (0, 1)
    start = (0, 4)

    def row(self, state: State) -> Row:
        # ν(1|x) = f(x1)/(2 f(x)), and the next state counts f in units that are half as large.
        _, f = state
        _, f_after_one = self.step(state, 1)
        return _bit(Fraction(f_after_one, 4 * f))

    def step(self, state: State, symbol: Symbol) -> State:
        length, scaled = state
        # Both are in the units of the next state.
        f = 2 * scaled
        three_quarters = 6 << length
        if f > three_quarters:  # A 0 takes f one unit below ¾.
            f = 2 * f - (three_quarters - 1) if symbol else three_quarters - 1
        elif 2 * f > three_quarters:  # A 1 takes it one unit above. A smaller f is dead.
            f = three_quarters + 1 if symbol else 2 * f - (three_quarters + 1)
        return length + 1, f

    @shortcut
    def never_leaks(self) -> bool:
        return True

    @shortcut
    def is_factorizable(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "Martingale()"


def example_19(*, tie: TieRule = "weight") -> Example:
    """The fair coin λ, true and of weight 3/7, against ν = f λ, which is selected where f > ¾.

    The martingale f crosses ¾ again and again unless the sequence dies; see `dead_mass`. The paper
    calls the dependence Markovian, on the last symbol only. Our ν depends on more than that:

    >>> nu = example_19().models.models[1]
    >>> nu.predict("0101")[0], nu.predict("0111")[0]
    (Fraction(95, 196), Fraction(95, 276))
    >>> [4 * nu.probability(x) for x in ("00", "01", "10", "11")]
    [Fraction(7, 16), Fraction(13, 16), Fraction(11, 16), Fraction(33, 16)]
    """
    models = [Bernoulli(_HALF), Martingale()]
    return Example(ModelClass(models, ["3/7", "4/7"], tie=tie), models[0])


def dead_mass(length: int) -> Fraction:
    """Return the fair coin's mass of the dead strings of Example 19 that have this length.

    On these the selection has settled. Claim 20 says that the mass never passes ¼.

    >>> dead_mass(3), dead_mass(9)
    (Fraction(1, 8), Fraction(23, 128))
    """
    length = read_integer(length, "length")
    limits.DEAD_LENGTH.check(length)
    nu = Martingale()
    living = Counter[State]([nu.start])  # how many strings that are not dead lead to each state
    dead = 0
    for _ in range(length):
        level = Counter[State]()
        for (state, strings), symbol in product(living.items(), nu.alphabet):
            level[nu.step(state, symbol)] += strings
        # f stands still exactly on the dead strings.
        living = Counter({s: n for s, n in level.items() if nu.step(s, 0) != nu.step(s, 1)})
        dead = 2 * dead + level.total() - living.total()
    return Fraction(dead, 1 << length)


def example_static_kl(*, tie: TieRule = "weight") -> Example:
    """The fair coin, which is true, against Bernoulli(0). Static MDL's KL loss is infinite.

    >>> from exactmdl.prediction import expected_loss
    >>> models, truth = example_static_kl()
    >>> float(expected_loss(truth, models.predictor("static"), 2, loss="kl"))
    inf
    """
    models = [Bernoulli(_HALF), Bernoulli(0)]
    return Example(ModelClass(models, [_HALF, _HALF], tie=tie), models[0])


# Each takes the keyword `tie`, and "8" and "15" take their size `n`.
EXAMPLES: dict[str, Callable[..., Example]] = {
    "8": example_8,
    "15": example_15,
    "17": example_17,
    "18": example_18,
    "18-rational": example_18_rational,
    "19": example_19,
    "static-kl": example_static_kl,
}
