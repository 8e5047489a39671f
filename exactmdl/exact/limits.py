"""Every size limit. FLINT kills the process on an oversize request, so sizes are checked first.

The limits on work are set so that the work below them takes up to about a minute.
"""

from typing import NamedTuple

from exactmdl.exact.errors import TooLarge


class Limit(NamedTuple):
    """The most there may be of something."""

    what: str
    most: int

    def check(self, size: float, advice: str = "") -> None:
        """Raise TooLarge, with advice on what still works, if size > most.

        >>> Limit("rows", 16).check(17, "The greedy order still works.")
        Traceback (most recent call last):
        exactmdl.exact.errors.TooLarge: Too many rows: the limit is 16. The greedy order still...
        """
        if size > self.most:
            raise TooLarge(f"Too many {self.what}: the limit is {self.most:,}. {advice}".strip())


# A decision may use this many bits beyond those asked for, plus four for each bit of the longest
# integer in the value. Past that it is Undecided. More would part closer values, but every tie that
# cannot be proved would take longer to give up on.
SPARE_BITS = 8192

# Numbers
TYPED_DIGITS = Limit("digits in a typed number", 1_000_000)
COUNT_DIGITS = Limit("digits in a count", 10_000)
DIGITS = Limit("digits of a value", 100_000)
CONSTANT_DIGITS = Limit("digits of the constant c", 8_000)
FRACTION_DIGITS = Limit("digits in an exact fraction", 50_000_000)
# 250 MB. A long sum can hold a copy of one long number in each of its terms.
FORM_BITS = Limit("binary digits in all the terms of a value", 2_000_000_000)
NESTING = Limit("nested products, roots and logarithms", 100)
# An entry of an array takes 40 bytes or more once it is a Python number.
ARRAY_ENTRIES = Limit("entries of an array or iterator that is read one by one", 20_000_000)
BULK_ENTRIES = Limit("entries in one call of `arrays`", 500_000_000)
CELLS = Limit("cells, or entries of a range", 10_000_000)

# Expansions
EXPANSION_ORDER = Limit("powers of 1/n in an expansion", 200)
SYMBOLIC_COUNTS = Limit("counts in a formula", 10_000)
SYMBOLIC_TERMS = Limit("terms in a symbolic expectation (a long one counts several times)", 500_000)
SEARCH_STEPS = Limit("steps in the search for a sample size", 20_000)
SEARCH_DIGITS = Limit("digits in the search for a sample size", 5_000)
PROOF_SECONDS = Limit("seconds of search for a proof", 20)

# Models
SYMBOLS = Limit("symbols in a sequence", 100_000_000)
SINGLE_STEPS = Limit("steps of a model that are taken one at a time", 10_000_000)
# Each step copies such a state, so the time grows as the square of its length.
WHOLE_HISTORY = Limit("symbols in a state that is the whole history", 100_000)
ALPHABET = Limit("symbols in a model's alphabet", 1_000_000)
MASS_BITS = Limit("binary digits in all the masses of a class", 4_000_000_000)
RISING_FACTORS = Limit("symbols for a Dirichlet rule inside a class", 3_000_000)
# The sum over a prefix's completions is a convolution for each symbol but one.
NML_WORK = Limit("symbols, less one, times the squared length of an NML model", 25_000_000)
# Each symbol costs some products of numbers as long as the word.
MIXTURE_CODING = Limit("symbols times bits in the arithmetic code of a mixture", 2 * 10**9)
TREE_DEPTH = Limit("levels in a context tree", 128)
TREE_CONTEXTS = Limit("distinct pairs of a context and a symbol", 10_000_000)
TREE_NODES = Limit("nodes in an exact context tree", 2_000_000)
PROGRAM_BITS = Limit("bits in the longest program of a list", 24)
MACHINE_MOVES = Limit("steps of the monotone machine in one question", 8_000_000)

# Prediction
HORIZON = Limit("steps in a horizon", 1_000_000)
STATES = Limit("live states", 1_000_000)
STATE_BYTES = Limit("bytes in the live states", 1_200_000_000)
VISITS = Limit("states to visit (a costly one counts several times)", 5_000_000)
EXACT_VISITS = Limit("states to visit for an exact value", 2_500_000)
EXACT_TERMS = Limit("irrational terms in an exact value (a long one counts as 100)", 100_000)
SELECTION_STEPS = Limit("symbols times models (ten at least) in `selections`", 500_000_000)
MEMBERS = Limit("members of a countable class to look at", 1_000_000)
MEMBER_INDEX = Limit("rational parameters before the one asked for", 10**12)
EXAMPLE_SIZE = Limit("models in an example", 1_000)
# Every model holds the fraction ratio^(−rungs).
LADDER_BITS = Limit("bits in the ratio of a ladder's ends", 100_000)
DEAD_LENGTH = Limit("symbols in a dead string of Example 19", 1_000)

# Complexity
MARKOV_ORDER = Limit("symbols in a Markov context", 1_000)
CONTEXT_SYMBOLS = Limit("symbols times Markov orders", 1_000_000_000)
# An exact value takes up to 200 bytes.
OBSERVATIONS = Limit("numbers in a list of observations", 10_000_000)
# Grams too long for a table are sorted all at once. A system may kill a larger process.
CONTEXT_BYTES = Limit("bytes for sorting long Markov contexts", 2_500_000_000)
COEFFICIENTS = Limit("coefficients in a regression", 200)
DESIGN_DIGITS = Limit("digits in a regression's data, over common denominators", 1_000_000_000)
REGRESSION_WORK = Limit("word operations in a regression", 5_000_000_000)
ERROR_BYTES = Limit("bytes of exact one-step errors", 2_000_000_000)
GREEDY_ORDER_ROWS = Limit("rows for the greedy order", 30_000)
BEST_ORDER_ROWS = Limit("rows for the best order", 16)
SUBSET_REGRESSORS = Limit("regressors for a search of all subsets", 15)
ARMA_ORDER = Limit("AR or MA coefficients", 100)
ARMA_WORK = Limit("observations times the cube of an ARMA order", 1_000_000_000)
ARMA_BITS = Limit("bits in a list of exact ARMA values", 200_000_000)
POWER_TOSSES = Limit("tosses for the power of the fair-coin test", 100_000_000_000)
POWER_CELLS = Limit("cells in all the tables that a power sums over", 50_000_000)

# Verifying, and the command line
# Some minutes for a vectorized function.
SWEEP_INPUTS = Limit("inputs in a sweep", 10**10)
SWEEP_SYMBOLS = Limit("symbols, or cells, in one input of a sweep", 1_000)
FILE_BYTES = Limit("bytes in a file", 250_000_000)
TRACE_STEPS = Limit("steps in a trace", 10_000)
