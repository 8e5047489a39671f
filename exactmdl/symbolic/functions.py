"""sympy functions for the terms that plain sympy gets wrong when numbers are put in.

x ln x and p/q would be NaN at 0, and ln n! would be multiplied out, or overflow in float code.

sympy calls most methods here by their names: `eval` when a function is applied, `_latex` to print
it, and `_pythoncode`, `_numpycode` and their like when `lambdify` generates code.
"""

import math
from collections.abc import Callable
from typing import Any, SupportsFloat

import numpy as np
import sympy
from numpy.typing import ArrayLike, NDArray
from sympy.printing.codeprinter import CodePrinter
from sympy.printing.latex import LatexPrinter

from exactmdl import codes
from exactmdl.codes import elias
from exactmdl.exact import Real, read_integer
from exactmdl.symbolic.arguments import Expression, SymbolicNumber, count

# sympy would multiply out the factorial of any number. It may up to here: 1000! has 2,568 digits,
# and Python refuses to print more than 4,300.
LARGEST_EVALUATED = 1000


class _Widened(sympy.Function):  # type: ignore[misc]
    """A symbol in generated code. For numpy it is made a float, as integer arrays may overflow."""

    def _pythoncode(self, printer: CodePrinter) -> str:
        return str(printer._print(self.args[0]))

    def _numpycode(self, printer: CodePrinter) -> str:
        return f"(1.0*{printer._print(self.args[0])})"

    _mpmathcode = _lambdacode = _pythoncode


class _Unbounded(_Widened):
    """A symbol in generated code that must stay exact. For numpy it is made an array of objects."""

    def _numpycode(self, printer: CodePrinter) -> str:
        return f"{printer._module_format('numpy.asarray')}({printer._print(self.args[0])}, object)"


class _OfExactNumbers(sympy.Function):  # type: ignore[misc]
    """A function that `lambdify` leaves to its `_imp_`, with arguments that are not rounded."""

    def _numpycode(self, printer: CodePrinter) -> str:
        arguments = (printer._print(_widen_symbols(x, _Unbounded)) for x in self.args)
        return f"{type(self).__name__}({', '.join(arguments)})"


def _widen_symbols(expression: Expression, wrapper: type[_Widened] = _Widened) -> Expression:
    """Put each symbol into the wrapper, apart from those that are wrapped or must stay exact."""
    left_alone = {f: f for f in expression.atoms(_OfExactNumbers, _Widened)}
    with sympy.evaluate(False):
        return expression.xreplace({x: wrapper(x) for x in expression.free_symbols} | left_alone)


class _Total(sympy.Add):  # type: ignore[misc]
    """sympy's sum, but numpy computes it in floats."""

    __hash__ = sympy.Add.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, sympy.Add) and bool(self.args == other.args)

    @property
    def func(self) -> type[sympy.Add]:
        plain_sum: type[sympy.Add] = sympy.Add
        return plain_sum

    def _numpycode(self, printer: CodePrinter) -> str:
        return str(printer._print(_widen_symbols(self)))


def overflow_safe(expression: Expression) -> Expression:
    """Return the same expression, such that a sum of counts does not overflow on integer arrays."""
    return _Total._from_args(expression.args) if expression.is_Add else expression


class _Guarded(sympy.Function):  # type: ignore[misc]
    """A function whose value is `plain(*args)`, but `at_zero` where its last argument is 0.

    Calculus and LaTeX see the plain expression, and so does algebra once it expands or simplifies.
    """

    plain: Callable[..., Expression]
    at_zero: Expression = sympy.S.Zero

    @classmethod
    def eval(cls, *args: Expression) -> Expression | None:
        if args[-1].is_zero:
            return cls.at_zero
        return cls.plain(*args) if args[-1].is_number else None

    def _plain(self, *_: object, **__: object) -> Expression:
        return self.plain(*self.args)

    def normal(self) -> Expression:
        """Return the form for algebra. `simplify` first calls this on each part of a formula."""
        return self._plain()

    def _eval_expand_basic(self, **_: object) -> Expression:
        return self.normal()

    def _eval_expand_log(self, force: bool = False, **_: object) -> Expression:
        return sympy.expand_log(self.normal(), force=force)

    _eval_rewrite_as_log = _eval_rewrite_as_tractable = _plain

    def _eval_derivative(self, x: Expression) -> Expression:
        return self._plain().diff(x)

    def _eval_nseries(self, *args: object, **keywords: object) -> Expression:
        return self._plain()._eval_nseries(*args, **keywords)

    def _eval_as_leading_term(self, *args: object, **keywords: object) -> Expression:
        return self._plain().as_leading_term(*args, **keywords)

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        return _in_latex(printer, self._plain(), exp)

    def _pythoncode(self, printer: CodePrinter) -> str:
        # numpy computes both cases, so the plain one is given 1 in place of 0.
        *others, last = map(_widen_symbols, self.args)
        zero = sympy.Eq(last, 0, evaluate=False)
        safe = sympy.UnevaluatedExpr(sympy.Piecewise((1, zero), (last, True), evaluate=False))
        cases = (self.at_zero, zero), (self.plain(*others, safe), True)
        return str(printer._print(sympy.Piecewise(*cases, evaluate=False)))

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


def _in_latex(printer: LatexPrinter, expression: Expression, exponent: str | None) -> str:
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

    plain = staticmethod(sympy.log)
    at_zero = -sympy.oo


