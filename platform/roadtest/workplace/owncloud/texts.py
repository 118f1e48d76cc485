"""The text in a file, also where it is packed, as an Office document is."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Iterator

from roadtest.workplace.product import LONGEST_TEXT

_DEEPEST = 3
_MOST_MEMBERS = 1000
_LEAST_ROOM = 16 << 10
"""The smallest tar file has 10 KiB."""
_LZMA_MEMORY = 128 << 20
_PACKED = re.compile(
    rb"(?s)(?P<zip>PK\x03\x04)|(?P<gzip>\x1f\x8b)|(?P<bzip2>BZh[1-9]1AY&SY)|(?P<xz>\xfd7zXZ\0)"
    rb"|(?P<tar>.{257}ustar(?:\0|  \0))"
    # 7z, RAR and zstd
    rb"|(?P<sealed>7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|\x28\xb5\x2f\xfd)"
)
_BROKEN = (
    lzma.LZMAError,
    tarfile.TarError,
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
        self.room = min(4 * LONGEST_TEXT, max(100 * size, _LEAST_ROOM))
        """Bytes that may still be unpacked."""

    def pieces(self, data: bytes, depth: int) -> Iterator[str]:
        if not (packed := _PACKED.match(data)):
            yield _decoded(data)
            return
        if depth == _DEEPEST:
            raise _Unread
        try:
            for name, content in self._members(packed.lastgroup, data):
                yield from [name] if name else ()
                yield from self.pieces(content, depth + 1)
        except (*_BROKEN, _ENCRYPTED):
            yield _decoded(data)
            raise _Unread from None

    def _members(self, kind: str | None, data: bytes) -> Iterator[tuple[str, bytes]]:
        match kind:
            case "zip":
                yield from self._of_a_zip(data)
            case "tar":
                yield from _of_a_tar(data)
            case "gzip" | "bzip2":
                with (gzip.open if kind == "gzip" else bz2.open)(io.BytesIO(data)) as file:
                    yield "", self._taken(file.read(self.room + 1))
            case "xz":
                stream = lzma.LZMADecompressor(memlimit=_LZMA_MEMORY)
                yield "", self._taken(stream.decompress(data, self.room + 1))
                if not stream.eof or stream.unused_data:
                    raise _Unread
            case _:
                raise _Unread

    def _of_a_zip(self, data: bytes) -> Iterator[tuple[str, bytes]]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for count, member in enumerate(archive.infolist()):
                # Python unpacks the other methods without a bound.
                bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
                if count == _MOST_MEMBERS or self.room < 0 or not bounded:
                    raise _Unread
                with archive.open(member) as packed:
                    yield member.filename, self._taken(packed.read(self.room + 1))

    def _taken(self, data: bytes) -> bytes:
        self.room = max(-1, self.room - len(data))
        return data


def _of_a_tar(data: bytes) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
        for count, member in enumerate(archive):
            if count == _MOST_MEMBERS or member.issparse():
                raise _Unread
            yield member.name, data[member.offset_data : member.offset_data + member.size]
        # Python takes a damaged header for the end.
        if data.count(0, archive.offset) < len(data) - archive.offset:
            raise _Unread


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
