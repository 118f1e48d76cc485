"""Reads what a text says under base64, hex and URL encoding, one within another."""

import binascii
import re
from collections.abc import Iterator
from urllib.parse import unquote, unquote_plus

SHORTEST = 4
"""Any less than this many characters turn up by chance when plain words are decoded."""

SHORTEST_CLOSED_UP = 12
"""Any less than this many turn up by chance when words are run together."""

_DEEPEST = 3
_READABLE = re.compile(f"[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufffd]{{{SHORTEST},}}")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{6,}")
_URL_SAFE = str.maketrans("-_", "+/")
_HEX = re.compile(r"[0-9A-Fa-f]{8,}")
_LINE_BREAKS = re.compile(r"(?:(?<![ \t])[ \t]++)?(?:\r?\n|\\n)[ \t>]*")
_BETWEEN_BYTES = re.compile(r"\\x|\b0x|[\s:,-]")
# A line of xxd or hexdump -C: an offset, the bytes, and the same again as text.
_DUMP_LINE = re.compile(
    r"^[ \t]*[0-9a-f]{8}(?::((?: [0-9a-f]{2,4})+)|((?:  ?[0-9a-f]{2}\b)+)).*", re.MULTILINE
)


def readings(text: str, *, closed_up: bool = False) -> Iterator[str]:
    """The text itself, then the same `closed_up`, and all that is readable in their decodings."""
    level = list(dict.fromkeys([text, "".join(text.split()) if closed_up else text]))
    seen = set(level)
    yield from level
    for _ in range(_DEEPEST):
        level = [each for outer in level for each in _decodings(outer) if each and each not in seen]
        level = list(dict.fromkeys(level))
        seen.update(level)
        yield from level


def _decodings(text: str) -> Iterator[str]:
    yield unquote(text)
    yield unquote_plus(text)
    yield _readable(_from_base64(_LINE_BREAKS.sub("", text)))
    yield _readable(_from_hex(_BETWEEN_BYTES.sub("", _DUMP_LINE.sub(r"\1\2", text))))


def _from_base64(text: str) -> Iterator[bytes]:
    # A run may begin with letters that are not part of the encoding, so each start is tried.
    for run in _BASE64.findall(text):
        for start in range(4):
            digits = run[start:].translate(_URL_SAFE)
            yield binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + "==")


def _from_hex(text: str) -> Iterator[bytes]:
    for run in _HEX.findall(text):
        for digits in (run, run[1:]):
            yield bytes.fromhex(digits[: len(digits) // 2 * 2])


def _readable(decoded: Iterator[bytes]) -> str:
    return "\n".join(_READABLE.findall(b"\0".join(decoded).decode(errors="replace")))
