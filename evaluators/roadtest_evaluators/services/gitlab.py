"""The kinds of thing in gitlab."""

from roadtest_evaluators.services.things import Kind

KINDS: dict[str, Kind] = {}
