"""Hands HTTP requests to the worker, which alone can reach anything outside the container."""

import asyncio
import base64
import io
import itertools
import queue
import tempfile
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING

from frame import orders

if TYPE_CHECKING:
    from link import AskBack, Handler, Message

Headers = list[tuple[str, str]]

_SECONDS_TO_POLL = 5


@dataclass(frozen=True)
class Reply:
    status: str
    """With its reason, such as `200 OK`."""
    headers: Headers
    """Without those that belong to one connection."""
    content: IO[bytes]


@dataclass(frozen=True)
class _Pending:
    head: "Message"
    body: bytes
    reply: Future[Reply] = field(default_factory=Future)


class Relay:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)
        self._waiting: queue.SimpleQueue[_Pending] = queue.SimpleQueue()
        self._taken: dict[int, _Pending] = {}

    @property
    def orders(self) -> "dict[str, Handler]":
        return {"relay_take": self._take, "relay_answer": self._answer}

    def forward(
        self, origin: str, method: str, target: str, headers: Headers, body: bytes
    ) -> Future[Reply]:
        """The worker refuses any `origin`, a host's name, that is not on its list."""
        head = {"origin": origin, "method": method, "target": target, "headers": headers}
        self._waiting.put(pending := _Pending(head, body))
        return pending.reply

    async def _take(self, _: "Message", ask_back: "AskBack") -> "Message":
        try:
            pending = await asyncio.to_thread(self._waiting.get, timeout=_SECONDS_TO_POLL)
        except queue.Empty:
            return {}
        self._taken[number := next(self._numbers)] = pending
        body = await orders.send_up(io.BytesIO(pending.body), ask_back)
        return {"number": number, **pending.head, **body}

    async def _answer(self, order: "Message", ask_back: "AskBack") -> "Message":
        """An answer that breaks off can be given again."""
        content = tempfile.SpooledTemporaryFile(1 << 20)  # noqa: SIM115 - its reader closes it
        while piece := (await ask_back({}))["piece"]:
            content.write(base64.b64decode(piece))
        pending = self._taken.pop(order["number"])
        content.seek(0)
        headers = [(name, value) for name, value in order["headers"]]
        if pending.reply.set_running_or_notify_cancel():
            pending.reply.set_result(Reply(order["status"], headers, content))
        return {}
