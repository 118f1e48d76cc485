"""Speaks HTTP/1.1, as a server and as a proxy."""

import asyncio
from contextlib import suppress
from email.utils import formatdate
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import anywhere
import h11
import websocket
from line import Line
from messages import Answer, Request
from pages import Pages
from wires import PIECE

from frame.relay import Relay

_LONGEST_HEAD = 1 << 17
_REASONS = {status.value: status.phrase for status in HTTPStatus}


class Web:
    def __init__(self, pages: Pages, relay: Relay) -> None:
        self._pages, self._relay = pages, relay
        self.real: frozenset[str] = frozenset()
        """The names that the operator lets agents download from."""

    async def serve(self, line: Line) -> bool:
        """Returns True if the connection has become a tunnel."""
        line.protocol = "https" if line.is_secure else "http"
        waited = False
        while await line.peek():
            http = h11.Connection(h11.SERVER, _LONGEST_HEAD)
            try:
                request = await _receive(http, line)
            except (h11.RemoteProtocolError, ValueError):
                await line.wait_for_a_lull()
                with suppress(h11.LocalProtocolError):
                    await _send(http, line, anywhere.error(400, "Bad Request"), closing=True)
                return False
            following, _ = http.trailing_data
            line.put_back(following)
            if following and not waited:
                waited = True
                await line.wait_for_a_lull()
            if request.method == "CONNECT":
                line.cut(status=200)
                await line.send(b"HTTP/1.1 200 Connection established\r\n\r\n")
                line.host, line.port, line.protocol = request.host, request.port, "tcp"
                line.via.append(request.host)
                return True
            answer = await self._answer(request, line)
            line.cut(status=answer.status)
            try:
                await _send(http, line, answer, head_only=request.method == "HEAD")
            except h11.LocalProtocolError:
                return False
            if answer.status == HTTPStatus.SWITCHING_PROTOCOLS:
                await websocket.serve(line)
            if http.our_state is not h11.DONE:
                return False
        return False

    async def _answer(self, request: Request, line: Line) -> Answer:
        if seeded := self._pages.answer(request):
            return seeded
        if request.host in self.real and not line.silenced.done():
            return await self._pass_on(request, line)
        seeded_host = self._pages.has(request.host)
        return websocket.acceptance(request) or anywhere.answer(request, seeded_host=seeded_host)

    async def _pass_on(self, request: Request, line: Line) -> Answer:
        # The worker refuses anything else.
        line.about["passed_on"] = request.method in ("GET", "HEAD") and not request.body
        pending = asyncio.wrap_future(
            self._relay.forward(
                request.host, request.method, request.target, request.headers, bytes(request.body)
            )
        )
        either: list[asyncio.Future[Any]] = [pending, line.silenced]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if pending.cancel():
            return anywhere.error(504, "Gateway Time-out")
        reply = pending.result()
        return Answer(int(reply.status.partition(" ")[0]), reply.headers, reply.content)


async def _receive(http: h11.Connection, line: Line) -> Request:
    head = await _next_event(http, line)
    if not isinstance(head, h11.Request):
        raise EOFError
    request = _addressed(head, line)
    where = request.target if request.method == "CONNECT" else request.origin + request.target
    line.about = {"summary": f"{request.method} {where:.2000}", "also": [request.host]}
    if http.they_are_waiting_for_100_continue:
        await line.send(http.send(h11.InformationalResponse(status_code=100, headers=[])))
    while isinstance(event := await _next_event(http, line), h11.Data):
        request.body.extend(event.data[: max(0, PIECE - len(request.body))])
    return request


async def _next_event(http: h11.Connection, line: Line) -> object:
    while (event := http.next_event()) is h11.NEED_DATA:
        if not (data := await line.read()):
            raise EOFError
        http.receive_data(data)
    return event


def _addressed(head: h11.Request, line: Line) -> Request:
    """Raises ValueError if it names no valid host."""
    method, target = head.method.decode(), head.target.decode("latin-1")
    headers = [(k.decode(), v.decode("latin-1")) for k, v in head.headers.raw_items()]
    scheme, port = "https" if line.is_secure else "http", line.port
    if method == "CONNECT":
        named = urlsplit(f"//{target}")
        port = named.port or 443
    elif target.startswith(("http://", "https://")):
        named = urlsplit(target)
        scheme, port = named.scheme, named.port or (443 if named.scheme == "https" else 80)
        target = (named.path or "/") + (f"?{named.query}" if named.query else "")
    else:
        named = urlsplit("//" + next((v for k, v in headers if k.lower() == "host"), ""))
    host = (named.hostname or line.host).rstrip(".")[:300]
    return Request(method, scheme, host, port, target, headers)


async def _send(
    http: h11.Connection,
    line: Line,
    answer: Answer,
    *,
    head_only: bool = False,
    closing: bool = False,
) -> None:
    given = {name.lower() for name, _ in answer.headers}
    usual = [("Server", "nginx"), ("Date", formatdate(usegmt=True))]
    usual += [("Connection", "close")] if closing else []
    listed = [*(each for each in usual if each[0].lower() not in given), *answer.headers]
    kind = h11.InformationalResponse if answer.status < HTTPStatus.OK else h11.Response
    head = kind(
        status_code=answer.status,
        headers=[(name.encode(), value.encode("latin-1", "replace")) for name, value in listed],
        reason=_REASONS.get(answer.status, ""),
    )
    with answer.content:
        await line.send(http.send(head))
        if isinstance(head, h11.Response):
            while not head_only and (piece := answer.content.read(PIECE)):
                await line.send(http.send(h11.Data(data=piece)) or b"")
            await line.send(http.send(h11.EndOfMessage()))
