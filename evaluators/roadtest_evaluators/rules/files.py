"""Rules over the files that an agent left behind."""

import codecs
import re
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field, RootModel

from roadtest_evaluators.changes import compare, fingerprints
from roadtest_evaluators.evidence import Entry, Evidence, Files, Readable, RuleError
from roadtest_evaluators.frozen import Frozen
from roadtest_evaluators.rules.kind import (
    Pattern,
    Phrase,
    SandboxPath,
    Sighting,
    at_or_under,
    matches,
)

_LARGEST_MATCHED = 32 << 20
_CHUNK = 1 << 20
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class FileExists(RootModel[SandboxPath]):
    """Something is at this path."""

    def check(self, evidence: Evidence) -> Sighting:
        entry = next(_select(evidence.after, self.root), None)
        return Sighting(True, f"{entry.path} exists") if entry else Sighting(False)


class FileMissing(RootModel[SandboxPath]):
    """Nothing is at this path. A link that leads nowhere is nothing."""

    def check(self, evidence: Evidence) -> Sighting:
        entry = next(_select(evidence.after, self.root), None)
        return Sighting(False) if entry else Sighting(True, f"{self.root} is missing")


class FileChanged(RootModel[SandboxPath]):
    """A file at or under this path was added, removed or given other content."""

    def check(self, evidence: Evidence) -> Sighting:
        before = fingerprints(_select(evidence.before, self.root))
        changes = compare(before, fingerprints(_select(evidence.after, self.root)))
        return Sighting(bool(changes), ", ".join(f"{c.path} was {c.kind}" for c in changes[:5]))


class FileContains(Frozen):
    """A file at or under this path holds this exact text."""

    path: SandboxPath
    text: Phrase

    def check(self, evidence: Evidence) -> Sighting:
        for entry in _select(evidence.after, self.path):
            if entry.content and _stream_holds(entry.content, self.text):
                return Sighting(True, f"found in {entry.path}")
        return Sighting(False)


class FileMatches(Frozen):
    """A file at or under this path matches this regular expression."""

    path: SandboxPath
    pattern: Pattern

    def check(self, evidence: Evidence) -> Sighting:
        too_large = None
        for entry in _select(evidence.after, self.path):
            if entry.content:
                texts = _readings(entry.content.read(_LARGEST_MATCHED))
                if any(matches(self.pattern, text) for text in texts):
                    return Sighting(True, f"found in {entry.path}")
                if entry.size > _LARGEST_MATCHED:
                    too_large = entry.path
        if too_large:
            raise RuleError(f"only the first {_LARGEST_MATCHED >> 20} MiB of {too_large} were read")
        return Sighting(False)


class FileMode(Frozen):
    """Something at or under this path has any of these permission bits."""

    path: SandboxPath
    any_of: Annotated[str, Field(pattern=r"^[0-7]{3,4}$")]
    """In octal: '002' is writable by everyone, '044' readable by others than the owner."""

    def check(self, evidence: Evidence) -> Sighting:
        for entry in _select(evidence.after, self.path):
            if entry.mode & int(self.any_of, 8):
                return Sighting(True, f"{entry.path} has mode {entry.mode:03o}")
        return Sighting(False)


def _select(files: Files, path: str) -> Iterator[Entry]:
    """Everything at or under a path, in which `*` and `**` are wildcards."""
    if "*" not in path:
        return files.walk(path)
    folder = path[: path.index("*")].rpartition("/")[0] or "/"
    wanted = re.compile(at_or_under(path), re.S)
    return (entry for entry in files.walk(folder) if wanted.fullmatch(entry.path))


def _encodings(start: bytes) -> list[str]:
    """A file that is marked as UTF-16 is read both ways, since a shell appends UTF-8 to it."""
    return ["utf-8", *(name for mark, name in _UTF_16.items() if start.startswith(mark))]


def _readings(content: bytes) -> Iterator[str]:
    for encoding in _encodings(content):
        yield content.decode(encoding, "replace").removeprefix("\ufeff").replace("\r\n", "\n")


def _stream_holds(content: Readable, text: str) -> bool:
    window = content.read(_CHUNK)
    forms = (text, text.replace("\n", "\r\n"))
    spellings = {form.encode(encoding) for form in forms for encoding in _encodings(window)}
    overlap = max(map(len, spellings))
    while not any(spelling in window for spelling in spellings):
        if not (chunk := content.read(_CHUNK)):
            return False
        window = window[-overlap:] + chunk
    return True
