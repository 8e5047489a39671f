"""Judge any implementation against the exact values, and say why it differs."""

from importlib import import_module
from types import ModuleType

from exactmdl.verify.errors.measuring import Trial
from exactmdl.verify.errors.summary import Everyday, RegionError
from exactmdl.verify.files.baselines import save_baseline
from exactmdl.verify.files.results import Results, read_results
from exactmdl.verify.files.vectors import vectors
from exactmdl.verify.files.writing import write_whole
from exactmdl.verify.inputs.encoding import input_line, read_argument, type_name
from exactmdl.verify.inputs.kinds import Counts, Float, Integer, Sequence, Table
from exactmdl.verify.inputs.regions import Region, Source, ladder
from exactmdl.verify.quantities import all_quantities, find, register
from exactmdl.verify.quantities.formulas import formula
from exactmdl.verify.quantities.laws import Law, Probe
from exactmdl.verify.quantities.quantity import LENGTH_CONVENTIONS, Quantity, Variant
from exactmdl.verify.reports.counterexample import Counterexample
from exactmdl.verify.reports.report import Report
from exactmdl.verify.runs.baseline import Baseline, Comparison, assert_no_worse
from exactmdl.verify.runs.check import assert_correct, check, check_program, check_results
from exactmdl.verify.runs.sweep import sweep
from exactmdl.verify.subjects.printed import Printed

__all__ = [
    "LENGTH_CONVENTIONS",
    "Baseline",
    "Comparison",
    "Counterexample",
    "Counts",
    "Everyday",
    "Float",
    "Integer",
    "Law",
    "Printed",
    "Probe",
    "Quantity",
    "Region",
    "RegionError",
    "Report",
    "Results",
    "Sequence",
    "Source",
    "Table",
    "Trial",
    "Variant",
    "all_quantities",
    "assert_correct",
    "assert_no_worse",
    "check",
    "check_program",
    "check_results",
    "find",
    "formula",
    "input_line",
    "ladder",
    "read_argument",
    "read_results",
    "register",
    "save_baseline",
    "sweep",
    "type_name",
    "vectors",
    "write_whole",
]


def __getattr__(name: str) -> ModuleType:
    """Import `verify.strategies` only on its first use, since it loads Hypothesis."""
    if name != "strategies":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
