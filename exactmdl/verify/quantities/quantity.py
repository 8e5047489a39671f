"""What can be checked: a reference, its inputs, and the ways in which others read it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import KW_ONLY, dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeAlias, get_origin

from exactmdl.exact import LN2, InvalidInput, Real, brief, read_choice, read_integer
from exactmdl.exact.caching import cached_property
from exactmdl.inputs import read_list
from exactmdl.verify.inputs.arguments import Arguments, entry_count, thawed
from exactmdl.verify.inputs.derived import DERIVED, derived_cases
from exactmdl.verify.inputs.kinds import AnyInteger, Counts, Kind, Table, kind_of
from exactmdl.verify.inputs.narrowing import EVERYWHERE, Narrowing
from exactmdl.verify.inputs.regions import ORDINARY, Case, Region
from exactmdl.verify.inputs.space import Space
from exactmdl.verify.references.float_detection import InexactReference
from exactmdl.verify.references.reference import refuse_floats

if TYPE_CHECKING:
    from exactmdl.verify.quantities.laws import Law


@dataclass(frozen=True, eq=False)
class Variant:
    """A convention or a known mistake.

    It passes `options` to the quantity's `formula`, or multiplies the result by `scale`. Variants
    compose unless they set the same option. `unit` names the unit of the result, if it changes.

    >>> Variant("bytes", "the unit is the byte", scale=Real("1/8"))
    Variant('bytes')
    """

    name: str
    meaning: str
    options: Mapping[str, object] = field(default_factory=dict)
    scale: Real | None = None
    unit: str | None = None

    def __repr__(self) -> str:
        return f"Variant({self.name!r})"

    @property
    def settles(self) -> set[str]:
        """The options, sign or unit that it sets. No variant that joins it may set them too."""
        settled = set(self.options)
        if self.scale is not None:
            settled.add("sign" if self.scale < 0 else "unit")
        return settled


NATS = Variant("nats", "the unit is the nat", scale=LN2, unit="nats")
NEGATED = Variant("log-probability", "the sign is reversed", scale=Real(-1))
LENGTH_CONVENTIONS = (NATS, NEGATED)

# A *reading* of a quantity is the variants that apply together. The empty one is the reference.
Reading: TypeAlias = tuple[Variant, ...]

# So many entries of a closed form add 1 to its cost. Costs only share out the budgets of a check,
# so the numbers in every cost function are rough. A change to one changes the inputs of a seed.
ENTRIES_PER_COST = 8


def total_size(first: Any, *rest: object) -> int:
    """The size of an integer, or of a list or table of counts."""
    if type(first) is not tuple:
        return len(first) if isinstance(first, str) else int(abs(first))
    while first and type(first[0]) is tuple:
        first = [*chain(*first)]
    if first and isinstance(first[0], str):
        return sum(map(len, first))
    return int(sum(map(abs, first)))


def length_size(first: Sized, *rest: object) -> int:
    """The size of a sequence or a data set."""
    return len(first)


def plain_cost(*arguments: object) -> float:
    """The work of a closed form, which has a term for each entry."""
    return 1 + entry_count(arguments) / ENTRIES_PER_COST


@dataclass(frozen=True, eq=False)
class Quantity:
    """One entry in the table of quantities.

    reference    the exact function; it returns a CodeLength, a Real, rationals or a decision
    arguments    the type of each, by name: int, float, Fraction, str, or lists of numbers
    regions      its inputs; the first region is named "ordinary"
    returns      float, list[float], or for a decision bool or int
    conventions  variants that are legitimate choices, such as another unit
    mistakes     variants that are known errors
    formula      the reference with the keyword options that variants set
    laws         properties of every right implementation, which help to explain a verdict
    size         n, as a function of the arguments
    domain       which inputs are fair to ask, beyond those that the reference refuses
    cancels      whether its usual formula is a difference of terms near n ln n, for n its size
    optional     how many final arguments a function under test may do without
    forms        quantities with the same inputs, for functions that return another type

    These set the *rounding envelope*, the error that rounding can explain in a straightforward
    evaluation. Each function takes the arguments.

    per_symbol   whether those terms near n ln n are then divided by n
    terms        the size of the largest terms in its usual formula, if they are others
    condition    the factor by which that formula magnifies rounding errors
    margin       where it rests on a comparison, the gap as a share of the terms compared

    And these help to search and to explain.

    symbols      m, the number of symbols, if that is not the length of a row of counts
    features     further properties of an input, by name, that a trigger may use
    cost         the work of the reference, where 1 is that of a few logarithms
    unstored     regions for a check alone, which vectors and strategies leave out
    far          whether the reference can afford lengths past 2^16 and counts past 2^32
    bulk         the name of the same closed form in `exactmdl.arrays`

    >>> from exactmdl.codes import elias_gamma
    >>> small = Region("ordinary", "the formula", examples=[(n,) for n in range(1, 20)])
    >>> Quantity("gamma_twice", lambda n: 2 * elias_gamma(n), {"n": int}, [small])
    Quantity(gamma_twice(n))
    """

    name: str
    reference: Callable[..., Any]
    arguments: Mapping[str, type]
    regions: Sequence[Region]
    _: KW_ONLY
    summary: str = ""
    returns: type = float
    conventions: Sequence[Variant] = ()
    mistakes: Sequence[Variant] = ()
    formula: Callable[..., object] | None = None
    laws: Sequence["Law"] = ()
    size: Callable[..., int] = total_size
    domain: Callable[..., bool] = lambda *arguments: True
    cancels: bool = True
    optional: int = 0
    forms: Sequence["Quantity"] = ()
    per_symbol: bool = False
    terms: Callable[..., float] | None = None
    condition: Callable[..., float] | None = None
    margin: Callable[..., float] | None = None
    symbols: Callable[..., int] | None = None
    features: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    cost: Callable[..., float] = plain_cost
    bulk: str | None = None
    unstored: tuple[Region, ...] = ()
    far: bool = False

    def __post_init__(self) -> None:
        names = [region.name for region in self.regions]
        if names[:1] != [ORDINARY] or len(set(names)) < len(names):
            raise InvalidInput(
                f"The regions of {self.name} are {brief(names)}. They need different names, and "
                f"the first must be {ORDINARY!r}, on which a verdict of inaccurate rests."
            )
        read_choice(self.returns, [float, list[float], bool, int], "returns")
        if self.formula is None and any(v.options for v in (*self.conventions, *self.mistakes)):
            raise InvalidInput(f"{self.name} needs a formula to take the options of its variants.")

    def __repr__(self) -> str:
        return f"Quantity({self.signature})"

    @property
    def signature(self) -> str:
        """The name and the arguments, as in a call."""
        return f"{self.name}({', '.join(self.arguments)})"

    @property
    def has_plain_size(self) -> bool:
        """Whether its size is its first argument, or the sum of that."""
        return self.size is total_size

    @cached_property
    def kinds(self) -> dict[str, Kind[Any]]:
        """The kind of each argument, by name."""
        return {
            name: kind_of(annotation, is_summed=self.has_plain_size and i == 0)
            for i, (name, annotation) in enumerate(self.arguments.items())
        }

    @cached_property
    def is_conditioned_by_data(self) -> bool:
        """Whether it has a condition number, and that is one of lists of data."""
        takes_lists = any(get_origin(kind) is list for kind in self.arguments.values())
        return takes_lists and self.condition is not None

    @cached_property
    def is_summed(self) -> bool:
        """Whether its first argument holds counts."""
        return isinstance(next(iter(self.kinds.values())), Counts)

    @cached_property
    def is_counted(self) -> bool:
        """Whether its first argument is one list or one table of counts."""
        return type(next(iter(self.kinds.values()))) in (Counts, Table)

    # `FormulaQuantity` overrides the next eight. They serve the pipeline and are not public, so
    # they have comments: a docstring would put them on the API page.

    @property
    def size_text(self) -> str | None:
        # A Python expression for its size, where the kinds of its arguments give that.
        name, kind = next(iter(self.kinds.items()))
        if isinstance(kind, AnyInteger) and self.has_plain_size:
            return name
        return kind.abbreviations(name).get("n") if isinstance(kind, Counts) else None

    @property
    def has_named_size(self) -> bool:
        # Whether a report may speak of the size. If not, it speaks of each argument instead.
        return True

    @property
    def digits(self) -> int | None:
        # How many digits of its reference are taken to be right, or None if it is certified.
        return None

    @property
    def with_cheap_terms(self) -> "Quantity":
        # The quantity with only those terms that are cheap to find. Its envelope is never wider.
        return self

    def caveats(self) -> Iterator[str]:
        # What a report must say of its reference.
        return iter(())

    def narrowed(self, narrowing: Narrowing) -> Narrowing:
        # The caller's domain, less the sizes that its reference is too slow for.
        return narrowing

    def work(self, arguments: Arguments) -> float:
        # What it costs to judge an answer to this input.
        return self.cost(*arguments)

    def in_format(self, arguments: Arguments, format: str) -> Arguments:
        # The input that stands for a drawn one, for a function of floats in this format.
        return arguments

    @property
    def all_regions(self) -> list[Region]:
        """Its own regions, and then those that every quantity gets."""
        own = {region.name for region in self.regions}
        return [*self.regions, *(region for region in DERIVED if region.name not in own)]

    def cases(
        self,
        seed: int = 0,
        regions: Iterable[str] | None = None,
        narrowing: Narrowing = EVERYWHERE,
        reading: Reading = (),
    ) -> list[Case]:
        """The inputs for a seed, by region and then by size. The ordinary region is always in."""
        seed, wanted = read_integer(seed, "seed"), self.named_regions(regions)
        narrowing = self.narrowed(narrowing)
        drawn = self.drawn(seed, wanted, narrowing)
        derived = derived_cases(Space(self, drawn, narrowing), seed, wanted)
        return [case for case in drawn + derived if self._has_value(case.arguments, reading)]

    def drawn(self, seed: int, wanted: Sequence[Region], narrowing: Narrowing) -> list[Case]:
        """The inputs of the ordinary region, and of the wanted ones among its own."""

        def given(arguments: Arguments) -> Arguments:
            return self.in_format(arguments[: narrowing.arity], narrowing.format)

        def keep(arguments: Arguments) -> bool:
            arguments = given(arguments)
            return self.domain(*arguments) and narrowing.keep(arguments)

        found: dict[Arguments, Case] = {}
        for region in *self.regions, *self.unstored:
            if region.name == ORDINARY or region in wanted:
                inputs = map(given, region.inputs(seed, keep))
                cases = (Case(region.name, a, self.size(*a), region.further) for a in inputs)
                for case in sorted(cases, key=lambda case: case.size):
                    if case.size <= narrowing.max_size:
                        found.setdefault(case.arguments, case)
        if not found:
            raise InvalidInput(f"No input of {self.name} lies in this domain. Widen it.")
        return list(found.values())

    def _has_value(self, arguments: Arguments, reading: Reading) -> bool:
        try:
            self.evaluate(arguments, reading)
        except InexactReference:
            raise
        except Exception:  # A user's reference may refuse an input in any way.
            return False
        return True

    def named_regions(self, names: Iterable[str] | None) -> list[Region]:
        """The regions of these names, or all."""
        known = {region.name: region for region in self.all_regions}
        if names is None:
            return list(known.values())
        if isinstance(names, str):
            names = [names]
        return [known[read_choice(name, known, "region")] for name in names]

    def reading(self, conventions: str | Iterable[str]) -> Reading:
        """The conventions of these names, which commas may separate."""
        texts = [conventions] if isinstance(conventions, str) else read_list(conventions, "names")
        known = {_key(variant.name): variant for variant in self.conventions}
        parts = [part.strip() for text in texts for part in str(text).split(",")]
        names = [part for part in parts if part]
        for name in names:
            if _key(name) not in known:
                choices = ", ".join(variant.name for variant in self.conventions) or "none"
                raise InvalidInput(
                    f"{self.name} has no convention {brief(name)}. It has: {choices}."
                )
        reading = tuple(variant for key, variant in known.items() if key in map(_key, names))
        for i, variant in enumerate(reading):
            if not compose(reading[:i], variant):
                raise InvalidInput(f"The conventions {brief(names)} exclude each other.")
        return reading

    def readings(self) -> list[Reading]:
        """Every combination of conventions, from the fewest up."""
        readings: list[Reading] = [()]
        for variant in self.conventions:
            readings += [(*reading, variant) for reading in readings if compose(reading, variant)]
        return sorted(readings, key=len)

    def unit(self, reading: Reading = ()) -> str:
        """The unit of its results under a reading, or "" if they have none that is known."""
        if any(variant.unit == "" for variant in reading):
            return ""  # A pure number stays one, whatever else the reading does.
        unit = "bits" if NATS in self.conventions else ""
        for variant in reading:
            if variant.unit is not None:
                unit = variant.unit
            elif "unit" in variant.settles:
                unit = ""
        return unit

    def evaluate(self, arguments: Arguments, reading: Reading = ()) -> Any:
        """The exact result under a reading's options, before its scale."""
        options = {key: value for variant in reading for key, value in variant.options.items()}
        if options and self.formula:
            return self.formula(*thawed(arguments), **options)
        result = self.reference(*thawed(arguments))
        refuse_floats(result)
        return result


def compose(reading: Reading, variant: Variant) -> bool:
    """Tell whether the variant can join the reading: it sets nothing that is already set."""
    return all(variant.settles.isdisjoint(other.settles) for other in reading)


def scale_of(reading: Reading) -> Real:
    """Return the factor that the reading's unit and sign put on a result."""
    scale = Real(1)
    for variant in reading:
        if variant.scale is not None:
            scale = scale * variant.scale
    return scale


def _key(name: str) -> str:
    """Return the name without case and spaces, which do not matter in that of a convention."""
    return "".join(name.casefold().split())
