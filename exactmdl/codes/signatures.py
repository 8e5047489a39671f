"""Making a function for a marked formula, with the formula's name, arguments and docstring."""

import inspect
from collections.abc import Callable
from typing import Any

from exactmdl.codes import formulas
from exactmdl.codes.kinds import COUNTS, kinds_of

ClosedForm = Callable[..., Any]


def example_call(form: ClosedForm) -> str:
    """Such as "dirichlet([3, 7], 2)"."""
    arguments = (repr(kind.example) for kind in kinds_of(form).values())
    return f"{form.__name__}({', '.join(arguments)})" + ".statistic" * (form in formulas.TESTS)


def alphabet_option(form: ClosedForm) -> dict[str, Any]:
    """The keyword `alphabet`, for a formula whose counts may need it."""
    return {"alphabet": None} if COUNTS in kinds_of(form).values() else {}


def function_for(
    form: ClosedForm,
    evaluate: Callable[..., Any],
    options: dict[str, Any],
    module: str,
    example: str,
) -> Callable[..., Any]:
    """A function that returns evaluate(form, arguments by name, **options)."""
    own = [p.replace(annotation=p.empty) for p in inspect.signature(form).parameters.values()]
    more = [
        inspect.Parameter(k, inspect.Parameter.KEYWORD_ONLY, default=v) for k, v in options.items()
    ]
    signature = inspect.Signature(own + more)

    def function(*args: Any, **keywords: Any) -> Any:
        call = signature.bind(*args, **keywords)
        call.apply_defaults()
        chosen = {name: call.arguments.pop(name) for name in options}
        return evaluate(form, call.arguments, **chosen)

    function.__name__ = function.__qualname__ = form.__name__
    function.__module__, function.__doc__ = module, f"{form.__doc__}\n\n{example}"
    function.__signature__ = signature  # type: ignore[attr-defined]
    return function
