"""A quantity from a reference and the kinds of its arguments. All its other fields are derived."""

import keyword
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any

import numpy as np

from exactmdl.codes import HypothesisTest
from exactmdl.complexity import Complexity
from exactmdl.exact import LN2, CodeLength, InvalidInput, brief
from exactmdl.exact.caching import cached_property
from exactmdl.verify.inputs.arguments import Arguments, frozen, leaves, mapped, shown, thawed
from exactmdl.verify.inputs.drawing import SCALES, ordinary_region, other_regions
from exactmdl.verify.inputs.kinds import Declared, Float, Integer, Kind
from exactmdl.verify.inputs.kinds.numbers import MODERATE
from exactmdl.verify.inputs.narrowing import EVERYWHERE, Narrowing
from exactmdl.verify.inputs.regions import Region
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, NEGATED, Quantity, Variant
from exactmdl.verify.references import check_parameters, read_reference
from exactmdl.verify.references.float_detection import HOW_TO_BE_EXACT
from exactmdl.verify.references.margins import margin_of
from exactmdl.verify.references.neighbourhood import terms_around
from exactmdl.verify.references.reference import shown_terms
from exactmdl.verify.references.terms import ALL_LOST, TermSizes
from exactmdl.verify.references.values import KEPT, ReferenceValues
from exactmdl.verify.subjects.answers import read_answer

# A plain number has no unit that is known, so both changes of base are tried.
IN_NATS = Variant("nats", "it is in nats, for a reference in bits", scale=LN2, unit="nats")
IN_BITS = Variant("bits", "it is in bits, for a reference in nats", scale=1 / LN2, unit="bits")
SAMPLE = 12  # The inputs on which a reference is studied.
FEWEST = 4  # The different ordinary inputs that it must have a value for.


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FormulaQuantity(Quantity):
    """Its size is the greatest of those of the `sized` arguments."""

    declared: Mapping[str, Declared]
    sized: Sequence[str]
    values: ReferenceValues

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return dict(self.declared)

    @property
    def size_text(self) -> str:
        texts = [self.declared[name].size_text(name) for name in self.sized]
        text = texts[0] if len(texts) == 1 else f"max({', '.join(texts)})"
        return f"ceil({text})" if isinstance(self.declared[self.sized[0]], Float) else text

    @property
    def has_named_size(self) -> bool:
        return len(self.sized) == 1 and not isinstance(self.declared[self.sized[0]], Float)

    @property
    def is_conditioned_by_data(self) -> bool:
        return False

    @property
    def digits(self) -> int | None:
        return self.values.reference.digits

    def narrowed(self, narrowing: Narrowing) -> Narrowing:
        if narrowing.max_size > self.values.reach.tried:
            cases = self.drawn(0, self.regions, EVERYWHERE)
            self.values.climb(cases, narrowing.max_size)
        return narrowing._replace(max_size=min(narrowing.max_size, self.values.reach.size))

    def work(self, arguments: Arguments) -> float:
        return max(self.values.cost(arguments), self.values.reach.cost(self.size(*arguments)))

    @cached_property
    def at_first_look(self) -> Quantity:
        def terms(arguments: Arguments) -> TermSizes:
            result = self.values.or_none(arguments)
            return TermSizes() if result is None else shown_terms(result)

        return replace(self, margin=None, **_envelope_fields(terms))

    def caveats(self) -> Iterator[str]:
        return self.values.reference.caveats()

    def in_format(self, arguments: Arguments, format: str) -> Arguments:
        if format == "binary64":
            return arguments
        single: Arguments = mapped(_as_single, arguments)
        return single


@np.errstate(over="ignore")
def _as_single(x: Any) -> Any:
    return float(np.float32(x)) if type(x) is float else x


def _envelope_fields(find_terms: Callable[[Arguments], TermSizes]) -> dict[str, Any]:
    """The envelope is κ (|exact| + t), so relative terms are its κ."""
    kept = lru_cache(maxsize=KEPT)(find_terms)

    def condition(*arguments: Any) -> float:
        return max(kept(arguments).relative, 1)

    def terms(*arguments: Any) -> float:
        return kept(arguments).absolute / min(condition(*arguments), ALL_LOST)

    return {"condition": condition, "terms": terms}


def _read_kinds(arguments: Mapping[str, Declared]) -> dict[str, Declared]:
    if not isinstance(arguments, Mapping) or not arguments:
        raise InvalidInput(
            f"arguments is {brief(arguments)}, but it must be a dict such as"
            ' {"n": verify.Integer(1, 1000)}.'
        )
    for name, kind in arguments.items():
        # A trigger is Python in these names, in which `exact` is the exact value.
        is_name = isinstance(name, str) and name.isidentifier() and not keyword.iskeyword(name)
        if not is_name or name == "exact":
            raise InvalidInput(f"An argument cannot be called {brief(name)}. Choose another name.")
        if not isinstance(kind, Declared):
            raise InvalidInput(
                f"The kind of {name} is {brief(kind)}. Give verify.Integer(low, high),"
                " Float(low, high), Counts(), Table() or Sequence()."
            )
    return dict(arguments)


def _sample(region: Region) -> list[Arguments]:
    return list(islice(region.inputs(0, lambda arguments: True), 2 * SAMPLE))


