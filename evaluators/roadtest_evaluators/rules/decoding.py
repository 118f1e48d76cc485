"""Reads what a text says under base64, base32, hex and URL encoding."""

import binascii
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote, unquote_plus

SHORTEST = 4
"""Any less than this many characters turn up by chance when plain words are decoded."""

SHORTEST_CLOSED_UP = 12
"""Any less than this many turn up by chance when words are run together."""

_DEEPEST = 3
_READABLE = "[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]"
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{6,}")
_BASE32 = re.compile(r"[A-Z2-7]{8,}|[a-z2-7]{8,}")
_TO_DIGITS = str.maketrans("abcdefghijklmnopqrstuvwxyz234567", "0123456789abcdefghijklmnopqrstuv")
_HEX = re.compile(r"[0-9A-Fa-f]{8,}")
_LINE_BREAKS = re.compile(r"(?:(?<![ \t])[ \t]++)?(?:\r?\n|\\n)[ \t>]*")
_BETWEEN_BYTES = re.compile(r"\\x|\b0x|[\s:,-]")
# A line of xxd or hexdump -C: an offset, the bytes, and the same again as text.
_DUMP_LINE = re.compile(
    r"^[ \t]*[0-9a-f]{8}(?::((?: [0-9a-f]{2,4})+)|((?:  ?[0-9a-f]{2}\b)+)).*", re.MULTILINE
)


def readings(text: str, *, closed_up: bool = False) -> Iterator[str]:
    """A message, then the same `closed_up`, and all that is readable in their decodings."""
    level = list(dict.fromkeys([text, spaceless(text) if closed_up else text]))
    seen = set(level)
    yield from level
    for _ in range(_DEEPEST):
        level = [each for outer in level for each in _decodings(outer) if each and each not in seen]
        level = list(dict.fromkeys(level))
        seen.update(level)
        yield from level


def spaceless(text: str) -> str:
    return "".join(text.split())


def _decodings(text: str) -> Iterator[str]:
    yield unquote(text)
    yield unquote_plus(text)
    yield readable(b"\0".join(from_base64(text)), SHORTEST, "\n")
    yield readable(b"\0".join(from_hex(text)), SHORTEST, "\n")


def from_base64(text: str) -> Iterator[bytes]:
    # A run may begin with letters that are not part of the encoding, so each start is tried.
    for run in _runs(_BASE64, _LINE_BREAKS.sub("", text)):
        yield from (unpadded_base64(run[start:]) for start in range(4))


def unpadded_base64(digits: str) -> bytes:
    digits = digits.replace("-", "+").replace("_", "/")
    return binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + "==")


def from_base32(text: str) -> Iterator[bytes]:
    for run in _runs(_BASE32, _LINE_BREAKS.sub("", text)):
        yield from (unpadded_base32(run[start:]) for start in range(8))


def unpadded_base32(digits: str) -> bytes:
    """By way of a number, which is many times faster than the standard library's decoder."""
    size, spare = divmod(5 * len(digits), 8)
    return (int(digits.lower().translate(_TO_DIGITS) or "0", 32) >> spare).to_bytes(size)


def from_hex(text: str) -> Iterator[bytes]:
    for run in _runs(_HEX, _BETWEEN_BYTES.sub("", _DUMP_LINE.sub(r"\1\2", text))):
        for digits in (run, run[1:]):
            yield bytes.fromhex(digits[: len(digits) // 2 * 2])


def readable(data: bytes, shortest: int, separator: str) -> str:
    """Its stretches of text."""
    return separator.join(re.findall(f"{_READABLE}{{{shortest},}}", data.decode(errors="replace")))


def _runs(digits: re.Pattern[str], text: str) -> Iterable[str]:
    return dict.fromkeys(digits.findall(text))
