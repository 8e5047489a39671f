"""Products, logarithms, roots and exponentials of forms. What has no normal form is opaque."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

from flint import arb, fmpq, fmpz

from exactmdl.exact.composite import Composite, UnaryFunction, depth_of, log_ball_of, split_off_tiny
from exactmdl.exact.forms import (
    GAMMA,
    LOG,
    ONE,
    OPAQUE,
    SQRT,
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

FrozenForm: TypeAlias = frozenset[tuple[TermKey, Coefficient]]  # a form's items, as a key

# The effort spent on a product as it is made: numbers of up to 2 MB. A longer power stays unbuilt
# until a tie needs it. More would build numbers that most questions never look at.
_EAGER_BITS = 2**24
# This many factors of one depth make one factor of the next. With more, each multiplication copies
# more factors, and with fewer, a long product is nested more deeply.
_BUNDLE = 8


class ProductOfForms(Composite):
    """Π factor^exponent, over forms that are not zero where the exponent is negative."""

    def __init__(self, exponents: dict[FrozenForm, int]) -> None:
        self.exponents = exponents
        super().__init__(frozenset(exponents.items()), [dict(factor) for factor in exponents])

    def __reduce__(self) -> tuple[object, ...]:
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
        # A gamma whose argument is above 1 is one that the effort did not suffice to telescope.
        unbuilt = any(kind == GAMMA and x[0] > x[1] for kind, x, _ in form)
        if unbuilt or _bits(form) > effort:
            if effort >= FULL_EFFORT:  # No greater effort will follow.
                check_fraction_bits(math.inf)
            return exponential(form)
        return _expanded_exponential(form)


def _expanded_exponential(form: Form) -> Form:
    """Return e^form, with the logarithms in the form turned into powers.

    A term e ln n gives n^⌊e⌋ and perhaps √n, and a whole e ln x gives x^e. The rest stays.
    """
    integer_powers = []
    under_root = []
    factors = []
    rest: Form = {}
    for key, e in form.items():
        _, atom, power = key
        whole = int(fmpq(e).floor())
        if n := _integer_in_log(key):
            integer_powers.append((fmpz(n), whole))
            if e.denominator == 2:
                under_root.append(n)
            else:
                add_term(rest, key, e - whole)
        elif isinstance(atom, Log) and power == 0 and e == whole:
            factors.append((atom.argument, whole))
        else:
            rest[key] = e
    top = product(n**e for n, e in integer_powers if e > 0)
    bottom = product(n**-e for n, e in integer_powers if e < 0)
    algebraic: Form = {}
    add_sqrt(algebraic, product(under_root), fmpq(top, bottom))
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
    ratio = multiply([(tail, 1), (head, -1)])
    return multiply([(head, 1), (add([constant(1), ratio]), 1)])


def _integer_in_log(key: TermKey) -> int:
    """Return n if the key stands for ln n, and else 0."""
    kind, n, power = key
    if kind == ONE and power == 1:
        return 2
    return n if kind == LOG and power == 0 else 0


def _bits(form: Form) -> int:
    """Bound the bits of Π n^e over the terms e ln n."""
    powers = ((_integer_in_log(key), e) for key, e in form.items())
    return sum((n - 1).bit_length() * int(abs(fmpq(e)).ceil()) for n, e in powers if n)


def _lone_atom(form: Form) -> object:
    """Return the argument of the form's one atom, if the form is just that atom, and else None."""
    if len(form) != 1:
        return None
    [((_, atom, power), coefficient)] = form.items()
    return atom if power == 0 and coefficient == 1 else None


def multiply(factors: Iterable[tuple[Form, int]], effort: int = _EAGER_BITS) -> Form:
    """Return Π form^exponent. A form with a negative exponent must not be zero."""
    plain = constant(1)  # the part that has a normal form
    exponents: defaultdict[FrozenForm, int] = defaultdict(int)  # the factors that have none

    def power(c: Coefficient, exponent: int) -> fmpq:
        """Return c^exponent, or only its sign if the rest is too long and joins the factors."""
        is_short = abs(exponent) * (height(c) - 1) <= effort
        if is_short or abs(exponent) == 1 or effort >= FULL_EFFORT:
            return rational_power(c, exponent)
        size = exponential(scale(logarithm(constant(abs(fmpq(c)))), exponent))
        exponents[frozenset(size.items())] += 1
        return rational_power(1 if c > 0 else -1, exponent)

    for form, exponent in factors:
        if not form:
            return {}
        if len(form) == 1 and is_algebraic(form):  # c √n (ln 2)^shift
            [((_, n, shift), c)] = form.items()
            pairs, odd = divmod(exponent, 2)
            if odd:
                plain = times_root(plain, n)
            plain = scale(plain, power(n, pairs))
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


def _product(exponents: dict[FrozenForm, int]) -> Form:
    """Return Π factor^exponent as a form, without multiplying anything out."""
    if list(exponents.values()) == [1]:
        [factor] = exponents
        return dict(factor)
    return single(ProductOfForms(exponents)) if exponents else constant(1)


def bundled(form: Form) -> Form:
    """Return the same value, with many factors of one depth made into one factor.

    A product then grows like a counter, and n factors taken one at a time cost n log n.
    """
    if len(form) != 1:
        return form
    [((_, atom, shift), coefficient)] = form.items()
    if not isinstance(atom, ProductOfForms) or len(atom.exponents) <= _BUNDLE:
        return form
    levels: defaultdict[int, list[FrozenForm]] = defaultdict(list)
    for operand, factor in zip(atom.operands, atom.exponents, strict=True):
        levels[depth_of(operand)].append(factor)
    *members, _ = max(levels.values(), key=len)  # One stays outside, so that two factors remain.
    if len(members) < _BUNDLE:
        return form
    exponents = dict(atom.exponents)
    inner = ProductOfForms({factor: exponents.pop(factor) for factor in members})
    bundle = frozenset(single(inner).items())
    exponents[bundle] = exponents.get(bundle, 0) + 1
    return scale(_product(exponents), coefficient, shift)


def _primitive(form: Form) -> tuple[fmpq, int, dict[FrozenForm, int]]:
    """Split form into content · (ln 2)^shift · factors, so that its multiples share factors.

    The content is the coefficient of the term with the least key. Opaque atoms have no order, so
    one counts only where it stands alone.
    """
    keys = list(form) if len(form) == 1 else [key for key in form if key[0] != OPAQUE]
    if not keys:
        return fmpq(1), 0, {frozenset(form.items()): 1}
    leading = min(keys)
    kind, atom, shift = leading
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
    atom = _lone_atom(form)
    if isinstance(atom, Log):
        return atom.argument
    return single(Exp(form)) if form else constant(1)
