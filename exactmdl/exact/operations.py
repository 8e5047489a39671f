"""Products, logarithms, roots and exponentials of forms. What has no normal form is opaque."""

import math
from abc import abstractmethod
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
    add_term,
    constant,
    evaluate,
    rational,
    scale,
    single,
    size,
    weight,
)
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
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
        self.weight = 1 + sum(map(weight, operands))
        self._expanded: tuple[int, Form] = (-1, {})

    def expand(self, effort: int) -> Form:
        # Atoms share operands, so without this a deep value would cost exponential time.
        if self._expanded[0] < effort:
            self._expanded = (effort, self.simplify(effort))
        return self._expanded[1]

    @abstractmethod
    def simplify(self, effort: int) -> Form:
        """Compute `expand`."""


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

    def simplify(self, effort: int) -> Form:
        factors, logarithms = [], []
        for factor, exponent in self.exponents.items():
            atom = _lone_atom(dict(factor))
            if isinstance(atom, Exp):  # Their product may be short though each is too long.
                logarithms.append(scale(atom.argument, exponent))
                continue
            if isinstance(atom, Sqrt):
                pairs, exponent = divmod(exponent, 2)
                factors.append((atom.argument, pairs))
            factors.append((dict(factor), exponent))
        factors.append((exponential(add(logarithms)), 1))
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

    def simplify(self, effort: int) -> Form:
        argument = reduce(self.argument, effort)
        content, shift, factors = _primitive(argument)
        terms = [logarithm(constant(abs(content))), scale(logarithm({(ONE, 1, 1): 1}), shift)]
        for factor, exponent in factors.items():
            ball = at_precision(FIRST_PRECISION, evaluate, dict(factor))
            if not (ball > 0 or ball < 0):
                return logarithm(argument)
            terms.append(scale(logarithm(scale(dict(factor), 1 if ball > 0 else -1)), exponent))
        return add(terms)


class Sqrt(Function):
    """The square root of a positive form."""

    def enclose(self) -> arb:
        return evaluate(self.argument).sqrt()

    def simplify(self, effort: int) -> Form:
        return square_root(reduce(self.argument, effort))


class Exp(Function):
    """e to the power of a form. This is how a code length becomes a probability."""

    def enclose(self) -> arb:
        return evaluate(self.argument).exp()

    def simplify(self, effort: int) -> Form:
        # No fraction is shorter than its own logarithm, so most refusals cost one ball.
        nats = at_precision(FIRST_PRECISION, lambda: evaluate(self.argument).abs_lower())
        check_fraction_bits(float(nats) / math.log(2) if nats.is_finite() else 0)
        form = telescope(expand(self.argument, effort), effort)
        if _bits(form) > effort or any(e.denominator > 1 for e in form.values()):
            form = refine(form)
        unbuilt = any(kind == GAMMA and x[0] > x[1] for kind, x, _ in form)
        if unbuilt or _bits(form) > effort:
            check_fraction_bits(math.inf if effort >= FULL_EFFORT else 0)
            return exponential(form)
        powers, halves, factors = [], [], []
        rest: Form = {}
        for key, e in form.items():
            whole = int(fmpq(e).floor())
            if n := _integer_in_log(key):
                powers.append((fmpz(n), whole))
                if e.denominator == 2:
                    halves.append(n)
                else:
                    add_term(rest, key, e - whole)
            elif isinstance(key[1], Log) and key[2] == 0 and e == whole:
                factors.append((key[1].argument, whole))
            else:
                rest[key] = e
        top = product(n**e for n, e in powers if e > 0)
        bottom = product(n**-e for n, e in powers if e < 0)
        algebraic: Form = {}
        add_sqrt(algebraic, product(halves), fmpq(top, bottom))
        if not (rest or factors):
            return algebraic
        return multiply([(algebraic, 1), (exponential(rest), 1), *factors])


def _integer_in_log(key: Key) -> int:
    """Return n if the key stands for ln n, and else 0."""
    kind, n, power = key
    return 2 if (kind, power) == (ONE, 1) else n if (kind, power) == (LOG, 0) else 0


def _bits(form: Form) -> int:
    """Bound the bits of Π n^e over the terms e ln n."""
    powers = ((_integer_in_log(key), e) for key, e in form.items())
    return sum((n - 1).bit_length() * int(abs(fmpq(e)).ceil()) for n, e in powers if n)


def _lone_atom(form: Form) -> Any:
    """Return the argument of the form's one atom, if the form is just that atom."""
    (_, atom, power), coefficient = next(iter(form.items()), ((ONE, 1, 0), 0))
    return atom if len(form) == 1 and power == 0 and coefficient == 1 else None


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
    if isinstance(atom := _lone_atom(form), Log):
        return atom.argument
    return single(Exp(form)) if form else constant(1)
