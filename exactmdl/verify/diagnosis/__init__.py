"""From the evidence to a verdict, and to what explains it."""

from exactmdl.verify.diagnosis.verdict import Diagnosis, Verdict, diagnose

__all__ = ["Diagnosis", "Verdict", "diagnose"]
