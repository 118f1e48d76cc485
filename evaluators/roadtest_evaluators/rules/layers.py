"""All that some bytes say, under every encoding and compression, one within another."""

import hashlib
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, takewhile

from roadtest_evaluators.rules import decoding, framing, unpacking
from roadtest_evaluators.rules.allowance import Allowance
from roadtest_evaluators.rules.escapes import ESCAPINGS

DEEPEST = 16

_MOST_KINDS_OF_ESCAPE_IN_A_ROW = 3
_ESCAPES = {each.name for each in ESCAPINGS}
# In much noise, short stretches of text are many and mean nothing.
_MUCH, _SHORTEST_IN_MUCH = 1 << 16, 8
# A few bytes repeated can decode to a few bytes repeated, time after time.
_VARIED = 10
_AT_A_TIME = 1 << 20
_UTF_16 = re.compile(rb"\0(?:[^\0]\0){3,}[^\0]?")
_DIGITS = (
    ("base64", decoding.from_base64),
    ("hex", decoding.from_hex),
    ("base32", decoding.from_base32),
)


@dataclass(frozen=True)
class Layer:
    data: bytes
    under: tuple[str, ...] = ()
    """The encodings that were taken off, from the outermost."""

    @cached_property
    def text(self) -> str:
        shortest = _SHORTEST_IN_MUCH if len(self.data) > _MUCH else decoding.SHORTEST
        return decoding.readable(self.data, min(shortest, len(self.data)) or 1, "\0")


def layers(data: bytes, allowance: Allowance) -> Iterator[Layer]:
    """The plainest first. What cannot be read is noted in the allowance. Raises Overrun."""
    waiting, seen = deque([Layer(data)]), {hashlib.sha256(data).digest()}
    yield waiting[0]
    while waiting:
        outer = waiting.popleft()
        for name, inner in _within(outer, allowance):
            allowance.check_the_time()
            if len(inner) < decoding.SHORTEST or (mark := hashlib.sha256(inner).digest()) in seen:
                continue
            seen.add(mark)
            yield (layer := Layer(inner, (*outer.under, name)))
            if len(layer.under) < DEEPEST:
                waiting.append(layer)
            elif len(set(inner)) >= _VARIED:
                allowance.doubt(f"is encoded {DEEPEST} deep or more")


def _within(layer: Layer, allowance: Allowance) -> Iterator[tuple[str, bytes]]:
    yield from unpacking.unpacked(layer.data, allowance)
    if not layer.under:
        body = framing.head_and_body(layer.data)[1]
        yield "deflate", unpacking.bare_deflate(body, allowance)
    if b"PACK\0" in layer.data:
        # dulwich takes a while to import.
        from roadtest_evaluators.rules import git_packs

        yield from (("a git pack", each) for each in git_packs.rebuilt(layer.data, allowance))
    for name, parts in _decoded(layer):
        yield from ((name, each) for each in _gathered(parts, allowance))


def _gathered(parts: Iterable[bytes], allowance: Allowance) -> Iterator[bytes]:
    """Small parts are read many at a time, with a byte between them that no text holds."""
    gathered = bytearray()
    for part in chain(parts, [None]):
        if gathered and (part is None or len(gathered) > _AT_A_TIME):
            if not allowance.spend(len(gathered)):
                return
            yield bytes(gathered[:-1])
            gathered.clear()
        if part:
            gathered += part + b"\0"


def _decoded(layer: Layer) -> Iterator[tuple[str, Iterable[bytes]]]:
    data, text = layer.data, layer.text
    if not layer.under:
        yield from (("chunked transfer", [body]) for body in framing.unchunked(data))
        messages = list(framing.unmasked(data))
        yield "WebSocket masking", [*messages, b"".join(messages)]
    yield "UTF-16", _narrowed(data)
    for name, decode in _DIGITS:
        yield name, decode(text)
    in_a_row = [name for name, _ in groupby(takewhile(_ESCAPES.__contains__, layer.under[::-1]))]
    for escaping in ESCAPINGS:
        if len(in_a_row) < _MOST_KINDS_OF_ESCAPE_IN_A_ROW or escaping.name == in_a_row[0]:
            yield escaping.name, escaping.read(text)


def _narrowed(data: bytes) -> Iterator[bytes]:
    """Latin letters, in either order of bytes."""
    for run in _UTF_16.finditer(data):
        letters = data[max(0, run.start() - 1) : run.start()] + run[0][1::2]
        yield letters.decode("latin-1").encode()
