"""The command line: commands, reading files, reports and plots. It holds no mathematics."""

from exactmdl.cli.app import main, run

__all__ = ["main", "run"]
