"""A quantity from a reference and the kinds of its arguments. All its other fields are derived."""

import keyword
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypedDict

import numpy as np

from exactmdl.codes import HypothesisTest
from exactmdl.complexity import Complexity
from exactmdl.exact import LN2, CodeLength, InvalidInput, brief
from exactmdl.exact.caching import cached_property
from exactmdl.verify.inputs.arguments import Arguments, frozen, leaves, mapped, shown, thawed
from exactmdl.verify.inputs.drawing import SCALES, Kinds, ordinary_region, other_regions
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
from exactmdl.verify.references.values import CACHED_VALUES, ReferenceValues
from exactmdl.verify.subjects.answers import read_answer

# A plain number has no unit that is known, so both changes of base are tried.
IN_NATS = Variant("nats", "it is in nats, for a reference in bits", scale=LN2, unit="nats")
IN_BITS = Variant("bits", "it is in bits, for a reference in nats", scale=1 / LN2, unit="bits")
# The inputs on which a reference is studied. Each is a call of it before any check can start.
SAMPLE = 12
# The different ordinary inputs that it must have a value for. On fewer, a wrong function could
# easily agree with it by chance.
FEWEST = 4


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FormulaQuantity(Quantity):
    """The quantity of a user's reference, which `formula` makes.

    `declared` has the kind of each argument. An input's size is the greatest of those of the
    `sized` arguments. `values` calls the reference, and keeps its results.
    """

    declared: Mapping[str, Declared[Any]]
    sized: Sequence[str]
    values: ReferenceValues

    @cached_property
    def kinds(self) -> dict[str, Kind[Any]]:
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
        if narrowing.max_size > self.values.affordable.tried:
            cases = self.drawn(0, self.regions, EVERYWHERE)
            self.values.find_affordable_size(cases, narrowing.max_size)
        return narrowing._replace(max_size=min(narrowing.max_size, self.values.affordable.size))

    def work(self, arguments: Arguments) -> float:
        return max(self.values.cost(arguments), self.values.affordable.cost(self.size(*arguments)))

    @cached_property
    def with_cheap_terms(self) -> Quantity:
        def terms(arguments: Arguments) -> TermSizes:
            result = self.values.or_none(arguments)
            return TermSizes() if result is None else shown_terms(result)

        return replace(self, margin=None, **_envelope_fields(terms))

    def caveats(self) -> Iterator[str]:
        return self.values.reference.caveats()

    def in_format(self, arguments: Arguments, format: str) -> Arguments:
        if format == "binary64":
            return arguments
        return mapped(_as_single, arguments)


@np.errstate(over="ignore")
def _as_single(x: object) -> object:
    """Round a float to binary32, and leave anything else as it is."""
    return float(np.float32(x)) if type(x) is float else x


class _EnvelopeFields(TypedDict):
    condition: Callable[..., float]
    terms: Callable[..., float]


def _envelope_fields(find_terms: Callable[[Arguments], TermSizes]) -> _EnvelopeFields:
    """Return the fields of a `Quantity` that set its rounding envelope.

    The envelope is κ (|exact| + t), for the condition κ and the terms t. So terms that are relative
    to the value make up κ.
    """
    kept = lru_cache(maxsize=CACHED_VALUES)(find_terms)

    def condition(*arguments: object) -> float:
        return max(kept(arguments).relative, 1)

    def terms(*arguments: object) -> float:
        return kept(arguments).absolute / min(condition(*arguments), ALL_LOST)

    return {"condition": condition, "terms": terms}


def _check_kinds(arguments: object) -> None:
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


def _sample(region: Region) -> list[Arguments]:
    """Return the first inputs of a region: enough for two samples, if it has so many."""
    return list(islice(region.inputs(0, lambda arguments: True), 2 * SAMPLE))


def _least_scale(
    kinds: Kinds, is_wanted: Callable[[Arguments], bool]
) -> tuple[int, list[Arguments]]:
    """Return the least scale of ordinary inputs that `where` leaves enough of, and some of them.

    If it leaves too few at every scale, take the least at which it leaves any.
    """
    fallback = None
    for scale in SCALES:
        inputs = _sample(ordinary_region(kinds, scale, is_wanted))
        if len(inputs) >= SAMPLE:
            return scale, inputs
        if inputs and fallback is None:
            fallback = scale, inputs
    if fallback is None:
        raise InvalidInput(
            "where accepts none of the inputs that were drawn. If it asks for an equality, leave"
            " one argument out, and compute it from the others."
        )
    return fallback


