"""A journalled request and its answer, as they passed over the wire."""

import json
from contextlib import suppress
from email import message_from_bytes, policy
from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pydantic_core import from_json

from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.text import Text, clean_all


class Exchange(Frozen):
    step: int
    method: Text
    target: Text
    """Path and query, still percent-encoded."""
    user: Text | None = None
    """From basic authentication."""
    headers: dict[str, Text] = {}  # noqa: RUF012
    """In lower case: content-type, destination, overwrite and x-http-method-override."""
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

    @cached_property
    def values(self) -> dict[str, Any]:
        """What its query and its JSON, form or multipart body say. `name[]` gives a list."""
        kind = self.headers.get("content-type", "")
        pairs = parse_qsl(self.target.partition("?")[2], keep_blank_values=True)
        if kind.lower().startswith("multipart/"):
            pairs += _parts(kind, self.body)
        elif "x-www-form-urlencoded" in kind.lower():
            pairs += parse_qsl(self.body.decode(errors="replace"), keep_blank_values=True)
        values: dict[str, Any] = {}
        for name, value in pairs:
            if name.endswith("[]"):
                values.setdefault(name, []).append(value)
            else:
                values[name] = value
        return dict(clean_all(values | (_object(self.body) if "json" in kind.lower() else {})))

    @cached_property
    def answer(self) -> dict[str, Any]:
        """The reply, if it is a JSON object."""
        return dict(clean_all(_object(self.reply)))


def _object(data: bytes) -> dict[str, Any]:
    """Of one that is cut short, all that is there."""
    for parse in (json.loads, partial(from_json, allow_partial="trailing-strings")):
        with suppress(ValueError, RecursionError):
            if isinstance(found := parse(data), dict):
                return found
    return {}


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
