"""What a check found, in a form that a test can compare."""

from exactmdl.verify import check


def found(function, quantity, **options):
    report = check(function, quantity, **options)
    for name in filter(None, (*report.conventions, report.mistake)):
        assert name in report.explanation
    return report.verdict, ", ".join(report.conventions), report.mistake
