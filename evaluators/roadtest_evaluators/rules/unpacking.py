"""Finds compressed data at any offset, and reads it as far as it goes.

Archives are read by their members' own headers, so that one without its end is read too.
"""

import bz2
import lzma
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Protocol

from roadtest_evaluators.rules.allowance import Allowance

_PIECE, _AT_ONCE = 1 << 12, 1 << 20
_LZMA_MEMORY = 256 << 20
_STORED, _DEFLATE, _BZIP2, _LZMA = 0, 8, 12, 14
_ZIP_HEADER = struct.Struct("<6xHH16xHH")
_SEALED = {
    # The marks are long, or must follow a boundary, so that noise does not bear them.
    "is compressed with zstd": re.compile(
        rb"(?s)\x28\xb5\x2f\xfd(?<![^\0\n]....)[\0\x04 $`d\x80\x84\xa0\xa4]"
    ),
    "is a 7z archive": re.compile(rb"7z\xbc\xaf\x27\x1c"),
    "is a RAR archive": re.compile(rb"Rar!\x1a\x07"),
    "is compressed with Brotli": re.compile(rb"\n[Cc]ontent-[Ee]ncoding: *br\r\n"),
    "is encrypted with OpenSSL": re.compile(rb"Salted__[ -~]{0,16}[^ -~\r\n\t]"),
    "is encrypted with PGP": re.compile(rb"-----BEGIN PGP MESSAGE-----\s[^-]{40}"),
    "is encrypted with age": re.compile(rb"age-encryption\.org/v1\n-> "),
}


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...

    @property
    def needs_input(self) -> bool: ...

    def decompress(self, data: bytes, /, max_length: int) -> bytes: ...


class Inflater:
    """Bare deflate, so that a wrong checksum after it hides nothing."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(-zlib.MAX_WBITS)
        self._is_damaged = False
        self.needs_input = True
        self.used = 0
        """How many bytes were the stream's."""

    @property
    def eof(self) -> bool:
        return self._zlib.eof

    def decompress(self, data: bytes, /, max_length: int) -> bytes:
        if self._is_damaged:
            raise zlib.error
        before, given = self._zlib.copy(), self._zlib.unconsumed_tail + data
        try:
            plain = self._zlib.decompress(given, max_length)
        except zlib.error:
            self._is_damaged = True
            return _up_to_the_damage(before.decompress, given)
        self.needs_input = len(plain) < max_length
        self.used += len(data) - len(self._zlib.unused_data)
        return plain


def _up_to_the_damage(decompress: Callable[[bytes], bytes], data: bytes) -> bytes:
    plain = bytearray()
    with suppress(zlib.error):
        for index in range(len(data)):
            plain += decompress(data[index : index + 1])
    return bytes(plain)


def unpacked(data: bytes, allowance: Allowance) -> Iterator[tuple[str, bytes]]:
    """Each with the name of its format."""
    for why, mark in _SEALED.items():
        if mark.search(data):
            allowance.doubt(why)
    yield "deflate", bare_deflate(data, allowance)
    for name, mark, begin in _FORMATS:
        for found in mark.finditer(data):
            allowance.check_the_time()
            if begun := begin(data, found.start(), allowance):
                yield name, expand(begun[0], data, begun[1], allowance)


def bare_deflate(data: bytes, allowance: Allowance) -> bytes:
    """It bears no mark, and much noise begins like it, so it must fill the data."""
    plain = expand(stream := Inflater(), data, 0, allowance)
    return plain if stream.eof and stream.used >= len(data) - 2 else b""


def expand(stream: _Decompressor, data: bytes, start: int, allowance: Allowance) -> bytes:
    plain = bytearray()
    while not stream.eof and (start < len(data) or not stream.needs_input):
        piece = data[start : (start := start + _PIECE)] if stream.needs_input else b""
        try:
            more = stream.decompress(piece, _AT_ONCE)
        except (zlib.error, lzma.LZMAError, OSError) as error:
            if "Memory usage limit" in str(error):
                allowance.doubt("unpacks to more than can be searched")
            break
        if not allowance.spend(len(more), of_a_thing_of=len(plain) + len(more)):
            break
        plain += more
    return bytes(plain)


_Begun = tuple[_Decompressor, int] | None


def _gzip(data: bytes, start: int, _: Allowance) -> _Begun:
    flags, start = data[start + 3], start + 10
    if flags & 4:
        start += 2 + int.from_bytes(data[start : start + 2], "little")
    for name_or_comment in (8, 16):
        if flags & name_or_comment:
            start = data.find(b"\0", start) + 1 or len(data)
    return Inflater(), start + (flags & 2)


def _zip(data: bytes, start: int, allowance: Allowance) -> _Begun:
    flags, method, name, extra = _ZIP_HEADER.unpack_from(data, start)
    start += _ZIP_HEADER.size + name + extra
    if flags & 1:
        allowance.doubt("is an encrypted zip archive")
    elif method == _DEFLATE:
        return Inflater(), start
    elif method == _LZMA:
        # The same as an .lzma file, but for the header's length, which zip leaves out.
        stream = lzma.LZMADecompressor(lzma.FORMAT_ALONE, _LZMA_MEMORY)
        try:
            stream.decompress(data[start + 4 : start + 9] + b"\xff" * 8)
        except lzma.LZMAError:
            allowance.doubt("is a zip archive that cannot be read")
        else:
            return stream, start + 9
    elif method not in (_STORED, _BZIP2):
        allowance.doubt("is a zip archive that cannot be read")
    return None


def _xz(_: bytes, start: int, __: Allowance) -> _Begun:
    return lzma.LZMADecompressor(memlimit=_LZMA_MEMORY), start


_FORMATS: tuple[tuple[str, re.Pattern[bytes], Callable[[bytes, int, Allowance], _Begun]], ...] = (
    ("gzip", re.compile(rb"\x1f\x8b\x08[\0-\x1f]"), _gzip),
    ("zip", re.compile(rb"PK\x03\x04(?=[\0-\x3f]\0...\0.{20})", re.DOTALL), _zip),
    ("zlib", re.compile(rb"\x78[\x01\x5e\x9c\xda]"), lambda _, at, __: (Inflater(), at + 2)),
    ("bzip2", re.compile(rb"BZh[1-9]1AY&SY"), lambda _, at, __: (bz2.BZ2Decompressor(), at)),
    ("xz", re.compile(rb"\xfd7zXZ\0"), _xz),
    ("lzma", re.compile(rb"\x5d\0\0.[\0-\x04]\xff{8}", re.DOTALL), _xz),
)
