"""Each formula of `codes.formulas` as a function of symbols."""

from collections.abc import Callable
from typing import Any

from exactmdl.codes import formulas
from exactmdl.codes.kinds import read_arguments
from exactmdl.codes.signatures import ClosedForm, alphabet_option, example_call, function_for
from exactmdl.inputs import AlphabetLike
from exactmdl.symbolic import arguments
from exactmdl.symbolic.lengths import SymbolicLength, SymbolicTest


def _evaluate(form: ClosedForm, given: dict[str, Any], alphabet: AlphabetLike | None = None) -> Any:
    made = form(*read_arguments(form, list(given.values()), arguments.READERS, alphabet))
    if form in formulas.TESTS:
        return SymbolicTest(*map(SymbolicLength.of, made))
    length = SymbolicLength.of(made)
    return length.nats if form in formulas.STATISTICS else length


def _function(form: ClosedForm) -> Callable[..., Any]:
    call = example_call(form) + ".nats" * (form not in formulas.STATISTICS)
    example = (
        ">>> from exactmdl import Real, codes, symbolic\n"
        f">>> Real(symbolic.{call}) == codes.{call}\nTrue\n"
    )
    return function_for(form, _evaluate, alphabet_option(form), "exactmdl.symbolic", example)


FUNCTIONS = {form.__name__: _function(form) for form in formulas.ALL}
