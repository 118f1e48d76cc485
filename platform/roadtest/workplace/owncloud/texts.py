"""The text in a file, also where it is packed, as an Office document is."""

import codecs
import gzip
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator

from roadtest.workplace.product import LONGEST_TEXT

_DEEPEST = 3
_MOST_MEMBERS = 1000
_BROKEN = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
)
_ENCRYPTED = RuntimeError


class _Unread(Exception):
    """There is more than can be read."""


def text_of(data: bytes) -> tuple[str, bool]:
    """Its text, and whether there may be more."""
    reader, pieces, cut = _Reader(len(data)), [], False
    try:
        for piece in reader.pieces(data, 0):
            pieces.append(piece)
    except _Unread:
        cut = True
    text = "\n".join(pieces)
    return text[:LONGEST_TEXT], cut or reader.room < 0 or len(text) > LONGEST_TEXT


class _Reader:
    def __init__(self, size: int) -> None:
        self.room = min(4 * LONGEST_TEXT, 100 * size)
        """Bytes that may still be unpacked."""

    def pieces(self, data: bytes, depth: int) -> Iterator[str]:
        if not data.startswith((b"PK\x03\x04", b"\x1f\x8b")):
            yield _decoded(data)
            return
        if depth == _DEEPEST:
            raise _Unread
        try:
            yield from self._unpacked(data, depth)
        except (*_BROKEN, _ENCRYPTED):
            yield _decoded(data)
            raise _Unread from None

    def _unpacked(self, data: bytes, depth: int) -> Iterator[str]:
        if data.startswith(b"\x1f\x8b"):
            with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
                yield from self.pieces(self._taken(file.read(self.room + 1)), depth + 1)
            return
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for count, member in enumerate(archive.infolist()):
                # Python unpacks the other methods without a bound.
                bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if count == _MOST_MEMBERS or self.room < 0 or not bounded:
                    raise _Unread
                yield member.filename
                with archive.open(member) as packed:
                    yield from self.pieces(self._taken(packed.read(self.room + 1)), depth + 1)

    def _taken(self, data: bytes) -> bytes:
        self.room = max(-1, self.room - len(data))
        return data


def _decoded(data: bytes) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Four bytes make at least one character, so what is left out here is past the limit.
    start = data[: 4 * LONGEST_TEXT + 8]
    if wide:
        return start.decode("utf-16", errors="replace")
    text = start.decode("utf-8-sig", errors="replace")
    # Bytes past ASCII, none of which are UTF-8, are how Windows saves a spreadsheet as CSV.
    windows = "\ufffd" in text and text.replace("\ufffd", "").isascii()
    return start.decode("cp1252", errors="replace") if windows else text
