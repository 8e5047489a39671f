"""sympy functions for the terms that plain sympy gets wrong when numbers are put in.

x ln x and p/q would be NaN at 0, and ln n! would be multiplied out, or overflow in float code.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy

from exactmdl import codes
from exactmdl.codes import elias
from exactmdl.exact import Real, read_integer
from exactmdl.symbolic.arguments import Expression, count

LARGEST_EVALUATED = 1000  # sympy would multiply out any factorial of a number.


class _Widened(sympy.Function):  # type: ignore[misc]
    """A symbol in generated code. For numpy it is made a float, as integer arrays would wrap."""

    def _pythoncode(self, printer: Any) -> str:
        return str(printer._print(self.args[0]))

    def _numpycode(self, printer: Any) -> str:
        return f"(1.0*{printer._print(self.args[0])})"

    _mpmathcode = _lambdacode = _pythoncode


class _Unbounded(_Widened):
    """The same, where a count must stay exact. For numpy it is made a Python object."""

    def _numpycode(self, printer: Any) -> str:
        return f"{printer._module_format('numpy.asarray')}({printer._print(self.args[0])}, object)"


class _OfExactNumbers(sympy.Function):  # type: ignore[misc]
    """A function that `lambdify` leaves to its `_imp_`, with arguments that are not rounded."""

    def _numpycode(self, printer: Any) -> str:
        arguments = (printer._print(_wrapped(x, _Unbounded)) for x in self.args)
        return f"{type(self).__name__}({', '.join(arguments)})"


def _wrapped(expression: Expression, wrapper: type[_Widened] = _Widened) -> Expression:
    left_alone = {f: f for f in expression.atoms(_OfExactNumbers, _Widened)}
    with sympy.evaluate(False):
        return expression.xreplace({x: wrapper(x) for x in expression.free_symbols} | left_alone)


class _Total(sympy.Add):  # type: ignore[misc]
    """sympy's sum, but numpy computes it in floats."""

    __hash__ = sympy.Add.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.Add) and bool(self.args == other.args)

    @property
    def func(self) -> Any:
        return sympy.Add

    def _numpycode(self, printer: Any) -> str:
        return str(printer._print(_wrapped(self)))


def unwrapping(expression: Expression) -> Expression:
    """The same expression, such that a sum of counts in it does not wrap on integer arrays."""
    return _Total._from_args(expression.args) if expression.is_Add else expression


class _Guarded(sympy.Function):  # type: ignore[misc]
    """The expression `plain`, but `at_zero` where the last argument is 0.

    Calculus and LaTeX see the plain expression, and so does algebra once it expands or simplifies.
    """

    plain: Callable[..., Expression]
    at_zero: Expression = sympy.S.Zero

    @classmethod
    def eval(cls, *args: Expression) -> Expression:
        if args[-1].is_zero:
            return cls.at_zero
        return cls.plain(*args) if args[-1].is_number else None

    def _plain(self, *_: Any, **__: Any) -> Expression:
        return self.plain(*self.args)

    def normal(self) -> Expression:
        """What algebra sees. `simplify` starts by calling this on every part of an expression."""
        return self._plain()

    def _eval_expand_basic(self, **_: Any) -> Expression:
        return self.normal()

    def _eval_expand_log(self, force: bool = False, **_: Any) -> Expression:
        return sympy.expand_log(self.normal(), force=force)

    _eval_rewrite_as_log = _eval_rewrite_as_tractable = _plain

    def _eval_derivative(self, x: Expression) -> Expression:
        return self._plain().diff(x)

    def _eval_nseries(self, *args: Any, **keywords: Any) -> Expression:
        return self._plain()._eval_nseries(*args, **keywords)

    def _eval_as_leading_term(self, *args: Any, **keywords: Any) -> Expression:
        return self._plain().as_leading_term(*args, **keywords)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return _in_latex(printer, self._plain(), exp)

    def _pythoncode(self, printer: Any) -> str:
        # numpy computes both cases, so the plain one is given 1 in place of 0.
        *others, last = map(_wrapped, self.args)
        zero = sympy.Eq(last, 0, evaluate=False)
        safe = sympy.UnevaluatedExpr(sympy.Piecewise((1, zero), (last, True), evaluate=False))
        cases = (self.at_zero, zero), (self.plain(*others, safe), True)
        return str(printer._print(sympy.Piecewise(*cases, evaluate=False)))

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


def _in_latex(printer: Any, expression: Expression, exponent: str | None) -> str:
    text = str(printer._print(expression))
    return rf"\left({text}\right)^{{{exponent}}}" if exponent else text


class xlogx(_Guarded):
    """x ln x, which is 0 at 0. Algebra sees ln xˣ, which is so too.

    >>> x = sympy.Symbol("x")
    >>> xlogx(x).subs(x, 0), xlogx(x).diff(x), xlogx(x).rewrite(sympy.log), xlogx(x).expand()
    (0, log(x) + 1, x*log(x), log(x**x))
    """

    plain = staticmethod(lambda x: x * sympy.log(x))

    def normal(self) -> Expression:
        [x] = self.args
        return self._plain() if x.is_positive else sympy.log(x**x)


class weighted_log(_Guarded):
    """weighted_log(y, x) is x ln y, which is 0 where x is."""

    plain = staticmethod(lambda y, x: x * ln(y))


class ln(_Guarded):
    """ln x, which is −∞ at 0, where sympy's has no sign."""

    plain, at_zero = staticmethod(sympy.log), -sympy.oo


