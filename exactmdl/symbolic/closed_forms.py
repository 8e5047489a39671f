"""Each formula of `codes.formulas` as a function of symbols, and the universal code."""

import inspect
from collections.abc import Callable
from typing import Any

import sympy

from exactmdl import codes
from exactmdl.codes import formulas
from exactmdl.codes.arguments import counts_and_alpha, read_alpha, seen, two_counts
from exactmdl.codes.constant import TOWERS
from exactmdl.codes.integers import iterated_logs
from exactmdl.codes.signatures import exact_twin, example_call, function_for
from exactmdl.codes.terms import Formula
from exactmdl.exact import InvalidInput, brief, read_list
from exactmdl.exact.data import AlphabetLike
from exactmdl.symbolic import arguments
from exactmdl.symbolic.arguments import Expression, count, each, positive
from exactmdl.symbolic.lengths import SymbolicLength, SymbolicTest


def _takes_alphabet(form: Callable[..., Any]) -> bool:
    return "alphabet" in inspect.signature(exact_twin(form)).parameters


def _read(form: Callable[..., Any], given: dict[str, Any], alphabet: Any) -> list[Any]:
    """Read a formula's arguments by their names."""
    entry = arguments.weight if form in formulas.OF_WEIGHTS else count
    if "alpha" in given:
        counts, alpha, symbols = counts_and_alpha(given["counts"], given["alpha"], alphabet)
        return [each(count, counts, "counts"), read_alpha(alpha, symbols, positive)]
    listed = two_counts if form is formulas.fair_coin_test else seen
    readers: dict[str, Callable[[Any], Any]] = {
        "counts": lambda x: each(
            entry, x if _takes_alphabet(form) else listed(x), "counts", alphabet
        ),
        "weights": lambda x: each(entry, seen(x), "weights"),
        "values": lambda x: each(arguments.real, read_list(x, "values"), "values"),
        "table": lambda x: arguments.table(entry, x),
        "tables": arguments.strata,
        "n": lambda x: count(x, "n"),
        "k": lambda x: count(x, "k"),
        "sample_size": lambda x: positive(x, "sample_size"),
    }
    return [readers[name](value) for name, value in given.items()]


def _checked(formula: Formula) -> SymbolicLength:
    if formula.divisor == 0:
        raise InvalidInput("All weights are 0, so they give no distribution.")
    return SymbolicLength.of(formula)


def _evaluate(
    form: Callable[..., Any], given: dict[str, Any], alphabet: AlphabetLike | None = None
) -> Any:
    read = _read(form, given, alphabet)
    if form is formulas.log_binomial and (read[0] - read[1]).is_negative:
        raise InvalidInput(f"k is {brief(read[1])}, but it must be at most n = {brief(read[0])}.")
    if form in formulas.TESTS:
        return SymbolicTest(*map(_checked, form(*read)))
    length = _checked(form(*read))
    return length.nats if form in formulas.STATISTICS else length


def _function(form: Callable[..., Any]) -> Callable[..., Any]:
    call = example_call(form) + ".statistic" * (form in formulas.TESTS)
    call += ".nats" * (form not in formulas.STATISTICS)
    example = (
        ">>> from exactmdl import Real, codes, symbolic\n"
        f">>> Real(symbolic.{call}) == codes.{call}\nTrue\n"
    )
    options = {"alphabet": None} if _takes_alphabet(form) else {}
    return function_for(form, _evaluate, options, "exactmdl.symbolic", example)


FUNCTIONS = {form.__name__: _function(form) for form in formulas.ALL}


def log_star(n: Any) -> Expression:
    """log* n = log n + log log n + …, base 2, with a case for each number of positive terms.

    It holds for n ≤ 2^(2^65536).

    >>> n = sympy.Symbol("n")
    >>> log_star(n).subs(n, 16).simplify()
    7
    """
    n = arguments.size(n, "n")
    iterates = iterated_logs(sympy.Dummy(), lambda x: sympy.log(x, 2), len(TOWERS))
    [x] = iterates[0].free_symbols
    last = sympy.Pow(2, TOWERS[-2], evaluate=False)  # It has 19,729 digits.
    conditions = [*(x <= tower for tower in TOWERS[:-1]), sympy.Le(x, last, evaluate=False), True]
    cases = [(sympy.Add(*iterates[:j]), condition) for j, condition in enumerate(conditions)]
    return sympy.Piecewise(*cases).subs(x, n)


def universal_length(n: Any, constant: Any = None) -> SymbolicLength:
    """L*(n) = log* n + log c (2.3).

    >>> n = sympy.Symbol("n")
    >>> universal_length(n).probability.subs(n, 2)
    1/(2*c)
    """
    c = (
        sympy.sympify(codes.log_star_constant())
        if constant is None
        else positive(constant, "constant")
    )
    return SymbolicLength(((sympy.Integer(2), log_star(n)), (c, sympy.S.One)))
