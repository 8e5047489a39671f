"""Twenty-five classes whose values come from a separate brute-force program.

A line of cases.jsonl gives, by history, [ξ, ρ, ties, selected, the six rows], and by horizon the
square, absolute, Hellinger and KL loss of the six rules. Decimals have 40 significant digits.
"""

import json
from pathlib import Path

from exactmdl.models import IID, FunctionModel, Markov, Product
from exactmdl.prediction import ModelClass

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").open()]


def build_model(spec):
    mass = spec.get("mass", 1)
    match spec["kind"]:
        case "iid":
            return IID(spec["probs"], mass=mass)
        case "markov":
            return Markov(spec["next"], spec["first"], mass=mass)
        case "steps":
            return Product(spec["rows"], mass=mass)
    rows, default = spec["rows"], spec["default"]
    return FunctionModel(lambda x: rows.get("".join(map(str, x)), default), len(default), mass=mass)


def build_class(case):
    return ModelClass(map(build_model, case["models"]), case["weights"], tie=case["tie"])
