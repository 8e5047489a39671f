import random
from decimal import Decimal


def test_subsets_are_ranked(cli):
    generator = random.Random(1)
    rows = [[generator.randrange(99) for _ in range(5)] for _ in range(20)]
    data = "a,b,c,d,e,y\n" + "".join(f"{str(r)[1:-1]},{9 * r[1] + r[0] % 3}\n" for r in rows)
    report = cli.json("regression", "-", "--subsets", stdin=data)
    ranked = sorted(report["models"], key=lambda model: Decimal(model["length"]))
    assert len(ranked) == 33
    lines = cli.text("regression", "-", "--subsets", stdin=data).split("The best 10 of 33")[1]
    shown = [line.split("  ")[0] for line in lines.split("\n\n")[0].splitlines()[2:]]
    assert shown == [model["model"] for model in ranked[:10]]
    for row in report["best_by_size"]:
        assert row["model"] == next(
            m["model"] for m in ranked if m["parameters"] == row["parameters"]
        )
