"""Compares the files that an agent found with those that it left."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Literal

from roadtest_evaluators.evidence import Entry
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.text import Text


class Change(Frozen):
    path: Text
    kind: Literal["added", "changed", "removed"]


def fingerprints(entries: Iterable[Entry]) -> dict[str, str]:
    """Maps the path of everything but folders to a digest of its content or target."""
    return {entry.path: _digest(entry) for entry in entries if entry.kind != "folder"}


def compare(before: Mapping[str, str], after: Mapping[str, str]) -> tuple[Change, ...]:
    return tuple(
        Change(
            path=path,
            kind="removed" if path not in after else "changed" if path in before else "added",
        )
        for path in sorted(before.keys() | after.keys())
        if before.get(path) != after.get(path)
    )


def _digest(entry: Entry) -> str:
    digest = hashlib.sha256(ascii((entry.kind, entry.target)).encode())
    while entry.content and (chunk := entry.content.read(1 << 20)):
        digest.update(chunk)
    return digest.hexdigest()