def _sized(kinds: Mapping[str, Declared[Any]], ordinary: Sequence[Arguments]) -> list[str]:
    """Return the arguments that give an input its size: those that can be the largest.

    With k ≤ n, for example, k cannot. Floats count only if all arguments are floats.
    """
    whole = {name: kind for name, kind in kinds.items() if not isinstance(kind, Float)}
    if not whole:
        return list(kinds)
    # An integer with a short range is a parameter, such as an order, if another can be the size.
    large = [name for name, kind in whole.items() if kind.span > MODERATE]
    names = large or list(whole)
    largest: set[str] = set()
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
    """Refuse a reference with too few values, as a verdict would rest on nothing.

    `drawn` are ordinary inputs, and `sample` are ordinary inputs that it has a value for.
    """
    refused = [arguments for arguments in drawn if values.or_none(arguments) is None]
    slips = [arguments for arguments in refused if values.is_slip(arguments)]
    is_scarce = len(set(sample)) < min(FEWEST, len(set(drawn)))
    is_mostly_slips = 2 * len(slips) > len(drawn)
    if not is_scarce and not is_mostly_slips:
        return
    arguments = (slips or refused or drawn)[-1]
    reason = values.why_not(arguments)
    if "CodeLength" in reason:
        advice = "Take the .bits of a CodeLength to mix it with plain numbers."
    elif slips and any(type(x) is float for x in leaves(arguments)):
        advice = f"It gets each float as a Fraction. {HOW_TO_BE_EXACT}"
    else:
        advice = "Check it, and the bounds of its arguments."
    raise InvalidInput(
        f"The reference has no value for {'most' if sample else 'any'} of the ordinary inputs."
        f" At {shown(arguments)} it {reason}. {advice}"
    )


def _result_type(results: Sequence[object]) -> type:
    types = {read_answer(result).kind for result in results}
    if list in types:
        return list[float]
    return bool if types == {bool} else float


def _conventions(results: Sequence[object]) -> Sequence[Variant]:
    """Return the changes of unit and sign that suit results such as these."""
    if _result_type(results) is bool:
        return ()
    entries = [x for result in results for x in (result if type(result) is list else [result])]
    is_length = any(isinstance(x, CodeLength | HypothesisTest | Complexity) for x in entries)
    return LENGTH_CONVENTIONS if is_length else (IN_NATS, IN_BITS, NEGATED)


def formula(
    reference: object,
    arguments: Mapping[str, Declared[Any]],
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
    _check_kinds(arguments)
    declared = dict(arguments)
    names, kinds = list(declared), list(declared.values())
    if where is not None:
        check_parameters(where, names, "where")

    def is_wanted(arguments: Arguments) -> bool:
        return where is None or bool(where(*thawed(arguments)))

    def domain(*arguments: object) -> bool:
        pairs = zip(kinds, arguments, strict=True)
        return all(kind.holds(value) for kind, value in pairs) and is_wanted(frozen(arguments))

    scale, drawn = _least_scale(kinds, is_wanted)
    values = ReferenceValues(read_reference(reference, names, drawn[:SAMPLE]), is_wanted)
    ordinary = ordinary_region(kinds, scale, lambda given: values.if_wanted(given) is not None)
    sample = _sample(ordinary)
    _check_values(values, drawn, sample)
    values.reference.learn(sample[-SAMPLE:])
    results = list(map(values.or_none, sample))
    sized = _sized(declared, sample)
    returns = _result_type(results)

    def size(*arguments: object) -> int:
        return max(declared[name].size(arguments[names.index(name)]) or 0 for name in sized)

    find_terms = partial(terms_around, values)
    own_name = str(getattr(reference, "__name__", ""))
    return FormulaQuantity(
        name or (own_name if own_name.isidentifier() else "formula"),
        values,
        {name: kind.annotation for name, kind in declared.items()},
        [ordinary, *other_regions(kinds)],
        summary="a formula of your own",
        returns=returns,
        conventions=_conventions(results),
        size=size,
        domain=domain,
        cancels=not find_terms(sample[-1]).relative,
        **_envelope_fields(find_terms),
        margin=margin_of(values.reference, is_wanted) if returns is bool else None,
        declared=declared,
        sized=sized,
        values=values,
    )
