"""Products, logarithms, roots and exponentials of forms. What has no normal form is opaque."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeAlias

from flint import arb, fmpq, fmpz

from exactmdl.exact.composite import Composite, UnaryFunction, depth_of, log_ball_of, split_off_tiny
from exactmdl.exact.forms import (
    GAMMA,
    LOG,
    ONE,
    OPAQUE,
    SQRT,
    UNIT,
    Coefficient,
    Form,
    TermKey,
    add,
    add_log,
    add_sqrt,
    add_term,
    constant,
    evaluate,
    rational,
    scale,
    single,
)
from exactmdl.exact.precision import FIRST_PRECISION, at_precision
from exactmdl.exact.rationals import check_fraction_bits, height, product, rational_power
from exactmdl.exact.reduction import FULL_EFFORT, expand, reduce, refine
from exactmdl.exact.roots import distribute, fits, is_algebraic, times_root
from exactmdl.exact.telescoping import telescope

Frozen: TypeAlias = frozenset[tuple[TermKey, Coefficient]]

_EAGER_BITS = 2**24  # the effort spent on a product as it is made
_BUNDLE = 8  # factors of one depth that make one factor of the next


class ProductOfForms(Composite):
    """Π factor^exponent, over forms that are not zero where the exponent is negative."""

    def __init__(self, exponents: dict[Frozen, int]) -> None:
        self.exponents = exponents
        super().__init__(frozenset(exponents.items()), [dict(factor) for factor in exponents])

    def __reduce__(self) -> tuple[Any, ...]:
        return ProductOfForms, (self.exponents,)

    def enclose(self) -> arb:
        ball = arb(1)
        for factor, exponent in zip(self.operands, self.exponents.values(), strict=True):
            base = evaluate(factor)
            # flint's power of a ball around zero is NaN, where |base|^exponent bounds it.
            near_zero = exponent > 0 and base.contains(0) and not base.is_zero()
            ball *= arb(0, base.abs_upper() ** exponent) if near_zero else base**exponent
        return ball

    def log_ball(self) -> arb:
        return sum((log_ball_of(dict(f)) * e for f, e in self.exponents.items()), arb())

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
        return multiply(((_factored(form, effort), e) for form, e in factors if e), effort)


class Log(UnaryFunction):
    """ln of a positive form."""

    def enclose(self) -> arb:
        return log_ball_of(self.argument)

    def simplify(self, effort: int) -> Form:
        argument = _factored(self.argument, effort)
        content, shift, factors = _primitive(argument)
        terms = [logarithm(constant(abs(content))), scale(logarithm({(ONE, 1, 1): 1}), shift)]
        for factor, exponent in factors.items():
            ball = at_precision(FIRST_PRECISION, evaluate, dict(factor))
            if not (ball > 0 or ball < 0):
                return logarithm(argument)
            terms.append(scale(logarithm(scale(dict(factor), 1 if ball > 0 else -1)), exponent))
        return add(terms)


class Sqrt(UnaryFunction):
    """The square root of a positive form."""

    def enclose(self) -> arb:
        return evaluate(self.argument).sqrt()

    def log_ball(self) -> arb:
        return log_ball_of(self.argument) / 2

    def simplify(self, effort: int) -> Form:
        argument = reduce(self.argument, effort)
        if rational(argument) is not None:
            return square_root(argument)
        # As e^(½ ln x), the root of a product splits, and roots merge with other powers.
        return expand(exponential(scale(logarithm(argument), fmpq(1, 2))), effort)


class LogGamma(UnaryFunction):
    """ln Γ of a positive form that is not seen to be rational."""

    def enclose(self) -> arb:
        return evaluate(self.argument).lgamma()

    def simplify(self, effort: int) -> Form:
        argument = reduce(self.argument, effort)
        if (x := rational(argument)) is None:
            return single(LogGamma(argument))
        return {(GAMMA, (int(x.p), int(x.q)), 0): 1}


class Exp(UnaryFunction):
    """e to the power of a form. This is how a code length becomes a probability."""

    def enclose(self) -> arb:
        return evaluate(self.argument).exp()

    def log_ball(self) -> arb:
        return evaluate(self.argument)

    def simplify(self, effort: int) -> Form:
        # No fraction is shorter than its own logarithm, so most refusals cost one ball.
        nats = at_precision(FIRST_PRECISION, lambda: evaluate(self.argument).abs_lower())
        check_fraction_bits(float(nats) / math.log(2) if nats.is_finite() else 0)
        form = telescope(expand(self.argument, effort), effort)
        if _bits(form) > effort or any(e.denominator > 1 for e in form.values()):
            form = refine(form)
        unbuilt = any(kind == GAMMA and x[0] > x[1] for kind, x, _ in form)
        if unbuilt or _bits(form) > effort:
            if effort >= FULL_EFFORT:  # No greater effort will follow.
                check_fraction_bits(math.inf)
            return exponential(form)
        # e ln n gives n^⌊e⌋ and perhaps √n, and a whole e ln x gives x^e. The rest stays.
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


def _factored(form: Form, effort: int) -> Form:
    """Reduce the form, and write a + ε as a · (1 + ε/a), where balls can keep ε apart from the 1.

    A mixture of probabilities is such a sum once the data are long.
    """
    form = reduce(form, effort)
    head, tail = at_precision(FIRST_PRECISION, split_off_tiny, form)
    if not tail or rational(head) is not None:
        return form
    return multiply([(head, 1), (add([constant(1), multiply([(tail, 1), (head, -1)])]), 1)])


def _integer_in_log(key: TermKey) -> int:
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


def multiply(factors: Iterable[tuple[Form, int]], effort: int = _EAGER_BITS) -> Form:
    """Return Π form^exponent. A form with a negative exponent must not be zero."""
    plain = constant(1)  # the part that has a normal form
    exponents: defaultdict[Frozen, int] = defaultdict(int)

    def power(c: Coefficient, exponent: int) -> fmpq:
        """Return c^exponent, or only its sign if the rest is too long and joins the factors."""
        if abs(exponent) * (height(c) - 1) <= effort or abs(exponent) == 1 or effort >= FULL_EFFORT:
            return rational_power(c, exponent)
        size = exponential(scale(logarithm(constant(abs(fmpq(c)))), exponent))
        exponents[frozenset(size.items())] += 1
        return rational_power(1 if c > 0 else -1, exponent)

    for form, exponent in factors:
        if not form:
            return {}
        if len(form) == 1 and is_algebraic(form):
            [((_, n, shift), c)] = form.items()
            pairs, odd = divmod(exponent, 2)
            plain = scale(times_root(plain, n) if odd else plain, power(n, pairs))
            plain = scale(plain, power(c, exponent), shift * exponent)
        elif is_algebraic(form) and fits(plain, form, exponent, effort):
            for _ in range(exponent):
                plain = distribute(plain, form)
        else:
            content, shift, primitive = _primitive(form)
            plain = scale(plain, power(content, exponent), shift * exponent)
            for factor, times in primitive.items():
                exponents[factor] += times * exponent
    if not plain or not any(exponents.values()):
        return plain
    coefficient, shift, primitive = _primitive(plain)
    for factor in primitive:
        exponents[factor] += 1
    return scale(_product({f: e for f, e in exponents.items() if e}), coefficient, shift)


def _product(exponents: dict[Frozen, int]) -> Form:
    if list(exponents.values()) == [1]:
        return dict(*exponents)
    return single(ProductOfForms(exponents)) if exponents else constant(1)


def bundled(form: Form) -> Form:
    """Return the same value, with many factors of one depth made into one factor.

    A product then grows like a counter, and n factors taken one at a time cost n log n.
    """
    (_, atom, shift), coefficient = next(iter(form.items()), (UNIT, 0))
    if len(form) > 1 or not isinstance(atom, ProductOfForms) or len(atom.exponents) <= _BUNDLE:
        return form
    levels: defaultdict[int, list[Frozen]] = defaultdict(list)
    for operand, factor in zip(atom.operands, atom.exponents, strict=True):
        levels[depth_of(operand)].append(factor)
    *members, _ = max(levels.values(), key=len)  # One stays outside, so that two factors remain.
    if len(members) < _BUNDLE:
        return form
    exponents = dict(atom.exponents)
    bundle = frozenset(single(ProductOfForms({f: exponents.pop(f) for f in members})).items())
    exponents[bundle] = exponents.get(bundle, 0) + 1
    return scale(_product(exponents), coefficient, shift)


def _primitive(form: Form) -> tuple[fmpq, int, dict[Frozen, int]]:
    """Split form into coefficient · (ln 2)^shift · factors, so that its multiples share factors."""
    keys = list(form) if len(form) == 1 else [key for key in form if key[0] != OPAQUE]
    if not keys:
        return fmpq(1), 0, {frozenset(form.items()): 1}
    kind, atom, shift = leading = min(keys)
    content = fmpq(form[leading])
    if kind == ONE and len(form) == 1:
        return content, shift, {}
    if isinstance(atom, ProductOfForms):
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
