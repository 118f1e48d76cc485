"""The command line."""

from roadtest.cli.app import main

__all__ = ["main"]
