"""From the evidence to a verdict, and to what explains it."""

from exactmdl.verify.diagnosis.verdict import Diagnosis, Verdict, diagnose
from exactmdl.verify.measuring import Judge

__all__ = ["Diagnosis", "Judge", "Verdict", "diagnose"]
