"""Hypothesis profiles. `pytest --hypothesis-profile=deep` tries a hundred times as many cases."""

from hypothesis import HealthCheck, settings

quick = settings(
    max_examples=40,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("quick", quick)
settings.register_profile("deep", quick, max_examples=100 * quick.max_examples)
settings.load_profile("quick")
