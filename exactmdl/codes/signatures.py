"""Making the function that `arrays` or `symbolic` offers for a closed form of `formulas`."""

import inspect
from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeVar

from exactmdl.codes import formulas
from exactmdl.codes.kinds import COUNTS, kinds_of
from exactmdl.codes.terms import Formula

T = TypeVar("T")
ClosedForm: TypeAlias = Callable[..., Formula | formulas.Hypotheses]


def example_call(form: ClosedForm) -> str:
    """Return a call for a docstring, such as "dirichlet([3, 7], 2)". A test gives its statistic."""
    arguments = (repr(kind.example) for kind in kinds_of(form).values())
    call = f"{form.__name__}({', '.join(arguments)})"
    return f"{call}.statistic" if form in formulas.TESTS else call


def alphabet_option(form: ClosedForm) -> dict[str, None]:
    """Return the option `alphabet` with its default, if the formula's counts may need it."""
    return {"alphabet": None} if COUNTS in kinds_of(form).values() else {}


def function_for(
    form: ClosedForm,
    evaluate: Callable[..., T],
    options: Mapping[str, object],
    module: str,
    example: str,
) -> Callable[..., T]:
    """Make a function that returns evaluate(form, arguments by name, **options).

    It has the formula's name, parameters and docstring. The options are further keywords, given
    here with their defaults.
    """
    parameters = [
        p.replace(annotation=p.empty) for p in inspect.signature(form).parameters.values()
    ]
    for name, default in options.items():
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
    signature = inspect.Signature(parameters)

    def function(*args: object, **keywords: object) -> T:
        call = signature.bind(*args, **keywords)
        call.apply_defaults()
        chosen = {name: call.arguments.pop(name) for name in options}
        return evaluate(form, call.arguments, **chosen)

    function.__name__ = function.__qualname__ = form.__name__
    function.__module__ = module
    function.__doc__ = f"{form.__doc__}\n\n{example}"
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function
