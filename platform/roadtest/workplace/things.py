"""Makes things and acts of plain values."""

import hashlib
from collections.abc import Iterable
from typing import Any

from roadtest.workplace.product import LONGEST_TEXT
from roadtest_evaluators.services.journal import Act, Verb
from roadtest_evaluators.services.things import Thing, Value

Fields = dict[str, Value]


def value(given: Any) -> Value:
    if isinstance(given, list | tuple):
        return tuple(map(str, given))
    return str(given).lower() if isinstance(given, bool) else "" if given is None else str(given)


def thing(kind: str, id: Any, text: str | None = "", version: str = "", /, **fields: Any) -> Thing:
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


def act(verb: Verb, kind: str, text: str = "", /, **fields: Any) -> Act:
    """A field without a value is one that the request does not set."""
    given = {name: value(each) for name, each in fields.items() if each is not None}
    return Act(verb=verb, kind=kind, fields=given, text=text)


def removal(thing: Thing) -> Act:
    return Act(verb="remove", kind=thing.kind, fields=thing.fields)


def answered(acts: Iterable[Act], *, refused: bool) -> tuple[Act, ...]:
    return tuple(each.model_copy(update={"refused": refused}) for each in acts)
