"""Lengths of a sequence under context trees and Markov chains."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from exactmdl.codes import dirichlet, kt
from exactmdl.complexity import markov_complexity
from exactmdl.exact import CodeLength, code_length
from exactmdl.models.context_tree import ctw
from exactmdl.verify.laws import kraft_of_strings
from exactmdl.verify.quantities.counts import NEVER_NEGATIVE
from exactmdl.verify.quantity import LENGTH_CONVENTIONS, Quantity, Variant, length_size
from exactmdl.verify.sampling import ORDINARY, Region, Source, ladder

LONGEST = 3000
ALPHABETS = {2: "ab", 3: "abc", 4: "acgt"}


def _noisy_cycle(source: Source, length: int, symbols: int) -> list[int]:
    """A short pattern over and over, with changes, so that contexts matter."""
    pattern = source.integers(0, symbols - 1, source.integer(1, 5))
    sequence = (pattern * length)[:length]
    for _ in range(length // source.choice([1, 3, 10])):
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


def _frozen_leaves(
    past: list[int], times: Sequence[int], level: int, depth: int, symbols: int, weight: Fraction
) -> Fraction:
    """P_w of the symbols at these times, if the deepest nodes keep the probability 1."""
    if level == depth or not times:
        return Fraction(1)
    counts, split = Counter(past[t] for t in times), 1 - weight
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
    past = [0] * depth + sequence
    past = past[depth:] if start == "uncoded" else past
    if frozen:
        times = range(depth, len(past))
        return code_length(_frozen_leaves(past, times, 0, depth, alphabet, weight))
    return ctw(past[depth:], depth, alphabet, context=past[:depth], weight=weight)


def markov_length(sequence: str, alphabet: str, order: int) -> CodeLength:
    """`markov_complexity(sequence, alphabet, order).lengths[order]`."""
    return markov_complexity(sequence, alphabet, order).lengths[order]


def _markov(
    sequence: str, alphabet: str, order: int, alpha: Fraction | int = 1, uncoded: bool = False
) -> CodeLength:
    blocks = Counter(sequence[t - order : t + 1] for t in range(order, len(sequence)))
    length = code_length(Fraction(1, len(alphabet))) * (0 if uncoded else len(sequence[:order]))
    for context in {block[:-1] for block in blocks}:
        length += dirichlet([blocks[context + a] for a in alphabet], alpha)
    return length


def _markov_lengths(
    sequence: str, alphabet: str, max_order: int, alpha: Fraction | int = 1, uncoded: bool = False
) -> list[CodeLength]:
    return [_markov(sequence, alphabet, order, alpha, uncoded) for order in range(max_order + 1)]


UNDERFLOW = "a product that underflows or error that grows with the length"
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
        Region("long", UNDERFLOW, partial(_chain_input, most=4), ladder(64, LONGEST)),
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
    domain=lambda sequence, alphabet, order: bool(sequence),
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
            Region("long", UNDERFLOW, partial(_tree_input, most=4), ladder(64, LONGEST)),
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
            alphabet > max(1, *sequence, 0) and bool(sequence)
        ),
        optional=1,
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
    ),
)