class quotient(_Guarded):
    """p/q, which is 0 where q is."""

    plain = staticmethod(lambda p, q: p / q)

    def as_numer_denom(self) -> tuple[Expression, Expression]:
        numerator, denominator = self._plain().as_numer_denom()
        return numerator, denominator


def gamma(x: Expression, as_factorial: bool) -> Expression:
    """Return Γ(x), which may be written as (x − 1)!. That of a large number stays unevaluated."""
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
    def eval(cls, x: Expression) -> Expression | None:
        is_multiple_of_half = x.is_Rational and x.q <= 2
        if is_multiple_of_half and x <= LARGEST_EVALUATED:
            return sympy.expand_log(sympy.log(sympy.gamma(x)))
        return sympy.loggamma(x, evaluate=not x.is_Rational) if x.is_number else None

    def _plain(self, *_: object, **__: object) -> Expression:
        shift = self.args[0].as_coeff_Add()[0]
        return sympy.log(gamma(self.args[0], as_factorial=shift.is_Integer and shift > 0))

    normal = _eval_expand_basic = _eval_expand_log = _eval_rewrite_as_log = _plain

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        return _in_latex(printer, self._plain(), exp)

    def _pythoncode(self, printer: CodePrinter) -> str:
        return str(printer._print(sympy.loggamma(_widen_symbols(*self.args), evaluate=False)))

    _numpycode = _mpmathcode = _lambdacode = _pythoncode


def _entrywise(
    f: Callable[..., float], x: ArrayLike, dtype: type
) -> NDArray[np.generic] | np.generic:
    """Apply f to each entry of an array, or to one number, which then gives one number."""
    results: NDArray[np.generic] = np.vectorize(f, otypes=[dtype])(x)
    return results[()]


class floor_log2(_OfExactNumbers):
    """⌊log₂ n⌋ of a whole number, and 0 at 0. sympy's floor would be decided in floats."""

    is_integer = is_nonnegative = True

    @classmethod
    def eval(cls, n: Expression) -> Expression | None:
        return sympy.Integer(elias.floor_log(read_integer(n))) if n.is_number else None

    @staticmethod
    def _imp_(n: ArrayLike) -> NDArray[np.generic] | np.generic:
        """What `lambdify` calls."""
        return _entrywise(lambda k: elias.floor_log(read_integer(k)), n, int)

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        power = f"^{{{exp}}}" if exp else ""
        return rf"\lfloor \log_2\left({printer._print(self.args[0])}\right) \rfloor{power}"


def ceiling_log(x: SupportsFloat) -> int:
    """⌈log₂ x⌉, and 0 up to 1."""
    return int(max(math.ceil(x) - 1, 0)).bit_length()


class ceiling_log2(_OfExactNumbers):
    """⌈log₂ x⌉ of any number, and 0 up to 1."""

    is_integer = is_nonnegative = True

    @classmethod
    def eval(cls, x: Expression) -> Expression | None:
        if not x.is_number:
            return None
        return sympy.Integer(ceiling_log(x if x.is_Number else Real(x)))

    @staticmethod
    def _imp_(x: ArrayLike) -> NDArray[np.generic] | np.generic:
        return _entrywise(ceiling_log, x, int)

    def _latex(self, printer: LatexPrinter) -> str:
        return rf"\lceil \log_2\left({printer._print(self.args[0])}\right) \rceil"


class nml_sum(_OfExactNumbers):
    """C(n, m), the normaliser of NML. It takes its value when n and m become numbers.

    >>> n = sympy.Symbol("n")
    >>> nml_sum(n, 2).subs(n, 2), nml_sum(n, 2).rewrite(sympy.Sum).subs(n, 2).doit()
    (5/2, 5/2)
    """

    nargs = 2
    is_positive = True

    def __new__(cls, n: SymbolicNumber, m: SymbolicNumber, **options: object) -> Expression:
        # sympy's own reading would evaluate text as code.
        named = (n, "n"), (m, "m")
        read = (x if isinstance(x, sympy.Expr) else count(x, name) for x, name in named)
        return super().__new__(cls, *read, **options)

    @staticmethod
    def _imp_(n: Any, m: int, exactly: bool = False) -> NDArray[np.generic] | np.generic | Real:
        """What `lambdify` calls: doubles, or a Real for mpmath to round."""
        if exactly:
            return codes.nml_sum(n, m)
        return _entrywise(lambda k: float(codes.nml_sum(k, m)), n, float)

    def _mpmathcode(self, printer: CodePrinter) -> str:
        n, m = map(printer._print, self.args)
        return f"{printer._module_format('mpmath.mpf')}(nml_sum({n}, {m}, exactly=True))"

    @classmethod
    def eval(cls, n: Expression, m: Expression) -> Expression | None:
        if n.is_number and m.is_number:
            exact = codes.nml_sum(n, m)
            return sympy.sympify(exact.as_fraction() if n <= LARGEST_EVALUATED else exact)
        return sympy.S.One if m == 1 or n == 0 else None

    def _eval_rewrite_as_Sum(self, n: Expression, m: Expression, **_: object) -> Expression:
        k = sympy.Dummy("k", integer=True, nonnegative=True)
        return sympy.Sum(sympy.binomial(n, k) * sympy.rf(m - 1, k) / n**k, (k, 0, n))

    def _latex(self, printer: LatexPrinter, exp: str | None = None) -> str:
        power = f"^{{{exp}}}" if exp else ""
        return rf"C{power}\left({', '.join(map(printer._print, self.args))}\right)"
