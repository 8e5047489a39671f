# These import packages that are optional. tests/verify/test_findings.py runs them.
collect_ignore_glob = ["with_*.py"]
