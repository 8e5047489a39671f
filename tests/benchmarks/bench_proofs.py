"""No script proves these claims, so each row has a time that it must keep to."""

from exactmdl import prove
from exactmdl.asymptotics import monomials
from tests.asymptotics.classics import ONE_SYMBOL, TWO_SYMBOLS
from tests.benchmarks.harness import Row


def row(work, claims, seconds):
    def prepare():
        monomials._product.cache_clear()
        monomials.is_small.cache_clear()
        return (lambda: [prove(known.claim, *known.conditions) for known in claims],)

    return Row(f"`prove`, {work}", "the time allowed", prepare, target=1, allowed=seconds)


ROWS = [
    row(f"{len(ONE_SYMBOL)} classic claims in one symbol, together", ONE_SYMBOL.values(), 1),
    *(row(f"two counts: {name}", [known], 5) for name, known in TWO_SYMBOLS.items()),
]
