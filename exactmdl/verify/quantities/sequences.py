"""Lengths of a sequence under context trees and Markov chains."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from string import ascii_letters

from exactmdl.codes import kt
from exactmdl.complexity import markov_complexity, markov_length
from exactmdl.exact import CodeLength, code_length
from exactmdl.models import ctw
from exactmdl.verify.inputs.regions import ORDINARY, Region, Source, converted_draw, ladder
from exactmdl.verify.quantities.closed_forms import NEVER_NEGATIVE
from exactmdl.verify.quantities.laws import kraft_of_strings
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Quantity, Variant, length_size

LONGEST = 3000  # At a bit for each symbol, this is well past 2^−1074, where doubles underflow.
ALPHABETS = {2: "ab", 3: "abc", 4: "acgt"}
# Right code may keep a table of all contexts, so there are at most this many.
CONTEXTS = 2**20


def _noisy_cycle(source: Source, length: int, symbols: int) -> list[int]:
    """Draw a short pattern over and over, with changes, so that contexts matter."""
    pattern = source.integers(0, symbols - 1, source.integer(1, 5))
    sequence = (pattern * length)[:length]
    changes = length // source.choice([1, 3, 10])
    for _ in range(changes):
        place, symbol = divmod(source.integer(0, length * symbols - 1), symbols)
        sequence[place] = symbol
    return sequence


def _tree_input(source: Source, length: int, most: int) -> tuple[list[int], int, int]:
    symbols = source.choice([2, 2, 2, 3])
    return _noisy_cycle(source, length, symbols), source.integer(0, most), symbols


def _chain_input(source: Source, length: int, most: int) -> tuple[str, str, int]:
    alphabet = ALPHABETS[source.choice([2, 2, 3, 4])]
    sequence = "".join(alphabet[a] for a in _noisy_cycle(source, length, len(alphabet)))
    return sequence, alphabet, source.integer(0, most)


def _deep(source: Source, depth: int) -> tuple[list[int], int, int]:
    """Draw runs of about `depth` zeros, so that the deepest contexts decide what comes next."""
    sequence = []
    for _ in range(source.integer(4, 7)):
        zeros = depth + source.choice([0, 0, 0, -1])
        sequence += [0] * zeros + [1]
    return sequence, depth, 2


def _wide(source: Source, symbols: int) -> tuple[list[int], int, int]:
    """Draw a sequence over so many symbols, in which the last of them occurs."""
    sequence = [*_noisy_cycle(source, 2 * symbols, symbols), symbols - 1]
    return sequence, source.integer(0, 2), symbols


def _random(source: Source, length: int) -> tuple[list[int], int, int]:
    """Draw independent symbols. No context helps, so each costs a bit or more."""
    symbols = source.choice([2, 2, 3])
    return source.integers(0, symbols - 1, length), source.integer(0, 3), symbols


def _as_text(region: Region) -> Region:
    """Turn a region of inputs to `ctw` into one of inputs to `markov_length`."""

    def in_letters(
        source: Source, sequence: list[int], order: int, symbols: int
    ) -> tuple[str, str, int]:
        return "".join(ascii_letters[a] for a in sequence), ascii_letters[:symbols], order

    return replace(region, draw=converted_draw(region, in_letters))


DEEPER = Region(
    "deeper", "a context kept in a byte or two", _deep, [*range(4, 21)] * 2, further=True
)
RANDOM = Region(
    "random", "a probability that underflows", _random, ladder(100, LONGEST), further=True
)
WIDE = Region("wide", "symbols packed in a few bits", _wide, [*range(4, 41)], further=True)


def _frozen_leaves(
    past: list[int], times: Sequence[int], level: int, depth: int, symbols: int, weight: Fraction
) -> Fraction:
    """Return a node's weighted probability P_w, if the deepest nodes keep the probability 1.

    The node lies at this `level` of the tree, and sees the symbols at these `times`.
    """
    if level == depth or not times:
        return Fraction(1)
    counts = Counter(past[t] for t in times)
    split = 1 - weight
    for a in range(symbols):
        after = [t for t in times if past[t - level - 1] == a]
        split *= _frozen_leaves(past, after, level + 1, depth, symbols, weight)
    return weight * kt([counts[a] for a in range(symbols)]).probability + split


def _ctw(
    sequence: list[int],
    depth: int,
    alphabet: int = 2,
    weight: Fraction = Fraction(1, 2),
    start: str = "zeros",
    frozen: bool = False,
) -> CodeLength:
    # The first `depth` symbols of the past are only a context.
    past = sequence if start == "uncoded" else [0] * depth + sequence
    if frozen:
        times = range(depth, len(past))
        return code_length(_frozen_leaves(past, times, 0, depth, alphabet, weight))
    return ctw(past[depth:], depth, alphabet, context=past[:depth], weight=weight)


def _markov(
    sequence: str, alphabet: str, order: int, alpha: Fraction | int = 1, uncoded: bool = False
) -> CodeLength:
    start = code_length(Fraction(1, len(alphabet))) * len(sequence[:order])
    length = markov_length(sequence, alphabet, order, alpha=alpha)
    return length - start if uncoded else length


def _markov_lengths(
    sequence: str, alphabet: str, max_order: int, alpha: Fraction | int = 1, uncoded: bool = False
) -> list[CodeLength]:
    return [_markov(sequence, alphabet, order, alpha, uncoded) for order in range(max_order + 1)]


GROWTH = "error that grows with the length"
MARKOV = Quantity(
    "markov_length",
    markov_length,
    {"sequence": str, "alphabet": str, "order": int},
    [
        Region(
            ORDINARY,
            "the formula itself",
            partial(_chain_input, most=3),
            range(4, 64, 2),
            [("abbabbabbabbabaa", "ab", 3)],
        ),
        Region(
            "short",
            "fewer symbols than the order or symbols that never occur",
            partial(_chain_input, most=4),
            [1, 1, 2, 2, 3, 3],
            [("a", "ab", 2), ("aaaa", "acgt", 1)],
        ),
        Region("long", GROWTH, partial(_chain_input, most=4), ladder(64, LONGEST)),
        _as_text(RANDOM),
        _as_text(DEEPER),
        _as_text(WIDE),
    ],
    summary="the length under Laplace's rule in each context, in bits",
    conventions=[
        *LENGTH_CONVENTIONS,
        Variant("KT", "each count starts at 1/2, not 1", {"alpha": Fraction(1, 2)}),
        Variant("first symbols uncoded", "those with no full context are free", {"uncoded": True}),
    ],
    formula=_markov,
    laws=[
        kraft_of_strings(lambda bits: ("".join("ab"[bit] for bit in bits), "ab", 1)),
        NEVER_NEGATIVE,
    ],
    size=length_size,
    domain=lambda sequence, alphabet, order: len(alphabet) ** order <= CONTEXTS,
    far=True,
    symbols=lambda sequence, alphabet, order: len(alphabet),
    cost=lambda sequence, alphabet, order: 6 + order + len(sequence) / 40,
)

QUANTITIES = (
    Quantity(
        "ctw",
        _ctw,
        {"sequence": list[int], "depth": int, "alphabet": int},
        [
            Region(
                ORDINARY,
                "the formula itself",
                partial(_tree_input, most=3),
                range(4, 64, 2),
                [([0, 1, 1, 0, 1, 0], 2, 2)],
            ),
            Region(
                "short", "fewer symbols than the depth", partial(_tree_input, most=5), [1, 2, 3] * 2
            ),
            Region(
                "deep", "contexts that occur once", partial(_tree_input, most=8), range(10, 60, 5)
            ),
            Region("long", GROWTH, partial(_tree_input, most=4), ladder(64, LONGEST)),
            RANDOM,
            DEEPER,
            WIDE,
        ],
        summary="the length under context-tree weighting, after a past of zeros, in bits",
        conventions=[
            *LENGTH_CONVENTIONS,
            Variant("first symbols uncoded", "they are only the context", {"start": "uncoded"}),
            *(
                Variant(
                    f"node weight {w}", "that of a node's own estimate", {"weight": Fraction(w)}
                )
                for w in ("1/4", "3/4", "1/3", "2/3", "1/10", "9/10", "1/5", "4/5", "3/10", "7/10")
            ),
        ],
        mistakes=[
            Variant("deepest level never updated", "its nodes keep probability 1", {"frozen": True})
        ],
        formula=_ctw,
        laws=[kraft_of_strings(lambda bits: (bits, 2, 2)), NEVER_NEGATIVE],
        size=length_size,
        domain=lambda sequence, depth, alphabet=2: (
            alphabet > max(1, *sequence, 0) and alphabet**depth <= CONTEXTS
        ),
        symbols=lambda sequence, depth, alphabet=2: alphabet,
        cost=lambda sequence, depth, alphabet=2: (
            4 + (depth + 1) * (len(sequence) ** 0.6 / 2 + alphabet // 64 * 8)
        ),
        optional=1,
        far=True,
    ),
    replace(
        MARKOV,
        name="markov_complexity",
        reference=markov_complexity,
        arguments={"sequence": str, "alphabet": str, "max_order": int},
        summary="markov_length for each order from 0 to max_order",
        returns=list[float],
        formula=_markov_lengths,
        laws=[NEVER_NEGATIVE],
        forms=[MARKOV],
        cost=lambda sequence, alphabet, order: (order + 1) * (5 + len(sequence) / 50),
    ),
)
