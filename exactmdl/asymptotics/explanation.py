"""The argument of a proof, in a few lines that a reader can check."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

import sympy
from flint import fmpq

from exactmdl.asymptotics.boxes import Box, PositivityTest, Range, as_ball, negated
from exactmdl.asymptotics.covers import Cover, Settled
from exactmdl.asymptotics.domains import Domain, Point
from exactmdl.asymptotics.expansions import AsymptoticExpansion, shortened
from exactmdl.asymptotics.monomials import Monomial, Terms
from exactmdl.asymptotics.separation import R, X
from exactmdl.asymptotics.signs import N, Segment, TailExpansion
from exactmdl.asymptotics.wording import (
    VariableNames,
    along,
    as_term,
    at,
    printable,
    rounded_up,
    whole,
)
from exactmdl.exact import Real
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.symbolic.arguments import Expression

_SIGNS = {1: "positive", 0: "0", -1: "negative"}
_DIGITS = 2  # of each number in a bound, unless the argument needs more
_MOST_DIGITS = 20
_MOST_BITS = 100_000  # of a bound that is shown, before or after the point
_STRIDE = 1.2  # Each start that is tried has so many times the digits of the last.
_LISTED = 6  # runs of one sign, points or lines
_CONES_SHOWN = 2
_TERMS_ON_A_CONE = 3


class Notation(NamedTuple):
    """How a formula is written, and what stands between two lines."""

    formula: Callable[[Expression], str]
    newline: str


TEXT = Notation(lambda formula: sympy.sstr(printable(formula), full_prec=False), "\n")
MARKDOWN = Notation(lambda formula: f"${sympy.latex(printable(formula))}$", "\n\n")


def told(
    claim: Expression,
    covers: Sequence[Cover],
    counterexample: Point | None,
    equalities: Sequence[Point],
    style: Notation,
) -> str:
    """The verdict, and the argument for each inequality."""
    where = _conditions(covers[0].domain, style)
    verdict = f"False at {at(counterexample)}" if counterexample else f"Proved for {where}"
    lines = [f"{verdict}: {style.formula(claim)}"]
    for cover in covers:
        if len(cover.domain.symbols) == 1:
            lines += _in_one_symbol(cover, style)
        elif not counterexample:
            lines += _in_two_symbols(cover, style)
        elif counterexample in cover.failures:
            sign = cover.part.gap.sign_at(counterexample)
            lines += [_definition(cover, style), f"At that point it is {_SIGNS[sign]}."]
    if points := [f"({at(point)})" if len(point) > 1 else at(point) for point in equalities]:
        lines.append(f"The sides are equal at {_listed(points)}.")
    return style.newline.join(lines)


def _conditions(domain: Domain, style: Notation) -> str:
    if len(domain.symbols) == 1:
        return f"all integers {_range(domain.whole_range(), *domain.symbols)}"
    given = (
        sympy.Ge(
            sum(c * s for c, s in zip(slopes, domain.symbols, strict=True)),
            -constant,
            evaluate=False,
        )
        for slopes, constant in domain.strictest()
    )
    return f"all integers with {_listed([style.formula(condition) for condition in given], None)}"


def _range(within: Range, n: sympy.Symbol) -> str:
    low, high = within
    if high is None:
        return f"{n} >= {whole(low)}"
    return f"{n} = {whole(low)}" if low == high else f"{whole(low)} <= {n} <= {whole(high)}"


def _listed(items: Sequence[str], most: int | None = _LISTED) -> str:
    if most and len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _definition(cover: Cover, style: Notation) -> str:
    larger, smaller = cover.part.gap.larger.source, cover.part.gap.smaller.source
    gap = style.formula(larger) + (f" - {_enclosed(smaller, style)}" if smaller != 0 else "")
    return f"The gap {gap} must {'be positive' if cover.part.is_strict else 'not be negative'}."


def _subject(in_logs: bool) -> str:
    """What an expansion stands for. Only where it holds are the sides known to be positive."""
    return "the difference of the logarithms" if in_logs else "it"


def _numbered(steps: Iterator[str]) -> list[str]:
    return [f"{i}. {step}" for i, step in enumerate(steps, 1)]


def _in_one_symbol(cover: Cover, style: Notation) -> list[str]:
    [n], [chart] = cover.domain.symbols, cover.lines.values()
    lines = [_definition(cover, style), *_numbered(_steps(cover, style))]
    if runs := [f"{_SIGNS[sign]} for {_range(within, n)}" for within, sign in chart.runs()]:
        lines.append(f"So the gap is {_listed(runs)}.")
    if chart.obstacle:
        lines.append(f"The rest is out of reach: {chart.obstacle}.")
    return lines


def _steps(cover: Cover, style: Notation) -> Iterator[str]:
    [n], [chart] = cover.domain.symbols, cover.lines.values()
    segments, tail = chart.segments, chart.tail
    first = list(takewhile(lambda segment: segment.method == "points", segments))
    if first:
        within = Range(first[0].within.low, first[-1].within.high)
        yield f"For {_range(within, n)}, its sign is decided exactly, one {n} at a time."
    if not (others := segments[len(first) :]):
        return
    low, last = others[0].within.low, others[-1]
    end, closing = last.within.high, []
    if last.method == "identity":
        end = last.within.low - 1
        closing = [f"For {_range(last.within, n)}, algebra shows that it is 0."]
    elif tail and end is None:
        shown, start = _shortest(tail, chart.runs()[-1][0], last)
        end = start - 1
        equation = _equation(shown, {N: n}, style)
        closing = [f"For {n} >= {whole(start)}, {_subject(tail.gap.in_logs)} is {equation}."]
        if not shown or len(shown.terms) > 1 or shown.errors:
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
    """The fewest terms that settle the last run, as they are printed, and from where they do."""
    start = max(run.low, tail.start)
    for digits in range(_DIGITS, _MOST_DIGITS + 1):
        for terms in range(1, min(len(tail.expansion.terms), digits + 1) + 1):
            shown = _shown(shortened(tail.expansion, terms, start), digits)
            if shown and at_precision(FIRST_PRECISION, _settles, shown, last.sign, start):
                return shown, start
        start = 10 ** math.ceil(math.log10(start + 1) * _STRIDE)
    return None, last.within.low


def _shown(x: AsymptoticExpansion, digits: int) -> _Shown | None:
    """None if a bound is too far from 1 to be written, as e^(10^10) is."""
    if any(abs(bound.upper().man_exp()[1]) > _MOST_BITS for bound in x.errors.values()):
        return None
    return _Shown(x.terms, rounded_up(x.errors, digits))


def _settles(shown: _Shown, sign: int, start: int) -> bool:
    errors = {m: as_ball(Real(b)).upper() for m, b in shown.errors.items()}
    balls = AsymptoticExpansion(shown.terms, errors).balls()
    return PositivityTest(balls if sign > 0 else negated(balls)).passes(Box(Range(start)))


def _equation(shown: _Shown | None, names: VariableNames, style: Notation) -> str:
    """Its terms in the order of their size, which sympy would not keep."""
    if shown is None:
        return "a sum of terms that is too long to show"
    first, *others = (as_term(shown.terms[m], m, names) for m in sorted(shown.terms, reverse=True))
    value = _enclosed(first, style) if others else style.formula(first)
    for x in others:
        is_subtracted = x.could_extract_minus_sign()
        value += f" - {_enclosed(-x, style)}" if is_subtracted else f" + {_enclosed(x, style)}"
    if not shown.errors:
        return f"exactly {value}"
    errors = (sympy.Float(b) * as_term(fmpq(1), m, names) for m, b in shown.errors.items())
    return f"{value}, with an error of at most {style.formula(sympy.Add(*errors))}"


def _enclosed(x: Expression, style: Notation) -> str:
    return f"({style.formula(x)})" if x.is_Add else style.formula(x)


def _in_two_symbols(cover: Cover, style: Notation) -> list[str]:
    lines = [_definition(cover, style), *_numbered(_steps_on_cones(cover, style))]
    if zero := [f"{along(line)} from ({at(line.point(n))}) on" for line, n in cover.identities()]:
        lines.append(f"The gap is 0 along {_listed(zero)}.")
    return lines


def _steps_on_cones(cover: Cover, style: Notation) -> Iterator[str]:
    if lines := list(dict.fromkeys(map(along, cover.lines))):
        yield f"Along {_listed(lines)}, it is a gap in one symbol, and is decided as one."
    shown = cover.cones[:_CONES_SHOWN]
    for settled in shown:
        yield _on_cone(settled, cover.domain, style)
    if more := len(cover.cones) - len(shown):
        yield f"It has such an expansion on each of {more} more cones."
    if shown:
        yield "With more terms, interval arithmetic shows that the gap is positive off those lines."


def _on_cone(settled: Settled, domain: Domain, style: Notation) -> str:
    (a, b), cone, start = domain.symbols, settled.cone, settled.start
    (p, q), (s, t) = cone
    determinant = p * t - q * s  # which is ±1
    near, far = determinant * (p * b - q * a), determinant * (t * a - s * b)
    x, r = [sympy.Symbol(name) for name in "xrst" if name not in (a.name, b.name)][:2]
    short = shortened(settled.expansion, _TERMS_ON_A_CONE, start, {R: Range(cone.least_ratio)})
    equation = _equation(_shown(short, _DIGITS), {X: x, R: r}, style)
    near, far, ratio = map(style.formula, (near, far, (a + b) / x))
    return (
        f"For {start} <= {near} <= {far}, put {x} = {near} and {r} = {ratio}. "
        f"Then {_subject(settled.in_logs)} is {equation}."
    )
