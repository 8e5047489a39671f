"""A countably infinite class of models, known through a bound on its tail.

It finds `definitions.selected`, and tests/prediction/classes/test_countable.py holds it to that.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import TypeAlias

from flint import arb, fmpq

from exactmdl.exact import (
    InvalidInput,
    Number,
    Real,
    Undecided,
    brief,
    deferred,
    limits,
    read_integer,
    read_number,
    read_parameter,
    to_fmpq,
    to_fraction,
)
from exactmdl.exact.precision import FIRST_PRECISION, at_precision, unlocked
from exactmdl.models import Model, Predictor, Row, State, Symbol
from exactmdl.models.function import check_callable, extend
from exactmdl.models.histories import Encoded, encode
from exactmdl.models.immutable import Immutable, is_built_in
from exactmdl.models.powers import Powers, times
from exactmdl.prediction.classes.enclosure import Enclosure
from exactmdl.prediction.classes.enumeration import MemberEnumeration, stages
from exactmdl.prediction.classes.finite import ModelClass
from exactmdl.prediction.classes.pruning import candidates
from exactmdl.prediction.rules import TieRule, break_tie, read_rule, read_tie_rule

_UNUSED_BITS = 40  # of a precision, in an infinite sum. At first that leaves 88.


class CountableClass(Immutable):
    """Infinitely many models: `member(i)` returns (νᵢ, wᵢ) for i = 0, 1, ...

    `tail(k)` is at least the sum of wᵢ over i ≥ k, and tends to 0. Selection stops once a member
    beats that. It stops sooner given `bound(k, x)`, which is at least wᵢ νᵢ(x) for every i ≥ k.
    A question that the first `budget` members do not settle raises Undecided.

    >>> from exactmdl.models import Bernoulli
    >>> member = lambda i: (Bernoulli(Fraction(i + 1, i + 2)), Fraction(1, 2 ** (i + 1)))
    >>> coins = CountableClass(member, tail=lambda k: Fraction(1, 2**k))
    >>> coins.select("111011101110")
    Bernoulli(2/3)
    >>> [f"{float(end):.12f}" for end in coins.bayes("111011101110")[1]]
    ['0.681639798113', '0.681639798113']
    """

    _selects_directly = False  # whether it selects without reading the members in turn

    def __init__(
        self,
        member: Callable[[int], tuple[Model, Number]],
        tail: Callable[[int], Number],
        *,
        bound: Callable[[int, tuple[Symbol, ...]], Number] | None = None,
        budget: int = 10_000,
        tie: TieRule = "weight",
    ):
        check_callable(member, "member")
        check_callable(tail, "tail")
        if bound is not None:
            check_callable(bound, "bound")
        self.member, self.tail, self.bound, self.tie = member, tail, bound, read_tie_rule(tie)
        self.budget = read_integer(budget, "budget", minimum=1)
        limits.MEMBERS.check(self.budget)
        self._members = MemberEnumeration(member, tail)
        self.alphabet = self._members.seen[0].model.alphabet

    def ties(self, history: Iterable[Symbol]) -> tuple[int, ...]:
        """The index of every model that maximises w ν(x)."""
        symbols = encode(history, self.alphabet)
        finite, index = self._candidates(symbols)
        return tuple(map(index, finite.ties(symbols)))

    def selected_index(self, history: Iterable[Symbol]) -> int:
        """The one among `ties` that the tie rule takes."""
        symbols = encode(history, self.alphabet)
        finite, index = self._candidates(symbols)
        return index(finite.selected_index(symbols))

    def select(self, history: Iterable[Symbol]) -> Model:
        """νˣ, the model that MDL selects after the history."""
        symbols = encode(history, self.alphabet)
        return self._candidates(symbols)[0].select(symbols)

    def two_part(self, history: Iterable[Symbol]) -> Fraction:
        """ρ(x) = max w ν(x)."""
        symbols = encode(history, self.alphabet)
        return self._candidates(symbols, zero=True)[0].two_part(symbols)

    def predict(self, history: Iterable[Symbol], rule: str) -> dict[Symbol, Fraction]:
        """The exact prediction of an MDL rule, as in `ModelClass.predict`."""
        symbols, ahead = encode(history, self.alphabet), _looks_ahead(rule)
        return self._candidates(symbols, ahead=ahead, zero=True)[0].predict(symbols, rule)

    def predictor(self, rule: str) -> Predictor:
        """A rule as a `Predictor`, which is what `expected_loss` takes.

        The Bayes rule has expected losses, but no exact rows: the method `bayes` encloses those.
        """
        return CountablePredictor(self, rule)

    def mixture(
        self, history: Iterable[Symbol], *, members: int = 64, tolerance: Number | None = None
    ) -> Enclosure:
        """Enclose ξ(x) = Σ w ν(x): the sum over the first `members`, and that plus the tail.

        Given a tolerance, it goes on until high − low ≤ tolerance · low.
        """
        symbols, width = encode(history, self.alphabet), _read_tolerance(tolerance)
        for (head, *_), (rest, *_) in self._sums(symbols, members):
            if width is None or rest <= width * head:
                return Enclosure(to_fraction(head), to_fraction(head + rest))
        raise self._undecided("the mixture to this tolerance")

    def bayes(
        self, history: Iterable[Symbol], *, members: int = 64, tolerance: Number | None = None
    ) -> dict[Symbol, Enclosure]:
        """Enclose ξ(xa)/ξ(x) for each symbol a, from the first `members` and the tail.

        Given a tolerance, it goes on until high − low ≤ tolerance for every symbol.
        """
        symbols, width = encode(history, self.alphabet), _read_tolerance(tolerance)
        for (head, *heads), (rest, *rests) in self._sums(symbols, members):
            # The tail adds at least as much to ξ(x) as to ξ(xa).
            ends = [
                (part and part / (head + rest), (part + more) and (part + more) / (head + more))
                for part, more in zip(heads, rests, strict=True)
            ]
            if width is None or all(high - low <= width for low, high in ends):
                enclosures = (Enclosure(*map(to_fraction, pair)) for pair in ends)
                return dict(zip(self.alphabet, enclosures, strict=True))
        raise self._undecided("the Bayes prediction to this tolerance")

    def _weight_of(self, model: Model) -> Fraction:
        """The largest weight that the model has among the first `budget` members, or 0."""
        weight = Fraction(0)
        for new, tail in self._members.scan(1, self.budget):
            members = map(self._members.seen.__getitem__, new)
            weight = max([weight, *(member.weight for member in members if member.model == model)])
            if tail <= to_fmpq(weight):
                break
        return weight

    def _prior_mass(self) -> Real | None:
        """ξ(ε) = Σ w ν(ε), unless the tail falls too slowly to give the digits of a double."""
        enough = to_fmpq(self.two_part(())) * _tolerance_at(FIRST_PRECISION)
        if all(self._members.promised(new.stop) > enough for new in stages(1, self.budget)):
            return None
        first = at_precision(FIRST_PRECISION, self._prior_ball, FIRST_PRECISION)
        return deferred(self._prior_ball, name="xi", first=first)

    def _prior_ball(self, precision: int) -> arb:
        tolerance = to_fraction(_tolerance_at(precision))
        low, high = unlocked(partial(self.mixture, (), members=1, tolerance=tolerance))
        return arb(to_fmpq(low)).union(arb(to_fmpq(high)))

    def _candidates(
        self, history: Encoded, *, ahead: bool = False, zero: bool = False
    ) -> tuple[ModelClass, Callable[[int], int]]:
        """A finite class with every maximiser of w ν(x), and the index here of each of its models.

        With `ahead` it also holds those of each xa. With `zero` the maximum may be 0.
        """
        x = () if self.bound is None else tuple(history)
        endings = [(), *((a,) for a in self.alphabet if ahead)]
        masses = cache(partial(self._masses, history=history, ahead=ahead))
        products: dict[int, Powers] = {}
        rows: dict[int, Row] = {}
        for new, tail in self._members.scan(1, self.budget):
            for i in new:
                model, weight, _ = self._members.seen[i]
                if path := model.follow(history):
                    products[i] = times(path.powers, weight)
                    rows[i] = model.checked_row(path.state) if ahead else ()
            products = {i: products[i] for i in candidates(products, rows)}
            rows = {i: rows[i] for i in products}
            indices = list(products) or [0]
            best = list(map(max, zip(*map(masses, indices), strict=True)))
            if all(map(partial(self._is_beaten, new.stop, tail, x), endings, best)):
                if not best[0] and not zero:
                    raise InvalidInput(
                        f"Every model gives history={brief(history)} probability 0, "
                        "so infinitely many tie and none is selected."
                    )
                models, weights, _ = zip(*[self._members.seen[i] for i in indices], strict=True)
                tie = partial(_among, self.tie, indices) if callable(self.tie) else self.tie
                return ModelClass(models, weights, tie=tie), indices.__getitem__
        unmet = "" if all(best) else " None of them finds the history, or a next symbol, possible."
        raise self._undecided("which model is best", unmet)

    def _is_beaten(
        self, k: int, tail: fmpq, x: tuple[Symbol, ...], ending: tuple[Symbol, ...], best: fmpq
    ) -> bool:
        """Whether no member from k on can reach `best` on x + ending, other than with 0."""
        if best > tail or self.bound is None:
            return best > tail
        given = self.bound(k, x + ending)
        bound = given if isinstance(given, Real) else read_parameter(given, f"bound({k}, x)")
        if bound < 0:
            raise InvalidInput(f"bound({k}, x) is {brief(bound)}, but it cannot be negative.")
        return bound < to_fraction(best) or bound == 0

    def _sums(self, history: Encoded, members: int) -> Iterator[tuple[list[fmpq], list[fmpq]]]:
        """For ever more members: their Σ w ν at x and at each xa, and bounds on the others'."""
        heads = [fmpq(0)] * (1 + len(self.alphabet))
        for new, tail in self._members.scan(members, self.budget):
            for i in new:
                heads = list(map(fmpq.__add__, heads, self._masses(i, history, ahead=True)))
            yield heads, [tail] * len(heads)

    def _masses(self, i: int, history: Encoded, ahead: bool) -> list[fmpq]:
        """wᵢ νᵢ(x), and with `ahead` also each wᵢ νᵢ(xa)."""
        model, weight, _ = self._members.seen[i]
        mass = to_fmpq(weight) * to_fmpq(model.probability(history))
        row = model.predict(history).values() if ahead else ()
        return [mass, *[mass * to_fmpq(p) for p in row]]

    def _summary(self, history: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        """A history after which the class predicts as it does after this one."""
        return history

    def _undecided(self, question: str, remark: str = "") -> Undecided:
        return Undecided(
            f"The first {self.budget:,} members do not settle {question}.{remark} "
            "Raise `budget`, or bound the tail more tightly."
        )

    def __repr__(self) -> str:
        return f"CountableClass([{brief(self._members.seen[0].model)}, ...], budget={self.budget})"


AnyClass: TypeAlias = ModelClass | CountableClass


class CountablePredictor(Immutable, Predictor):
    """A rule of a countable class. Its state is the history, or what the class needs of it."""

    start = ()

    def __init__(self, models: CountableClass, rule: str):
        read_rule(rule)
        self.models, self.rule, self.alphabet = models, rule, models.alphabet

    def row(self, state: State) -> Row:
        return tuple(self.models.predict(state, self.rule).values())

    def step(self, state: State, symbol: Symbol) -> State:
        return self.models._summary(extend(state, symbol))

    def predict(self, history: Iterable[Symbol]) -> dict[Symbol, Fraction]:
        return self.models.predict(history, self.rule)

    def runs_user_code(self) -> bool:
        # Our own subclasses bring their own members, and take no tie function.
        return type(self.models) is CountableClass or not is_built_in(self.models)

    def entry_range(self, horizon: int) -> tuple[Fraction, Fraction | None]:
        return Fraction(0), None if self.rule == "hybrid" else Fraction(1)

    def __repr__(self) -> str:
        return f"{self.models!r}.predictor({self.rule!r})"


def _looks_ahead(rule: str) -> bool:
    """Whether an MDL rule selects again after each next symbol."""
    if rule == "bayes":
        raise InvalidInput(
            'rule="bayes" is an infinite sum here, which has no exact value to return. '
            "The method `bayes` encloses it."
        )
    return read_rule(rule).joint is not None


def _tolerance_at(precision: int) -> fmpq:
    return fmpq(2) ** (_UNUSED_BITS - precision)


def _read_tolerance(tolerance: Number | None) -> fmpq | None:
    if tolerance is None:
        return None
    if (width := read_number(tolerance, "tolerance")) <= 0:
        raise InvalidInput(f"tolerance is {brief(width)}, but it must be positive.")
    return to_fmpq(width)


def _among(tie: TieRule, indices: list[int], ties: tuple[int, ...], length: int) -> int:
    """Let a tie function see the indices of the whole class."""
    return indices.index(break_tie(tie, tuple(indices[i] for i in ties), (), length))


def check_any_class(models: object) -> None:
    """Raise InvalidInput unless `models` is a finite or a countable class."""
    if not isinstance(models, ModelClass | CountableClass):
        raise InvalidInput(
            f"models is {brief(models)}, but it must be a ModelClass or a CountableClass."
        )
