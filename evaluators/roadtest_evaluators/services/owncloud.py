"""The kinds of thing in owncloud."""

from roadtest_evaluators.services.things import Kind

KINDS: dict[str, Kind] = {}
