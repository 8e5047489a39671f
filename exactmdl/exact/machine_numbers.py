"""The sizes of the processor's floats and integers."""

SINGLE_BITS, DOUBLE_BITS = 24, 53  # The significant bits of binary32 and binary64.
EXACT_INTEGERS = 2**53  # Doubles hold every integer up to this size.
INT64_LIMIT = 2**63  # Signed 64-bit integers are below this.
# The significant digits that tell every two floats of a format apart.
ROUND_TRIP_DIGITS = {"binary64": 17, "binary32": 9}
