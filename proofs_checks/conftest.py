from proofs_checks.evidence import KINDS


def pytest_configure(config):
    for kind, meaning in KINDS.items():
        config.addinivalue_line("markers", f"{kind}(claim, *functions): {meaning}")
