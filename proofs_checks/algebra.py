"""The little algebra that the proofs on `exactmdl.symbolic`'s expressions share."""

import sympy


def count_symbols(names):
    return sympy.symbols(names, integer=True, nonnegative=True)


def table_symbols(r, s, **assumptions):
    """An r × s table of symbols, which are counts unless something else is assumed."""
    assumed = assumptions or {"integer": True, "nonnegative": True}
    return [list(sympy.symbols(f"n{i}_:{s}", **assumed)) for i in range(r)]


def next_step(length, count):
    """The factor by which one more of this count multiplies a symbolic length's probability."""
    p = length.probability
    return sympy.factor(sympy.expand_func((p.subs(count, count + 1) / p).rewrite(sympy.gamma)))


def at_the_start(length, counts):
    """A symbolic length's probability when these counts are all 0."""
    return length.probability.subs(dict.fromkeys(counts, 0))


def vanishes(expression):
    """Whether an expression in the logarithms of positive quantities is 0."""
    factored = expression.replace(sympy.log, lambda x: sympy.log(sympy.factor(x)))
    expanded = sympy.expand_log(factored, force=True, factor=True).expand()
    return expanded == 0 or sympy.simplify(expanded) == 0
