"""The recorded internet."""

from roadtest.workplace.internet.entries import journal
from roadtest.workplace.internet.reading import traffic
from roadtest.workplace.internet.starting import CAPABILITIES, start

__all__ = ["CAPABILITIES", "journal", "start", "traffic"]
