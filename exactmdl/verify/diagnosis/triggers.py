"""Where a function fails: a few conditions that hold on every failure and on the fewest passes.

Each bound is bisected, and tried from both sides on other inputs, until the conditions stand.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from exactmdl.verify.diagnosis.faults import Faults
from exactmdl.verify.errors.envelope import Doubles, as_double
from exactmdl.verify.errors.evidence import spread
from exactmdl.verify.errors.measuring import Mask
from exactmdl.verify.inputs.arguments import entry_count, thawed
from exactmdl.verify.inputs.axes import Axis, collections_of

ROUNDS, MOST_PASSES = 6, 8000
# The share of the inputs that meet the conditions, which must fail, unless their bounds are sharp.
SHARP, BLUNT = 0.9, 0.2
ON_THE_BOUND, FEWEST, LONGEST_NAMED = 5, 3, 12
GENERAL = 0.75  # A fault that this share of the ordinary inputs show is a general one.
PLAIN = 8  # An error that is so many times its noise is plain to see.

Expected = Callable[[Sequence[int]], Doubles]  # The error that a known fault gives on some rows.


class Condition(NamedTuple):
    """`passes` marks the passing rows that meet it. A bound fails on the `side` of its `value`."""

    text: str
    passes: Mask
    axis: Axis | None = None
    value: Any = None
    side: int = 0


class Trigger(NamedTuple):
    """It is `exact` if no input that meets the conditions passed. One not `sure` is only a hint."""

    conditions: tuple[Condition, ...]
    exact: bool
    sure: bool

    @property
    def is_isolated(self) -> bool:
        """Whether it holds at one size alone, or at one input."""
        return self.exact and any(re.match(r"n == |\w+ == \[", c.text) for c in self.conditions)

    def __str__(self) -> str:
        return " and ".join(condition.text for condition in self.conditions)


def shortest(low: float, high: float) -> float:
    """The number with the fewest digits from low to high, a power of 10 if there is one.

    >>> shortest(0.0098, 0.0102), shortest(1021.3, 1022.4)
    (0.01, 1022.0)
    """
    if low <= 0 <= high:
        return 0.0
    if low > 0 and (power := float(f"1e{math.floor(math.log10(high))}")) >= low:
        return power
    for digits in range(1, 18):
        for end in (low + high) / 2, low, high:
            if low <= (rounded := float(f"{end:.{digits}g}")) <= high:
                return rounded
    return high


def _number(value: Any) -> str:
    return str(value) if type(value) is int else repr(float(value)).removesuffix(".0")


def _bound(axis: Axis, edge: Any, side: int, passing: Any) -> Condition:
    """All failures lie at the edge or on its one side. A real bound is the roundest that fits."""
    meets, sign, value = (
        (passing >= edge, ">=", edge) if side > 0 else (passing <= edge, "<=", edge)
    )
    if type(edge) is not int and not meets.all():
        nearest = (max if side > 0 else min)(passing[~meets])
        if math.isfinite(nearest) and math.isfinite(edge):
            # A fault that sets in gradually passes just inside its true bound.
            value = shortest(*sorted([nearest - side * abs(nearest) * 1e-6, float(edge)]))
            sign = sign if value == edge else sign[0]
    return Condition(f"{axis.name} {sign} {_number(value)}", meets.astype(bool), axis, edge, side)


def _conditions(axis: Axis, failing: Sequence[Any], passing: Any) -> Iterator[Condition]:
    values, name = set(failing), axis.name
    low, high = min(values), max(values)
    if type(low) is bool:
        if low == high:
            yield Condition(name if low else f"not ({name})", passing == low)
        return
    is_exact = type(low) is int or axis.to is not None  # A ratio is equal to another by chance.
    if low == high and is_exact:
        yield Condition(f"{name} == {_number(low)}", passing == low, axis, low)
    yield _bound(axis, low, 1, passing)
    yield _bound(axis, high, -1, passing)
    if not passing.size or len(values) < 3:
        return
    [(usual, _)] = Counter(passing.tolist()).most_common(1)
    if is_exact and usual not in values and low < usual < high:
        yield Condition(f"{name} != {_number(usual)}", passing != usual, axis, usual)
    if name.endswith("bit_length()") and len(values) <= 8 and len(failing) >= 8 * len(values):
        members = np.array([value in values for value in passing])
        yield Condition(f"{name} in {tuple(sorted(values))}", members)
    if type(low) is int and name.isidentifier() and len(values) > 4:
        if (step := math.gcd(*(value - low for value in values))) > 1:
            yield Condition(f"{name} % {step} == {low % step}", passing % step == low % step)
        for sign, one in ("-", -1), ("+", 1):
            if len(kinds := {value & (value + one) == 0 for value in values}) == 1:
                relation = "==" if True in kinds else "!="
                meets = (passing & (passing + one) == 0) == (True in kinds)
                yield Condition(f"{name} & ({name} {sign} 1) {relation} 0", meets)


def _reaches(values: Sequence[Any], edge: Any, side: int) -> bool:
    """Whether the values come within a quarter of the edge."""
    return bool(values) and 4 * abs((min if side > 0 else max)(values) - edge) <= abs(edge)


def _candidates(faults: Faults, failing: list[int], passing: list[int]) -> Iterator[Condition]:
    evidence = faults.evidence
    columns = [(axis, evidence.column(axis)) for axis in evidence.space.axes]
    if evidence.quantity.returns is float:
        columns.append((Axis("exact", min), faults.errors.exact.tolist()))
    is_plain = (faults.errors.gap > PLAIN * faults.noise(faults.errors)).tolist()
    for axis, column in columns:
        passes = np.array([column[row] for row in passing], object)
        # Where a fault only fades into the noise, it has no bound.
        plain = [column[row] for row in failing if is_plain[row]]
        for condition in _conditions(axis, [column[row] for row in failing], passes):
            if not condition.side or _reaches(plain, condition.value, condition.side):
                yield condition
    for text, members in collections_of(evidence.quantity).items():
        common = set(members(evidence.inputs[failing[0]]))
        for row in failing:
            common = common and common.intersection(members(evidence.inputs[row]))
        for count in sorted(common)[-3:]:
            passes = np.array([count in members(evidence.inputs[row]) for row in passing], bool)
            yield Condition(f"{count} in {text}", passes)


def _choose(candidates: list[Condition], slack: int) -> tuple[list[Condition], int]:
    """Up to three conditions, and the passes that meet them. Each rules out over `slack`."""
    meets = np.array([condition.passes for condition in candidates], bool)
    singles = meets.sum(axis=1)
    chosen, left = [int(np.argmin(singles))], int(singles.min())
    if left > slack and len(candidates) > 1:
        bits = [int.from_bytes(np.packbits(row).tobytes()) for row in meets]
        pairs = combinations(range(len(bits)), 2)
        fewest, i, j = min(((bits[i] & bits[j]).bit_count(), i, j) for i, j in pairs)
        least, k = min(((bits[i] & bits[j] & third).bit_count(), k) for k, third in enumerate(bits))
        if 2 * fewest < left - slack:
            chosen, left = [i, j], fewest
        if 4 * least < left - slack - 2:
            chosen, left = sorted([i, j, k]), least
    return [candidates[i] for i in chosen], left


def _hidden(faults: Faults) -> Doubles:
    """The largest fault that a row which passed could be hiding."""
    errors, tolerance = faults.errors, faults.evidence.judge.tolerance
    if tolerance.decisions:
        return np.zeros(len(errors.close))
    share = as_double(tolerance.max_ulps * tolerance.epsilon + tolerance.rel_tol)
    tolerated = share * abs(errors.exact) + as_double(tolerance.abs_tol)
    return np.where(errors.close, tolerated, np.maximum(faults.noise(errors), tolerated))


def _clear_passes(faults: Faults) -> Mask:
    """The rows on which a fault of the usual size, or share of the value, would have shown."""
    errors, mask = faults.errors, faults.mask
    gap, share = (np.quantile(x[mask], 0.1, method="lower") for x in (errors.gap, errors.relative))
    size = np.maximum(gap, min(share, 1) * abs(errors.exact))
    passes = errors.close if faults.evidence.judge.tolerance.decisions else ~mask
    return passes & ~faults.excused & (4 * _hidden(faults) < size)


def _try_boundary(
    faults: Faults, condition: Condition, failing: list[int], passing: list[int]
) -> None:
    evidence, (_, _, axis, value, side) = faults.evidence, condition
    space = evidence.space
    if axis is None:
        return
    column = faults.errors.exact.tolist() if axis.name == "exact" else evidence.column(axis)
    edge = [evidence.inputs[row] for row in failing if column[row] == value][:2]
    # An axis that cannot be set may be another's alias. If not, the size is the next best thing.
    along = next((a for a in space.spans if a is axis or evidence.column(a) == column), None)
    for arguments in edge:
        for direction in [side] if side and along else [1, -1]:
            faults.bisect(arguments, along or space.n, space.spans[along or space.n][direction < 0])
    if along:
        values = [value - 1, value, value + 1] if type(value) is int else [value]
        starts = [evidence.inputs[row] for row in spread(failing[:200], 6) + spread(passing, 6)]
        evidence.rows_of((space.move(a, along, x) for a in starts for x in values), faults.reading)
    if along is space.n and side > 0:
        # The same shape with one more entry tells a bound on n from one on each count.
        first = next(iter(evidence.quantity.arguments))
        widths = [a for a in space.spans if a.name in ("m", f"len({first})")]
        wider = [space.move(a, width, width.of(a) + 1) for a in edge for width in widths]
        sizes = range(value, value + 12)
        evidence.rows_of((space.move(a, along, n) for a in wider for n in sizes), faults.reading)


def _is_sharp(condition: Condition, faults: Faults, failing: list[int]) -> bool:
    """Whether several inputs fail on the very bound, which is then no accident of sampling."""
    if not condition.side or not condition.axis or condition.axis.name == "exact":
        return not condition.side
    if isinstance(condition.value, float) and condition.axis.to and faults.evidence.ask:
        return True  # It has been bisected.
    column = faults.evidence.column(condition.axis)
    return sum(column[row] == condition.value for row in failing) >= ON_THE_BOUND


def _is_untested(condition: Condition, faults: Faults) -> bool:
    """Whether it bounds a measure that no experiment can set. Among so many, one fits by chance."""
    axis, named = condition.axis, {"exact", "m", *faults.evidence.quantity.features}
    if not (condition.side and axis) or axis.to or axis.name in named:
        return False
    return " - " not in axis.name  # A difference moves with its two parts.


def _is_general(faults: Faults) -> bool:
    return bool(faults.mask[faults.evidence.ordinary].mean() > GENERAL)


def _special(faults: Faults) -> Trigger | None:
    """A lone input is named as itself, and a property that the quantity names comes first."""
    evidence, failing = faults.evidence, faults.rows
    nothing, arguments = np.zeros(0, bool), evidence.inputs[failing[0]]
    for name, feature in evidence.quantity.features.items():
        if all(feature(*evidence.inputs[row]) is True for row in failing):
            return Trigger((Condition(name, nothing),), False, True)
    if len(failing) > 1 or not evidence.ask:
        return None
    named = zip(evidence.quantity.arguments, thawed(arguments), strict=False)
    conditions = tuple(Condition(f"{name} == {value!r}", nothing) for name, value in named)
    return Trigger(conditions, True, entry_count(arguments) <= LONGEST_NAMED)


def _search(
    faults: Faults, passes: Callable[[], list[int]], single: bool = False, known: bool = False
) -> Trigger | None:
    """With `single`, one condition is enough unless more make it exact.

    A fault that is `known` to account for the passes needs only a sharp bound.
    """
    evidence, tried = faults.evidence, set[str]()
    for _ in range(ROUNDS):
        failing, passing = faults.rows, passes()
        if not (candidates := list(_candidates(faults, failing, passing)) if passing else []):
            return None
        chosen, left = _choose(candidates, len(failing) // 100)
        if left and single:
            chosen, left = _choose(candidates, len(passing))
        if not (untried := [c for c in chosen if c.text not in tried]) or not evidence.ask:
            break
        for condition in untried:
            tried.add(condition.text)
            _try_boundary(faults, condition, failing, passing)
        evidence.neighbours(spread(failing[:200], 12), 36, faults.reading)
    # That there must be some data goes without saying.
    if 0 < len(telling := [c for c in chosen if c.text not in ("n >= 1", "n >= 2")]) < len(chosen):
        chosen, left = telling, int(np.all([c.passes for c in telling], axis=0).sum())
    # A fault that nearly every input shows has no trigger, unless it is plain from n or m.
    is_plain = not left and all(re.match(r"[nm] [^-]", c.text) for c in chosen)
    if 30 * len(passing) < len(failing) and _is_general(faults) and not is_plain:
        return None
    is_sharp = all(_is_sharp(condition, faults, failing) for condition in chosen)
    rate = len(failing) / (len(failing) + left)
    is_tested = is_sharp and not any(_is_untested(condition, faults) for condition in chosen)
    is_sure = 2 * left <= len(passing) and rate >= (BLUNT if is_tested else SHARP)
    is_sure = is_sure or (is_sharp and known and left < len(passing))
    return Trigger(tuple(chosen), not left, is_sure and (len(failing) >= FEWEST or is_plain))


def _passes(faults: Faults) -> list[int]:
    """One of size 0 or 1 tells little about a fault that nearly all other inputs show."""
    evidence = faults.evidence
    rows = spread(evidence.simplest(_clear_passes(faults)), MOST_PASSES)
    is_trivial = all(evidence.cases[row].size <= 1 for row in rows) and _is_general(faults)
    return [] if is_trivial else rows


@np.errstate(all="ignore")
def find_trigger(faults: Faults) -> Trigger | None:
    """The best conditions, or None if it fails everywhere."""
    found = _search(faults, partial(_passes, faults))
    if found and not found.sure and not _is_general(faults):  # One sharp bound may still hold.
        single = _search(faults, partial(_passes, faults), single=True)
        found = single if single and single.sure else found
    return _special(faults) or found


@np.errstate(all="ignore")
def refine_trigger(faults: Faults, expected: Expected | None) -> Trigger | None:
    """The same for a known fault, whose passes tell nothing where the fault itself would vanish.

    `expected` gives its size. It is None for a fault that is known to account for all passes.
    """

    def telling() -> list[int]:
        if not expected:
            return []
        rows = np.array(_passes(faults), int)
        noise = np.maximum(_hidden(faults), faults.noise(faults.errors))[rows]
        return list(map(int, rows[abs(expected(rows.tolist())) > PLAIN * noise]))

    if telling():
        return _special(faults) or _search(faults, telling)
    if _is_general(faults):
        return None
    return _special(faults) or _search(faults, partial(_passes, faults), single=True, known=True)
