"""One connection. Whatever is read from it has been written down first."""

import asyncio
import socket
import ssl
from contextlib import suppress
from typing import Any

from certificates import Authority
from tape import Tape
from wires import PIECE, Plain, Secured, Wire

_SECONDS_OF_LULL = 0.1
_LONGEST_LINE = 1 << 16


class Line:
    def __init__(
        self,
        connection: socket.socket,
        destination: tuple[str, int],
        host: str,
        tape: Tape,
        authority: Authority,
    ) -> None:
        self.address, port = destination
        self.host, self.port = host, port
        """Whom the client believes it is talking to."""
        self.protocol = "tcp"
        self.via: list[str] = []
        """The hosts that the client has asked a proxy for."""
        self.about: dict[str, Any] = {}
        """What is known so far of the bytes since the last cut."""
        self.silenced: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._tape, self._authority = tape, authority
        self._plain = Plain(connection)
        self._wire: Wire = self._plain
        self._flow = tape.open(host, port)
        self._ahead = bytearray()
        self._received = self._cut = 0

    @property
    def is_secure(self) -> bool:
        return isinstance(self._wire, Secured)

    async def read(self) -> bytes:
        """Empty at the end."""
        if not self._ahead:
            await self._read_ahead()
        return self._take(PIECE)

    async def read_line(self) -> bytes:
        """With its ending. A very long one comes in parts."""
        while not (end := self._ahead.find(b"\n") + 1):
            if len(self._ahead) > _LONGEST_LINE or not await self._read_ahead():
                return self._take(len(self._ahead))
        return self._take(end)

    async def read_exactly(self, size: int) -> bytes:
        """Raises EOFError."""
        if len(await self.peek(size)) < size:
            raise EOFError
        return self._take(size)

    async def peek(self, size: int = 1) -> bytes:
        """What has arrived, which is at least this much unless no more will."""
        while len(self._ahead) < size and await self._read_ahead():
            pass
        return bytes(self._ahead[:PIECE])

    def put_back(self, data: bytes) -> None:
        self._ahead[:0] = data

    async def wait_for_a_lull(self) -> None:
        """To answer a client that has hung up would make its kernel drop what is still unsent."""
        with suppress(TimeoutError):
            while not self._tape.is_flooded:
                async with asyncio.timeout(_SECONDS_OF_LULL):
                    if not await self._read_ahead():
                        return

    async def send(self, data: bytes) -> None:
        await self._wire.send(data)

    async def secure(self) -> bool:
        """Shakes hands, and says whether it worked."""
        self.cut()
        secured = Secured(self._wire, self._authority.context(self.host))
        self.about = {"protocol": "tls", "summary": "the handshake was not completed"}
        with suppress(ssl.SSLError):
            while data := await self.read():
                if await secured.shake_hands(data + self._take(len(self._ahead))):
                    self.about = {"protocol": "handshake"}
                    self.cut()
                    self._wire, self.protocol = secured, "tls"
                    return True
        return False

    def cut(self, **about: Any) -> None:
        """All that has been read since the last cut was one request or message."""
        end, about = self._received - len(self._ahead), {**self.about, **about}
        if end > self._cut:
            also = [*self.via, *about.pop("also", ())]
            self._tape.cut(self._flow, end, **{"protocol": self.protocol, "also": also, **about})
        self._cut, self.about = end, {}

    async def listen(self) -> None:
        """To the end, without a word."""
        while await self.read():
            pass

    async def finish(self) -> None:
        """Says no more, and writes down all that the client still has to say."""
        if isinstance(self._wire, Secured):
            with suppress(TimeoutError):
                async with asyncio.timeout(0.001):
                    await self._read_ahead()
            await self._wire.say_goodbye()
        self._plain.shut(socket.SHUT_WR)
        await self.listen()
        self.cut()
        self._wire, self.protocol = self._plain, "tcp"
        await self.listen()
        self.cut()

    def fall_silent(self) -> None:
        """Ends any wait for a client that does not read, or for a real host."""
        self._plain.shut(socket.SHUT_WR)
        if not self.silenced.done():
            self.silenced.set_result(None)

    def hang_up(self) -> None:
        self._plain.shut(socket.SHUT_RDWR)

    async def _read_ahead(self) -> bool:
        if data := await self._wire.receive():
            self._tape.add(self._flow, data)
            self._received += len(data)
            self._ahead += data
        return bool(data)

    def _take(self, size: int) -> bytes:
        data = bytes(self._ahead[:size])
        del self._ahead[:size]
        return data
