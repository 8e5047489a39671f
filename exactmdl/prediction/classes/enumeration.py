"""Reading the members of a countable class in stages, and holding its functions to their word."""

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


class Member(NamedTuple):
    """A model, its weight, and the sum of the weights up to it."""

    model: Model
    weight: Fraction
    weight_so_far: fmpq


def stages(first: int, budget: int) -> Iterator[range]:
    """The first so many indices, and then a quarter more each time, up to the budget."""
    limits.MEMBERS.check(first := read_integer(first, "members", minimum=1))
    yield (new := range(first))
    while new.stop < budget:
        yield (new := range(new.stop, min(new.stop + new.stop // 4 + 1, budget)))


class MemberEnumeration:
    """The members seen so far. Each question asks for them again, and uses what it is given."""

    def __init__(
        self, member: Callable[[int], tuple[Model, Number]], tail: Callable[[int], Number]
    ):
        self._member, self._tail = member, tail
        self.seen: dict[int, Member] = {}
        self._read(0)

    def scan(self, first: int, budget: int) -> Iterator[tuple[range, fmpq]]:
        """Read each stage's members, and give the tail after them. A false tail is refused."""
        room, promise = fmpq(1), "the weights must sum to at most 1"
        for new in stages(first, budget):
            so_far = [self._read(i) for i in new][-1].weight_so_far
            if so_far >= room:  # Infinitely many positive weights are still to come.
                raise InvalidInput(f"The first {new.stop:,} members weigh too much: {promise}.")
            tail = self.promised(new.stop)
            if so_far + tail < room:
                room, promise = so_far + tail, f"tail({new.stop}) must bound all later weights"
            yield new, room - so_far

    def promised(self, k: int) -> fmpq:
        """`tail(k)`, for which no member is read."""
        if (tail := read_parameter(self._tail(k), f"tail({k})")) <= 0:
            raise InvalidInput(
                f"tail({k}) is {brief(tail)}, but infinitely many weights have a positive sum. "
                "For finitely many models, use ModelClass."
            )
        return to_fmpq(tail)

    def _read(self, i: int) -> Member:
        model, weight = self._ask(i)
        if (before := self.seen.get(i)) is None:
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
        pair, name = self._member(i), f"member({i})"
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InvalidInput(f"{name} is {brief(pair)}, but it must be (model, weight).")
        model, weight = pair[0], read_probability(pair[1], f"The weight of {name}")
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
    if type(model).__eq__ is not object.__eq__ and not is_changed:
        return model is other or model == other
    return (model.checked_mass(), model.predict(())) == (other.checked_mass(), other.predict(()))
