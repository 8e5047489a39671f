"""Each formula of `codes.formulas` as a function of symbols."""

from collections.abc import Callable, Mapping

from exactmdl.codes import formulas
from exactmdl.codes.kinds import read_arguments
from exactmdl.codes.signatures import ClosedForm, alphabet_option, example_call, function_for
from exactmdl.inputs import AlphabetLike
from exactmdl.symbolic import arguments
from exactmdl.symbolic.arguments import Expression
from exactmdl.symbolic.lengths import SymbolicLength, SymbolicTest


def _evaluate(
    form: ClosedForm, given: Mapping[str, object], alphabet: AlphabetLike | None = None
) -> SymbolicLength | SymbolicTest | Expression:
    result = form(*read_arguments(form, list(given.values()), arguments.READERS, alphabet))
    if isinstance(result, formulas.Hypotheses):
        return SymbolicTest(SymbolicLength.of(result.null), SymbolicLength.of(result.alternative))
    length = SymbolicLength.of(result)
    return length.nats if form in formulas.STATISTICS else length


def _function(form: ClosedForm) -> Callable[..., SymbolicLength | SymbolicTest | Expression]:
    call = example_call(form)
    if form not in formulas.STATISTICS:
        call += ".nats"
    example = (
        ">>> from exactmdl import Real, codes, symbolic\n"
        f">>> Real(symbolic.{call}) == codes.{call}\nTrue\n"
    )
    return function_for(form, _evaluate, alphabet_option(form), "exactmdl.symbolic", example)


FUNCTIONS = {form.__name__: _function(form) for form in formulas.ALL}
