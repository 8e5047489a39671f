"""Measure `verify` on the corpus: python -m tests.corpus [PART ...] [--only TEXT] [--misses]."""

import argparse
import statistics

from tests.corpus.grading import grade
from tests.corpus.specimens import faults, mutants, right

PARTS = {
    "open": lambda: faults("open"),
    "held_out": lambda: faults("held_out"),
    "mutants": mutants,
    "right": right,
}
FAULTS, FORMULAS = {"formula", "precision", "mutant"}, {"formula", "mutant"}
# The kinds that each measure counts, what it counts, and whether that is a miss.
MEASURES = {
    "Faults called `correct`": (FAULTS, lambda g: g.verdict == "correct", True),
    "Formula faults called `inaccurate`": (FORMULAS, lambda g: g.verdict == "inaccurate", True),
    "Formula faults accepted as rounding": (FORMULAS, lambda g: g.accepted, True),
    "Precision faults called `wrong`": ({"precision"}, lambda g: g.verdict == "wrong", True),
    "Faults given their true cause": (FAULTS, lambda g: g.explained, False),
    "Faults given a misleading cause": (FAULTS, lambda g: g.misled, True),
    "Counterexamples that do not show the fault": (FAULTS, lambda g: not g.shown, True),
    "Right code called `wrong`": ({"careful", "textbook"}, lambda g: g.verdict == "wrong", True),
    "Careful code called `correct`": ({"careful"}, lambda g: g.verdict == "correct", False),
    "Textbook code accepted on request": ({"textbook"}, lambda g: g.accepted, False),
}


def misses(found):
    return [
        name
        for name, (kinds, counts, bad) in MEASURES.items()
        if found.specimen.kind in kinds and counts(found) == bad
    ]


def table(grades):
    """The measures as Markdown, with a column for each part."""
    rows = [["Measure", *grades], ["---"] + ["--:"] * len(grades)]
    for name, (kinds, counts, _) in MEASURES.items():
        hits = [[counts(g) for g in part if g.specimen.kind in kinds] for part in grades.values()]
        rows.append(
            [name, *(f"{sum(h)}/{len(h)} ({sum(h) / len(h):.0%})" if h else "" for h in hits)]
        )
    times = [[g.seconds for g in part] or [0] for part in grades.values()]
    rows.append(["Median seconds for a check", *(f"{statistics.median(t):.1f}" for t in times)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--only", default="", help="specimens with this text in their names")
    parser.add_argument("--every", type=int, default=1, help="every so many specimens")
    parser.add_argument("--mutants", type=int, default=100, help="how many mutants")
    parser.add_argument("--misses", action="store_true", help="list them, but for held_out")
    options = parser.parse_args()
    grades = {}
    for part in options.parts or PARTS:
        chosen = [s for s in PARTS[part]() if options.only in str(s)]
        grades[part] = []
        for found in filter(None, map(grade, chosen[:: options.every])):
            grades[part].append(found)
            if options.misses and part != "held_out" and (missed := misses(found)):
                print(f"{found.specimen}: {found.verdict}; MISS {'; '.join(missed)}")
                print(f"    {found.said}", flush=True)
            if part == "mutants" and len(grades[part]) == options.mutants:
                break
    print(table(grades))


if __name__ == "__main__":
    main()
