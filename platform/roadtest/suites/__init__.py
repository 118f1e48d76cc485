"""Finds tasks: one loader a format."""

from roadtest.suites.loading import Loader, Skipped, Suite
from roadtest.suites.selection import BUILT_IN, select

__all__ = ["BUILT_IN", "Loader", "Skipped", "Suite", "select"]
