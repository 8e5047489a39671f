"""The argument of a proof, in a few lines that a reader can check."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

import sympy
from flint import fmpq
from sympy.logic.boolalg import Boolean

from exactmdl.asymptotics.boxes import Box, PositivityTest, Range, as_ball, negated
from exactmdl.asymptotics.covers import ConeExpansion, Cover
from exactmdl.asymptotics.domains import Domain, Point
from exactmdl.asymptotics.expansions import AsymptoticExpansion, shortened
from exactmdl.asymptotics.monomials import Monomial, Terms
from exactmdl.asymptotics.separation import R, X
from exactmdl.asymptotics.signs import N, Segment, TailExpansion
from exactmdl.asymptotics.wording import (
    VariableNames,
    as_term,
    format_integer,
    format_line,
    format_point,
    printable,
    rounded_up,
)
from exactmdl.exact import Real
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.symbolic.arguments import Expression

_SIGNS = {1: "positive", 0: "0", -1: "negative"}
# These only decide what is printed. The verdict never depends on them.
_DIGITS = 2  # of each number in a bound, which is enough to show its size
_MOST_DIGITS = 20  # If the argument needs more than this, no reader would check it.
_MOST_BITS = 100_000  # of a bound, before or after the point. A longer one is slow to write out.
# Each start that is tried has so many times the digits of the last. A larger factor finds a short
# expansion sooner, but says of more n that interval arithmetic decides them.
_STRIDE = 1.2
_LISTED = 6  # runs of one sign, points or lines, which fit in a sentence
_CONES_SHOWN = 2  # as many as the plane is first cut into
_TERMS_ON_A_CONE = 3  # Terms in two variables are long, so only the largest are shown.


class Notation(NamedTuple):
    """How a formula is written, and what stands between two lines."""

    formula: Callable[[sympy.Basic], str]
    newline: str


TEXT = Notation(lambda formula: sympy.sstr(printable(formula), full_prec=False), "\n")
MARKDOWN = Notation(lambda formula: f"${sympy.latex(printable(formula))}$", "\n\n")


def explain(
    claim: Boolean,
    covers: Sequence[Cover],
    counterexample: Point | None,
    equalities: Sequence[Point],
    style: Notation,
) -> str:
    """Write out the verdict, and the argument for each inequality."""
    where = _conditions(covers[0].domain, style)
    if counterexample:
        verdict = f"False at {format_point(counterexample)}"
    else:
        verdict = f"Proved for {where}"
    lines = [f"{verdict}: {style.formula(claim)}"]
    for cover in covers:
        if len(cover.domain.symbols) == 1:
            lines += _in_one_symbol(cover, style)
        elif not counterexample:
            lines += _in_two_symbols(cover, style)
        elif counterexample in cover.failures:
            sign = cover.part.gap.sign_at(counterexample)
            lines += [_definition(cover, style), f"At that point it is {_SIGNS[sign]}."]
    if equalities:
        points = [f"({format_point(p)})" if len(p) > 1 else format_point(p) for p in equalities]
        lines.append(f"The sides are equal at {_listed(points)}.")
    return style.newline.join(lines)


def _conditions(domain: Domain, style: Notation) -> str:
    if len(domain.symbols) == 1:
        return f"all integers {_range(domain.whole_range(), *domain.symbols)}"
    conditions = []
    for slopes, constant in domain.strictest():
        left = sum(c * s for c, s in zip(slopes, domain.symbols, strict=True))
        conditions.append(style.formula(sympy.Ge(left, -constant, evaluate=False)))
    return f"all integers with {_listed(conditions, most=None)}"


def _range(within: Range, n: sympy.Symbol) -> str:
    low, high = within
    if high is None:
        return f"{n} >= {format_integer(low)}"
    if low == high:
        return f"{n} = {format_integer(low)}"
    return f"{format_integer(low)} <= {n} <= {format_integer(high)}"


def _listed(items: Sequence[str], most: int | None = _LISTED) -> str:
    """Join items as "a, b and c". Of more than `most`, the last ones are only counted."""
    if most is not None and len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _definition(cover: Cover, style: Notation) -> str:
    """Write the sentence that defines the gap, and says which sign it must have."""
    larger, smaller = cover.part.gap.larger.source, cover.part.gap.smaller.source
    gap = style.formula(larger)
    if smaller != 0:
        gap += f" - {_bracketed(smaller, style)}"
    demand = "be positive" if cover.part.is_strict else "not be negative"
    return f"The gap {gap} must {demand}."


def _subject(in_logs: bool) -> str:
    """Name what an expansion stands for. Only where it holds are both sides surely positive."""
    return "the difference of the logarithms" if in_logs else "it"


def _numbered(steps: Iterator[str]) -> list[str]:
    return [f"{i}. {step}" for i, step in enumerate(steps, 1)]


def _in_one_symbol(cover: Cover, style: Notation) -> list[str]:
    [n] = cover.domain.symbols
    [chart] = cover.lines.values()
    lines = [_definition(cover, style), *_numbered(_steps(cover, style))]
    runs = [f"{_SIGNS[sign]} for {_range(within, n)}" for within, sign in chart.runs()]
    if runs:
        lines.append(f"So the gap is {_listed(runs)}.")
    if chart.obstacle:
        lines.append(f"The rest is out of reach: {chart.obstacle}.")
    return lines


def _steps(cover: Cover, style: Notation) -> Iterator[str]:
    """Yield the steps in one symbol: for the first points, a middle range, and all later n."""
    [n] = cover.domain.symbols
    [chart] = cover.lines.values()
    segments, tail = chart.segments, chart.tail
    first = list(takewhile(lambda segment: segment.method == "points", segments))
    if first:
        within = Range(first[0].within.low, first[-1].within.high)
        yield f"For {_range(within, n)}, its sign is decided exactly, one {n} at a time."
    others = segments[len(first) :]
    if not others:
        return
    last = others[-1]
    low, end = others[0].within.low, last.within.high  # the range of interval arithmetic
    closing = []
    if last.method == "identity":
        end = last.within.low - 1
        closing = [f"For {_range(last.within, n)}, algebra shows that it is 0."]
    elif tail and end is None:
        last_run, _ = chart.runs()[-1]
        shown, start = _shortest(tail, last_run, last)
        end = start - 1
        equation = _equation(shown, {N: n}, style)
        closing = [
            f"For {n} >= {format_integer(start)}, {_subject(tail.gap.in_logs)} is {equation}."
        ]
        is_one_exact_term = shown is not None and len(shown.terms) <= 1 and not shown.errors
        if not is_one_exact_term:
            sign = _SIGNS[last.sign]
            closing.append(f"There the first term is {sign}, and the rest cannot cancel it.")
    if end is not None and low <= end:
        yield f"For {_range(Range(low, end), n)}, interval arithmetic decides it, range by range."
    yield from closing


class _Shown(NamedTuple):
    """An expansion whose bounds are short decimals."""

    terms: Terms
    errors: dict[Monomial, Decimal]


def _shortest(tail: TailExpansion, run: Range, last: Segment) -> tuple[_Shown | None, int]:
    """Find a short expansion that proves the sign of the last run, even with rounded bounds.

    Return it, or None, and the n from which it does. Each try allows one more digit and one more
    term, and starts later.
    """
    start = max(run.low, tail.start)
    for digits in range(_DIGITS, _MOST_DIGITS + 1):
        for terms in range(1, min(len(tail.expansion.terms), digits + 1) + 1):
            shown = _shown(shortened(tail.expansion, terms, start), digits)
            if shown and at_precision(FIRST_PRECISION, _proves_sign, shown, last.sign, start):
                return shown, start
        start = 10 ** math.ceil(math.log10(start + 1) * _STRIDE)
    return None, last.within.low


def _shown(x: AsymptoticExpansion, digits: int) -> _Shown | None:
    """Round the bounds up to decimals. Return None if one is too far from 1, as e^(10^10) is."""
    for bound in x.errors.values():
        _, exponent = bound.upper().man_exp()
        if abs(exponent) > _MOST_BITS:
            return None
    return _Shown(x.terms, rounded_up(x.errors, digits))


def _proves_sign(shown: _Shown, sign: int, start: int) -> bool:
    errors = {m: as_ball(Real(b)).upper() for m, b in shown.errors.items()}
    balls = AsymptoticExpansion(shown.terms, errors).balls()
    return PositivityTest(balls if sign > 0 else negated(balls)).passes(Box(Range(start)))


def _equation(shown: _Shown | None, names: VariableNames, style: Notation) -> str:
    """Write an expansion with its terms in the order of their size, which sympy would not keep."""
    if shown is None:
        return "a sum of terms that is too long to show"
    first, *others = (as_term(shown.terms[m], m, names) for m in sorted(shown.terms, reverse=True))
    value = _bracketed(first, style) if others else style.formula(first)
    for x in others:
        if x.could_extract_minus_sign():
            value += f" - {_bracketed(-x, style)}"
        else:
            value += f" + {_bracketed(x, style)}"
    if not shown.errors:
        return f"exactly {value}"
    errors = (sympy.Float(b) * as_term(fmpq(1), m, names) for m, b in shown.errors.items())
    return f"{value}, with an error of at most {style.formula(sympy.Add(*errors))}"


def _bracketed(x: Expression, style: Notation) -> str:
    return f"({style.formula(x)})" if x.is_Add else style.formula(x)


def _in_two_symbols(cover: Cover, style: Notation) -> list[str]:
    lines = [_definition(cover, style), *_numbered(_steps_on_cones(cover, style))]
    zero_lines = [
        f"{format_line(line)} from ({format_point(line.point(n))}) on"
        for line, n in cover.identities()
    ]
    if zero_lines:
        lines.append(f"The gap is 0 along {_listed(zero_lines)}.")
    return lines


def _steps_on_cones(cover: Cover, style: Notation) -> Iterator[str]:
    lines = list(dict.fromkeys(map(format_line, cover.lines)))  # Two rays may share an equation.
    if lines:
        yield f"Along {_listed(lines)}, it is a gap in one symbol, and is decided as one."
    shown = cover.cones[:_CONES_SHOWN]
    for expanded in shown:
        yield _on_cone(expanded, cover.domain, style)
    more = len(cover.cones) - len(shown)
    if more:
        yield f"It has such an expansion on each of {more} more cones."
    if shown:
        yield "With more terms, interval arithmetic shows that the gap is positive off those lines."


def _on_cone(expanded: ConeExpansion, domain: Domain, style: Notation) -> str:
    """Write the step that gives the gap's expansion on one cone."""
    a, b = domain.symbols
    cone, start = expanded.cone, expanded.start
    # Solve (a, b) = y · edge + x · inward for x and y, by Cramer's rule.
    (p, q), (s, t) = cone
    determinant = p * t - q * s  # which is ±1
    near = determinant * (p * b - q * a)
    far = determinant * (t * a - s * b)
    free_names = [name for name in "xrst" if name not in (a.name, b.name)]
    x, r = map(sympy.Symbol, free_names[:2])
    short = shortened(expanded.expansion, _TERMS_ON_A_CONE, start, {R: Range(cone.least_ratio)})
    equation = _equation(_shown(short, _DIGITS), {X: x, R: r}, style)
    near, far, ratio = map(style.formula, (near, far, (a + b) / x))
    return (
        f"For {start} <= {near} <= {far}, put {x} = {near} and {r} = {ratio}. "
        f"Then {_subject(expanded.in_logs)} is {equation}."
    )
