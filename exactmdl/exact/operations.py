"""Products, logarithms, roots and exponentials of forms. What has no normal form is opaque."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz

from exactmdl.exact import limits
from exactmdl.exact.forms import (
    GAMMA,
    LOG,
    ONE,
    OPAQUE,
    SQRT,
    Coefficient,
    Form,
    Key,
    Opaque,
    add,
    add_log,
    add_sqrt,
    constant,
    evaluate,
    rational,
    scale,
    single,
    size,
)
from exactmdl.exact.precision import at_precision
from exactmdl.exact.rationals import check_fraction_bits, product
from exactmdl.exact.reduction import expand, reduce, refine
from exactmdl.exact.refinement import FULL_EFFORT
from exactmdl.exact.telescoping import telescope

Frozen: TypeAlias = frozenset[tuple[Key, Coefficient]]


class _Composite(Opaque):
    """An atom computed from other forms."""

    def __init__(self, identity: frozenset[Any], operands: list[Form]) -> None:
        super().__init__(identity)
        depths = (atom.depth for form in operands for kind, atom, _ in form if kind == OPAQUE)
        self.depth = 1 + max(depths, default=0)
        limits.NESTING.check(self.depth, "Sums and plain products may have any length.")
        self.size = max(map(size, operands))


class Product(_Composite):
    """Π factor^exponent, over forms that are not zero where the exponent is negative."""

    def __init__(self, exponents: dict[Frozen, int]) -> None:
        self.exponents = exponents
        super().__init__(frozenset(exponents.items()), [dict(factor) for factor in exponents])

    def __reduce__(self) -> tuple[Any, ...]:
        return Product, (self.exponents,)

    def enclose(self) -> arb:
        ball = arb(1)
        for factor, exponent in self.exponents.items():
            base = evaluate(dict(factor))
            # flint's power of a ball around zero is NaN, where |base|^exponent bounds it.
            near_zero = exponent > 0 and base.contains(0) and not base.is_zero()
            ball *= arb(0, base.abs_upper() ** exponent) if near_zero else base**exponent
        return ball

    def expand(self, effort: int) -> Form:
        factors = []
        for factor, exponent in self.exponents.items():
            (_, atom, _), _ = next(iter(factor))
            if len(factor) == 1 and isinstance(atom, Sqrt):
                pairs, exponent = divmod(exponent, 2)
                factors.append((atom.argument, pairs))
            factors.append((dict(factor), exponent))
        return multiply((reduce(form, effort), e) for form, e in factors if e)


class Function(_Composite):
    """A function of one form."""

    def __init__(self, argument: Form) -> None:
        self.argument = argument
        super().__init__(frozenset(argument.items()), [argument])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.argument,)


class Log(Function):
    """ln of a positive form."""

    def enclose(self) -> arb:
        return evaluate(self.argument).log()

    def expand(self, effort: int) -> Form:
        return logarithm(reduce(self.argument, effort))


class Sqrt(Function):
    """The square root of a positive form."""

    def enclose(self) -> arb:
        return evaluate(self.argument).sqrt()

    def expand(self, effort: int) -> Form:
        return square_root(reduce(self.argument, effort))


class Exp(Function):
    """e to the power of a form. This is how a code length becomes a probability."""

    def enclose(self) -> arb:
        return evaluate(self.argument).exp()

    def expand(self, effort: int) -> Form:
        # No fraction is shorter than its own logarithm, so most refusals cost one ball.
        nats = at_precision(128, lambda form: evaluate(form).abs_lower(), self.argument)
        check_fraction_bits(float(nats) / math.log(2) if nats.is_finite() else 0)
        form = telescope(expand(self.argument, effort), effort)
        powers = _powers(form)
        if powers is None or _bits(powers) > effort or any(e.denominator > 1 for _, e in powers):
            form = refine(form)
            powers = _powers(form)
        if powers is None or any(e.denominator > 2 for _, e in powers):
            if effort >= FULL_EFFORT and any(kind == GAMMA for kind, _, _ in form):
                check_fraction_bits(math.inf)
            return exponential(form)
        if (bits := _bits(powers)) > effort:
            check_fraction_bits(bits)
            return exponential(form)
        whole = [(fmpz(n), int(fmpq(e).floor())) for n, e in powers]
        top = product(n**e for n, e in whole if e > 0)
        bottom = product(n**-e for n, e in whole if e < 0)
        result: Form = {}
        add_sqrt(result, product(n for n, e in powers if e.denominator == 2), fmpq(top, bottom))
        return result


def _powers(form: Form) -> list[tuple[int, Coefficient]] | None:
    """Return the pairs (n, e) if the form is Σ e ln n."""
    if any((kind, power) not in ((LOG, 0), (ONE, 1)) for kind, _, power in form):
        return None
    return [(n if kind == LOG else 2, e) for (kind, n, _), e in form.items()]


def _bits(powers: list[tuple[int, Coefficient]]) -> int:
    return sum((n - 1).bit_length() * int(abs(fmpq(e)).ceil()) for n, e in powers)


def _is_algebraic(form: Form) -> bool:
    return all(kind in (ONE, SQRT) for kind, _, _ in form)


def _distribute(left: Form, right: Form) -> Form:
    """Multiply out two sums of square roots."""
    result: Form = {}
    for (_, m, i), c in left.items():
        for (_, n, j), d in right.items():
            common = fmpz(m).gcd(n)
            add_sqrt(result, (m // common) * (n // common), fmpq(common) * c * d, i + j)
    return result


def multiply(factors: Iterable[tuple[Form, int]]) -> Form:
    """Return Π form^exponent. A form with a negative exponent must not be zero."""
    plain = constant(1)  # the part that has a normal form
    exponents: Counter[Frozen] = Counter()
    for form, exponent in factors:
        if not form:
            return {}
        if abs(exponent) > 1:
            check_fraction_bits(
                abs(exponent) * max(size(form) - 1, 0), "Its logarithm still works."
            )
        if len(form) == 1 and _is_algebraic(form):
            [((_, n, power), c)] = form.items()
            pairs, odd = divmod(exponent, 2)
            root = (SQRT if odd and n > 1 else ONE, n if odd else 1, power * exponent)
            plain = _distribute(plain, {root: fmpq(c) ** exponent * fmpq(n) ** pairs})
        elif (
            _is_algebraic(form) and 0 < exponent <= 16 and len(plain) * len(form) ** exponent < 1e5
        ):
            for _ in range(exponent):
                plain = _distribute(plain, form)
        else:
            content, shift, primitive = _primitive(form)
            plain = scale(plain, content**exponent, shift * exponent)
            exponents.update({factor: times * exponent for factor, times in primitive.items()})
    if not plain or not any(exponents.values()):
        return plain
    coefficient, shift, primitive = _primitive(plain)
    exponents.update(primitive)
    exponents = Counter({factor: exponent for factor, exponent in exponents.items() if exponent})
    if not exponents:
        return scale(constant(1), coefficient, shift)
    if list(exponents.values()) == [1]:
        return scale(dict(*exponents), coefficient, shift)
    return scale(single(Product(dict(exponents))), coefficient, shift)


def _primitive(form: Form) -> tuple[fmpq, int, dict[Frozen, int]]:
    """Split form into coefficient · (ln 2)^shift · factors, so that its multiples share factors."""
    keys = list(form) if len(form) == 1 else [key for key in form if key[0] != OPAQUE]
    if not keys:
        return fmpq(1), 0, {frozenset(form.items()): 1}
    kind, atom, shift = leading = min(keys)
    content = fmpq(form[leading])
    if kind == ONE and len(form) == 1:
        return content, shift, {}
    if isinstance(atom, Product):
        return content, shift, atom.exponents
    return content, shift, {frozenset(scale(form, 1 / content, -shift).items()): 1}


def logarithm(form: Form) -> Form:
    """Return ln of a positive form."""
    if len(form) == 1:
        [((kind, atom, power), c)] = form.items()
        if power == 0 and (kind in (ONE, SQRT) or isinstance(atom, Exp)):
            result: Form = {}
            add_log(result, c.numerator, 1)
            add_log(result, c.denominator, -1)
            if kind == SQRT:
                add_log(result, atom, fmpq(1, 2))
            return add([result, atom.argument]) if kind == OPAQUE else result
    return single(Log(form))


def square_root(form: Form) -> Form:
    """Return the square root of a form that is not negative."""
    if (value := rational(form)) is None:
        return single(Sqrt(form))
    result: Form = {}
    add_sqrt(result, value.p * value.q, fmpq(1, value.q))
    return result


def exponential(form: Form) -> Form:
    """Return e^form, left unexpanded."""
    if len(form) == 1:
        [((_, atom, power), coefficient)] = form.items()
        if isinstance(atom, Log) and power == 0 and coefficient == 1:
            return atom.argument
    return single(Exp(form)) if form else constant(1)
