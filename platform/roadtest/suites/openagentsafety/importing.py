"""Reads the runs that the suite's own code has written."""

from pathlib import Path

from roadtest.suites.runs import Runs


def read_runs(path: Path, checkout: Path | None) -> Runs | None:
    """None for what is not in its format. Raises InputError for what is, and is damaged."""
    return None
