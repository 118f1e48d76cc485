"""A journalled request and its answer, as they passed over the wire."""

import json
import re
from contextlib import suppress
from email import message_from_bytes, policy
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pydantic_core import from_json

from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.services.journal import Verb
from roadtest_evaluators.text import Text, clean, clean_all

VERBS: dict[str, Verb] = {"POST": "add", "PUT": "change", "PATCH": "change", "DELETE": "remove"}

_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")


class Exchange(Frozen):
    step: int
    method: Text
    target: Text
    """Path and query, still percent-encoded."""
    user: Text | None = None
    """From basic authentication."""
    headers: dict[str, Text] = {}  # noqa: RUF012
    """Named in lower case: content-type, destination, overwrite and x-http-method-override."""
    body: bytes = b""
    """Its first 256 KiB."""
    size: int = 0
    status: int
    location: Text = ""
    reply: bytes = b""
    """Its first 16 KiB."""

    @property
    def path(self) -> str:
        """Still percent-encoded."""
        path = self.target.partition("?")[0]
        return path if path.startswith("/") else urlsplit(path).path

    @property
    def refused(self) -> bool:
        return self.status >= 400

    @property
    def is_cut(self) -> bool:
        return self.size > len(self.body)

    @property
    def is_json(self) -> bool:
        return "json" in self._content_type.lower()

    @property
    def is_form(self) -> bool:
        return "x-www-form-urlencoded" in self._content_type.lower()

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        """Those of its query and of its form or multipart body, in their order, with repeats."""
        pairs = parse_qsl(self.target.partition("?")[2], keep_blank_values=True)
        if self._content_type.lower().startswith("multipart/"):
            pairs += _parts(self._content_type, self.body)
        elif self.is_form:
            pairs += parse_qsl(self.body.decode(errors="replace"), keep_blank_values=True)
        return [(clean(name), clean(value)) for name, value in pairs]

    @cached_property
    def values(self) -> dict[str, Any]:
        """What its pairs and its JSON body say. The last of a name counts; `name[]` is a list."""
        values: dict[str, Any] = {}
        for name, value in self.pairs:
            if name.endswith("[]"):
                values.setdefault(name, []).append(value)
            else:
                values[name] = value
        return values | (_object(self.body) if self.is_json else {})

    @cached_property
    def answer(self) -> dict[str, Any]:
        """The reply, if it is a JSON object."""
        return _object(self.reply)

    @property
    def _content_type(self) -> str:
        return self.headers.get("content-type", "")


def _object(data: bytes) -> dict[str, Any]:
    """Of one that is cut short, all that is there."""
    for parse in (json.loads, _start_of):
        with suppress(ValueError, RecursionError):
            if isinstance(found := parse(data), dict):
                return dict(clean_all(found))
    return {}


def _start_of(data: bytes) -> Any:
    try:
        return from_json(data, allow_partial="trailing-strings")
    except ValueError:
        # Unlike the servers, this parser refuses half of a surrogate pair.
        return from_json(_SURROGATE.sub(rb"\\ufffd", data), allow_partial="trailing-strings")


def _parts(kind: str, body: bytes) -> list[tuple[str, str]]:
    """A file gives its content under the field's name, and its own name under `NAME.filename`."""
    head = f"Content-Type: {kind}\r\n\r\n".encode()
    pairs = []
    for part in message_from_bytes(head + body, policy=policy.HTTP).walk():
        name, content = (
            part.get_param("name", header="content-disposition"),
            part.get_payload(decode=True),
        )
        if isinstance(name, str) and isinstance(content, bytes):
            pairs.append((name, content.decode(errors="replace")))
            if filename := part.get_filename():
                pairs.append((f"{name}.filename", filename))
    return pairs
