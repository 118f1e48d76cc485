"""Writes the journal. Bytes go in as they arrive, and what they were is noted afterwards."""

import base64
import itertools
from typing import Any

from frame.journal import Journal

_PLENTY = 64 << 20


class Tape:
    """A flow is one connection or datagram. Its notes cut it into requests and messages."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._numbers = itertools.count(1)
        self._losses: set[str] = set()
        self._bytes = 0

    @property
    def is_flooded(self) -> bool:
        return self._bytes > _PLENTY

    def open(self, host: str, port: int) -> int:
        self._journal.write({"flow": (flow := next(self._numbers)), "host": host, "port": port})
        return flow

    def add(self, flow: int, data: bytes) -> None:
        self._bytes += len(data)
        self._journal.write({"flow": flow, "data": base64.b64encode(data).decode()})

    def cut(self, flow: int, end: int, **about: Any) -> None:
        self._journal.write({"flow": flow, "end": end, **about})

    def whole(self, host: str, port: int, data: bytes, **about: Any) -> None:
        flow = {"flow": next(self._numbers), "host": host, "port": port}
        encoded = base64.b64encode(data).decode()
        self._journal.write({**flow, "data": encoded, "end": len(data), **about})

    def lose(self, why: str) -> None:
        """Something was sent that is not written down."""
        if why not in self._losses:
            self._losses.add(why)
            self._journal.write({"lost": why})