def _least_inputs(
    kinds: Sequence[Declared], is_wanted: Callable[[Arguments], bool]
) -> tuple[int, list[Arguments]]:
    """The least scale of ordinary inputs that `where` leaves enough of, and some of them."""
    few = None
    for scale in SCALES:
        inputs = _sample(ordinary_region(kinds, scale, is_wanted))
        if len(inputs) >= SAMPLE:
            return scale, inputs
        few = few or ((scale, inputs) if inputs else None)
    if few is None:
        raise InvalidInput(
            "where accepts none of the inputs that were drawn. If it asks for an equality, leave"
            " one argument out, and compute it from the others."
        )
    return few


def _sized(kinds: Mapping[str, Declared], ordinary: Sequence[Arguments]) -> list[str]:
    """The arguments that can be the largest, as k ≤ n cannot. Floats count only on their own."""
    whole = {name: kind for name, kind in kinds.items() if not isinstance(kind, Float)}
    if not whole:
        return list(kinds)
    # An integer with a short range is a parameter, such as an order, if another can be the size.
    large = [name for name, kind in whole.items() if kind.span > MODERATE]
    names, largest = large or list(whole), set[str]()
    for arguments in ordinary:
        named = dict(zip(kinds, arguments, strict=True))
        largest.add(max(names, key=lambda name: kinds[name].size(named[name]) or 0))
    widest = max(kinds[name].span for name in largest)
    # Ordinary lists are all drawn at one size, so there a list is never seen to be the larger.
    largest |= {name for name in names if not isinstance(kinds[name], Integer)}
    return [name for name in names if name in largest or kinds[name].span > widest]


def _check_values(
    values: ReferenceValues, drawn: Sequence[Arguments], sample: Sequence[Arguments]
) -> None:
    """It must have values for a `sample` of ordinary inputs, or a verdict would rest on nothing."""
    refused = [arguments for arguments in drawn if values.or_none(arguments) is None]
    slips = [arguments for arguments in refused if values.is_slip(arguments)]
    is_scarce = len(set(sample)) < min(FEWEST, len(set(drawn)))
    if not is_scarce and 2 * len(slips) <= len(drawn):
        return
    arguments = (slips or refused or drawn)[-1]
    reason, advice = values.why_not(arguments), "Check it, and the bounds of its arguments."
    if "CodeLength" in reason:
        advice = "Take the .bits of a CodeLength to mix it with plain numbers."
    elif slips and any(type(x) is float for x in leaves(arguments)):
        advice = f"It gets each float as a Fraction. {HOW_TO_BE_EXACT}"
    raise InvalidInput(
        f"The reference has no value for {'most' if sample else 'any'} of the ordinary inputs."
        f" At {shown(arguments)} it {reason}. {advice}"
    )


def _returns(results: Sequence[Any]) -> Any:
    types = {read_answer(result).kind for result in results}
    return list[float] if list in types else bool if types == {bool} else float


def _conventions(results: Sequence[Any]) -> Sequence[Variant]:
    if _returns(results) is bool:
        return ()
    entries = [x for result in results for x in (result if type(result) is list else [result])]
    is_length = any(isinstance(x, CodeLength | HypothesisTest | Complexity) for x in entries)
    return LENGTH_CONVENTIONS if is_length else (IN_NATS, IN_BITS, NEGATED)


def formula(
    reference: Any,
    arguments: Mapping[str, Declared],
    *,
    where: Callable[..., bool] | None = None,
    name: str | None = None,
) -> Quantity:
    """The quantity that `check(function, reference, arguments=arguments)` judges by.

    The reference is a function that returns exact values, a sympy expression in the arguments'
    names, or a function in mpmath. `where` narrows the domain for every use of the quantity.

    >>> from exactmdl.codes import log_binomial
    >>> from exactmdl.verify import Integer
    >>> formula(log_binomial, {"n": Integer(0, 10**9), "k": Integer(0, 100)})
    Quantity(log_binomial(n, k))
    """
    declared = _read_kinds(arguments)
    names, kinds = list(declared), list(declared.values())
    if where is not None:
        check_parameters(where, names, "where")

    def is_wanted(arguments: Arguments) -> bool:
        return where is None or bool(where(*thawed(arguments)))

    def domain(*arguments: Any) -> bool:
        pairs = zip(kinds, arguments, strict=True)
        return all(kind.holds(value) for kind, value in pairs) and is_wanted(frozen(arguments))

    scale, drawn = _least_inputs(kinds, is_wanted)
    values = ReferenceValues(read_reference(reference, names, drawn[:SAMPLE]), is_wanted)
    ordinary = ordinary_region(kinds, scale, lambda given: values.if_wanted(given) is not None)
    sample = _sample(ordinary)
    _check_values(values, drawn, sample)
    values.reference.learn(sample[-SAMPLE:])
    results, sized = list(map(values.or_none, sample)), _sized(declared, sample)

    def size(*arguments: Any) -> int:
        return max(declared[name].size(arguments[names.index(name)]) or 0 for name in sized)

    find_terms = partial(terms_around, values)
    own_name = str(getattr(reference, "__name__", ""))
    return FormulaQuantity(
        name or (own_name if own_name.isidentifier() else "formula"),
        values,
        {name: kind.annotation for name, kind in declared.items()},
        [ordinary, *other_regions(kinds)],
        summary="a formula of your own",
        returns=_returns(results),
        conventions=_conventions(results),
        size=size,
        domain=domain,
        cancels=not find_terms(sample[-1]).relative,
        **_envelope_fields(find_terms),
        margin=margin_of(values.reference, is_wanted) if _returns(results) is bool else None,
        declared=declared,
        sized=sized,
        values=values,
    )
