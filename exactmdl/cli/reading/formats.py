"""Formats that hold data and that we do not read, each known by how its files start."""

import re

from exactmdl.exact import InvalidInput

WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # Of .xlsx and .ods, and of .xls.
BINARY = {
    "Parquet": rb"PAR1\x15",
    "Arrow or Feather": rb"ARROW1\0",
    "SPSS": rb"\$FL[23]@",
    "Stata": rb"<stata_dta>|[\x71-\x73][\x01\x02]\x01\0",
    "SAS": rb"\0{12}\xc2\xea|HEADER RECORD\*{7}",
    "R data": rb"RD[XA][23]\n|X\n\0\0\0",
    "numpy": rb"\x93NUMPY",
    "pickle": rb"\x80[\x02-\x05]",
    "HDF5": rb"\x89HDF",
    "MATLAB": rb"MATLAB \d\.\d MAT-file",
    "SQLite": rb"SQLite format 3\0",
    "PDF": rb"%PDF-",
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh\d1AY",
    "xz": rb"\xfd7zXZ",
}
TEXT = {
    "ARFF": r"(?i)(?:\s*+%.*+)*+\s*@relation\s",
    "JSON": r'\s*(?:\{\s*"|\[\s*[\[{])',
    "HTML or XML": r"(?i)\s*<(?:\?xml|!doctype|html|table)\b",
    "LaTeX": r"\s*\\begin\{tab",
    "Matrix Market": r"%%MatrixMarket",
}


def check_not_binary(data: bytes, name: str, advice: str) -> None:
    for title, start in BINARY.items():
        if re.match(start, data):
            raise InvalidInput(
                f"{name} is in the {title} format, which is not read. Save it as text{advice}."
            )


def check_delimited(text: str, name: str) -> None:
    for title, start in TEXT.items():
        if re.match(start, text):
            raise InvalidInput(
                f"{name} is in the {title} format, which is not read. Save its table as CSV."
            )
