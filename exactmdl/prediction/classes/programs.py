"""Poland and Hutter's Section 8.4, for the one machine of `exactmdl.models.monotone_machine`."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq, fmpz

from exactmdl.exact import brief, to_fraction
from exactmdl.models import Symbol, read_history
from exactmdl.models.monotone_machine import Budget, Program, Runs, programs, total_mass, trace
from exactmdl.models.powers import Powers
from exactmdl.prediction.classes.enclosure import Enclosure
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.classes.posterior import Posterior
from exactmdl.prediction.rules import TieRule


class ComplexityBounds(NamedTuple):
    """low ≤ Km(x) ≤ high. `witness` is an input of `high` bits whose output begins with x.

    >>> ProgramClass(10, steps=20).monotone_complexity("1111")
    ComplexityBounds(low=7, high=7, witness='1000100')
    """

    low: int
    high: int
    witness: str

    def __repr__(self) -> str:
        return f"ComplexityBounds(low={self.low}, high={self.high}, witness={brief(self.witness)})"


class ProgramClass(ModelClass):
    """Every `Program` of at most `max_length` bits, with the weight 2^−length (equation 36).

    Each has `steps` instructions for each bit that it prints. The bounds hold for this machine
    with no limit on length or steps. They say nothing about any other machine.

    >>> machine = ProgramClass(12, steps=20)
    >>> machine.select("10101010")
    Program('+..]', steps=20)
    """

    @Budget.shared()
    def __init__(self, max_length: int, steps: int, *, tie: TieRule = "weight"):
        self._programs = tuple(programs(max_length, steps))
        weights = [Fraction(1, 1 << len(program.code)) for program in self._programs]
        super().__init__(self._programs, weights, tie=tie)
        self._longest = len(self._programs[-1].code)

    @Budget.shared()
    def predict(self, history: Iterable[Symbol], rule: str) -> dict[Symbol, Fraction]:
        return super().predict(history, rule)

    @Budget.shared()
    def _posterior_after(
        self, history: Iterable[Symbol], *, everyone: bool = False
    ) -> tuple[Posterior[fmpz], Powers]:
        return super()._posterior_after(history, everyone=everyone)

    def selections(self, history: Iterable[Symbol]) -> tuple[int, ...]:
        symbols = read_history(history, self.alphabet)
        self.ties(symbols)  # Only a whole run counts its moves, and so refuses too many.
        return super().selections(symbols)

    @Budget.shared()
    def solomonoff_prior(self, history: Iterable[Symbol]) -> Enclosure:
        """Bound M(x), the probability that the output begins with x when the input is fair bits.

        The lower bound is the mixture ξ(x), or 1 for the empty x. The upper bound adds all longer
        programs, and the runs that ran out of steps while they still agreed with x.

        >>> ProgramClass(7, steps=20).solomonoff_prior("11")
        Enclosure(low=5/512, high=273/512)
        """
        symbols = read_history(history, self.alphabet)
        if not symbols:
            return Enclosure(Fraction(1), Fraction(1))
        found = fmpq(0)  # the probability of the inputs that are seen to print x
        refuted = fmpq(0)  # and of those that are seen not to
        for program in self._programs:
            runs, late = trace(program, symbols)
            mass = total_mass(runs)
            inverse_weight = 1 << len(program.code)
            found += mass / inverse_weight
            refuted += (1 - mass - total_mass(late)) / inverse_weight
        return Enclosure(to_fraction(found), to_fraction(1 - refuted))

    @Budget.shared()
    def monotone_complexity(self, history: Iterable[Symbol]) -> ComplexityBounds:
        """Bound Km(x), the length of a shortest input whose output begins with x.

        The upper bound is the shortest input found, and copying x always gives one. A shorter
        input must hold a longer program than those listed, or have run out of steps.
        """
        symbols = read_history(history, self.alphabet)
        copy = Program(",.]", 1).code + "".join(map(str, symbols))
        witness = copy if symbols else ""
        low = self._longest + 1
        for program in self._programs:
            if len(program.code) >= len(witness):
                break
            runs, late = trace(program, symbols)
            if runs:
                witness = min(witness, _shortest_input(program, runs), key=len)
            if late:
                low = min(low, len(_shortest_input(program, late)))
        return ComplexityBounds(min(low, len(witness)), len(witness), witness)

    def __repr__(self) -> str:
        tie = "" if self.tie == "weight" else f", tie={self.tie!r}"
        return f"ProgramClass({self._longest}, steps={brief(self._programs[0].steps)}{tie})"


def _shortest_input(program: Program, runs: Runs) -> str:
    """Return the shortest input among one or more runs: the program's code, and then its data."""
    shortest = min(data for _, data in runs.values())
    return program.code + bin(shortest).removeprefix("0b1")  # The data follow a leading 1.
