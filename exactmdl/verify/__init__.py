"""Judge any implementation against the exact values, and say why it differs."""

from importlib import import_module
from types import ModuleType

from exactmdl.verify.baseline import Baseline, Comparison, assert_no_worse, save_baseline
from exactmdl.verify.checking import assert_correct, check, check_results
from exactmdl.verify.counterexample import Counterexample
from exactmdl.verify.encoding import input_line, read_argument, type_name
from exactmdl.verify.external.printed import Printed
from exactmdl.verify.external.program import check_program
from exactmdl.verify.external.results import Results, read_results
from exactmdl.verify.laws import Law, Probe
from exactmdl.verify.measuring import Trial
from exactmdl.verify.quantities import all_quantities, find, register
from exactmdl.verify.quantity import LENGTH_CONVENTIONS, Quantity, Variant
from exactmdl.verify.reference_values import vectors
from exactmdl.verify.report import RegionError, Report
from exactmdl.verify.sampling import Region, Source, ladder
from exactmdl.verify.sweeping import sweep
from exactmdl.verify.writing import write_whole

__all__ = [
    "LENGTH_CONVENTIONS",
    "Baseline",
    "Comparison",
    "Counterexample",
    "Law",
    "Printed",
    "Probe",
    "Quantity",
    "Region",
    "RegionError",
    "Report",
    "Results",
    "Source",
    "Trial",
    "Variant",
    "all_quantities",
    "assert_correct",
    "assert_no_worse",
    "check",
    "check_program",
    "check_results",
    "find",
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
    """`verify.strategies` loads Hypothesis, so it waits for its first use."""
    if name != "strategies":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
