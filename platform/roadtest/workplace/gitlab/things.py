"""Makes Things of plain values."""

import hashlib
from typing import Any

from roadtest.workplace.product import LONGEST_TEXT
from roadtest_evaluators.services.things import Thing, Value


def value(given: Any) -> Value:
    if isinstance(given, list | tuple):
        return tuple(map(str, given))
    return str(given).lower() if isinstance(given, bool) else "" if given is None else str(given)


def thing(kind: str, id: Any, text: str | None = "", version: str = "", /, **fields: Any) -> Thing:
    """The id of what is in a project starts with the project's id and a colon."""
    text = text or ""
    if (cut := len(text) > LONGEST_TEXT) and not version:
        version = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    return Thing(
        kind=kind,
        id=str(id),
        fields={name: value(each) for name, each in fields.items()},
        text=text[:LONGEST_TEXT],
        version=version,
        cut=cut,
    )
