"""Reports, as text, JSON and plots."""
