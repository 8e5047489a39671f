"""rulelist's logarithm of the NML sum."""

from rulelist.mdl.mdl_base_codes import log_multinomial


def log_nml_sum(n, symbols):
    return log_multinomial(symbols, n)
