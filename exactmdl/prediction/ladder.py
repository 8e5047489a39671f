"""Our class of models on which MDL's square loss comes as near to its bound as one likes."""

from fractions import Fraction

from exactmdl.exact import InvalidInput, Number, brief, limits, read_integer, read_positive
from exactmdl.models import Row, State, Symbol
from exactmdl.models.protocol import ParametricModel, shortcut
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.examples import Example, read_example_size


class Ladder(ParametricModel):
    """The truth of `example_ladder`, or with a number `rival`, that rival.

    The state (i, j) says that it is the turn of rival i, who has ratioʲ times the truth's mass.
    The rival is then j *rungs* ahead. A 0 takes it up, and a 1 down.
    """

    alphabet = (0, 1)
    start = (0, 0)

    def __init__(self, rivals: int, ratio: Fraction, rungs: int, rival: int | None = None):
        self._rivals, self._rungs, self._rival = rivals, rungs, rival
        # The truth's chance of a 0 while the rival is level with it, and while the rival is ahead.
        self._zero_if_level = ratio**-rungs
        self._zero_if_ahead = 1 / (ratio + 1)

    def row(self, state: State) -> Row:
        turn, height = state
        if turn == self._rivals:  # Only the truth is left.
            zero = Fraction(0)
        elif turn == self._rival:
            zero = 1 - self._zero_if_ahead if height else Fraction(1)
        else:
            zero = self._zero_if_ahead if height else self._zero_if_level
        return zero, 1 - zero

    def step(self, state: State, symbol: Symbol) -> State:
        turn, height = state
        if height:
            return turn, height - 1 if symbol else height + 1
        if symbol:  # The rival gave a 1 no chance, so the next one's turn begins.
            return min(turn + 1, self._rivals), 0
        return turn, self._rungs

    @shortcut
    def never_leaks(self) -> bool:
        return True

    def _parameters(self) -> tuple[object, ...]:
        return Ladder, self._rivals, self._rungs, self._rival, self._zero_if_ahead

    def __repr__(self) -> str:
        return "Ladder(truth)" if self._rival is None else f"Ladder(rival {self._rival})"


def example_ladder(n: int = 2, *, ratio: Number = "5/4", rungs: int = 12) -> Example:
    """n models of weight 1/n. Each rival copies the truth until its turn, and wins its ties.

    In its turn a rival stakes everything on a 0, which has probability t = ratio^(−rungs). If it
    wins, it is `rungs` rungs ahead, and sinks back by nearly fair steps to stake again. Over all
    time, with v = 2 rungs (ratio − 1)/(ratio + 1), each rival costs a square loss of

        static MDL     2(1 − t) + v t/(1 − t)
        dynamic MDL     (1 − t) + v t/(1 − t)

    >>> from exactmdl.prediction import expected_loss
    >>> models, truth = example_ladder(ratio=2, rungs=4)
    >>> f"{expected_loss(truth, models.predictor('static'), 300):.6f}"
    '2.052778'
    """
    n = read_example_size(n)
    rungs = read_integer(rungs, "rungs", minimum=1)
    factor = read_positive(ratio, "ratio")
    if factor <= 1:
        raise InvalidInput(f"ratio is {brief(ratio)}, but it must be above 1.")
    limits.LADDER_BITS.check(rungs * factor.numerator.bit_length())
    rivals = [Ladder(n - 1, factor, rungs, rival) for rival in range(n - 1)]
    truth = Ladder(n - 1, factor, rungs)
    return Example(ModelClass([*rivals, truth], [Fraction(1, n)] * n), truth)