class quotient(_Guarded):
    """p/q, which is 0 where q is."""

    plain = staticmethod(lambda p, q: p / q)

    def as_numer_denom(self) -> Any:
        return self._plain().as_numer_denom()


def gamma(x: Expression, as_factorial: bool) -> Expression:
    """Γ(x), or (x − 1)!."""
    small = not (x.is_number and x > LARGEST_EVALUATED)
    if as_factorial:
        return sympy.factorial(x - 1, evaluate=small)
    return sympy.gamma(x, evaluate=small)


class lngamma(sympy.loggamma):  # type: ignore[misc]
    """sympy's ln Γ, but it takes any number at once. Algebra and LaTeX see ln n! or ln Γ(x).

    >>> n = sympy.Symbol("n")
    >>> lngamma(n + 1).subs(n, 4), lngamma(n + 1).subs(n, 10**18), lngamma(n + 1).expand()
    (log(24), loggamma(1000000000000000001), log(factorial(n)))
    """

    @classmethod
    def eval(cls, x: Expression) -> Expression:
        if x.is_Rational and x.q <= 2 and x <= LARGEST_EVALUATED:
            return sympy.expand_log(sympy.log(sympy.gamma(x)))
        return sympy.loggamma(x, evaluate=not x.is_Rational) if x.is_number else None

    def _plain(self, *_: Any, **__: Any) -> Expression:
        shift = self.args[0].as_coeff_Add()[0]
        return sympy.log(gamma(self.args[0], shift.is_Integer and shift > 0))

    normal = _eval_expand_basic = _eval_expand_log = _eval_rewrite_as_log = _plain

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        return _in_latex(printer, self._plain(), exp)

    def _pythoncode(self, printer: Any) -> str:
        return str(printer._print(sympy.loggamma(_wrapped(*self.args), evaluate=False)))

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


class floor_log2(_OfExactNumbers):
    """⌊log₂ n⌋ of a whole number, and 0 at 0. sympy's floor would be decided in floats."""

    is_integer = is_nonnegative = True

    @classmethod
    def eval(cls, n: Expression) -> Expression:
        return sympy.Integer(elias.floor_log(read_integer(n))) if n.is_number else None

    @staticmethod
    def _imp_(n: Any) -> Any:
        """What `lambdify` calls."""
        return np.vectorize(lambda k: elias.floor_log(read_integer(k)), otypes=[int])(n)[()]

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        power = f"^{{{exp}}}" if exp else ""
        return rf"\lfloor \log_2\left({printer._print(self.args[0])}\right) \rfloor{power}"


def ceiling_log(x: Any) -> int:
    """⌈log₂ x⌉, and 0 up to 1."""
    return int(max(math.ceil(x) - 1, 0)).bit_length()


class ceiling_log2(_OfExactNumbers):
    """⌈log₂ x⌉ of any number, and 0 up to 1."""

    is_integer = is_nonnegative = True

    @classmethod
    def eval(cls, x: Expression) -> Expression:
        if not x.is_number:
            return None
        return sympy.Integer(cls._imp_(x if x.is_Number else Real(x)))

    @staticmethod
    def _imp_(x: Any) -> Any:
        return np.vectorize(ceiling_log, otypes=[int])(x)[()]

    def _latex(self, printer: Any) -> str:
        return rf"\lceil \log_2\left({printer._print(self.args[0])}\right) \rceil"


class nml_sum(_OfExactNumbers):
    """C(n, m), the normaliser of NML. It takes its value when n and m become numbers.

    >>> n = sympy.Symbol("n")
    >>> nml_sum(n, 2).subs(n, 2), nml_sum(n, 2).rewrite(sympy.Sum).subs(n, 2).doit()
    (5/2, 5/2)
    """

    nargs = 2
    is_positive = True

    def __new__(cls, n: Any, m: Any, **options: Any) -> Expression:
        # sympy's own reading would evaluate text as code.
        named = (n, "n"), (m, "m")
        read = (x if isinstance(x, sympy.Expr) else count(x, name) for x, name in named)
        return super().__new__(cls, *read, **options)

    @staticmethod
    def _imp_(n: Any, m: int, exactly: bool = False) -> Any:
        """What `lambdify` calls: doubles, or a Real for mpmath to round."""
        if exactly:
            return codes.nml_sum(n, m)
        return np.vectorize(lambda k: float(codes.nml_sum(k, m)), otypes=[float])(n)[()]

    def _mpmathcode(self, printer: Any) -> str:
        n, m = map(printer._print, self.args)
        return f"{printer._module_format('mpmath.mpf')}(nml_sum({n}, {m}, exactly=True))"

    @classmethod
    def eval(cls, n: Expression, m: Expression) -> Expression:
        if n.is_number and m.is_number:
            exact = codes.nml_sum(n, m)
            return sympy.sympify(exact.as_fraction() if n <= LARGEST_EVALUATED else exact)
        return sympy.S.One if m == 1 or n == 0 else None

    def _eval_rewrite_as_Sum(self, n: Expression, m: Expression, **_: Any) -> Expression:
        k = sympy.Dummy("k", integer=True, nonnegative=True)
        return sympy.Sum(sympy.binomial(n, k) * sympy.rf(m - 1, k) / n**k, (k, 0, n))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        power = f"^{{{exp}}}" if exp else ""
        return rf"C{power}\left({', '.join(map(printer._print, self.args))}\right)"
