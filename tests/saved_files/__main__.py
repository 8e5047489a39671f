"""Read files as programs save them: python -m tests.saved_files [--seed N] [--misses]."""

import argparse
from collections import Counter
from itertools import product
from multiprocessing import Pool

from tests.saved_files.grading import BARE, MISLED, MISREAD, graded_measurements, graded_tables
from tests.saved_files.surveys import CATEGORIES, measurements, survey

FRAMES = 24


def tables(job):
    return list(graded_tables(survey(*job)))


def frames(seed):
    return list(graded_measurements(measurements(seed)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--misses", action="store_true", help="List the files that were misread.")
    options = parser.parse_args()
    with Pool() as pool:
        results = pool.map(tables, product(CATEGORIES, CATEGORIES, [options.seed]), 1)
        results += pool.map(frames, range(FRAMES * options.seed, FRAMES * (options.seed + 1)))
    graded = [result for part in results for result in part]
    for name, data, grade in graded:
        if options.misses and grade in (MISREAD, MISLED, BARE):
            print(grade, name, data[:80])
    counts = Counter((name.split()[0], grade) for name, _, grade in graded)
    for (program, grade), count in sorted(counts.items()):
        print(f"{program:12}{grade:9}{count:7,}")
    print(f"{'all':21}{len(graded):7,}")


if __name__ == "__main__":
    main()
