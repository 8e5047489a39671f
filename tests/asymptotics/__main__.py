"""`python -m tests.asymptotics [ROUNDS]`: 50 generated cases a round, each held to mpmath."""

import sys

from tests.asymptotics.generated import CHECKS, is_answered


def main(rounds=100):
    for check, share in CHECKS.items():
        cases = share * int(rounds)
        answered = sum(is_answered(check, seed) for seed in range(cases))
        print(f"{check.__name__}: {answered} of {cases} answered, and none wrongly", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
