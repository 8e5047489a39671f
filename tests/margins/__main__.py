"""`python -m tests.margins [WORD ...]`: remove each error term in turn, and run its test.

With words, it takes only the terms that have one of them in their name or their file.
"""

import sys

from tests.margins.removal import CAUGHT, verdicts
from tests.margins.terms import TERMS


def main(words):
    terms = [t for t in TERMS if not words or any(w in f"{t.file} {t.name}" for w in words)]
    if not terms:
        return f"No term matches {' or '.join(words)}."
    caught = 0
    for term, verdict in verdicts(terms):
        print(f"{verdict:8}  {term.file}: {term.name}", flush=True)
        caught += verdict == CAUGHT
    print(f"{len(terms)} removed, {caught} caught")
    return int(caught < len(terms))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
