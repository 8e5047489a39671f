"""Making a function for each marked formula, as `arrays` and `symbolic` do."""

import inspect
from collections.abc import Callable
from typing import Any

from exactmdl import codes

# The arguments of the formulas by name, each with an example for the docstrings.
EXAMPLES = {
    "counts": [3, 7],
    "weights": [3, 7],
    "values": [1, 2, 6],
    "table": [[4, 0], [1, 3]],
    "tables": [[[4, 0], [1, 3]], [[1, 1], [2, 5]]],
    "n": 10,
    "k": 3,
    "alpha": 2,
    "sample_size": 1,
}


def exact_twin(form: Callable[..., Any]) -> Any:
    """The function of the same name in `codes`."""
    return getattr(codes, form.__name__)


def example_call(form: Callable[..., Any]) -> str:
    """Such as "dirichlet([3, 7], 2)"."""
    arguments = (repr(EXAMPLES[name]) for name in inspect.signature(form).parameters)
    return f"{form.__name__}({', '.join(arguments)})"


def function_for(
    form: Callable[..., Any],
    evaluate: Callable[..., Any],
    options: dict[str, Any],
    module: str,
    example: str,
) -> Callable[..., Any]:
    """A function with the formula's name and arguments, and these keyword options.

    It returns evaluate(form, arguments by name, **options).
    """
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
