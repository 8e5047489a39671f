"""A countably infinite class of models, known through a bound on its tail.

It finds `definitions.selected`, and tests/prediction/classes/test_countable.py compares the two.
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

# An infinite sum is cut off this many bits short of the working precision. At the first precision
# that leaves 88, well above a double's 53, and each further bit would take more members.
_UNUSED_BITS = 40
# The members that a question may read before it gives up. A larger default would settle more
# questions under a slow tail, and take longer to refuse the others.
DEFAULT_BUDGET = 10_000
# The members that an enclosure starts from. If the weights halve, the rest weigh 2^−64.
_DEFAULT_MEMBERS = 64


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

    _selects_directly = False  # whether `_candidates` does without reading the members in turn

    def __init__(
        self,
        member: Callable[[int], tuple[Model, Number]],
        tail: Callable[[int], Number],
        *,
        bound: Callable[[int, tuple[Symbol, ...]], Number] | None = None,
        budget: int = DEFAULT_BUDGET,
        tie: TieRule = "weight",
    ):
        check_callable(member, "member")
        check_callable(tail, "tail")
        if bound is not None:
            check_callable(bound, "bound")
        self.member, self.tail, self.bound = member, tail, bound
        self.tie = read_tie_rule(tie)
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
        finite, _ = self._candidates(symbols)
        return finite.select(symbols)

    def two_part(self, history: Iterable[Symbol]) -> Fraction:
        """ρ(x) = max w ν(x)."""
        symbols = encode(history, self.alphabet)
        finite, _ = self._candidates(symbols, allow_zero=True)
        return finite.two_part(symbols)

    def predict(self, history: Iterable[Symbol], rule: str) -> dict[Symbol, Fraction]:
        """The exact prediction of an MDL rule, as in `ModelClass.predict`."""
        symbols = encode(history, self.alphabet)
        finite, _ = self._candidates(symbols, ahead=_looks_ahead(rule), allow_zero=True)
        return finite.predict(symbols, rule)

    def predictor(self, rule: str) -> Predictor:
        """A rule as a `Predictor`, which is what `expected_loss` takes.

        The Bayes rule has expected losses, but no exact rows: the method `bayes` encloses those.
        """
        return CountablePredictor(self, rule)

    def mixture(
        self,
        history: Iterable[Symbol],
        *,
        members: int = _DEFAULT_MEMBERS,
        tolerance: Number | None = None,
    ) -> Enclosure:
        """Enclose ξ(x) = Σ w ν(x): the sum over the first `members`, and that plus the tail.

        Given a tolerance, it goes on until high − low ≤ tolerance · low.
        """
        symbols = encode(history, self.alphabet)
        width = _read_tolerance(tolerance)
        for (head, *_), (rest, *_) in self._sums(symbols, members):
            if width is None or rest <= width * head:
                return Enclosure(to_fraction(head), to_fraction(head + rest))
        raise self._undecided("the mixture to this tolerance")

    def bayes(
        self,
        history: Iterable[Symbol],
        *,
        members: int = _DEFAULT_MEMBERS,
        tolerance: Number | None = None,
    ) -> dict[Symbol, Enclosure]:
        """Enclose ξ(xa)/ξ(x) for each symbol a, from the first `members` and the tail.

        Given a tolerance, it goes on until high − low ≤ tolerance for every symbol.
        """
        symbols = encode(history, self.alphabet)
        width = _read_tolerance(tolerance)
        for (head, *heads), (rest, *rests) in self._sums(symbols, members):
            # The tail adds at least as much to ξ(x) as to ξ(xa).
            ends = [
                (_quotient(part, head + rest), _quotient(part + more, head + more))
                for part, more in zip(heads, rests, strict=True)
            ]
            if width is None or all(high - low <= width for low, high in ends):
                enclosures = (Enclosure(*map(to_fraction, pair)) for pair in ends)
                return dict(zip(self.alphabet, enclosures, strict=True))
        raise self._undecided("the Bayes prediction to this tolerance")

    def _weight_of(self, model: Model) -> Fraction:
        """Return the largest weight that the model has among the first `budget` members, or 0."""
        weight = Fraction(0)
        for new, tail in self._members.scan(1, self.budget):
            for i in new:
                member = self._members.seen[i]
                if member.model == model:
                    weight = max(weight, member.weight)
            if tail <= to_fmpq(weight):
                break
        return weight

    def _prior_mass(self) -> Real | None:
        """Return ξ(ε) = Σ w ν(ε), or None if the tail falls too slowly for a double's digits."""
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
        self, history: Encoded, *, ahead: bool = False, allow_zero: bool = False
    ) -> tuple[ModelClass, Callable[[int], int]]:
        """Return a finite class with every maximiser of w ν(x), and a map of its indices to ours.

        With `ahead` it also holds the maximisers at each xa. Without `allow_zero`, a maximum of 0
        raises InvalidInput.
        """
        x = () if self.bound is None else tuple(history)  # Only `bound` reads it.
        endings: list[tuple[Symbol, ...]] = [()]
        if ahead:
            endings += [(a,) for a in self.alphabet]
        masses = cache(partial(self._masses, history=history, ahead=ahead))
        products: dict[int, Powers] = {}  # w ν(x) of the candidates so far
        rows: dict[int, Row] = {}
        for new, tail in self._members.scan(1, self.budget):
            for i in new:
                model, weight, _ = self._members.seen[i]
                if path := model.follow(history):
                    products[i] = times(path.powers, weight)
                    rows[i] = model.checked_row(path.state) if ahead else ()
            products = {i: products[i] for i in candidates(products, rows)}
            rows = {i: rows[i] for i in products}
            indices = list(products) if products else [0]  # A class cannot be empty.
            by_ending = zip(*map(masses, indices), strict=True)
            best = [max(column) for column in by_ending]
            is_unbeatable = partial(self._is_unbeatable, new.stop, tail, x)
            if all(map(is_unbeatable, endings, best)):
                if not best[0] and not allow_zero:
                    raise InvalidInput(
                        f"Every model gives history={brief(history)} probability 0, "
                        "so infinitely many tie and none is selected."
                    )
                return self._restricted_to(indices), indices.__getitem__
        unmet = "" if all(best) else " None of them finds the history, or a next symbol, possible."
        raise self._undecided("which model is best", unmet)

    def _restricted_to(self, indices: list[int]) -> ModelClass:
        """Return the finite class of these members, which have been read."""
        models, weights, _ = zip(*[self._members.seen[i] for i in indices], strict=True)
        tie = partial(_among, self.tie, indices) if callable(self.tie) else self.tie
        return ModelClass(models, weights, tie=tie)

    def _is_unbeatable(
        self, k: int, tail: fmpq, x: tuple[Symbol, ...], ending: tuple[Symbol, ...], best: fmpq
    ) -> bool:
        """Tell whether each member from k on has a mass below `best`, or 0, on x + ending."""
        if best > tail:
            return True
        if self.bound is None:
            return False
        given = self.bound(k, x + ending)
        bound = given if isinstance(given, Real) else read_parameter(given, f"bound({k}, x)")
        if bound < 0:
            raise InvalidInput(f"bound({k}, x) is {brief(bound)}, but it cannot be negative.")
        return bound < to_fraction(best) or bound == 0

    def _sums(self, history: Encoded, members: int) -> Iterator[tuple[list[fmpq], list[fmpq]]]:
        """Yield Σ w ν over ever more first members, and bounds on that sum over the later ones.

        Each list holds the value at x, and then the value at each xa.
        """
        heads = [fmpq(0)] * (1 + len(self.alphabet))
        for new, tail in self._members.scan(members, self.budget):
            for i in new:
                heads = list(map(fmpq.__add__, heads, self._masses(i, history, ahead=True)))
            yield heads, [tail] * len(heads)

    def _masses(self, i: int, history: Encoded, ahead: bool) -> list[fmpq]:
        """Return wᵢ νᵢ(x), and with `ahead` also each wᵢ νᵢ(xa)."""
        model, weight, _ = self._members.seen[i]
        mass = to_fmpq(weight) * to_fmpq(model.probability(history))
        row = model.predict(history).values() if ahead else ()
        return [mass, *[mass * to_fmpq(p) for p in row]]

    def _summary(self, history: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        """Return a history after which the class predicts as it does after this one."""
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


def _quotient(part: fmpq, whole: fmpq) -> fmpq:
    """Return part/whole, where 0/0 is 0."""
    return part / whole if part else part


def _tolerance_at(precision: int) -> fmpq:
    return fmpq(2) ** (_UNUSED_BITS - precision)


def _read_tolerance(tolerance: Number | None) -> fmpq | None:
    if tolerance is None:
        return None
    width = read_number(tolerance, "tolerance")
    if width <= 0:
        raise InvalidInput(f"tolerance is {brief(width)}, but it must be positive.")
    return to_fmpq(width)


def _among(tie: TieRule, indices: list[int], ties: tuple[int, ...], length: int) -> int:
    """Break a tie among the members at `indices`. `tie` sees their indices in the whole class."""
    chosen = break_tie(tie, tuple(indices[i] for i in ties), (), length)
    return indices.index(chosen)


def check_any_class(models: object) -> None:
    """Raise InvalidInput unless `models` is a finite or a countable class."""
    if not isinstance(models, ModelClass | CountableClass):
        raise InvalidInput(
            f"models is {brief(models)}, but it must be a ModelClass or a CountableClass."
        )
