"""The kinds of thing in plane."""

from roadtest_evaluators.services.things import Kind

KINDS: dict[str, Kind] = {}
