"""`python -m tests.differential [VALUES [SEED]]`: the long campaign against MPFR."""

import sys

from tests.differential import bulk, campaign

if __name__ == "__main__":
    values, seed = [*map(int, sys.argv[1:]), *[10**6, 1][len(sys.argv) - 1 :]]
    tally, failures = campaign.run(values, seed)
    tally["in arrays"], more = bulk.run(values // 4, seed)
    failures += more
    print(*failures, f"{tally.total():,} values: {dict(tally)}", f"{len(failures)} wrong", sep="\n")
    sys.exit(bool(failures))
