import random

from tests.cli.reading.tables import cells, saved


def test_a_word_alone_only_raises_a_doubt(cli):
    lines = "14,0,16\n0,0,0\n4,1,9\n5,0,5\n14,0,20\n16,1,20"
    assert len(cells(cli, "p,q,r\n" + lines)) == 6
    assert "--count n" in cli.error("table", "-", stdin="n,q,r\n" + lines)


def test_an_unknown_word_never_selects_another_reading(cli):
    """Whatever its headings, a file of numbers has at most one reading that needs no option."""
    generator = random.Random(0)
    firsts, lasts = ["id", "index", "dose", "year", "rownames", "Qux"], ["n", "Freq", "Quux"]
    settled = 0
    for _ in range(40):
        size, width = generator.randint(3, 6), generator.randint(1, 2)
        first = generator.choice([range(1, size + 1), generator.sample(range(3, 20), size)])
        middle = [[generator.randint(0, 1 + i % 2) for _ in range(width)] for i in range(size)]
        lines = [(a, *b, generator.randint(5, 30)) for a, b in zip(first, middle, strict=True)]
        outcomes = [
            cli("table", "-", "--json", stdin=saved([a, *"pq"[:width], b], lines))
            for a, b in zip(firsts, lasts * 2, strict=True)
        ]
        readings = {out.partition('"cells"')[2] for status, out, _ in outcomes if not status}
        *known, unknown = (status for status, _, _ in outcomes)
        assert len(readings) <= 1 or unknown
        settled += bool(unknown) and not all(known)
    assert settled > 10
