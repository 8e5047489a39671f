"""Reading the members of a countable class in stages, and checking what its functions return."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from exactmdl.exact import (
    InvalidInput,
    Number,
    brief,
    limits,
    read_integer,
    read_parameter,
    read_probability,
    to_fmpq,
)
from exactmdl.models import Model
from exactmdl.models.immutable import is_unchanged
from exactmdl.models.protocol import BuiltInModel, check_machine

# Each stage adds 1/this of the members read so far. Larger stages would read more members than a
# question needs, and smaller ones would test more often whether it is settled.
_GROWTH_DIVISOR = 4


class Member(NamedTuple):
    """A model, its weight, and the sum of the weights up to it."""

    model: Model
    weight: Fraction
    weight_so_far: fmpq


def stages(first: int, budget: int) -> Iterator[range]:
    """Yield the `first` indices, and then ever longer runs of further ones, up to the budget."""
    stop = read_integer(first, "members", minimum=1)
    limits.MEMBERS.check(stop)
    yield range(stop)
    while stop < budget:
        start = stop
        stop = min(start + start // _GROWTH_DIVISOR + 1, budget)
        yield range(start, stop)


class MemberEnumeration:
    """The members read so far. Each scan calls `member` again, and keeps its latest answers."""

    def __init__(
        self, member: Callable[[int], tuple[Model, Number]], tail: Callable[[int], Number]
    ):
        self._member, self._tail = member, tail
        self.seen: dict[int, Member] = {}
        self._read(0)

    def scan(self, first: int, budget: int) -> Iterator[tuple[range, fmpq]]:
        """Read each stage's members. Yield their indices, and a bound on all later weights.

        Raise InvalidInput if the weights contradict `tail`, or sum to more than 1.
        """
        most = fmpq(1)  # the least bound so far on the sum of all weights
        reason = "the weights must sum to at most 1"
        for new in stages(first, budget):
            members = [self._read(i) for i in new]
            so_far = members[-1].weight_so_far
            if so_far >= most:  # Infinitely many positive weights are still to come.
                raise InvalidInput(f"The first {new.stop:,} members weigh too much: {reason}.")
            tail = self.promised(new.stop)
            if so_far + tail < most:
                most = so_far + tail
                reason = f"tail({new.stop}) must bound all later weights"
            yield new, most - so_far

    def promised(self, k: int) -> fmpq:
        """Return `tail(k)`, checked. No member is read for it."""
        tail = read_parameter(self._tail(k), f"tail({k})")
        if tail <= 0:
            raise InvalidInput(
                f"tail({k}) is {brief(tail)}, but infinitely many weights have a positive sum. "
                "For finitely many models, use ModelClass."
            )
        return to_fmpq(tail)

    def _read(self, i: int) -> Member:
        model, weight = self._ask(i)
        before = self.seen.get(i)
        if before is None:
            so_far = to_fmpq(weight) + (self.seen[i - 1].weight_so_far if i else 0)
            # Every member keeps its weight and this sum, and their lengths grow with the index.
            limits.MASS_BITS.check(2 * i * so_far.height_bits(), "Lower `budget` or `members`.")
        elif weight == before.weight and _look_the_same(model, before.model):
            so_far = before.weight_so_far
        else:
            raise InvalidInput(
                f"member({i}) was {brief(before[:2])}, and now it is {brief((model, weight))}. "
                "It must give the same answer every time."
            )
        # Models that begin alike may differ later, so the earlier one never stands in for this one.
        self.seen[i] = Member(model, weight, so_far)
        return self.seen[i]

    def _ask(self, i: int) -> tuple[Model, Fraction]:
        pair = self._member(i)
        name = f"member({i})"
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InvalidInput(f"{name} is {brief(pair)}, but it must be (model, weight).")
        model = pair[0]
        weight = read_probability(pair[1], f"The weight of {name}")
        check_machine(model, Model, name)
        if not weight or (i and model.alphabet != self.seen[0].model.alphabet):
            raise InvalidInput(
                f"{name} is {brief(pair)}, but it needs a positive weight "
                "and the alphabet of member(0)."
            )
        return model, weight


def _look_the_same(model: Model, other: Model) -> bool:
    """Whether two models are equal or, where they have no `==` to go by, begin alike."""
    is_changed = isinstance(model, BuiltInModel) and not is_unchanged(model)
    defines_equality = type(model).__eq__ is not object.__eq__
    if defines_equality and not is_changed:
        return model is other or model == other
    return (model.checked_mass(), model.predict(())) == (other.checked_mass(), other.predict(()))
