"""Proofs for all n, best constants and thresholds, from one expansion with an explicit error.

The *gap* of an inequality is its larger side less its smaller one. To prove a claim is to find the
sign of its gap at every point. Read the modules in this order:

    monomials.py   the scale of growth: n^p (ln n)^q ⋯, and their exponentials
    boxes.py       how large a sum of monomials can be on a range
    expansions.py  the expansion, with its sums, products, logarithms and powers
    special.py     ln Γ and the NML sum
    formulas.py    a claim's expression, evaluated exactly, as an expansion or in balls
    taylor.py      the balls, for a finite range
    identities.py  the algebra, for a gap that is 0
    signs.py       the sign of a gap at every n, in one symbol
    cones.py       and in two, with the help of separation.py
    proofs.py      the verdict
"""

from exactmdl.asymptotics.extrema import Extremum, infimum, supremum
from exactmdl.asymptotics.leading_terms import LeadingTerms, expansion
from exactmdl.asymptotics.proofs import Proof, prove

__all__ = ["Extremum", "LeadingTerms", "Proof", "expansion", "infimum", "prove", "supremum"]
